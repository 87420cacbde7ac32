package config_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ax/internal/config"
)

// FuzzSet edits any file. It must then be valid, or else be as it was.
func FuzzSet(f *testing.F) {
	f.Add("# mine\nmode: internal\nproviders:\n  a: &a {kind: vllm, url: x, idle_timeout: 2m}\n  b: *a\n", "providers.b.url", "y")
	f.Add("permissions: {deny: ['process@rm *']}\nallow_hosts: ['*.example']\nlauncher: {}\n", "permissions.allow", "[file_read]")
	f.Add("providers:\n  t: {kind: vllm, ", "mode", "external")
	f.Add("\x00\x00\x00\x00", "model", "a")
	path := filepath.Join(f.TempDir(), "config.yaml")
	f.Fuzz(func(t *testing.T, content, key, setting string) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		_, _ = config.Load(path)
		setErr := config.Set(path, key, setting)
		after, _ := os.ReadFile(path)
		if _, err := config.Load(path); setErr == nil && err != nil || setErr != nil && string(after) != content {
			t.Fatalf("Set gave %v, and left %q: %v", setErr, after, err)
		}
	})
}

func TestHugeFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.yaml")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, 17<<20)); err != nil {
		t.Fatal(err)
	}
	if _, err := config.Load(path); err == nil || !strings.Contains(err.Error(), "limit of 16 MB") {
		t.Fatal(err)
	}
}
