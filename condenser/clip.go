package condenser

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ax/dsl/value"
	"ax/internal/llm"
)

const (
	// RefLength is short enough for a small model to copy, and long enough that two in a run do not meet.
	RefLength = 10
	// stubTokens bounds the size of a stub, with the rounding of the pieces around it.
	stubTokens = 24
	// leastTokens is the smallest that a text is ever clipped to.
	leastTokens = 40
)

// Clip holds a text to a size, keeping its head and tail and naming the reference to all of it.
func Clip(text string, tokens int, keep Keep) (clipped string, err error) {
	clipped = clip(text, tokens, func(text string) (ref string) {
		ref, err = keep(text)
		return ref
	})
	return clipped, err
}

func clip(text string, tokens int, keep func(string) string) string {
	if tokens = max(tokens, leastTokens); len(text) <= tokens || llm.EstimateTokens(text) <= tokens {
		return text
	}
	room := tokens - stubTokens
	head := Head(text, room*3/5)
	return cut(text, head, tailOf(text[len(head):], room*2/5), keep(text))
}

func cut(text, head, tail, ref string) string { return head + stub(text, head, tail, ref) + tail }

// stub stands for what lies between a text's head and tail, and says how to read on.
func stub(text, head, tail, ref string) string {
	missing := utf8.RuneCountInString(text[len(head) : len(text)-len(tail)])
	return fmt.Sprintf("\n[%d characters cut: result_read ref=%s offset=%d]\n", missing, ref, utf8.RuneCountInString(head))
}

// quarters is the most that a character adds to [llm.EstimateTokens], by its length in bytes, in quarter tokens.
var quarters = [...]int{0, 1, 3, 4, 6}

// Head is as much of the start of a text as fits in tokens.
func Head(text string, tokens int) string {
	end := 0
	for room := 4 * tokens; end < len(text); {
		_, size := utf8.DecodeRuneInString(text[end:])
		if room -= quarters[size]; room < 0 {
			break
		}
		end += size
	}
	return text[:end]
}

func tailOf(text string, tokens int) string {
	start := len(text)
	for room := 4 * tokens; start > 0; {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		if room -= quarters[size]; room < 0 {
			break
		}
		start -= size
	}
	return text[start:]
}

func first(text string, characters int) string {
	for i := range text {
		if characters--; characters < 0 {
			return text[:i]
		}
	}
	return text
}

func last(text string, characters int) string {
	start := len(text)
	for ; characters > 0 && start > 0; characters-- {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return text[start:]
}

func oneLine(text string, characters int) string {
	return value.Shorten(strings.Join(strings.Fields(first(strings.TrimSpace(text), 4*characters)), " "), characters)
}

// gist is a result in a line: how it begins, and its first error if that comes later.
func gist(text string) string {
	for line := range strings.Lines(text[len(first(text, gistLength/2)):]) {
		if isError(line) && !isError(first(text, gistLength)) {
			return oneLine(text, gistLength/2) + " " + oneLine(line, gistLength)
		}
	}
	return oneLine(text, gistLength)
}

var errorWords = [...]string{"error", "fail", "panic", "exception", "denied", "not found", "오류", "에러", "실패", "거부"}

func isError(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc(errorWords[:], func(word string) bool { return strings.Contains(line, word) })
}

// evidence picks, within room characters, the lines that tell of errors, and then paths and figures.
func evidence(text string, room int) string {
	var found []string
	add := func(piece string) {
		if size := utf8.RuneCountInString(piece) + 3; size <= room && !slices.Contains(found, piece) {
			found, room = append(found, piece), room-size
		}
	}
	for line := range strings.Lines(text) {
		if room > gistLength/2 && isError(line) {
			add(oneLine(line, gistLength))
		}
	}
	isPath := func(word string) bool {
		dot := strings.LastIndexByte(word, '.')
		return strings.ContainsAny(word, `/\`) || dot > 0 && dot < len(word)-1 && word[dot+1] >= 'a' && word[dot+1] <= 'z'
	}
	isFigure := func(word string) bool { return len(word) > 2 && strings.ContainsFunc(word, unicode.IsDigit) }
	for _, telling := range []func(string) bool{isPath, isFigure} {
		for word := range strings.FieldsSeq(text) {
			if room > 0 && telling(word) {
				add(word)
			}
		}
	}
	if len(found) == 0 {
		return ""
	}
	return "[in it: " + strings.Join(found, " | ") + "]\n"
}
