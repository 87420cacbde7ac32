// Package suggest finds the name that someone probably meant.
package suggest

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

const mostChoicesListed = 12

// Nearest returns the choice that name is a likely slip for, or "".
func Nearest(name string, choices []string) string {
	length := utf8.RuneCountInString(name)
	if length > 100 {
		return ""
	}
	// Two edits would turn any very short name into any other.
	best, bestDistance := "", min(length/2, max(2, length/3))+1
	for _, choice := range choices {
		if distance := edits(strings.ToLower(name), strings.ToLower(choice)); distance < bestDistance {
			best, bestDistance = choice, distance
		}
	}
	return best
}

// edits counts the same letters in another order, the commonest slip, as one edit less.
func edits(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return distance
}

// Hint is the end of a message about an unknown name: the nearest choice, or
// else the choices themselves.
func Hint(name string, choices []string) string {
	composed := norm.NFC.String(name)
	if slices.ContainsFunc(choices, func(choice string) bool { return choice != name && norm.NFC.String(choice) == composed }) {
		return " (one that looks the same is made of other characters, as when it is pasted from a macOS file name: type both again)"
	}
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
