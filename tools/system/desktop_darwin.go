package system

import "context"

// Without it, as under launchd, pbcopy and pbpaste take text for Mac Roman.
const utf8Locale = "LC_ALL=en_US.UTF-8"

func readClipboard(ctx context.Context) (string, error) {
	return runHelper(ctx, desktopProgram([]string{"/usr/bin/pbpaste"}, utf8Locale), "")
}

func writeClipboard(ctx context.Context, text string) error {
	_, err := runHelper(ctx, desktopProgram([]string{"/usr/bin/pbcopy"}, utf8Locale), text)
	return err
}

func showNotification(ctx context.Context, title, message string) error {
	// The script comes on stdin, so that all after the - is its arguments.
	const script = "on run argv\ndisplay notification (item 3 of argv) with title (item 2 of argv)\nend run\n"
	_, err := runHelper(ctx, desktopProgram([]string{"/usr/bin/osascript", "-", "ax", title, message}), script)
	return err
}

func openInApp(ctx context.Context, target string) error {
	_, err := runHelper(ctx, desktopProgram([]string{"/usr/bin/open", target}), "")
	return err
}
