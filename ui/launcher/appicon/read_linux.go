package appicon

import (
	"os"
	"path/filepath"
	"strings"

	"ax/internal/launcher/apps"
)

// read looks in hicolor, the theme into which every program must install its icon.
func read(target string) ([]byte, error) {
	entry, err := os.ReadFile(target)
	_, name, hasIcon := strings.Cut(string(entry), "\nIcon=")
	if name, _, _ = strings.Cut(name, "\n"); err != nil || !hasIcon {
		return nil, errNone
	} else if name = strings.TrimSpace(name); filepath.IsAbs(name) {
		return os.ReadFile(name)
	}
	for _, folder := range apps.Folders() {
		for _, place := range strings.Fields("icons/hicolor/64x64/apps icons/hicolor/scalable/apps icons/hicolor/128x128/apps icons/hicolor/256x256/apps icons/hicolor/48x48/apps pixmaps") {
			for _, extension := range []string{".png", ".svg"} {
				if data, err := os.ReadFile(filepath.Join(filepath.Dir(folder), place, name+extension)); err == nil {
					return data, nil
				}
			}
		}
	}
	return nil, errNone
}
