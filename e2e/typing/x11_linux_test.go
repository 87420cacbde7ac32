//go:build e2e

// Package typing tries the clipboard's watcher and the snippets' expansion against another program, on an X server of its own.
package typing

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"ax/internal/launcher/clips"
	"ax/internal/launcher/expander"
	"ax/internal/launcher/pasteboard"
	"ax/internal/launcher/snippets"
)

func start(t *testing.T, args ...string) (io.Writer, *bufio.Reader) {
	command := exec.Command(args[0], args[1:]...)
	in, _ := command.StdinPipe()
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatalf("%v: run e2e/typing.sh", err)
	}
	t.Cleanup(func() { _, _ = command.Process.Signal(os.Interrupt), command.Wait() })
	return in, bufio.NewReader(out)
}

// editor starts a display with a Tk text field, and returns what runs a line of Tcl there.
func editor(t *testing.T) (tcl func(string) string) {
	_, announced := start(t, "Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset")
	number, err := announced.ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"DISPLAY": ":" + strings.TrimSpace(number), "WAYLAND_DISPLAY": "", "LC_ALL": "C.UTF-8", "XMODIFIERS": ""} {
		t.Setenv(name, text)
	}
	in, out := start(t, "wish")
	tcl = func(script string) string {
		fmt.Fprintf(in, "catch {%s} said; puts -nonewline $said\\x00; flush stdout\n", script)
		said, _ := out.ReadString(0)
		return strings.TrimSuffix(said, "\x00")
	}
	tcl("pack [text .t]; update; focus -force .t; update")
	return tcl
}

// background runs work until the test ends, and stops it before the display goes.
func background(t *testing.T, work func(context.Context) error) {
	ended := make(chan error, 1)
	go func() { ended <- work(t.Context()) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
}

func within(patience time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if done() {
			return true
		}
	}
	return false
}

func TestASnippetExpandsInAnotherProgram(t *testing.T) {
	const signature = "감사합니다.\nKind regards, the Quality team (ext. 4021)"
	tcl := editor(t)
	background(t, func(ctx context.Context) error {
		return expander.Run(ctx, func() ([]snippets.Snippet, error) {
			return []snippets.Snippet{{Keyword: ";Sig", Text: signature}, {Keyword: ";ok", Text: "네"}}, nil
		})
	})
	types := func(keys, want string, patience time.Duration) bool {
		tcl(".t delete 1.0 end")
		if output, err := exec.Command("xdotool", append([]string{"key", "--delay", "60"}, strings.Fields(keys)...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return within(patience, func() bool { return tcl(".t get 1.0 end-1c") == want })
	}
	if !within(20*time.Second, func() bool { return types("semicolon o k", "네", time.Second) }) {
		t.Fatalf("nothing expands: %q", tcl(".t get 1.0 end-1c"))
	}
	for keys, want := range map[string]string{"a semicolon S x BackSpace i g": "a" + signature, "semicolon o Home k End semicolon o k": "k;o네"} {
		if !types(keys, want, 10*time.Second) {
			t.Errorf("%s gave %q", keys, tcl(".t get 1.0 end-1c"))
		}
	}
}

func TestCopiesAreSeenButNoPassword(t *testing.T) {
	tcl, copies := editor(t), make(chan clips.Content, 100)
	background(t, func(ctx context.Context) error { return pasteboard.Watch(ctx, func(c clips.Content) { copies <- c }) })
	copyText := func(text, more string) {
		tcl("selection clear -selection CLIPBOARD; update; clipboard clear; clipboard append " + text + ";" + more)
	}
	sees := func(want clips.Content, patience time.Duration) bool {
		return within(patience, func() bool {
			if len(copies) == 0 {
				return false
			}
			got := <-copies
			if got.Text == "hunter2" {
				t.Error("a concealed copy was read")
			}
			return got.Text == want.Text && bytes.Equal(got.PNG, want.PNG)
		})
	}
	if !within(20*time.Second, func() bool { copyText("보고서", ""); return sees(clips.Content{Text: "보고서"}, time.Second) }) {
		t.Fatal("a copy was not seen")
	}
	copyText("hunter2", "clipboard append -type x-kde-passwordManagerHint secret")
	sees(clips.Content{}, 1500*time.Millisecond)
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 30, 20)))
	for _, content := range []clips.Content{{PNG: picture.Bytes()}, {Text: "다시\n"}} {
		if err := pasteboard.Write(t.Context(), content); err != nil || !sees(content, 10*time.Second) {
			t.Errorf("%v was not seen: %v", content, err)
		}
	}
}
