//go:build desktop

package main

import "golang.org/x/sys/windows"

// report uses a box, since the program has no console.
func report(err error) {
	text, _ := windows.UTF16PtrFromString(err.Error())
	_, _ = windows.MessageBox(0, text, windows.StringToUTF16Ptr("ax"), windows.MB_ICONERROR)
}
