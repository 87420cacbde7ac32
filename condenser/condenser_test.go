package condenser

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"ax/dsl/value"
	"ax/internal/llm"
)

// shelf keeps what is cut.
type shelf map[string]string

func (s shelf) keep(text string) (string, error) {
	ref := fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:RefLength]
	s[ref] = text
	return ref, nil
}

func (s shelf) read(ref string) (string, error) {
	if text, ok := s[ref]; ok {
		return text, nil
	}
	return "", errors.New("no such ref")
}

// reachable is all that a model can see in messages, or read by the references in them.
func (s shelf) reachable(messages []*llm.Message) []string {
	texts, seen := []string{transcript(messages)}, map[string]bool{}
	for i := 0; i < len(texts); i++ {
		for _, ref := range Refs(texts[i]) {
			if !seen[ref] {
				seen[ref], texts = true, append(texts, s[ref])
			}
		}
	}
	return texts
}

func user(text string) *llm.Message { return &llm.Message{Role: llm.User, Text: text} }

func round(id string, results ...string) []*llm.Message {
	messages := []*llm.Message{{Role: llm.Assistant}}
	for i, result := range results {
		call := llm.Call{ID: fmt.Sprint(id, "-", i), Name: "file_read", Arguments: value.MapOf("path", id+".txt")}
		messages[0].Calls = append(messages[0].Calls, call)
		messages = append(messages, &llm.Message{Role: llm.ToolResult, CallID: call.ID, ToolName: call.Name, Text: result})
	}
	return messages
}

// writer makes up conversations in which no two texts are the same.
type writer struct {
	*rand.Rand
	count int
}

