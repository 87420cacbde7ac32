package chat_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ax/engine/event"
	"ax/internal/app"
	"ax/internal/app/chat"
	"ax/internal/llm/llmtest"
)

// desk is a user with a home, a workspace and a scripted model.
type desk struct {
	*testing.T
	*chat.Chat
	server *llmtest.Server
	dir    string
}

func newDesk(t *testing.T, script func(llmtest.Request) llmtest.Reply) *desk {
	d := &desk{T: t, server: llmtest.New(t, script), dir: t.TempDir()}
	t.Setenv("AX_HOME", t.TempDir())
	t.Setenv("OLLAMA_HOST", d.server.URL)
	a, err := app.New()
	d.must(err)
	t.Cleanup(func() { _ = a.Close() })
	d.Chat = chat.New(a, d.dir, "code", app.Options{})
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

// until sends a line, and waits for the chat to come to a status.
func (d *desk) until(line string, status chat.Status) {
	d.Helper()
	d.must(d.Send(line))
	d.await(status)
}

func (d *desk) await(status chat.Status) {
	d.Helper()
	ctx, cancel := context.WithTimeout(d.Context(), time.Minute)
	defer cancel()
	for update := range d.Follow(ctx) {
		if update.State.Status == status {
			return
		}
	}
	d.Fatalf("the chat is %s and not %s: %+v", d.State().Status, status, d.Entries())
}

func (d *desk) texts(kind chat.Kind) (texts []string) {
	for _, entry := range d.Entries() {
		if entry.Kind == kind {
			texts = append(texts, entry.Text)
		}
	}
	return texts
}

func (d *desk) expect(got []string, want ...string) {
	d.Helper()
	if !slices.Equal(got, want) {
		d.Errorf("got %q, want %q; the transcript is %+v", got, want, d.Entries())
	}
}

func (d *desk) heard() (texts []string) {
	requests := d.server.Requests()
	for _, message := range requests[len(requests)-1].Messages {
		texts = append(texts, message.Text)
	}
	return texts
}

func echo(r llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: "re: " + r.Last().Text} }

func writer(r llmtest.Request) llmtest.Reply {
	if r.Last().Text == "write" {
		return llmtest.Calling("file_write", `{"path": "a.txt", "content": "one\n"}`)
	}
	return llmtest.Reply{Text: "Done."}
}

func TestOneConversationCrossesTabsAndProcesses(t *testing.T) {
	d := newDesk(t, echo)
	d.until("하나", chat.Idle)
	d.must(d.SetTab("chat"))
	d.until("two", chat.Idle)
	var err error
	d.Chat, err = chat.Open(d.App, "last")
	d.must(err)
	// Each run keeps the whole conversation, so the earlier ones can go.
	d.must(os.RemoveAll(filepath.Join(d.App.Home, "runs", d.State().Runs[0])))
	d.until("three", chat.Idle)
	d.expect(d.heard(), "하나", "re: 하나", "two", "re: two", "three")
	d.expect(d.texts(chat.Reply), "re: 하나", "re: two", "re: three")
	if talk := d.State().Talk; talk.Tokens == 0 || talk.Spent <= talk.Tokens {
		t.Errorf("the meter says %+v", talk)
	}
}

func TestAWriteIsApprovedAndShownAsADiff(t *testing.T) {
	d := newDesk(t, writer)
	d.until("write", chat.Asking)
	d.until("yes", chat.Idle)
	calls := slices.DeleteFunc(d.Entries(), func(e chat.Entry) bool { return e.Kind != chat.Call })
	if len(calls) != 1 || calls[0].Status != chat.Done || !strings.Contains(calls[0].Diff, "+one") {
		t.Errorf("the calls are %+v", calls)
	}
	entries := d.Entries()
	d.expect(entries[len(entries)-1].Files, "a.txt")
}

func TestAPausedRunGoesOnWithWhatWasSaidMeanwhile(t *testing.T) {
	d := newDesk(t, writer)
	d.until("write", chat.Asking)
	d.Pause()
	d.await(chat.Paused)
	var err error
	d.Chat, err = chat.Open(d.App, d.State().ID)
	d.must(err)
	d.until("be brief", chat.Asking)
	d.until("yes", chat.Idle)
	heard := d.heard()
	d.expect(heard[len(heard)-1:], "be brief")
	d.expect(d.texts(chat.Reply), "Done.")
}

