package workflow

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzSkill(f *testing.F) {
	f.Add("---\nname: a\ndescription: use: when\ndisable-model-invocation: true\n---\n# Body")
	f.Fuzz(func(t *testing.T, content string) {
		if s := parseSkill(content); strings.Contains(s.Name+s.Description, "\n") || utf8.RuneCountInString(s.Description) > longestDescription {
			t.Fatalf("it would not be one short line of a prompt: %+v", s)
		}
	})
}
