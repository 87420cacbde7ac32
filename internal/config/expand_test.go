package config_test

import (
	"strings"
	"testing"

	"ax/internal/config"
)

func TestExpand(t *testing.T) {
	lookup := func(isSecret bool, name string) (string, error) {
		return map[bool]map[string]string{false: {"A": "a${B}"}, true: {"A": "secret"}}[isSecret][name], nil
	}
	for written, want := range map[string]string{
		"${A} ${env:A} ${{ env.A }}": "a${B} a${B} a${B}", "Bearer ${{secrets.A}}": "Bearer secret", "${B:-x y}${B:-}": "x y", "$${A} $A pa$$": "${A} $A pa$$",
		"${B}": "variable B is not set", "${{ secrets.B }}": "ax secret set B",
	} {
		if got, err := config.Expand(written, lookup); err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %q, %v", written, got, err)
		}
	}
}
