package utility

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// sedCommand is one command of a flat program, in which { jumps past its } when it does not apply.
type sedCommand struct {
	from, to *address
	negated  bool
	active   bool // between from and to
	verb     byte
	text     string // of a, i and c; the label of b and t
	target   int    // of {, b and t

	pattern       *regexp.Regexp
	replacement   []replacementPiece
	nth           int
	global, print bool
	mapping       *strings.Replacer
}

type address struct {
	line    int
	last    bool
	pattern *regexp.Regexp
}

// replacementPiece is text and then, unless it is -1, a group.
type replacementPiece struct {
	text  string
	group int
}

type sedParser struct {
	rest     string
	extended bool
	previous *regexp.Regexp
	err      error
}

func parseSed(script string, extended bool) ([]*sedCommand, error) {
	p := sedParser{rest: script, extended: extended}
	var program, open []*sedCommand
	labels := map[string]int{}
	for p.skip(" \t\r\n;"); p.rest != "" && p.err == nil; p.skip(" \t\r\n;") {
		c := p.command()
		switch c.verb {
		case ':':
			labels[c.text] = len(program)
		case '{':
			open = append(open, c)
		case '}':
			if len(open) == 0 {
				return nil, errors.New("a } has no {")
			}
			open[len(open)-1].target, open = len(program), open[:len(open)-1]
		}
		program = append(program, c)
	}
	if p.err == nil && len(open) > 0 {
		p.err = errors.New("a { has no }")
	}
	labels[""] = len(program)
	for _, c := range program {
		if c.verb == 'b' || c.verb == 't' {
			var known bool
			if c.target, known = labels[c.text]; !known {
				p.fail("there is no label %q", c.text)
			}
		}
	}
	return program, p.err
}

func (p *sedParser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
}

func (p *sedParser) skip(set string) (skipped string) {
	rest := strings.TrimLeft(p.rest, set)
	skipped, p.rest = p.rest[:len(p.rest)-len(rest)], rest
	return skipped
}

func (p *sedParser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *sedParser) until(set string) (text string) {
	end := strings.IndexAny(p.rest+set, set)
	text, p.rest = p.rest[:end], p.rest[end:]
	return text
}

func (p *sedParser) character() (text string) {
	_, size := utf8.DecodeRuneInString(p.rest)
	text, p.rest = p.rest[:size], p.rest[size:]
	return text
}

func (p *sedParser) command() *sedCommand {
	c := &sedCommand{from: p.address()}
	if c.from != nil && p.take(",") {
		p.skip(" ")
		if c.to = p.address(); c.to == nil {
			p.fail("unsupported address after a comma")
		}
		c.active = *c.from == address{} // 0,/re/ may end on the first line
	}
	p.skip(" ")
	c.negated = p.take("!")
	p.skip(" ")
	verb := p.character()
	if verb == "" {
		p.fail("missing command")
		return c
	}
	switch c.verb = verb[0]; c.verb {
	case '{':
		return c
	case '}', 'p', 'P', 'd', 'D', 'q', 'Q', 'n', 'N', '=', 'h', 'H', 'g', 'G', 'x':
	case '#':
		p.until("\n")
	case ':', 'b', 't':
		c.text = strings.TrimSpace(p.until(";\n}"))
	case 'a', 'i', 'c':
		c.text = p.text()
	case 's':
		p.substitution(c)
	case 'y':
		p.mapping(c)
	default:
		p.fail("unsupported command %q", verb)
	}
	if p.skip(" \t\r"); p.rest != "" && !strings.Contains(";\n}#", p.rest[:1]) {
		p.fail("unexpected %q after the command %s", p.until(";\n"), verb)
	}
	return c
}