func TestWordsThatNoAgentReadBecomeTheNextMessage(t *testing.T) {
	arrived, release := make(chan bool, 2), make(chan bool)
	d := newDesk(t, func(r llmtest.Request) llmtest.Reply {
		arrived <- true
		<-release
		return echo(r)
	})
	d.must(d.SetTab("chat"))
	d.must(d.Send("one"))
	<-arrived
	d.must(d.Send("two"))
	close(release)
	d.await(chat.Idle)
	d.expect(d.texts(chat.Reply), "re: one", "re: two")
}

func TestAStoppedRunStaysInTheConversation(t *testing.T) {
	d := newDesk(t, writer)
	d.until("write", chat.Asking)
	d.must(d.Stop())
	d.await(chat.Idle)
	d.until("never mind", chat.Idle)
	d.expect(d.heard()[:1], "write")
}

func TestAMentionedFileGoesWithTheMessage(t *testing.T) {
	d := newDesk(t, echo)
	d.must(os.WriteFile(filepath.Join(d.dir, "메모.txt"), []byte("the code is 42"), 0o600))
	d.until("@메모.txt를 읽고 kim@example.com 에게", chat.Idle)
	if heard := d.heard()[0]; !strings.Contains(heard, "the code is 42") || !strings.Contains(heard, "메모.txt를 읽고 kim@example.com") || strings.Contains(heard, "@메모") {
		t.Errorf("the model heard %q", heard)
	}
}

func TestASecondWindowKeepsWhatItSetsAndSeesAPause(t *testing.T) {
	first := newDesk(t, writer)
	first.until("hello", chat.Idle)
	second := *first
	var err error
	second.Chat, err = chat.Open(first.App, "last")
	first.must(err)
	first.until("/permissions bypass", chat.Idle)
	second.until("/permissions default", chat.Idle)
	first.must(first.SetTab("cowork"))
	second.until("write", chat.Asking)
	second.expect([]string{second.State().Tab}, "cowork")
	second.Pause()
	second.await(chat.Paused)
	first.until("", chat.Asking)
	first.until("yes", chat.Idle)
	first.expect(first.texts(chat.Said), "hello", "/permissions bypass", "/permissions default", "write")
}

func TestTheMeterAndTheHistoryShowARunUnderWay(t *testing.T) {
	d := newDesk(t, writer)
	d.until("write", chat.Asking)
	if talk := d.State().Talk; talk.Tokens == 0 || talk.Spent == 0 {
		t.Errorf("the meter says %+v", talk)
	}
	waiting, err := d.App.Awaiting()
	if d.must(err); len(waiting) != 1 || waiting[0].Title() != "write" {
		t.Errorf("the inbox has %+v", waiting)
	}
	d.until("yes", chat.Idle)
}

func TestAReviewersWorkIsMarkedAsItsOwn(t *testing.T) {
	var transcript chat.Transcript
	for _, key := range []string{"task/observe#1[0]", "task/observe#2[0]!request!again", "task/check#2/review/observe#1[0]", "task/observe#3[0]!request/observe#1[0]"} {
		transcript.Add("run", event.Event{Kind: event.ToolCall, Key: key})
	}
	for i, by := range []string{"", "", "reviewer", "helper"} {
		if got := transcript.Entries[i].By; got != by {
			t.Errorf("call %d is by %q, and not %q", i, got, by)
		}
	}
}

func TestAPauseDoesNotOutliveItsSession(t *testing.T) {
	d := newDesk(t, writer)
	d.until("write", chat.Asking)
	for range 5 {
		d.Pause()
		d.Wait(t.Context())
		d.until("", chat.Asking)
	}
	d.until("yes", chat.Idle)
}

func TestAPastedKeyIsNeitherKeptNorSent(t *testing.T) {
	const key = "key-of-another-server"
	d := newDesk(t, echo)
	settings := "model: ollama/" + llmtest.ModelName + "\nproviders: {gpu: {kind: vllm, url: " + d.server.URL + ", api_key: " + key + "}}"
	d.must(os.WriteFile(filepath.Join(d.App.Home, "config.yaml"), []byte(settings), 0o600))
	d.until("why is "+key+" refused?", chat.Idle)
	texts := d.heard()
	for _, pattern := range []string{"chats/*/*.json*", "runs/*/journal"} {
		paths, _ := filepath.Glob(filepath.Join(d.App.Home, pattern))
		for _, path := range paths {
			data, err := os.ReadFile(path)
			d.must(err)
			texts = append(texts, string(data))
		}
	}
	if all := strings.Join(texts, "\n"); len(texts) != 4 || strings.Contains(all, key) {
		t.Errorf("%d texts: %s", len(texts), all)
	}
}
