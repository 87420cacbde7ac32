//go:build unix

package config

import "runtime"

func adminPath() (string, error) {
	if runtime.GOOS == "darwin" {
		return "/Library/Application Support/ax/policy.yaml", nil
	}
	return "/etc/ax/policy.yaml", nil
}
