// Package theme holds the colours of ax's windows, as one style sheet of variables.
//
// A page picks one with <html data-theme="nord">; without the attribute it follows the system.
package theme

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"

	"ax/internal/text"
)

//go:embed themes.css
var builtin string

// CustomPath is the file whose declarations, such as "--accent: teal;", are the theme called custom.
func CustomPath(home string) string { return filepath.Join(home, "theme.css") }

// CSS is every theme, with the user's own if there is one.
func CSS(home string) []byte {
	data, _ := os.ReadFile(CustomPath(home)) // without one, custom is the same as system
	custom, _, _ := text.Decode(data)
	return fmt.Appendf(nil, "%s\n[data-theme=\"custom\"] {\n%s\n}\n", builtin, custom)
}
