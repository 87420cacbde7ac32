package textcall

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"ax/dsl/value"
)

const (
	deepestLiteral = 64
	mostCalls      = 1000
	gemmaQuote     = `<|"|>`
)

// scanner reads text from left to right. After a failure there is no more to read, so every loop ends.
type scanner struct {
	rest   string
	calls  []call
	failed bool
}

func (s *scanner) fail() { s.rest, s.failed = "", true }

func (s *scanner) skipSpace() { s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace) }

func (s *scanner) finished() bool {
	s.skipSpace()
	return s.rest == "" && !s.failed
}

func (s *scanner) take(token string) (found bool) {
	s.skipSpace()
	s.rest, found = strings.CutPrefix(s.rest, token)
	return found
}

func (s *scanner) need(token string) {
	if !s.take(token) {
		s.fail()
	}
}

func (s *scanner) add(name string, arguments any) {
	object, ok := arguments.(value.Map)
	if !ok || len(s.calls) >= mostCalls {
		s.fail()
	}
	s.calls = append(s.calls, call{name: name, arguments: object})
}

// through reads up to and past end.
func (s *scanner) through(end string) string {
	text, rest, found := strings.Cut(s.rest, end)
	if s.rest = rest; !found {
		s.fail()
	}
	return text
}

func (s *scanner) until(end string) string { return strings.TrimSpace(s.through(end)) }

// plain reads text in which nothing is escaped, so end counts only if one of the two tokens follows it.
func (s *scanner) plain(end, next, last string) string {
	start := s.rest
	for s.through(end); !s.failed; s.through(end) {
		if ahead := *s; ahead.take(next) || ahead.take(last) {
			return start[:len(start)-len(s.rest)-len(end)]
		}
	}
	return ""
}

// word reads a name or a number.
func (s *scanner) word() string {
	s.skipSpace()
	start := s.rest
	s.rest = strings.TrimLeftFunc(start, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-+.", r)
	})
	if len(s.rest) == len(start) {
		s.fail()
		return ""
	}
	return start[:len(start)-len(s.rest)]
}

func (s *scanner) json() any {
	decoder := jsontext.NewDecoder(strings.NewReader(s.rest))
	raw, _ := decoder.ReadValue()
	v, err := value.ParseJSON(raw)
	if err != nil {
		s.fail()
		return nil
	}
	s.rest = s.rest[decoder.InputOffset():]
	return v
}

// each reads a list with commas, up to and past end.
func (s *scanner) each(end string, element func()) {
	for !s.failed && !s.take(end) {
		if element(); !s.take(",") {
			s.need(end)
			return
		}
	}
}

func (s *scanner) entries(separator, end string, depth int) value.Map {
	var entries value.Builder
	s.each(end, func() {
		key, quoted := s.quoted()
		if !quoted {
			key = s.word()
		}
		s.need(separator)
		entries.Set(key, s.literal(depth+1))
	})
	return entries.Map()
}

// literal reads a value as Python or Gemma writes it.
func (s *scanner) literal(depth int) any {
	if text, ok := s.quoted(); ok {
		return text
	}
	switch {
	case depth > deepestLiteral:
		s.fail()
	case s.take("{"):
		return s.entries(":", "}", depth)
	case s.take("["):
		list := []any{}
		s.each("]", func() { list = append(list, s.literal(depth+1)) })
		return list
	}
	word := strings.ToLower(s.word())
	v, err := value.ParseJSON([]byte(word))
	if err != nil && word != "none" {
		s.fail()
	}
	return v
}

func (s *scanner) quoted() (text string, ok bool) {
	if s.take(gemmaQuote) {
		return s.through(gemmaQuote), true
	}
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		if s.take(quote) {
			return s.pythonString(quote), true
		}
	}
	return "", false
}

func (s *scanner) pythonString(quote string) string {
	var text strings.Builder
	for !strings.HasPrefix(s.rest, quote) {
		switch {
		case s.rest == "":
			s.fail()
			return ""
		case strings.HasPrefix(s.rest, `\"`), strings.HasPrefix(s.rest, `\'`):
			s.rest = s.rest[1:]
		case s.rest[0] == '\\':
			// An escape that means nothing, as in C:\Users, keeps its backslash.
			if r, _, rest, err := strconv.UnquoteChar(s.rest, 0); err == nil {
				text.WriteRune(r)
				s.rest = rest
				continue
			}
		}
		text.WriteByte(s.rest[0])
		s.rest = s.rest[1:]
	}
	s.rest = s.rest[len(quote):]
	return text.String()
}
