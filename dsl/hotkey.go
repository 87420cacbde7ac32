package dsl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Hotkey is a key with the modifiers that are held down for it.
type Hotkey struct {
	Ctrl, Alt, Shift, Super bool
	Key                     string // a to z, 0 to 9, f1 to f20, or one of namedKeys
}

const namedKeys = "space enter tab escape delete left right up down"

// ParseHotkey reads a combination such as ctrl+alt+r, in any letter case.
func ParseHotkey(spec string) (h Hotkey, err error) {
	names := strings.Split(strings.ToLower(strings.ReplaceAll(spec, " ", "")), "+")
	modifiers := map[string]*bool{
		"ctrl": &h.Ctrl, "control": &h.Ctrl, "alt": &h.Alt, "option": &h.Alt, "shift": &h.Shift, "super": &h.Super, "win": &h.Super, "cmd": &h.Super,
	}
	for _, name := range names[:len(names)-1] {
		if modifiers[name] == nil {
			return Hotkey{}, fmt.Errorf("%q is not a modifier: use ctrl, alt, shift or super", name)
		}
		*modifiers[name] = true
	}
	h.Key = names[len(names)-1]
	number, _ := strconv.Atoi(strings.TrimPrefix(h.Key, "f"))
	isFunction := number >= 1 && number <= 20 && h.Key == "f"+strconv.Itoa(number)
	isPlain := len(h.Key) == 1 && strings.Contains("abcdefghijklmnopqrstuvwxyz0123456789", h.Key)
	switch {
	case isFunction:
	case !isPlain && !slices.Contains(strings.Fields(namedKeys), h.Key):
		return Hotkey{}, fmt.Errorf("%q is not a key: end with a letter, a digit, f1 to f20, or one of: %s", h.Key, strings.ReplaceAll(namedKeys, " ", ", "))
	case !h.Ctrl && !h.Alt && !h.Super:
		return Hotkey{}, errors.New("it needs ctrl, alt or super, or the key could no longer be typed")
	}
	return h, nil
}
