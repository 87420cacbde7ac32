package termchat

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"ax/internal/app"
	"ax/internal/app/chat"
	"ax/internal/llm/llmtest"
)

// typist drives a session without its loop, so that no test depends on the clock.
type typist struct {
	*session
	t *testing.T
}

func newChat(t *testing.T) *chat.Chat {
	server := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
		if r.Last().Text == "write it" {
			return llmtest.Calling("file_write", `{"path":"a.txt","content":"hello\n"}`)
		}
		return llmtest.Reply{Text: "Done."}
	})
	t.Setenv("AX_HOME", t.TempDir())
	t.Setenv("OLLAMA_HOST", server.URL)
	a, err := app.New()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = a.Close() })
	return chat.New(a, t.TempDir(), "cowork", app.Options{})
}

func newTypist(t *testing.T, c *chat.Chat) typist {
	s := newSession(Start{Chat: c, Abort: t.Context()}, io.Discard)
	s.width, s.height = 60, 20
	s.open(c)
	t.Cleanup(func() {
		s.unfollow()
		_ = c.Stop()
	})
	return typist{s, t}
}

// enter types a line and presses Enter, as slowly as a person does.
func (y typist) enter(text string) {
	y.input(uv.PasteEvent{Content: text})
	y.input(uv.KeyPressEvent{Code: uv.KeyEnter})
}

func (y typist) await(status chat.Status) {
	for deadline := time.After(time.Minute); ; {
		select {
		case update := <-y.updates:
			if y.update(update); y.state.Status == status && len(y.scroll.printed) > 0 {
				return
			}
		case <-deadline:
			y.t.Fatalf("the chat is %s, not %s", y.state.Status, status)
		}
	}
}

func hasWritten(c *chat.Chat) bool {
	_, err := os.Stat(filepath.Join(c.State().Workspace, "a.txt"))
	return err == nil
}

func TestAKeyTypedAheadApprovesNothing(t *testing.T) {
	y := newTypist(t, newChat(t))
	y.enter("write it")
	y.await(chat.Asking)
	y.asking.shown, y.lastKey = time.Now().Add(-time.Hour), time.Now().Add(time.Hour) // the user has not stopped typing
	for _, line := range []string{"yes", "yes please"} {
		y.draft.set(line)
		y.press("enter")
	}
	y.lastKey = time.Time{}
	y.press("enter") // and nothing is chosen yet
	if y.Chat.State().Status != chat.Asking || hasWritten(y.Chat) {
		t.Fatal("the question was answered")
	}
	y.enter("1")
	if y.await(chat.Idle); !hasWritten(y.Chat) {
		t.Error("the approval did not count")
	}
}

func TestHistoryIsKeptWithoutSecrets(t *testing.T) {
	const key = "sk-live-4f9a8b7c6d5e4f3a2b1c"
	t.Setenv("SERVICE_API_KEY", key)
	c := newChat(t)
	settings := "model: ollama/scripted\nproviders:\n  far: {kind: openai, api_key: '${SERVICE_API_KEY}'}\n"
	if err := os.WriteFile(filepath.Join(c.App.Home, "config.yaml"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	y := newTypist(t, c)
	y.enter("use " + key + "\nplease")
	y.await(chat.Idle)
	next := newTypist(t, c)
	if next.press("up"); next.draft.text != "use ***\nplease" {
		t.Errorf("the next session recalls %q", next.draft.text)
	}
}

func TestAPasteThatIsNotMarkedIsNotSent(t *testing.T) {
	y := newTypist(t, newChat(t))
	for _, key := range []uv.KeyPressEvent{{Text: "가"}, {Code: uv.KeyEnter}, {Text: "b"}, {Code: uv.KeyTab}, {Text: "c"}} {
		y.keys <- key
	}
	for len(y.keys) > 0 {
		y.input(<-y.keys)
	}
	if y.draft.text != "가\nb\tc" {
		t.Errorf("the input holds %q", y.draft.text)
	}
}

func TestTheFrameFitsAnyTerminal(t *testing.T) {
	y := newTypist(t, newChat(t))
	y.draft.set(strings.Repeat("한글 words\n", 30))
	y.scroll.take(y.painter, []chat.Entry{{Kind: chat.Reply, Status: chat.Running, Text: strings.Repeat("line\n", 100)}})
	for y.height = 2; y.height < 30; y.height++ {
		if f := y.view(); len(f.lines) > y.height || !strings.HasPrefix(f.lines[f.row], f.lead) {
			t.Errorf("at a height of %d: %+v", y.height, f)
		}
	}
}

// answerer says yes once it has read a question, as a program at the other end of two pipes would.
type answerer struct{ in *io.PipeWriter }

func (a answerer) Write(line []byte) (int, error) {
	if strings.HasPrefix(string(line), "[question]") {
		go func() {
			_, _ = io.WriteString(a.in, "yes\n")
			_ = a.in.Close()
		}()
	}
	return len(line), nil
}

func TestAProgramCanApproveWhatItHasRead(t *testing.T) {
	in, out := io.Pipe()
	c, failed, err := RunPlain(t.Context(), Start{Chat: newChat(t), Message: "write it", Abort: t.Context()}, in, answerer{out}, false)
	if err != nil || failed || !hasWritten(c) {
		t.Errorf("failed: %v, %v; %+v", failed, err, c.Entries())
	}
}
