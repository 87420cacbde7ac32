package schemas

import (
	"strings"
	"testing"
)

var circular = map[string]bool{
	`{"$ref": "#"}`: true,
	`{"anyOf": [{"type": "string"}, {"not": {"$ref": "#/anyOf/1"}}]}`:                                                 true,
	`{"properties": {"a": {"$ref": "#/$defs/a"}}, "$defs": {"a": {"$ref": "#/$defs/b"}, "b": {"$ref": "#/$defs/a"}}}`: true,
	`{"$anchor": "top", "allOf": [{"$ref": "#top"}]}`:                                                                 true,
	`{"$id": "urn:x:a", "if": {"$ref": "urn:x:a"}}`:                                                                   true,

	`{"properties": {"children": {"items": {"$ref": "#"}}}}`:                                                      false,
	`{"allOf": [{"$ref": "#/$defs/a"}, {"$ref": "#/$defs/a"}], "$defs": {"a": {"items": {"$ref": "#/$defs/a"}}}}`: false,
	`{"properties": {"$ref": {"type": "string"}, "not": {"$ref": "#"}}}`:                                          false,
}

func TestOnlyEndlessReferencesAreRefused(t *testing.T) {
	for text, want := range circular {
		if _, err := Compile([]byte(text)); want != (err != nil) || want && !strings.Contains(err.Error(), "circle") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// FuzzCompile fails by overflowing the stack.
func FuzzCompile(f *testing.F) {
	for text := range circular {
		f.Add(text)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		if resolved, err := Compile([]byte(text)); err == nil {
			for _, v := range []any{1.0, []any{"a"}, object{"a": object{}}} {
				_ = resolved.Validate(v)
			}
		}
	})
}
