package dsl

import (
	"strings"
	"testing"
	"time"

	"ax/dsl/value"
)

func FuzzHotkey(f *testing.F) {
	for _, seed := range []string{"Ctrl + Alt+R", "win+f12", "shift+a", "alt+space", "+"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		h, err := ParseHotkey(spec)
		if err != nil {
			return
		}
		var spelled string
		for name, held := range map[string]bool{"ctrl+": h.Ctrl, "alt+": h.Alt, "shift+": h.Shift, "super+": h.Super} {
			if held {
				spelled += name
			}
		}
		if again, err := ParseHotkey(spelled + h.Key); again != h || len(h.Key) == 1 && !h.Ctrl && !h.Alt && !h.Super {
			t.Fatalf("%+v, and then %+v: %v", h, again, err)
		}
	})
}

// FuzzSettings covers the small languages of a playbook's settings.
func FuzzSettings(f *testing.F) {
	for _, seed := range []string{"1d12h", "2026. 3. 1.", "2026-03-01T09:30:00+09:00", "file_write@out/{a,b}/[c]**", "process@git 'a b' *"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if d, err := value.ParseDuration(text); err == nil {
			if again, err := value.ParseDuration(d.String()); d < 0 || again != d {
				t.Errorf("%v, and then %v: %v", d, again, err)
			}
		}
		if date, err := value.ParseDate(text); err == nil {
			stored, err := value.Decode(value.Encode(nil, date))
			if again, _ := stored.(time.Time); !again.Equal(date) {
				t.Errorf("%v comes back from a journal as %v: %v", date, stored, err)
			}
		}
		if rule, err := ParseRule(text); err == nil && (rule.Tool == "" || rule.Pattern == "" && strings.Contains(text, "@")) {
			t.Errorf("the rule is wider than it was written: %+v", rule)
		}
	})
}
