package office

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
)

// scanner walks the tags of a large XML part without allocating, which encoding/xml
// cannot do. It does not check that they nest.
type scanner struct {
	rest  string
	name  string // without its prefix
	attrs string
	text  string // what stood before the tag, still escaped
	open  bool   // <a> or <a/>
	close bool   // </a> or <a/>
}

// Joining a text that comments and CDATA cut into endless pieces would take quadratic time.
const maxTextPieces = 100

func (s *scanner) next() bool {
	s.text = ""
	for range maxTextPieces {
		start := strings.IndexByte(s.rest, '<')
		if start < 0 || start+1 == len(s.rest) {
			return false
		}
		s.text += s.rest[:start]
		s.rest = s.rest[start+1:]
		switch {
		case s.rest[0] != '!':
			return s.tag()
		case strings.HasPrefix(s.rest, "![CDATA["):
			var raw string
			raw, s.rest, _ = strings.Cut(s.rest[len("![CDATA["):], "]]>")
			s.text += strings.ReplaceAll(raw, "&", "&amp;")
		default:
			_, s.rest, _ = strings.Cut(s.rest, "-->")
		}
	}
	return false
}

func (s *scanner) tag() bool {
	rest, start := s.rest, 0
	if s.open = rest[0] != '/'; !s.open {
		start = 1
	}
	i := start
	for ; i < len(rest) && rest[i] > ' ' && rest[i] != '>' && rest[i] != '/'; i++ {
		if rest[i] == ':' {
			start = i + 1
		}
	}
	s.name = rest[start:i]
	var quote byte
	for end := i; end < len(rest); end++ {
		switch c := rest[end]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c == '>':
			s.attrs, s.rest = rest[i:end], rest[end+1:]
			s.close = !s.open || end > 0 && rest[end-1] == '/'
			return true
		}
	}
	return false
}

// attributes yields the tag's attributes, still escaped.
func (s *scanner) attributes(yield func(name, value string) bool) {
	for rest := s.attrs; ; {
		equals := strings.IndexByte(rest, '=')
		if equals < 0 {
			return
		}
		quote := equals + 1
		for quote < len(rest) && rest[quote] <= ' ' {
			quote++
		}
		if quote == len(rest) {
			return
		}
		length := strings.IndexByte(rest[quote+1:], rest[quote])
		if length < 0 || !yield(strings.TrimSpace(rest[:equals]), rest[quote+1:quote+1+length]) {
			return
		}
		rest = rest[quote+length+2:]
	}
}

func (s *scanner) attribute(name string) string {
	for key, value := range s.attributes {
		if key == name {
			return value
		}
	}
	return ""
}

// richText joins the runs up to the end of the open element, without phonetic guides.
func (s *scanner) richText() string {
	var few [4]string
	runs, element, phonetic := few[:0], s.name, false
	for done := s.close; !done && s.next(); done = s.name == element {
		switch {
		case s.name == "rPh":
			phonetic = !s.close
		case s.name == "t" && !s.open && !phonetic:
			runs = append(runs, unescape(s.text))
		}
	}
	return strings.Join(runs, "")
}

const escapeLength = len("_x000D_")

// unescape undoes XML's escapes, then the _x000D_ form that Office uses for what XML cannot hold.
func unescape(text string) string {
	text = html.UnescapeString(text)
	if !strings.Contains(text, "_x") {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, ok := escapeAt(text)
		if !ok {
			out.WriteByte(text[0])
			text = text[1:]
			continue
		}
		text = text[escapeLength:]
		if low, ok := escapeAt(text); ok && utf16.IsSurrogate(r) {
			r, text = utf16.DecodeRune(r, low), text[escapeLength:]
		}
		out.WriteRune(r)
	}
	return out.String()
}

func escapeAt(text string) (rune, bool) {
	if len(text) < escapeLength || text[:2] != "_x" || text[escapeLength-1] != '_' {
		return 0, false
	}
	code, err := strconv.ParseUint(text[2:escapeLength-1], 16, 16)
	return rune(code), err == nil
}
