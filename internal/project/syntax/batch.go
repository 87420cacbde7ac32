package syntax

import (
	"regexp"
	"strings"
)

// parseBatch makes the one check that cmd.exe's want of a grammar leaves sure: each jump has its label.
func parseBatch(content string) error {
	jump := regexp.MustCompile(`(?:^|[&|(]|^if\s.*\s|\belse\s|\bdo\s)\s*(?:goto\s+:?|call\s+:)([\pL\w.-]+)(?:$|[\s&|)])`)
	labels := map[string]bool{"eof": true}
	lines := strings.Split(strings.ToLower(content), "\n")
	for i, line := range lines {
		lines[i] = strings.Trim(line, "@ \t\r")
		if words := strings.Fields(lines[i]); len(words) > 0 && (words[0][0] == ':' || words[0] == "rem") {
			labels[strings.TrimPrefix(words[0], ":")], lines[i] = true, ""
		}
	}
	for i, line := range lines {
		if found := jump.FindStringSubmatch(line); found != nil && !labels[found[1]] {
			return &Error{i + 1, "not a valid batch file: there is no label :" + found[1]}
		}
	}
	return nil
}
