package value

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Text is how a value reads inside text: nil is empty, and a list or a map is
// JSON. It fails only on an [Unreadable], or past [MaxSize].
func Text(v any) (string, error) {
	if text, ok := scalarText(v); ok {
		return text, nil
	}
	encoded, err := AppendJSON(nil, v)
	return string(encoded), err
}

func scalarText(v any) (string, bool) {
	switch v := v.(type) {
	case nil:
		return "", true
	case string:
		return v, true
	case []byte:
		return string(v), true
	case bool:
		return strconv.FormatBool(v), true
	case int:
		return strconv.Itoa(v), true
	case float64:
		return floatText(v), true
	case time.Time:
		return timeText(v), true
	case time.Duration:
		return v.String(), true
	}
	return "", false
}

func floatText(f float64) string {
	if size := math.Abs(f); size != 0 && (size < 1e-9 || size >= 1e21) {
		return strconv.FormatFloat(f, 'g', -1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// IsDay reports whether t is a calendar day, which is kept as midnight UTC.
func IsDay(t time.Time) bool {
	_, offset := t.Zone()
	return offset == 0 && t.Equal(t.Truncate(24*time.Hour))
}

func timeText(t time.Time) string {
	if IsDay(t) {
		return t.Format(time.DateOnly)
	}
	return t.Format(time.RFC3339)
}

// Describe names a value in a message: its kind and, briefly, its content.
func Describe(v any) string {
	switch v := v.(type) {
	case nil:
		return "nil"
	case string:
		return "the text " + strconv.Quote(Shorten(v, 60))
	case int, float64:
		text, _ := scalarText(v)
		return "the number " + text
	case []any:
		return "a list"
	case Map:
		return "a map"
	case Unreadable:
		return "a value too large to read"
	}
	text, _ := scalarText(v)
	return Shorten(text, 60)
}

// Shorten cuts text to at most limit characters, marking the cut.
func Shorten(text string, limit int) string {
	count, cut := 0, 0
	for i := range text {
		if count == limit-1 {
			cut = i
		}
		if count++; count > limit {
			return text[:cut] + "…"
		}
	}
	return text
}

// Equal compares by content: 1 equals 1.0, a date equals its text, and the
// order of a map's entries does not count.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case int:
		if f, ok := b.(float64); ok {
			return float64(a) == f
		}
	case float64:
		if n, ok := b.(int); ok {
			return a == float64(n)
		}
	case string:
		if t, ok := b.(time.Time); ok {
			return Equal(t, a)
		}
	case time.Time:
		if text, ok := b.(string); ok {
			return timeText(a) == text
		}
		t, ok := b.(time.Time)
		return ok && a.Equal(t)
	case []byte:
		other, ok := b.([]byte)
		return ok && bytes.Equal(a, other)
	case []any:
		other, ok := b.([]any)
		return ok && slices.EqualFunc(a, other, Equal)
	case Map:
		other, ok := b.(Map)
		if !ok || a.Len() != other.Len() {
			return false
		}
		for name, v := range a.All() {
			if w, ok := other.Lookup(name); !ok || !Equal(v, w) {
				return false
			}
		}
		return true
	}
	return a == b
}

// ParseDuration reads Go's durations (90s, 1h30m) and days (3d, 1d12h).
func ParseDuration(text string) (time.Duration, error) {
	bad := fmt.Errorf("%q is not a duration: write it like 90s, 5m, 2h or 3d", text)
	rest := strings.ReplaceAll(text, " ", "")
	var total time.Duration
	if days, after, found := strings.Cut(rest, "d"); found {
		n, err := strconv.ParseFloat(days, 64)
		if err != nil || !(n >= 0 && n <= 36500) {
			return 0, bad
		}
		if total, rest = time.Duration(n*float64(24*time.Hour)), after; rest == "" {
			return total, nil
		}
	}
	d, err := time.ParseDuration(rest)
	if err != nil || d < 0 || total+d < 0 {
		return 0, bad
	}
	return total + d, nil
}

// Only year-first spellings: 01/02/2026 means different days to different people.
var dateLayouts = []string{
	"2006-1-2", time.RFC3339Nano, "2006-1-2 15:04:05", "2006-1-2 15:04", "2006-1-2T15:04:05", "2006-1-2T15:04",
	"2006/1/2", "2006.1.2", "2006.1.2.", "2006. 1. 2.", "2006. 1. 2", "2006년 1월 2일", "2006년1월2일", "20060102",
}

// ParseDate reads a day, or a day and a time, written year first.
func ParseDate(text string) (time.Time, error) {
	for _, layout := range dateLayouts {
		if t, err := time.Parse(layout, strings.TrimSpace(text)); err == nil {
			return portable(t), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a date: write it year first, like 2026-03-01", text)
}

// portable drops what a journal cannot keep: the monotonic clock and the zone's rules.
func portable(t time.Time) time.Time {
	if _, offset := t.Zone(); offset != 0 {
		return t.Round(0).In(time.FixedZone("", offset))
	}
	return t.Round(0).UTC()
}
