package finder

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ax/internal/desktop"
	"ax/internal/launcher/apps"
)

// The kinds that the finder knows. A caller may offer others.
const (
	App      = "app"
	File     = "file"
	Folder   = "folder"
	Playbook = "playbook"
)

// Item is something that the launcher can find. Its kind and target identify it.
type Item struct {
	Kind      string   `json:"kind"`
	Title     string   `json:"title"`
	Detail    string   `json:"detail"`
	Target    string   `json:"target"` // a path, as it is spelled on disk, or a playbook's name
	Aliases   []string `json:"-"`
	Favourite bool     `json:"favourite"`
}

// PathItem is the item of a file or a folder.
func PathItem(path string, isFolder bool) Item {
	shown := norm.NFC.String(path)
	item := Item{Kind: File, Title: filepath.Base(shown), Detail: filepath.Dir(shown), Target: path}
	if isFolder {
		item.Kind = Folder
	}
	return item
}

// Apps makes items of apps.
func Apps(list []apps.App) []Item {
	items := make([]Item, len(list))
	for i, app := range list {
		items[i] = Item{Kind: App, Title: norm.NFC.String(app.Name), Target: app.Target, Aliases: app.Aliases}
	}
	return items
}

// IsProgram reports whether the item is an app, a program's file or a shortcut.
func (i Item) IsProgram() bool {
	const programs = ".exe .lnk .url .bat .cmd .msi .appref-ms .app .desktop .appimage"
	return i.Kind == App || i.Kind == File && slices.Contains(strings.Fields(programs), strings.ToLower(filepath.Ext(i.Target)))
}

// Exists is false for a file or a folder that has gone.
func (i Item) Exists() bool {
	if !isPath(i.Kind) {
		return true
	}
	_, err := os.Lstat(i.Target)
	return err == nil
}

func isPath(kind string) bool { return kind == File || kind == Folder }

// Open starts an app, or opens a file or a folder in the user's own program.
func Open(ctx context.Context, item Item) error {
	if item.Kind == App {
		return apps.Launch(ctx, item.Target)
	}
	if !isPath(item.Kind) || !filepath.IsAbs(item.Target) {
		return fmt.Errorf("%s is not an app, or the full path of a file or a folder", item.Target)
	}
	if _, err := os.Stat(item.Target); err != nil {
		return err
	}
	return desktop.Open(ctx, item.Target)
}
