package term

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes turns on the console's handling of escape sequences, which old consoles lack.
func enableEscapes(file *os.File) bool {
	var mode uint32
	console := windows.Handle(file.Fd())
	return windows.GetConsoleMode(console, &mode) == nil && windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
