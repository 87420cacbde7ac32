package text

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/wlynxg/chardet/consts"
	"github.com/wlynxg/chardet/probe"
)

const (
	sampleSize = 32 << 10
	confident  = 0.9
)

var errUnknown = errors.New("its encoding cannot be told, or the text is damaged: name the encoding, or save it as UTF-8")

// detect asks chardet's probes one by one. Its all-in-one detector takes short
// Korean for Latin or Thai, and builds language tables when the program starts.
func detect(data []byte) (string, Encoding, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		wide := probe.NewUTF1632Probe()
		wide.ExpectedRatio = 0.25 // only ASCII gives zero bytes, and Korean text has little of it
		if wide.Feed(data[:min(len(data), sampleSize)]) != consts.FoundItProbingState {
			return "", Encoding{}, ErrBinary
		}
		s, e, err := DecodeAs(data, wide.CharSetName())
		if err != nil || strings.ContainsFunc(s, func(r rune) bool { return r < '\a' }) {
			return "", Encoding{}, ErrBinary
		}
		return s, e, nil
	}
	if utf8.Valid(data) {
		return string(data), Encoding{}, nil
	}
	sample := data[slices.IndexFunc(data, func(b byte) bool { return b >= utf8.RuneSelf }):]
	sample = sample[:min(len(sample), sampleSize)]
	for _, p := range []probe.Probe{
		probe.NewCP949Probe(), probe.NewGB2312Probe(), probe.NewBig5Probe(),
		// Only the embedded part of these: their own Feed panics on some input.
		&probe.NewSJISProbe().MultiByteCharSetProbe, &probe.NewEUCJPProbe().MultiByteCharSetProbe,
	} {
		if p.Feed(sample) != consts.NotMeProbingState && p.GetConfidence() > confident {
			return DecodeAs(data, p.CharSetName())
		}
	}
	return undecided(data, sample)
}

// undecided settles what the probes cannot: they need four common characters.
// Such text is taken for CP949 if it can be, and else for Windows-1252.
func undecided(data, sample []byte) (string, Encoding, error) {
	korean, e, err := DecodeAs(data, "CP949")
	if err == nil && apartFromLatin().MatchString(korean) {
		return korean, e, nil
	}
	mostlyUTF8 := bytes.ToValidUTF8(sample, nil)
	if len(mostlyUTF8)-utf8.RuneCount(mostlyUTF8) >= len(sample)-len(mostlyUTF8) {
		return DecodeAs(data, "UTF-8") // for the error, which names the line
	}
	// In Western text, accents and signs stand alone or in pairs.
	clustered, scattered := 0, 0
	for run := range bytes.FieldsFuncSeq(sample, func(r rune) bool { return r < utf8.RuneSelf }) {
		if len(run) > 2 {
			clustered++
		} else {
			scattered++
		}
	}
	switch {
	case clustered*4 <= scattered && !(err == nil && hasCommonHangul(sample)):
		return DecodeAs(data, "Windows-1252")
	case err == nil:
		return korean, e, nil
	}
	return "", Encoding{}, errUnknown
}

// apartFromLatin finds a character that is no part of a Latin word. Western
// text such as "it’s" can be valid CP949, but then it has none.
var apartFromLatin = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[^A-Za-z])[^\x00-\x7F]([^A-Za-z]|$)`)
})

// hasCommonHangul reports whether valid CP949 holds one of the 2,350 everyday syllables.
func hasCommonHangul(data []byte) bool {
	for i := 0; i+1 < len(data); i++ {
		if data[i] >= 0xB0 && data[i] <= 0xC8 && data[i+1] >= 0xA1 {
			return true
		}
	}
	return false
}
