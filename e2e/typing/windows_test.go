//go:build e2e && windows

package typing

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"ax/internal/desktop"
	"ax/internal/launcher/clips"
	"ax/internal/launcher/expander"
	"ax/internal/launcher/fileops"
	"ax/internal/launcher/pasteboard"
	"ax/internal/launcher/snippets"
)

// These use the real clipboard, keyboard and Recycle Bin, so they belong on a machine that nobody is working at.

//go:uintptrescapes
func user32(name string, args ...uintptr) uintptr {
	result, _ := desktop.Call("user32.dll", name, args...)
	return result
}

func format(name string) uintptr {
	id, _ := desktop.Call("user32.dll", "RegisterClipboardFormatW", uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(name))))
	return id
}

func TestCopiesAreSeenButNoPassword(t *testing.T) {
	copies := make(chan clips.Content, 100)
	go func() { _ = pasteboard.Watch(t.Context(), func(c clips.Content) { copies <- c }) }()
	time.Sleep(time.Second)
	after := func(formats map[uintptr][]byte) clips.Content {
		if err := desktop.WriteFormats(t.Context(), formats); err != nil {
			t.Fatal(err)
		}
		select {
		case c := <-copies:
			return c
		case <-time.After(2 * time.Second):
			return clips.Content{}
		}
	}
	text := []byte("p\x00w\x00\x00\x00")
	for _, mark := range []string{"ExcludeClipboardContentFromMonitorProcessing", "CanIncludeInClipboardHistory", "Clipboard Viewer Ignore", "Harmless"} {
		if got := after(map[uintptr][]byte{desktop.UnicodeText: text, format(mark): make([]byte, 4)}); (got.Text == "pw") != (mark == "Harmless") {
			t.Errorf("with %s: %q", mark, got.Text)
		}
	}
	// One red pixel, as a screenshot is copied: 32 bits, with masks, and no alpha.
	screenshot := append([]byte{0: 40, 4: 1, 8: 1, 12: 1, 14: 32, 16: 3, 39: 0}, 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0, 0, 0, 255, 0)
	seen := after(map[uintptr][]byte{8: screenshot})
	picture, err := png.Decode(bytes.NewReader(seen.PNG))
	if err != nil || picture.Bounds() != image.Rect(0, 0, 1, 1) || color.RGBAModel.Convert(picture.At(0, 0)) != (color.RGBA{255, 0, 0, 255}) {
		t.Fatalf("the screenshot is %v: %v", picture, err)
	}
	if err := pasteboard.Write(t.Context(), seen); err != nil || !desktop.HasFormat(8) || !bytes.HasPrefix((<-copies).PNG, seen.PNG) {
		t.Errorf("the image was not put back: %v", err)
	}
}

func TestASnippetExpandsInAnotherProgram(t *testing.T) {
	const visibleAndMultiline = 0x10000004
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	field, err := desktop.Call("user32.dll", "CreateWindowExW", 0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("EDIT"))), 0, visibleAndMultiline, 0, 0, 600, 400, 0, 0, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer user32("DestroyWindow", field)
	user32("SetForegroundWindow", field)
	go func() {
		_ = expander.Run(t.Context(), func() ([]snippets.Snippet, error) {
			return []snippets.Snippet{{Keyword: ";ok", Text: "네,\nyes"}}, nil
		})
	}()
	pump := func(span time.Duration) {
		message := new([8]uintptr)
		for end := time.Now().Add(span); time.Now().Before(end); time.Sleep(5 * time.Millisecond) {
			for user32("PeekMessageW", uintptr(unsafe.Pointer(message)), 0, 0, 0, 1) != 0 {
				user32("TranslateMessage", uintptr(unsafe.Pointer(message)))
				user32("DispatchMessageW", uintptr(unsafe.Pointer(message)))
			}
		}
		runtime.KeepAlive(message)
	}
	pump(time.Second)
	for _, key := range []uintptr{'A', windows.VK_OEM_1, 'O', 'K'} {
		user32("keybd_event", key, 0, 0, 0)
		user32("keybd_event", key, 0, 2, 0)
		pump(100 * time.Millisecond)
	}
	pump(2 * time.Second)
	text := make([]uint16, 100)
	_, _ = desktop.Call("user32.dll", "GetWindowTextW", field, uintptr(unsafe.Pointer(&text[0])), 100)
	if got := windows.UTF16ToString(text); got != "a네,\r\nyes" {
		t.Errorf("the field holds %q", got)
	}
}

func TestAFileGoesToTheRecycleBin(t *testing.T) {
	path := filepath.Join(t.TempDir(), "보고서.txt")
	if err := os.WriteFile(path, []byte("x"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := fileops.Trash(t.Context(), path)
	if _, stillThere := os.Stat(path); err != nil || stillThere == nil {
		t.Errorf("it is still there: %v", err)
	}
}
