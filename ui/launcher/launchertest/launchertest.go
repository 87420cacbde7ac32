// Package launchertest gives tests a launcher in a home of its own, on a desk that only takes notes.
package launchertest

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ax/internal/app"
	"ax/internal/app/live"
	"ax/internal/launcher/clips"
	"ax/internal/launcher/finder"
	"ax/internal/llm/llmtest"
	"ax/ui/launcher"
)

// Home is a user's home folder, with ax's own in it.
type Home struct {
	t   testing.TB
	Dir string
	App *app.App
}

// Silent is the script of a model that a test has no use for.
func Silent(llmtest.Request) llmtest.Reply {
	return llmtest.Reply{Text: "No key should have led here."}
}

// NewHome makes a home with these files, and a scripted model.
// Those of ax are under .ax-home, and runs work in "Documents/ax workspace".
func NewHome(t testing.TB, files map[string]string, script func(llmtest.Request) llmtest.Reply) *Home {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := &Home{t: t, Dir: dir}
	for name, path := range map[string]string{"HOME": "", "USERPROFILE": "", "AX_HOME": ".ax-home", "XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".data", "XDG_DATA_DIRS": ".data"} {
		t.Setenv(name, h.Path(path))
	}
	t.Setenv("AX_SECRET_KEY", strings.Repeat("test", 11))
	t.Setenv("OLLAMA_HOST", llmtest.New(t, script).URL)
	h.Write("Documents/.keep", "")
	for name, content := range files {
		h.Write(name, content)
	}
	if h.App, err = app.New(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.App.Close() })
	return h
}

// Path is the full path of a file in the home.
func (h *Home) Path(name string) string { return filepath.Join(h.Dir, filepath.FromSlash(name)) }

// Write puts a file in the home.
func (h *Home) Write(name, content string) {
	h.t.Helper()
	if err := os.MkdirAll(filepath.Dir(h.Path(name)), 0o700); err != nil {
		h.t.Fatal(err)
	}
	if err := os.WriteFile(h.Path(name), []byte(content), 0o600); err != nil {
		h.t.Fatal(err)
	}
}

// Read is the text of a file in the home, or empty if there is none.
func (h *Home) Read(name string) string {
	data, _ := os.ReadFile(h.Path(name))
	return string(data)
}

// Eventually waits for something to be so.
func Eventually(t testing.TB, what string, isSo func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !isSo(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// Launch makes a launcher, and shows it.
func (h *Home) Launch() (*launcher.Launcher, *Desk) {
	desk, hub := new(Desk), live.New(h.App)
	l, err := launcher.New(hub, desk)
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(func() {
		l.Close(context.Background())
		Eventually(h.t, "the runs to end", func() bool { return len(hub.Running()) == 0 })
	})
	if err := l.Refresh(); err != nil {
		h.t.Fatal(err)
	}
	l.Show()
	return l, desk
}

// Desk is a [launcher.Desk] with a screen of 1600 by 1000.
type Desk struct {
	mutex  sync.Mutex
	window image.Rectangle
	deeds  []string
}

// Window is where the window is, and empty while it is hidden.
func (d *Desk) Window() image.Rectangle {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.window
}

// Deeds lists what it was asked to do, such as "open PATH" or "copy TEXT".
func (d *Desk) Deeds() []string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.Clone(d.deeds)
}

// Note adds a deed.
func (d *Desk) Note(words ...any) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.deeds = append(d.deeds, strings.TrimSpace(fmt.Sprintln(words...)))
	return nil
}

func (d *Desk) Show(place func(image.Rectangle) image.Rectangle, _ int) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.window = place(image.Rect(0, 0, 1600, 1000))
}

func (d *Desk) Hide() { d.Show(func(image.Rectangle) image.Rectangle { return image.Rectangle{} }, 0) }

func (d *Desk) Copy(content clips.Content) error {
	if content.PNG != nil {
		return d.Note("copy", len(content.PNG), "bytes")
	}
	return d.Note("copy", content.Text)
}

func (d *Desk) Open(item finder.Item) error     { return d.Note("open", item.Target) }
func (d *Desk) OpenLink(url string) error       { return d.Note("link", url) }
func (d *Desk) OpenWorkspace(page string) error { return d.Note("workspace", page) }
func (d *Desk) Announce(_, title, text string)  { _ = d.Note("announce", title, text) }
func (d *Desk) Changed()                        {}
