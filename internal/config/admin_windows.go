package config

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// adminPath asks Windows, since any user can set %ProgramData%.
func adminPath() (string, error) {
	folder, err := windows.KnownFolderPath(windows.FOLDERID_ProgramData, windows.KF_FLAG_DEFAULT)
	return filepath.Join(folder, "ax", "policy.yaml"), err
}
