package pasteboard

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"ax/internal/desktop"
	"ax/internal/launcher/clips"
	"ax/internal/launcher/x11"
	"ax/internal/shell"
)

// concealed is the type that KeePassXC, Bitwarden and others offer beside a password.
const concealed = "x-kde-passwordManagerHint"

func usesWayland() bool { return os.Getenv("WAYLAND_DISPLAY") != "" && shell.Installed("wl-paste") }

func watch(ctx context.Context, changed func()) error {
	if usesWayland() {
		// GNOME does not offer this, but mirrors its clipboard to X.
		if err := watchOutput(ctx, changed, "wl-paste", "--watch", "echo"); ctx.Err() != nil || os.Getenv("DISPLAY") == "" {
			return err
		}
	}
	if !shell.Installed("xclip") {
		return errors.New("the clipboard's history needs a program: install xclip, or wl-clipboard for Wayland")
	}
	return watchX(ctx, changed)
}

func watchX(ctx context.Context, changed func()) error {
	const newOwner = 1
	var (
		root            func(display uintptr) uintptr
		atom            func(display uintptr, name string, onlyIfExists int32) uintptr
		pending, socket func(display uintptr) int32
		nextEvent       func(display uintptr, event *[48]int32) int32
		hasFixes        func(display uintptr, firstEvent, firstError *int32) int32
		selectInput     func(display, window, selection, mask uintptr)
	)
	if err := errors.Join(
		x11.Bind("libX11.so.6", map[string]any{"XDefaultRootWindow": &root, "XInternAtom": &atom, "XPending": &pending, "XConnectionNumber": &socket, "XNextEvent": &nextEvent}),
		x11.Bind("libXfixes.so.3", map[string]any{"XFixesQueryExtension": &hasFixes, "XFixesSelectSelectionInput": &selectInput}),
	); err != nil {
		return err
	}
	display, err := x11.Open()
	if err != nil {
		return err
	}
	defer display.Close()
	d, selectionEvent, event := display.Handle, new(int32), new([48]int32)
	if hasFixes(d, selectionEvent, new(int32)) == 0 {
		return errors.New("this X server cannot tell when the clipboard changes: it lacks XFIXES")
	}
	selectInput(d, root(d), atom(d, "CLIPBOARD", 0), newOwner)
	for ctx.Err() == nil {
		if pending(d) == 0 {
			_, _ = unix.Poll([]unix.PollFd{{Fd: socket(d), Events: unix.POLLIN}}, 500)
		} else if nextEvent(d, event); event[0] == *selectionEvent {
			changed()
		}
	}
	return nil
}

// paste prefers xclip even on GNOME's Wayland, where wl-paste takes the focus to read.
func paste(ctx context.Context, kind string) (string, error) {
	args := []string{"xclip", "-selection", "clipboard", "-out", "-target", kind}
	if usesWayland() && (!strings.Contains(os.Getenv("XDG_CURRENT_DESKTOP"), "GNOME") || !shell.Installed("xclip")) {
		if args = []string{"wl-paste", "--no-newline", "--type", kind}; kind == "TARGETS" {
			args = []string{"wl-paste", "--list-types"}
		}
	}
	return desktop.Run(ctx, desktop.Program(args), "")
}

func read(ctx context.Context) (clips.Content, error) {
	offered, err := paste(ctx, "TARGETS")
	if err != nil || strings.Contains(offered, concealed) {
		return clips.Content{}, err
	}
	for _, kind := range []string{"UTF8_STRING", "text/plain;charset=utf-8", "text/plain", "image/png"} {
		if !slices.Contains(strings.Fields(offered), kind) {
			continue
		}
		data, err := paste(ctx, kind)
		if still, _ := paste(ctx, "TARGETS"); still != offered {
			return clips.Content{}, err
		} else if kind == "image/png" {
			return clips.Content{PNG: []byte(data)}, err
		}
		return clips.Content{Text: data}, err
	}
	return clips.Content{}, nil
}

func writeImage(ctx context.Context, png []byte) error {
	args := []string{"xclip", "-selection", "clipboard", "-in", "-target", "image/png"}
	if usesWayland() {
		args = []string{"wl-copy", "--type", "image/png"}
	}
	_, err := desktop.Run(ctx, desktop.Program(args), string(png))
	return err
}
