package files

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ax/engine/failure"
)

// linePattern is a compiled search. Go's regexp is slow, so it is run only on
// lines that hold one of the needles: literals of which every match has one.
type linePattern struct {
	regexp  *regexp.Regexp
	needles []needle // none if the pattern requires no literal
	ascii   bool     // whether the needles can be sought before a file is decoded
}

func compile(pattern string, verbatim, ignoreCase bool) (*linePattern, error) {
	if pattern == "" {
		return nil, failure.New(failure.Input, "pattern is empty")
	}
	source := regexp.QuoteMeta(pattern)
	if !verbatim {
		if _, err := syntax.Parse(pattern, syntax.Perl); err != nil {
			return nil, failure.New(failure.Input, "%v; to find the text as it is, set literal", err)
		}
		source = withUnicodeWords(pattern)
	}
	if ignoreCase {
		source = "(?i)" + source
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, failure.New(failure.Input, "%v", err)
	}
	if needsLineEnd(tree) {
		return nil, failure.New(failure.Input, "pattern has a line end, but grep matches one line at a time")
	}
	p := &linePattern{ascii: true}
	for _, l := range requiredLiterals(tree) {
		p.needles = append(p.needles, l.needles()...)
		if decomposed := norm.NFD.String(l.text); decomposed != l.text {
			p.needles = append(p.needles, literal{decomposed, l.fold}.needles()...)
		}
		p.ascii = p.ascii && isASCII(l.text)
	}
	p.regexp, err = regexp.Compile(source)
	return p, err
}

// matches also tries a line's composed form, as text from a Mac may be decomposed.
func (p *linePattern) matches(line []byte) bool {
	return p.regexp.Match(line) || !norm.NFC.IsNormal(line) && p.regexp.Match(norm.NFC.Bytes(line))
}

func needsLineEnd(re *syntax.Regexp) bool {
	if re.Op == syntax.OpConcat || re.Op == syntax.OpCapture || re.Op == syntax.OpPlus {
		return slices.ContainsFunc(re.Sub, needsLineEnd)
	}
	return re.Op == syntax.OpLiteral && slices.Contains(re.Rune, '\n')
}

// withUnicodeWords makes \w, \W and \b count Hangul as letters, which Go's do not.
func withUnicodeWords(pattern string) string {
	const letters = `\pL\pM\p{Nd}_`
	var out strings.Builder
	inClass := false
	for i := 0; i < len(pattern); {
		rest := pattern[i:]
		token := rest[:1]
		switch {
		case strings.HasPrefix(rest, `\Q`):
			quoted, _, closed := strings.Cut(rest, `\E`)
			if token = quoted; closed {
				token += `\E`
			}
		case rest[0] == '\\' && len(rest) > 1:
			token = rest[:2]
		case inClass && strings.HasPrefix(rest, "[:") && strings.Contains(rest, ":]"):
			token = rest[:strings.Index(rest, ":]")+2]
		case !inClass && rest[0] == '[':
			// A ] that comes first is a member.
			inClass, token = true, rest[:len(rest)-len(strings.TrimPrefix(strings.TrimPrefix(rest[1:], "^"), "]"))]
		case rest[0] == ']':
			inClass = false
		}
		previous, _ := utf8.DecodeLastRuneInString(pattern[:i])
		i += len(token)
		next, _ := utf8.DecodeRuneInString(pattern[i:])
		switch {
		case token == `\w` && inClass:
			token = letters + `\w` // a class comes last, so that a following - stays a member
		case token == `\w`:
			token = "[" + letters + "]"
		case token == `\W` && !inClass:
			token = "[^" + letters + "]"
		case token == `\b` && next >= utf8.RuneSelf && unicode.IsLetter(next):
			token = "(?:^|[^" + letters + "])"
		case token == `\b` && previous >= utf8.RuneSelf && unicode.IsLetter(previous):
			token = "(?:$|[^" + letters + "])"
		}
		out.WriteString(token)
	}
	return out.String()
}
