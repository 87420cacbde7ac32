package llm_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/internal/llm"
)

// stream feeds content in pieces of random sizes, and returns the message and the answer as it was shown.
func stream(content string, seed uint64) (message *llm.Message, shown string) {
	draft := llm.NewDraft(new(llm.Request), func(p llm.Piece) {
		if !p.Thinking {
			shown += p.Text
		}
	})
	for random := rand.New(rand.NewPCG(seed, 0)); content != ""; {
		n := 1 + random.IntN(min(len(content), 1+int(seed%50)))
		draft.AddText(content[:n])
		content = content[n:]
	}
	return draft.Reply(llm.Stop).Message, shown
}

func TestThinkingIsSeparatedHoweverItIsSplit(t *testing.T) {
	for content, want := range map[string][2]string{
		"\n<think>\nIs a < b?\n</think>\n\n  Yes.\n": {"Is a < b?", "  Yes."},
		"<think>Never ends</th":                      {"Never ends</th", ""},
		"Opened by the template\n</think>\n\n네":      {"Opened by the template", "네"},
		"<thin":                         {"", "<thin"},
		"<b>Bold</b>":                   {"", "<b>Bold</b>"},
		"Strip `</think>` first.":       {"", "Strip `</think>` first."},
		"Strip the </think> tag.":       {"", "Strip the </think> tag."},
		`{"tag":"a</think>b"}`:          {"", `{"tag":"a</think>b"}`},
		"Write <think>a</think> there.": {"", "Write <think>a</think> there."},
	} {
		for seed := range uint64(50) {
			m, shown := stream(content, seed)
			if got := [2]string{m.Thinking, m.Text}; got != want {
				t.Fatalf("%q, seed %d: got %q, want %q", content, seed, got, want)
			}
			if !strings.HasPrefix(content, "Opened") && strings.TrimRight(shown, "\n") != m.Text {
				t.Fatalf("%q, seed %d: showed %q", content, seed, shown)
			}
		}
	}
}

func FuzzThinking(f *testing.F) {
	f.Add(" <think>a<</think>\n b", uint64(3))
	f.Fuzz(func(t *testing.T, content string, seed uint64) {
		split, _ := stream(content, seed)
		bytewise, _ := stream(content, 0)
		if strings.TrimSpace(split.Text) != strings.TrimSpace(bytewise.Text) || split.Thinking != bytewise.Thinking {
			t.Errorf("got %q and %q", split.Text, bytewise.Text)
		}
	})
}

func FuzzArguments(f *testing.F) {
	f.Add(`{"a":[1,{"b":"c"}]}`, uint(5))
	f.Add(`{"a":1}{"a":1}`, uint(9))
	f.Fuzz(func(t *testing.T, arguments string, cut uint) {
		call := func(fragments ...string) llm.Call {
			draft := llm.NewDraft(new(llm.Request), func(llm.Piece) {})
			draft.AddFragment(llm.Fragment{Name: "f"})
			for _, fragment := range fragments {
				draft.AddFragment(llm.Fragment{Arguments: fragment})
			}
			return draft.Reply(llm.Calls).Message.Calls[0]
		}
		cut %= uint(len(arguments) + 1)
		whole := call(arguments[:cut], arguments[cut:])
		parsed, err := value.ParseJSON([]byte(arguments))
		if object, ok := parsed.(value.Map); err == nil && ok {
			if whole.Problem != "" || !value.Equal(whole.Arguments, object) {
				t.Errorf("got %+v", whole)
			}
			if part := strings.TrimSpace(arguments[:cut]); part != "" && part != strings.TrimSpace(arguments) && call(part).Problem == "" {
				t.Errorf("%q passed as whole", part)
			}
		}
		if whole.Problem != "" && whole.Arguments.Len() > 0 {
			t.Errorf("kept the arguments of %+v", whole)
		}
	})
}

func TestWireNamesAreValidAndDistinct(t *testing.T) {
	valid, long := regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`), strings.Repeat("n", 100)
	seen := map[string]bool{}
	for _, name := range []string{"a_b", "a.b", "a b", "7zip", "-x", "읽기", "쓰기", "", long + "1", long + "2"} {
		wire := llm.WireName(name)
		if !valid.MatchString(wire) || seen[wire] || valid.MatchString(name) && wire != name {
			t.Errorf("%q became %q", name, wire)
		}
		seen[wire] = true
	}
}
