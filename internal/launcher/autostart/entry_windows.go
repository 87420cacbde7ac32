package autostart

import (
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const name = "ax"

func withRunKey(access uint32, use func(registry.Key) error) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Microsoft\Windows\CurrentVersion\Run`, access)
	if err != nil {
		return err
	}
	defer key.Close()
	return use(key)
}

// IsSet reports whether the entry is there.
func IsSet() bool {
	return withRunKey(registry.QUERY_VALUE, func(key registry.Key) error {
		_, _, err := key.GetStringValue(name)
		return err
	}) == nil
}

func add(command []string) error {
	return withRunKey(registry.SET_VALUE, func(key registry.Key) error { return key.SetStringValue(name, windows.ComposeCommandLine(command)) })
}

func remove() error {
	return withRunKey(registry.SET_VALUE, func(key registry.Key) error { return key.DeleteValue(name) })
}
