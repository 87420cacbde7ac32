package termchat

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"ax/ui/term"
	"ax/ui/web/theme"
)

func themePath(home string) string { return filepath.Join(home, "chats", "theme") }

func keepTheme(home, name string) error {
	if err := os.MkdirAll(filepath.Dir(themePath(home)), 0o700); err != nil {
		return err
	}
	return os.WriteFile(themePath(home), []byte(name), 0o600)
}

// accentOf is the chosen theme's accent. All other colours, and that of a theme with none of its own, are the terminal's.
func accentOf(home string) term.Colour {
	name, _ := os.ReadFile(themePath(home)) // there is none until one is chosen
	for _, found := range regexp.MustCompile(`\[data-theme="(\w+)"\][^}]*?--accent:\s*#([[:xdigit:]]{6})`).FindAllSubmatch(theme.CSS(home), -1) {
		if rgb, _ := strconv.ParseUint(string(found[2]), 16, 32); string(found[1]) == string(name) {
			return term.Colour(fmt.Sprintf("38;2;%d;%d;%d", rgb>>16, rgb>>8&0xff, rgb&0xff))
		}
	}
	return magenta
}
