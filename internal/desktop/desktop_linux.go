package desktop

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"ax/internal/shell"
)

func clipboardCommands() (read, write []string, err error) {
	wayland, x11 := os.Getenv("WAYLAND_DISPLAY") != "", os.Getenv("DISPLAY") != ""
	switch {
	case wayland && shell.Installed("wl-copy"):
		return []string{"wl-paste", "--no-newline", "--type", "text"}, []string{"wl-copy", "--type", "text/plain"}, nil
	case x11 && shell.Installed("xclip"):
		return []string{"xclip", "-selection", "clipboard", "-out"}, []string{"xclip", "-selection", "clipboard", "-in"}, nil
	case x11 && shell.Installed("xsel"):
		return []string{"xsel", "--clipboard", "--output"}, []string{"xsel", "--clipboard", "--input"}, nil
	case wayland || x11:
		return nil, nil, errors.New("the clipboard needs a program: install wl-clipboard for Wayland, or xclip")
	}
	return nil, nil, errors.New("there is no clipboard here: neither DISPLAY nor WAYLAND_DISPLAY is set")
}

// ReadText returns the clipboard's text, which is empty if it holds none.
func ReadText(ctx context.Context) (string, error) {
	read, _, err := clipboardCommands()
	if err != nil {
		return "", err
	}
	text, err := Run(ctx, Program(read, "LC_ALL=C"), "")
	// These programs fail when the clipboard holds no text.
	for _, empty := range []string{"not available", "Nothing is copied", "No selection", "No suitable type"} {
		if err != nil && strings.Contains(err.Error(), empty) {
			return "", nil
		}
	}
	return text, err
}

// WriteText replaces what the clipboard holds.
func WriteText(ctx context.Context, text string) error {
	_, write, err := clipboardCommands()
	if err == nil {
		_, err = Run(ctx, Program(write), text)
	}
	return err
}

func notify(ctx context.Context, title, message string) error {
	if !shell.Installed("notify-send") {
		return errors.New("notifications need the program notify-send: install libnotify-bin")
	}
	// notify-send reads backslashes in the body, and the desktop reads markup. In the C locale it refuses Hangul.
	message = strings.NewReplacer(`\`, `\\`, "&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(message)
	_, err := Run(ctx, Program([]string{"notify-send", "--app-name=ax", "--", title, message}, "LC_ALL=C.UTF-8"), "")
	return err
}

// Open opens a file, a folder or a URL in the user's own app.
func Open(ctx context.Context, target string) error {
	return Start(ctx, Program([]string{"xdg-open", target}))
}

// Start runs a program that may last as long as its window, so only a quick failure can be seen.
func Start(ctx context.Context, program shell.Program) error {
	stillOpen := errors.New("still open")
	ctx, cancel := context.WithTimeoutCause(ctx, time.Second, stillOpen)
	defer cancel()
	if _, err := program.Launch(ctx, "", true); !errors.Is(err, stillOpen) {
		return err
	}
	return nil
}
