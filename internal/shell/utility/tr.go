package utility

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"
)

// In tr, a byte that is no part of a UTF-8 character is the negative of its value, and so passes unharmed.
func decodeCharacter(text string) (r rune, size int) {
	if r, size = utf8.DecodeRuneInString(text); r == utf8.RuneError && size == 1 {
		r = -rune(text[0])
	}
	return r, size
}

func parseSet(text string) (set []rune, err error) {
	next := func() rune {
		if text[0] == '\\' && len(text) > 1 {
			character, rest := unescape(text[1:])
			if rest != text[1:] {
				text = rest
				r, _ := decodeCharacter(character)
				return r
			}
			text = rest
		}
		r, size := decodeCharacter(text)
		text = text[size:]
		return r
	}
	for text != "" {
		if name, rest, closed := strings.Cut(text, ":]"); closed && strings.HasPrefix(name, "[:") {
			class, err := regexp.Compile("[" + name + ":]]")
			if err != nil {
				return nil, fmt.Errorf("unknown class %s:]", name)
			}
			for r := range rune(utf8.RuneSelf) {
				if class.MatchString(string(r)) {
					set = append(set, r)
				}
			}
			text = rest
			continue
		}
		if len(text) > 3 && text[0] == '[' && (text[1] == '=' || text[2] == '*') {
			return nil, fmt.Errorf("unsupported set %s", text)
		}
		first := next()
		last := first
		if len(text) > 1 && text[0] == '-' {
			text = text[1:]
			if last = next(); last < first {
				return nil, errors.New("a range is in reverse order, or goes past ASCII by bytes")
			}
		}
		for r := first; r <= last; r++ {
			set = append(set, r)
		}
	}
	return set, nil
}

func translate(c *command) error {
	deleting, squeezing, complement := c.has("d"), c.has("s"), c.has("c")
	least, most := 2, 2
	if deleting != squeezing {
		least = 1
	}
	if deleting && !squeezing {
		most = 1
	}
	if err := c.needs(least, most); err != nil {
		return err
	}
	from, fromErr := parseSet(c.operands[0])
	to, toErr := parseSet(c.operands[len(c.operands)-1])
	mapping := !deleting && len(c.operands) == 2
	if err := errors.Join(fromErr, toErr); err != nil {
		return err
	} else if mapping && len(to) == 0 {
		return errors.New("the second set is empty: delete with -d")
	}
	place, inLast := map[rune]int{}, map[rune]bool{}
	for i, r := range from {
		place[r] = i
	}
	for _, r := range to {
		inLast[r] = true
	}

	type outcome struct {
		text    string
		squeeze bool
	}
	decide := func(r rune) outcome {
		i, chosen := place[r]
		if complement {
			i, chosen = len(to), !chosen
		}
		if chosen && deleting {
			return outcome{}
		} else if chosen && mapping {
			r = to[min(i, len(to)-1)]
		}
		text := string(r)
		if r < 0 {
			text = string([]byte{byte(-r)})
		}
		return outcome{text, squeezing && inLast[r] != (complement && len(c.operands) == 1)}
	}
	var ascii [utf8.RuneSelf]outcome
	for r := range ascii {
		ascii[r] = decide(rune(r))
	}
	return c.read("-", func(in io.Reader) error {
		reader, previous := bufio.NewReader(in), ""
		for {
			r, size, err := reader.ReadRune()
			var result outcome
			switch {
			case errors.Is(err, io.EOF):
				return nil
			case err != nil:
				return err
			case r < utf8.RuneSelf:
				result = ascii[r]
			case size == 1:
				_ = reader.UnreadRune() // neither can fail just after ReadRune
				b, _ := reader.ReadByte()
				result = decide(-rune(b))
			default:
				result = decide(r)
			}
			if result.text != "" && (!result.squeeze || result.text != previous) {
				c.print(result.text)
				previous = result.text
			}
		}
	})
}
