//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"ax/internal/llm/llmtest"
)

func TestFirstRequestOfEveryTabIsSmall(t *testing.T) {
	t.Parallel()
	for _, tab := range []string{"chat", "cowork", "code"} {
		for _, profile := range []string{"strict", "balanced", "reasoning", "document"} {
			d := newDesk(t, map[string]string{"main.yaml": fmt.Sprintf("states: {a: {agent: Hello, with: {tab: %s, profile: %s}}}", tab, profile)})
			d.model = func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: "Hello."} }
			p := d.ax("play", "main.yaml")
			p.exits(0)
			size := len(toJSON(p.server.Requests()[0].Body))
			if t.Logf("%s, %s: %d bytes", tab, profile, size); size > 10_000 {
				t.Errorf("the first request of %s under %s has %d bytes", tab, profile, size)
			}
		}
	}
}

// The server counts a token for each character, and refuses what does not fit, as a real one would.
func TestTwoHundredKoreanTurnsStayInsideTheWindow(t *testing.T) {
	t.Parallel()
	const task = "회의록을 차례로 읽고 정리해 주세요"
	files := map[string]string{"main.yaml": "states: {a: {agent: " + task + ", with: {max_iterations: 200}}}"}
	for i := range 199 {
		files[fmt.Sprint(i, ".txt")] = strings.Repeat(fmt.Sprintf("%d차 회의에서 예산과 일정을 논의하고 담당자를 정했습니다.\n", i), 60)
	}
	d := newDesk(t, files)
	var turn atomic.Int64
	d.model = func(r llmtest.Request) llmtest.Reply {
		tokens := len(toJSON(r.Body.Get("tools")))/4 + len(r.System)/4
		for _, message := range r.Messages {
			tokens += utf8.RuneCountInString(message.Text) + 10
		}
		if tokens > llmtest.Window {
			t.Errorf("a request of %d tokens", tokens)
		}
		reply := llmtest.Reply{Text: "정리했습니다."}
		if len(r.Tools) > 0 && turn.Add(1) < 200 { // a call without tools is the condenser's
			reply = llmtest.Calling("file_read", fmt.Sprintf(`{"path":"%d.txt"}`, turn.Load()-1))
		}
		reply.Input = tokens
		return reply
	}
	p := d.ax("play", "main.yaml")
	condensings := strings.Count(p.exits(0).stderr, "condensed")

	restarts, previous := 0, ""
	for _, r := range p.server.Requests() {
		if len(r.Tools) == 0 {
			continue
		}
		sent := toJSON(r.Body.Get("tools")) + strings.TrimSuffix(toJSON(r.Body.Get("messages")), "]")
		if !strings.HasPrefix(sent, previous) {
			restarts++
		}
		if previous = sent; !strings.Contains(sent, task) {
			t.Fatal("the task was dropped")
		}
	}
	if turn.Load() != 200 || condensings == 0 || restarts != condensings {
		t.Errorf("%d turns and %d condensings, but %d requests did not extend the one before", turn.Load(), condensings, restarts)
	}
}

func TestPauseSteerAndResumeInMidRun(t *testing.T) {
	t.Parallel()
	d := newDesk(t, map[string]string{"main.yaml": "states: {a: {agent: Work}}", "a.txt": "text"})
	asked, release := make(chan struct{}), make(chan struct{})
	d.model = func(r llmtest.Request) llmtest.Reply {
		if len(r.Messages) > 1 {
			return llmtest.Reply{Text: "Heard: " + r.Last().Text}
		}
		close(asked)
		<-release
		return llmtest.Calling("file_read", `{"path":"a.txt"}`)
	}
	playing := d.ax("play", "main.yaml")
	<-asked
	pausing := d.ax("pause", "last")
	d.await("the pause to be taken", func() bool {
		inboxes, _ := filepath.Glob(filepath.Join(d.home, "runs", "*", "inbox"))
		if len(inboxes) == 0 {
			return false
		}
		before, _ := os.Stat(inboxes[0])
		waiting, _ := os.ReadDir(inboxes[0])
		return len(waiting) == 0 && time.Since(before.ModTime()) > 200*time.Millisecond // an inbox is also empty when just made
	})
	close(release)
	if e := playing.exits(3); !strings.Contains(e.stderr, "Paused") || strings.Contains(e.stderr, "file_read") {
		t.Fatalf("it did not pause before the next step:\n%s", e.stderr)
	}
	pausing.exits(0)
	d.ax("steer", "last", "be brief").exits(0)
	resumed := d.ax("resume", "last")
	resumed.exits(0)
	if requests := resumed.server.Requests(); len(requests) != 1 || requests[0].Last().Text != "be brief" {
		t.Errorf("after the resume the model got %+v", requests)
	}
}
