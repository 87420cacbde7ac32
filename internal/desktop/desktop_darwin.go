package desktop

import (
	"context"

	"ax/internal/shell"
)

// Without it, as under launchd, pbcopy and pbpaste take text for Mac Roman.
const utf8Locale = "LC_ALL=en_US.UTF-8"

// ReadText returns the clipboard's text, which is empty if it holds none.
func ReadText(ctx context.Context) (string, error) {
	return Run(ctx, Program([]string{"/usr/bin/pbpaste"}, utf8Locale), "")
}

// WriteText replaces what the clipboard holds.
func WriteText(ctx context.Context, text string) error {
	_, err := Run(ctx, Program([]string{"/usr/bin/pbcopy"}, utf8Locale), text)
	return err
}

func notify(ctx context.Context, title, message string) error {
	// The script comes on stdin, so that all after the - is its arguments.
	const script = "on run argv\ndisplay notification (item 3 of argv) with title (item 2 of argv)\nend run\n"
	_, err := Run(ctx, Program([]string{"/usr/bin/osascript", "-", "ax", title, message}), script)
	return err
}

// Open opens a file, a folder or a URL in the user's own app.
func Open(ctx context.Context, target string) error {
	_, err := Run(ctx, Program([]string{"/usr/bin/open", target}), "")
	return err
}

// JavaScript is a program for macOS's own automation. Its run function gets args, none of which may start with a dash.
func JavaScript(script string, args ...string) shell.Program {
	return Program(append([]string{"/usr/bin/osascript", "-l", "JavaScript", "-e", script}, args...), utf8Locale)
}