func (w *writer) text(most int) string {
	vocabulary := []string{"매출 ", "보고서를 ", "오류: 파일이 없습니다\n", "total 1,234 ", "src/main.go\n", "é ", "😀", `"\`, "İ", "lorem ipsum "}
	w.count++
	text := []byte(fmt.Sprintf("<%d>", w.count))
	for range w.IntN(1 + most>>w.IntN(5)) {
		text = append(text, vocabulary[w.IntN(len(vocabulary))]...)
	}
	return string(text)
}

func (w *writer) turn(mostWords int) []*llm.Message {
	if w.IntN(6) == 0 {
		said := user(w.text(mostWords))
		if w.IntN(20) == 0 {
			said.Images = []llm.Image{{MediaType: "image/png"}}
		}
		return []*llm.Message{{Role: llm.Assistant, Text: w.text(300)}, said}
	}
	results := make([]string, 1+w.IntN(1+12>>w.IntN(6)))
	for i := range results {
		results[i] = w.text(1200)
	}
	messages := round(fmt.Sprint("c", w.count), results...)
	messages[0].Text, messages[0].Thinking = w.text(30), w.text(30)
	messages[0].Calls[0].Arguments = value.MapOf("content", w.text(500))
	return messages
}

func TestInvariants(t *testing.T) {
	stages := map[int]int{}
	for seed := range uint64(80) {
		w, kept := &writer{Rand: rand.New(rand.NewPCG(seed, 1))}, shelf{}
		mostWords := []int{10, 10, 60, 3000}[w.IntN(4)]
		messages := []*llm.Message{user(w.text(mostWords))}
		all := slices.Clone(messages)
		options := Options{Budget: 2000 << w.IntN(5), Preamble: w.IntN(600), Keep: kept.keep}
		for cycle := range 3 {
			for range 1 + w.IntN(16) {
				turn := w.turn(mostWords)
				messages, all = append(messages, turn...), append(all, turn...)
			}
			open := round(fmt.Sprint("open", cycle), w.text(50))
			messages, all = append(messages, open[0]), append(all, open[0])
			if options.Summary = ""; w.IntN(2) == 0 {
				options.Summary = w.text(2000)
			}
			before := transcript(messages)
			result, err := Condense(messages, options)
			if err == nil && transcript(messages) != before {
				err = errors.New("the given messages were changed")
			}
			if err = errors.Join(err, violation(messages, result, options)); err != nil {
				t.Fatalf("seed %d, cycle %d, stage %d: %v", seed, cycle, result.Stage, err)
			}
			stages[result.Stage]++
			messages, all = append(result.Messages, open[1]), append(all, open[1])
		}
		texts := kept.reachable(messages)
		for _, m := range all {
			pieces := []string{m.Text}
			for _, call := range m.Calls {
				pieces = append(pieces, llm.JSON(call.Arguments))
			}
			for _, piece := range pieces {
				if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, piece) }) {
					t.Fatalf("seed %d: this cannot be read again: %.80q", seed, piece)
				}
			}
		}
	}
	if stages[1] == 0 || stages[3] == 0 || stages[5] == 0 {
		t.Errorf("the conversations are too alike: they ended at the stages %v", stages)
	}
}

func violation(before []*llm.Message, result Result, options Options) error {
	after, room := result.Messages, options.Budget-options.Preamble
	if Tokens(after) > room || llm.EstimateTokens(result.Stretch)+result.SummaryTokens > room {
		return fmt.Errorf("%d tokens, or the stretch, are over the budget of %d", Tokens(after), room)
	}
	if result.Stage < 5 && Tokens(after) > room*goalPercent/100 {
		return errors.New("it stopped before the goal")
	}
	var open []llm.Call
	shown := Shown(after)
	for i, m := range shown {
		switch {
		case m.Thinking != "" || !utf8.ValidString(m.Text):
			return fmt.Errorf("message %d has thinking, or a broken character", i)
		case i > 0 && m.Role == llm.User && shown[i-1].Role == llm.User:
			return fmt.Errorf("message %d is the user's second in a row", i)
		case (m.Role == llm.ToolResult) != (len(open) > 0), len(open) > 0 && open[0].ID != m.CallID:
			return fmt.Errorf("message %d parts a call from its result", i)
		case len(open) > 0:
			open = open[1:]
		default:
			open = m.Calls
		}
	}
	if len(open) != 1 || open[0].ID != before[len(before)-1].Calls[0].ID {
		return errors.New("the open call is gone")
	}
	if !isUsers(after[0]) || !strings.HasPrefix(after[0].Text, first(before[0].Text, 3)) {
		return errors.New("the task is not first")
	}
	users := func(messages []*llm.Message) []*llm.Message {
		return slices.DeleteFunc(slices.Clone(messages), func(m *llm.Message) bool { return !isUsers(m) })
	}
	// The allowances are for the stubs of what lies between.
	if Tokens(users(before))+200 <= room && transcript(users(before)) != transcript(users(after)) {
		return errors.New("the user's words were cut though they fit")
	}
	recent, older := withoutThinking(before[old(before):]), before[:old(before)]
	least := Tokens(users(older)) + Tokens(recent) + 100 + 80*(old(before)-oldRounds(before)) + 60*Recent
	if least <= room && transcript(recent) != transcript(after[old(after):]) {
		return errors.New("the recent messages were cut though they fit")
	}
	return nil
}

func TestEachStage(t *testing.T) {
	log := strings.Repeat("ok ", 200) + "\nError: disk is full\n" + strings.Repeat("ok ", 60) + "out/report.xlsx 1,234 " + strings.Repeat("ok ", 150)
	long := strings.Repeat("가", 220) + strings.Repeat("나", 1141) + strings.Repeat("다", 140)
	said := func(text string) []*llm.Message { return []*llm.Message{{Role: llm.Assistant, Text: text}} }
	for _, c := range []struct {
		stage, goal int
		old         []*llm.Message
		want        []string
	}{
		{1, 600, round("a", long), []string{strings.Repeat("가", 220) + "\n[1141 characters cut: result_read ref=", " offset=220]\n" + strings.Repeat("다", 140) + "\n"}},
		{2, 110, []*llm.Message{newSummary("one"), user("go on"), newSummary("two"), newSummary("three")}, []string{"one\ntwo\nthree"}},
		{3, 250, slices.Concat(round("a", log), round("b", "fine")), []string{"- file_read path=a.txt → ok ok", "Error: disk is full (ref=", "- file_read path=b.txt → fine (ref="}},
		{3, 250, round("a", log), []string{"Called file_read", "[913 characters cut"}},
		{4, 200, said(log), []string{"[in it: Error: disk is full | out/report.xlsx | 1,234]"}},
		{5, 300, slices.Repeat(said(strings.Repeat("말", 300)), 9), []string{"The gist.\n(all of it: ref="}},
	} {
		messages := slices.Concat([]*llm.Message{user("task")}, c.old, slices.Repeat(slices.Concat(said("yes"), []*llm.Message{user("more")}), 3))
		result, err := Condense(messages, Options{Budget: c.goal * 100 / goalPercent, Summary: "The gist.", Keep: shelf{}.keep})
		got := transcript(result.Messages)
		if err != nil || result.Stage != c.stage || (result.Stretch != "") != (c.stage == 5) {
			t.Errorf("stage %d (%v), want %d:\n%s", result.Stage, err, c.stage, got)
		}
		for _, want := range c.want {
			if !strings.Contains(got, want) {
				t.Errorf("stage %d: no %q in:\n%s", c.stage, want, got)
			}
		}
	}
}

func TestFailures(t *testing.T) {
	messages := slices.Concat([]*llm.Message{user("task")}, round("a", strings.Repeat("x", 9000)))
	if _, err := Condense(messages, Options{Budget: 1000, Preamble: 999, Keep: shelf{}.keep}); !errors.Is(err, ErrNoRoom) {
		t.Errorf("with no room: %v", err)
	}
	full := errors.New("the disk is full")
	if _, err := Condense(messages, Options{Budget: 1000, Keep: func(string) (string, error) { return "", full }}); !errors.Is(err, full) {
		t.Errorf("with nowhere to keep a cut: %v", err)
	}
}

func FuzzClipAndRead(f *testing.F) {
	f.Add(strings.Repeat("매출 İ total 😀\n", 900), 100, "TOTAL")
	f.Add(strings.Repeat("é\xff", 5000), 0, "\xff")
	f.Fuzz(func(t *testing.T, text string, tokens int, phrase string) {
		kept := shelf{}
		clipped, _ := Clip(text, tokens, kept.keep)
		if size := llm.EstimateTokens(clipped); size > max(tokens, leastTokens) {
			t.Fatalf("%d tokens, over %d", size, tokens)
		}
		if clipped == text {
			return
		}
		ref, _ := shelf{}.keep(text)
		whole := ""
		for offset := 0; offset > 0 || whole == ""; {
			page, next, err := Page(kept[ref], offset)
			if err != nil {
				t.Fatal(err)
			}
			whole, offset = whole+page, next
		}
		if whole != text || !strings.Contains(clipped, "ref="+ref) {
			t.Fatal("the pages are not the text")
		}
		found, err := Search(ref, 0, phrase, kept.read)
		if err != nil || strings.HasPrefix(found, "ref=") != strings.Contains(strings.ToLower(text), strings.ToLower(phrase)) {
			t.Fatalf("search gave %q, %v", found, err)
		}
	})
}

func BenchmarkCondense(b *testing.B) {
	for _, tokens := range []int{26_000, 720_000} {
		w := &writer{Rand: rand.New(rand.NewPCG(1, 1))}
		messages := []*llm.Message{user("task")}
		for Tokens(messages) < tokens {
			messages = append(messages, w.turn(10)...)
		}
		b.Run(fmt.Sprint(tokens), func(b *testing.B) {
			for b.Loop() {
				if _, err := Condense(messages, Options{Budget: tokens / 3, Keep: shelf{}.keep}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
