package system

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

func readClipboard(ctx context.Context) (string, error) {
	read, _, err := clipboardCommands()
	if err != nil {
		return "", err
	}
	text, err := runHelper(ctx, desktopProgram(read, "LC_ALL=C"), "")
	// These programs fail when the clipboard holds no text.
	for _, empty := range []string{"not available", "Nothing is copied", "No selection", "No suitable type"} {
		if err != nil && strings.Contains(err.Error(), empty) {
			return "", nil
		}
	}
	return text, err
}

func writeClipboard(ctx context.Context, text string) error {
	_, write, err := clipboardCommands()
	if err == nil {
		_, err = runHelper(ctx, desktopProgram(write), text)
	}
	return err
}

func showNotification(ctx context.Context, title, message string) error {
	if !shell.Installed("notify-send") {
		return errors.New("notifications need the program notify-send: install libnotify-bin")
	}
	// notify-send reads backslashes in the body, and the desktop reads markup. In the C locale it refuses Hangul.
	message = strings.NewReplacer(`\`, `\\`, "&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(message)
	_, err := runHelper(ctx, desktopProgram([]string{"notify-send", "--app-name=ax", "--", title, message}, "LC_ALL=C.UTF-8"), "")
	return err
}

func openInApp(ctx context.Context, target string) error {
	// xdg-open may last as long as the app, so only a quick failure can be seen.
	stillOpen := errors.New("still open")
	ctx, cancel := context.WithTimeoutCause(ctx, time.Second, stillOpen)
	defer cancel()
	if _, err := desktopProgram([]string{"xdg-open", target}).Launch(ctx, "", true); !errors.Is(err, stillOpen) {
		return err
	}
	return nil
}
