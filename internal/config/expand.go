package config

import (
	"cmp"
	"fmt"
	"strings"

	"ax/internal/lazy"
)

var placeholder = lazy.Regexp(`\$?\$\{\{\s*(secrets|env)\.([^\s{}]+)\s*\}\}|\$?\$\{(?:env:)?([A-Za-z_]\w*)(:-[^}]*)?\}`)

// Expand fills in ${NAME}, ${NAME:-default}, ${env:NAME}, ${{ env.NAME }} and ${{ secrets.NAME }}. A $ in front keeps one as it is.
// What lookup gives as empty is not set, which is an error. Values are not scanned again.
func Expand(text string, lookup func(isSecret bool, name string) (string, error)) (expanded string, err error) {
	if !strings.Contains(text, "${") {
		return text, nil
	}
	expanded = placeholder().ReplaceAllStringFunc(text, func(written string) string {
		if strings.HasPrefix(written, "$$") {
			return written[1:]
		}
		match := placeholder().FindStringSubmatch(written)
		isSecret, name := match[1] == "secrets", match[2]+match[3]
		found, failed := lookup(isSecret, name)
		switch fallback, hasFallback := strings.CutPrefix(match[4], ":-"); {
		case found != "" || failed != nil:
		case hasFallback:
			found = fallback
		case isSecret:
			failed = fmt.Errorf("secrets.%s is not set (store it with: ax secret set %[1]s)", name)
		default:
			failed = fmt.Errorf("the environment variable %s is not set", name)
		}
		err = cmp.Or(err, failed)
		return found
	})
	return expanded, err
}
