// Package autostart has a program started when the user logs in.
package autostart

import "fmt"

// Set adds the entry, with the program's full path, or removes it. Doing either twice is no error.
func Set(on bool, program string, args ...string) (err error) {
	if on {
		err = add(append([]string{program}, args...))
	} else if IsSet() {
		err = remove()
	}
	if err != nil {
		return fmt.Errorf("start at login was not changed: %w", err)
	}
	return nil
}
