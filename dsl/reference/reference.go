// Package reference is the text that stands for a secret wherever the interpreter, and so the journal, would hold one:
//
//	***{ax-secret:NAME:FORM:SHAPE:\\\\:NONCE}
//
// The backslashes are a gauge. Writing the text as JSON doubles them and reading it halves them,
// so they tell how the value must be escaped when it takes the reference's place.
package reference

import (
	"math/bits"
	"strings"

	"ax/internal/lazy"
)

// Mask is what people and models see in a secret's place.
const Mask = "***"

// MinLength is the size of the shortest secret. A shorter one would be found in most text.
const MinLength = 4

const (
	prefix     = Mask + "{ax-secret:"
	plainGauge = `\\\\`
)

// Reference names one spelling of one secret.
type Reference struct {
	Name    string
	Form    string // the spelling, such as base64
	OneLine bool   // the text has no line break, and no space at either end
	Escapes int    // how often it has been written as JSON, less how often it has been read as JSON
	Nonce   string // known only to its run, so that data cannot pose as a reference
}

// String writes a new reference, which has no Escapes.
func (r Reference) String() string {
	shape := "text"
	if r.OneLine {
		shape = "line"
	}
	return prefix + strings.Join([]string{r.Name, r.Form, shape, plainGauge, r.Nonce}, ":") + "}"
}

var (
	whole = lazy.Regexp(`^([\w.]+):([\w.]+):(line|text):(\\+):(\w+)\}`)
	// A message may shorten a reference.
	remnant = lazy.Regexp(`\*\*\*\{ax-secret:[\w.:\\]*\}?`)
)

// Cut splits text around its first reference.
func Cut(text string) (before string, r Reference, after string, found bool) {
	for from := 0; ; {
		at := strings.Index(text[from:], prefix)
		if at < 0 {
			return text, r, "", false
		}
		at += from
		from = at + len(prefix)
		if m := whole().FindStringSubmatch(text[from:]); m != nil {
			escapes := bits.Len(uint(len(m[4]))) - bits.Len(uint(len(plainGauge)))
			return text[:at], Reference{m[1], m[2], m[3] == "line", escapes, m[5]}, text[from+len(m[0]):], true
		}
	}
}

// In reports whether text holds a reference.
func In(text string) bool {
	_, _, _, found := Cut(text)
	return found
}

// Split returns the references in text, and the text around them, which has one part more.
func Split(text string) (parts []string, references []Reference) {
	for {
		before, r, after, found := Cut(text)
		if parts = append(parts, before); !found {
			return parts, references
		}
		references, text = append(references, r), after
	}
}

// Masked puts [Mask] in the place of every reference, whole or cut short.
func Masked(text string) string {
	if !strings.Contains(text, prefix) {
		return text
	}
	return remnant().ReplaceAllLiteralString(text, Mask)
}
