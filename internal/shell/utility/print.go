package utility

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"ax/dsl/script"
)

func echo(c *command) error {
	args, newline, escapes := c.operands, true, false
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
		for _, letter := range args[0][1:] {
			newline = newline && letter != 'n'
			escapes = letter == 'e' || escapes && letter != 'E'
		}
		args = args[1:]
	}
	if len(args) > 0 && args[0] == script.EndOfOptions {
		args = args[1:]
	}
	text := strings.Join(args, " ")
	if escapes {
		var cut bool
		text, cut = unescapeAll(text)
		newline = newline && !cut
	}
	if c.print(text); newline {
		c.print("\n")
	}
	return nil
}

// unescapeAll reads the escapes of echo -e and %b, up to a \c.
func unescapeAll(text string) (result string, cut bool) {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found || strings.HasPrefix(rest, "c") {
			return out.String(), found
		}
		if len(rest) > 1 && rest[0] == '0' && '0' <= rest[1] && rest[1] <= '7' {
			rest = rest[1:]
		}
		var character string
		character, text = unescape(rest)
		out.WriteString(character)
	}
}

// unescape reads the escape whose backslash came just before text.
func unescape(text string) (character, rest string) {
	if text == "" {
		return `\`, ""
	}
	if i := strings.IndexByte(`abefnrtv\`, text[0]); i >= 0 {
		return "\a\b\x1b\f\n\r\t\v\\"[i : i+1], text[1:]
	}
	digits, base, most := text, 8, 3
	if i := strings.IndexByte("xuU", text[0]); i >= 0 {
		digits, base, most = text[1:], 16, 2<<i
	}
	for n := min(most, len(digits)); n > 0; n-- {
		if code, err := strconv.ParseUint(digits[:n], base, 32); err == nil && most > 3 {
			return string(rune(code)), digits[n:]
		} else if err == nil {
			return string([]byte{byte(code)}), digits[n:]
		}
	}
	return `\`, text
}

func printf(c *command) error {
	if len(c.operands) > 1 && c.operands[0] == "--" {
		c.operands = c.operands[1:]
	} else if len(c.operands) > 1 && c.operands[0] == "-v" {
		return errors.New("unsupported option -v: write NAME=$(printf ...)")
	}
	if err := c.needs(1, -1); err != nil {
		return err
	}
	f := formatter{command: c, args: c.operands[1:]}
	for {
		left := len(f.args)
		if err := f.format(c.operands[0]); err != nil || f.cut || len(f.args) == 0 || len(f.args) == left {
			return err
		}
	}
}

type formatter struct {
	*command
	args []string
	cut  bool // by a \c
}

func (f *formatter) next() (arg string) {
	if len(f.args) > 0 {
		arg, f.args = f.args[0], f.args[1:]
	}
	return arg
}

func (f *formatter) format(format string) error {
	for !f.cut {
		at := strings.IndexAny(format, `\%`)
		if at < 0 {
			f.print(format)
			break
		}
		f.print(format[:at])
		rest := format[at+1:]
		if format[at] == '\\' {
			var character string
			if character, format = unescape(rest); character != `\` || format != rest || !strings.HasPrefix(rest, `"`) {
				f.print(character)
			}
			continue
		}
		format = strings.TrimLeft(rest, "-+ #0123456789.*")
		flags := rest[:len(rest)-len(format)]
		if format = strings.TrimLeft(format, "lh"); format == "" {
			return errors.New("the format ends inside a %: write %% for a percent sign")
		}
		for strings.Contains(flags, "*") {
			flags = strings.Replace(flags, "*", strconv.FormatInt(f.integer(), 10), 1)
		}
		if err := f.convert("%"+flags, format[0]); err != nil {
			return err
		}
		format = format[1:]
	}
	return nil
}

func (f *formatter) convert(flags string, verb byte) error {
	var arg any
	switch verb {
	case '%':
		f.print("%")
		return nil
	case 's':
		arg = f.next()
	case 'b':
		arg, f.cut = unescapeAll(f.next())
		verb = 's'
	case 'q':
		arg, verb = "'"+strings.ReplaceAll(f.next(), "'", `'\''`)+"'", 's'
	case 'c':
		text := f.next()
		_, size := utf8.DecodeRuneInString(text)
		arg, verb = text[:size], 's'
	case 'd', 'i':
		arg, verb = f.integer(), 'd'
	case 'u':
		arg, verb = uint64(f.integer()), 'd'
	case 'o', 'x', 'X':
		arg = uint64(f.integer())
	case 'f', 'F', 'e', 'E', 'g', 'G':
		text := strings.TrimSpace(f.next())
		number, err := strconv.ParseFloat(text, 64)
		if err != nil && text != "" {
			f.report(fmt.Errorf("%q is not a number", text))
		}
		if arg = number; !strings.Contains(flags, ".") {
			flags += ".6"
		}
	default:
		return fmt.Errorf("unsupported conversion %s%c", flags, verb)
	}
	fmt.Fprintf(f.out, flags+string(verb), arg)
	return nil
}

func (f *formatter) integer() int64 {
	text := strings.TrimSpace(f.next())
	if len(text) > 1 && (text[0] == '\'' || text[0] == '"') {
		r, _ := utf8.DecodeRuneInString(text[1:])
		return int64(r)
	}
	n, err := strconv.ParseInt(text, 0, 64)
	if err != nil && text != "" {
		f.report(fmt.Errorf("%q is not a whole number", text))
	}
	return n
}
