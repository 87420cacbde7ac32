package process

import (
	"fmt"
	"strings"
)

// isBatch reports whether Windows hands the file to cmd.exe. It ignores final dots and spaces, as Windows does.
func isBatch(path string) bool {
	path = strings.ToLower(strings.TrimRight(path, ". "))
	return strings.HasSuffix(path, ".cmd") || strings.HasSuffix(path, ".bat")
}

// batchCommandLine quotes for cmd.exe, whose rules are not those of other programs.
// No quoting keeps it from acting on ", % or a line end, so those are refused.
func batchCommandLine(path string, args []string) (string, error) {
	words := make([]string, 0, len(args)+1)
	for i, arg := range append([]string{path}, args...) {
		if at := strings.IndexAny(arg, "\"%\r\n\x00"); at >= 0 {
			return "", fmt.Errorf("a .cmd or .bat file would read the %q in %q as code: pass the value in env or in a file", arg[at], arg)
		}
		if i == 0 || arg == "" || strings.ContainsFunc(arg, needsQuotes) {
			// Final backslashes are doubled for the program that the file passes them to.
			arg = `"` + arg + arg[len(strings.TrimRight(arg, `\`)):] + `"`
		}
		words = append(words, arg)
	}
	return `cmd.exe /d /v:off /s /c "` + strings.Join(words, " ") + `"`, nil
}

func needsQuotes(r rune) bool {
	isPlain := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(`-_./:\@+`, r)
	return !isPlain
}
