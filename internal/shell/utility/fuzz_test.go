package utility

import (
	"testing"
	"time"
)

// FuzzParsers gives any text to each small language of the utilities. None may panic or hang.
func FuzzParsers(f *testing.F) {
	for _, seed := range []string{`1,/a\/[/]/!{s/\(a\)*/\1&\n/2g;y/ab/cd/};:x;$ix`, "2.1,3nr", `a-z[:digit:]\0`, "-n3", "go-w", "3 days ago", `'a b' \c`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, extended := range []bool{false, true} {
			program, err := parseSed(text, extended)
			for _, c := range program {
				if err == nil && (c.target > len(program) || c.verb == 's' && c.pattern == nil) {
					t.Errorf("an unusable command: %+v", c)
				}
			}
		}
		if key, err := parseKey(text, ""); err == nil {
			key.of("a b,c", ",")
			key.of("a b,c", "")
		}
		_, _ = parseSet(text)
		_, _ = parseSpans(text)
		_, _ = applyMode(text, 0)
		_, _ = parseTime(text, time.UTC)
		_, _ = splitItems(text, false)
		_, _ = unescapeAll(text)
		_ = new(options).parse("n|lines|#= q|quiet i?", []string{text, text})
	})
}
