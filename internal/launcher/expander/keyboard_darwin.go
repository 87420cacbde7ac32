package expander

import "errors"

func openKeyboard() (keyboard, error) {
	return nil, errors.New("snippets do not expand as you type on macOS: pick one in the launcher, and paste it")
}
