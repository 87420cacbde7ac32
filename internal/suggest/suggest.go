// Package suggest finds the name that someone probably meant.
package suggest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const mostChoicesListed = 12

// Nearest returns the choice that name is a likely slip for, or "".
func Nearest(name string, choices []string) string {
	length := utf8.RuneCountInString(name)
	if length > 100 {
		return ""
	}
	// Two edits cover a swapped pair of letters, but would turn any very short name into any other.
	best, bestDistance := "", min(length/2, max(2, length/3))+1
	for _, choice := range choices {
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(choice)); distance < bestDistance {
			best, bestDistance = choice, distance
		}
	}
	return best
}

// Hint is the end of a message about an unknown name: the nearest choice, or
// else the choices themselves.
func Hint(name string, choices []string) string {
	if nearest := Nearest(name, choices); nearest != "" {
		return fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	if len(choices) == 0 {
		return ""
	}
	if len(choices) > mostChoicesListed {
		return fmt.Sprintf(" (choose from: %s, …)", strings.Join(choices[:mostChoicesListed], ", "))
	}
	return fmt.Sprintf(" (choose from: %s)", strings.Join(choices, ", "))
}