func (p *sedParser) address() *address {
	if digits := p.skip("0123456789"); digits != "" {
		line, _ := strconv.Atoi(digits)
		return &address{line: line}
	}
	if p.take("$") {
		return &address{last: true}
	}
	if p.take(`\`) || strings.HasPrefix(p.rest, "/") {
		expr := p.delimited(p.character(), true)
		return &address{pattern: p.compile(expr, p.take("I"))}
	}
	return nil
}

// delimited reads up to the delimiter, and drops the backslash that escapes one.
func (p *sedParser) delimited(delimiter string, isPattern bool) string {
	var text strings.Builder
	for p.rest != "" {
		switch {
		case p.take(delimiter):
			return text.String()
		case p.take(`\` + delimiter):
			if delimiter == "&" && !isPattern {
				text.WriteByte('\\')
			}
			text.WriteString(delimiter)
		case p.take(`\`):
			text.WriteString(`\` + p.character())
		case isPattern && p.rest[0] == '[' && bracketLength(p.rest) > 0:
			length := bracketLength(p.rest)
			text.WriteString(strings.NewReplacer(`\\`, `\\`, `\n`, "\n", `\t`, "\t", `\r`, "\r").Replace(p.rest[:length]))
			p.rest = p.rest[length:]
		default:
			text.WriteString(p.character())
		}
	}
	p.fail("a closing %s is missing", delimiter)
	return ""
}

func (p *sedParser) compile(expr string, ignoreCase bool) *regexp.Regexp {
	if expr == "" {
		if p.previous == nil {
			p.fail("the pattern is empty")
		}
		return p.previous
	}
	expr, err := goSyntax(expr, p.extended)
	if err == nil {
		p.previous, err = compileRegexp(expr, ignoreCase)
	}
	if err != nil {
		p.fail("%v", err)
		return nil
	}
	p.previous.Longest()
	return p.previous
}

// text reads what a, i or c adds.
func (p *sedParser) text() string {
	p.skip(" \t")
	if p.take(`\`) {
		p.take("\n")
	}
	var text strings.Builder
	for p.rest != "" && p.rest[0] != '\n' {
		if p.take(`\`) {
			text.WriteString(p.escape())
		} else {
			text.WriteString(p.character())
		}
	}
	return text.String()
}

// escape reads what follows a backslash, in text that is not a pattern.
func (p *sedParser) escape() (character string) {
	if p.rest == "" || !strings.Contains("ntrx", p.rest[:1]) {
		return p.character()
	}
	character, p.rest = unescape(p.rest)
	return character
}

func (p *sedParser) substitution(c *sedCommand) {
	delimiter := p.character()
	expr := p.delimited(delimiter, true)
	with := sedParser{rest: p.delimited(delimiter, false)}
	flags := p.skip("gpiI0123456789")
	c.global, c.print = strings.Contains(flags, "g"), strings.Contains(flags, "p")
	c.nth, _ = strconv.Atoi(strings.Trim(flags, "gpiI"))
	c.nth = max(c.nth, 1)
	if c.pattern = p.compile(expr, strings.ContainsAny(flags, "iI")); c.pattern == nil {
		return
	}
	for with.rest != "" {
		piece := replacementPiece{text: with.until(`\&`), group: -1}
		switch {
		case with.take("&"):
			piece.group = 0
		case !with.take(`\`) || with.rest == "":
		case isDigit(with.rest[0]):
			if piece.group = int(with.character()[0] - '0'); piece.group > c.pattern.NumSubexp() {
				p.fail(`the pattern has no group \%d`, piece.group)
			}
		case strings.Contains("ULulE", with.rest[:1]):
			p.fail(`unsupported change of case \%s: use tr`, with.rest[:1])
		default:
			piece.text += with.escape()
		}
		c.replacement = append(c.replacement, piece)
	}
}

func (p *sedParser) mapping(c *sedCommand) {
	delimiter := p.character()
	fromText, _ := unescapeAll(p.delimited(delimiter, false))
	toText, _ := unescapeAll(p.delimited(delimiter, false))
	from, to := strings.Split(fromText, ""), strings.Split(toText, "")
	if len(from) != len(to) {
		p.fail("the two sides of y differ in length")
		return
	}
	var pairs []string
	for i := range from {
		pairs = append(pairs, from[i], to[i])
	}
	c.mapping = strings.NewReplacer(pairs...)
}
