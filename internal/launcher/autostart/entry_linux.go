package autostart

import (
	"os"
	"path/filepath"
	"strings"
)

func entryPath() (string, error) {
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "autostart", "ax-desktop.desktop"), err
}

func entry(command []string) string {
	// An argument is escaped for its quotes, and then as the file's value.
	escape := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%", "\n", `\n`)
	var line string
	for _, word := range command {
		line += ` "` + escape.Replace(word) + `"`
	}
	return "[Desktop Entry]\nType=Application\nName=ax\nExec=" + line[1:] + "\n"
}
