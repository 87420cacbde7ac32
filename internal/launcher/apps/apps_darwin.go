package apps

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"ax/internal/desktop"
)

const extensions = ".app"

func folders() []string {
	home, _ := os.UserHomeDir()
	return []string{filepath.Join(home, "Applications"), "/Applications", "/System/Applications", "/System/Library/CoreServices/Applications"}
}

func packaged(context.Context) []App { return nil }

func read(path string) (app App, shown bool) {
	return App{Name: strings.TrimSuffix(filepath.Base(path), extensions), Target: path}, true
}

// Launch starts an app, which then lives on by itself.
func Launch(ctx context.Context, target string) error { return desktop.Open(ctx, target) }
