package autostart_test

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"ax/internal/autostart"
)

var service = autostart.Service{Name: "ax", Command: []string{"/opt/업무 도구/ax", "serve", "--site", `/a "b" 100% $HOME & <c>`}, Env: []string{"PATH=/bin:/50%"}}

func register(t *testing.T, s autostart.Service, system string) autostart.Registration {
	t.Helper()
	r, err := s.For(autostart.User{OS: system, ID: 501, Home: t.TempDir(), Config: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestPathsStayText(t *testing.T) {
	const want = `ExecStart="/opt/업무 도구/ax" "serve" "--site" "/a \"b\" 100%% $$HOME & <c>"` + "\nEnvironment=\"PATH=/bin:/50%%\"\n"
	if unit := register(t, service, "linux").Content; !strings.Contains(unit, want) {
		t.Errorf("the unit:\n%s", unit)
	}
	var list struct {
		Arguments []string `xml:"dict>array>string"`
	}
	if err := xml.Unmarshal([]byte(register(t, service, "darwin").Content), &list); err != nil || !slices.Equal(list.Arguments, service.Command) {
		t.Errorf("launchd gets %q, %v", list.Arguments, err)
	}
	windows := autostart.Service{Name: "ax", Command: []string{`C:\ax.exe`, "serve", "--site", `\\nas\내 문서\`, "--detach"}}
	if command := register(t, windows, "windows").Content; command != `"C:\ax.exe" serve --site "\\nas\내 문서\\" --detach` {
		t.Errorf("Windows gets %q", command)
	}
	for system, word := range map[string]string{"linux": "a\nExecStartPre=b", "windows": strings.Repeat("a", 260), "plan9": "a"} {
		if _, err := (autostart.Service{Command: []string{word}}).For(autostart.User{OS: system}); err == nil {
			t.Errorf("%s takes %q", system, word)
		}
	}
}

// The only systemctl on the PATH is the test's own.
func TestInstallAndRemove(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	script := "#!/bin/sh\necho \"$2\" >> \"$0.log\"\n[ \"$2\" != \"$REFUSE\" ] || { echo no bus; exit 1; }\n"
	if err := os.WriteFile(filepath.Join(dir, "systemctl"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	r := register(t, service, "linux")
	if err := r.Apply(t.Context()); err != nil {
		t.Fatal(err)
	}
	if written, _ := os.ReadFile(r.File); string(written) != r.Content {
		t.Errorf("wrote %q", written)
	}
	for _, want := range []bool{true, false} {
		if removed, err := r.Remove(t.Context()); removed != want || err != nil {
			t.Errorf("removed: %v, %v", removed, err)
		}
	}
	if log, _ := os.ReadFile(filepath.Join(dir, "systemctl.log")); string(log) != "daemon-reload\nenable\nrestart\ndisable\n" {
		t.Errorf("ran %q", log)
	}
	t.Setenv("REFUSE", "enable")
	err := r.Apply(t.Context())
	if _, gone := os.Stat(r.File); err == nil || !strings.Contains(err.Error(), "no bus") || gone == nil {
		t.Errorf("a refused install gives %v, and leaves its file: %v", err, gone == nil)
	}
}
