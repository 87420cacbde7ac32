package condenser

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"ax/engine/failure"
)

const (
	pageTokens   = 1500
	mostMatches  = 15
	matchContext = 60 // characters on either side
)

// Page returns the part of a kept text that starts at a character, and where the next starts, or 0 at the end.
func Page(text string, offset int) (page string, next int, err error) {
	rest := text[len(first(text, offset)):]
	if offset < 0 || offset > 0 && rest == "" {
		return "", 0, failure.New(failure.Input, "offset %d is outside the text, which has %d characters", offset, utf8.RuneCountInString(text))
	}
	if page = Head(rest, pageTokens); len(page) == len(rest) {
		return page, 0, nil
	}
	return page, offset + utf8.RuneCountInString(page), nil
}

// Search lists the places of a phrase, in any letter case, in a kept text from
// a character on, and in the kept texts that it refers to.
func Search(ref string, offset int, phrase string, read func(ref string) (string, error)) (string, error) {
	var matches []string
	phrase = strings.ToLower(phrase)
	seen := map[string]bool{ref: true}
	for queue := []string{ref}; len(queue) > 0; queue, offset = queue[1:], 0 {
		text, err := read(queue[0])
		if err != nil && queue[0] == ref {
			return "", err
		}
		// Lowering keeps the number of characters, though not of bytes.
		lower := strings.ToLower(text[len(first(text, offset)):])
		for at := offset; ; {
			before, after, found := strings.Cut(lower, phrase)
			if !found {
				break
			}
			if at += utf8.RuneCountInString(before); len(matches) == mostMatches {
				return strings.Join(append(matches, fmt.Sprintf("[more from ref=%s offset=%d]", queue[0], at)), "\n"), nil
			}
			start, length := max(0, at-matchContext), utf8.RuneCountInString(phrase)
			around := first(text[len(first(text, start)):], at-start+length+matchContext)
			matches = append(matches, fmt.Sprintf("ref=%s offset=%d: %s", queue[0], start, strings.Join(strings.Fields(around), " ")))
			lower, at = after, at+length
		}
		for _, inner := range Refs(text) {
			if !seen[inner] {
				seen[inner], queue = true, append(queue, inner)
			}
		}
	}
	if len(matches) == 0 {
		return fmt.Sprintf("%q is not there.", phrase), nil
	}
	return strings.Join(matches, "\n"), nil
}

// Refs lists what looks like a reference in a text.
func Refs(text string) (refs []string) {
	for _, after := range strings.Split(text, "ref=")[1:] {
		if len(after) >= RefLength && strings.Trim(after[:RefLength], "0123456789abcdef") == "" {
			refs = append(refs, after[:RefLength])
		}
	}
	return refs
}
