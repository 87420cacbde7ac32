package appicon

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// read has the system's own programs name the bundle's icon, and convert it.
func read(target string) ([]byte, error) {
	name, err := exec.Command("/usr/bin/plutil", "-extract", "CFBundleIconFile", "raw", filepath.Join(target, "Contents", "Info.plist")).Output()
	if err != nil {
		return nil, errNone
	}
	folder, err := os.MkdirTemp("", "ax-icon-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	icns := filepath.Join(target, "Contents", "Resources", strings.TrimSuffix(strings.TrimSpace(string(name)), ".icns")+".icns")
	converted := filepath.Join(folder, "icon.png")
	if err := exec.Command("/usr/bin/sips", "-s", "format", "png", "-Z", "64", icns, "--out", converted).Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(converted)
}
