package process

import (
	"fmt"
	"slices"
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

// cmdCommandLine hands over the script in cmd /c 'SCRIPT' as it is, since cmd.exe does not know
// the \" by which other programs get a quote. It is "" where the usual quoting is right.
func cmdCommandLine(args []string) string {
	at := len(args) - 2
	if at < 0 || !strings.EqualFold(args[at], "/c") || !strings.Contains(args[at+1], `"`) ||
		slices.ContainsFunc(args[:at], func(option string) bool { return !strings.HasPrefix(option, "/") || strings.EqualFold(option, "/c") }) {
		return ""
	}
	return strings.Join(slices.Concat([]string{"cmd.exe"}, args[:at], []string{"/s", "/c", `"` + args[at+1] + `"`}), " ")
}

func needsQuotes(r rune) bool {
	isPlain := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(`-_./:\@+`, r)
	return !isPlain
}
