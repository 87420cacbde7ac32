package autostart

import (
	"errors"

	"golang.org/x/sys/windows/registry"
)

// withRunKey does without reg.exe, which companies often forbid.
func withRunKey(use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, runKey, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return use(key)
}

func setRunValue(name, line string) error {
	return withRunKey(func(key registry.Key) error { return key.SetStringValue(name, line) })
}

func removeRunValue(name string) (bool, error) {
	err := withRunKey(func(key registry.Key) error { return key.DeleteValue(name) })
	if errors.Is(err, registry.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}
