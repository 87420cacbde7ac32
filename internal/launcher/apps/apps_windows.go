package apps

import (
	"context"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"

	"ax/internal/desktop"
)

const extensions = ".lnk .url .appref-ms"

func folders() (list []string) {
	for _, id := range []*windows.KNOWNFOLDERID{windows.FOLDERID_Programs, windows.FOLDERID_CommonPrograms} {
		if path, err := windows.KnownFolderPath(id, 0); err == nil {
			list = append(list, path)
		}
	}
	return list
}

func read(path string) (app App, shown bool) {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return App{Name: name, Target: path}, !strings.HasPrefix(strings.ToLower(name), "uninstall") && !strings.HasSuffix(name, " 제거")
}

// packaged asks the Start menu, which also knows the translated names of Windows's own programs. Where PowerShell is blocked, there are none.
func packaged(ctx context.Context) (found []App) {
	const script = `[Console]::OutputEncoding = [Text.Encoding]::UTF8; Get-StartApps | ForEach-Object { $_.AppID + [char]9 + $_.Name }`
	output, _ := desktop.PowerShell(ctx, script)
	for line := range strings.Lines(strings.TrimPrefix(output, "\ufeff")) {
		if id, name, ok := strings.Cut(strings.TrimSpace(line), "\t"); ok {
			if _, shown := read(name + ".lnk"); shown {
				found = append(found, App{Name: name, Target: `shell:AppsFolder\` + id})
			}
		}
	}
	return found
}

// Launch starts an app, which then lives on by itself.
func Launch(ctx context.Context, target string) error { return desktop.Open(ctx, target) }
