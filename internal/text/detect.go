package text

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/wlynxg/chardet/consts"
	"github.com/wlynxg/chardet/probe"

	"ax/internal/lazy"
)

const (
	sampleSize     = 32 << 10
	wideSampleSize = 512
	confident      = 0.9
)

var errUnknown = errors.New("its encoding cannot be told, or the text is damaged: name the encoding, or save it as UTF-8")

// Wide tells from the start of a file whether it is UTF-16 or UTF-32, where a
// line does not end at the byte '\n'. The name is as for [DecodeAs].
func Wide(head []byte, name string) (Encoding, bool) {
	e, marked := byBOM(head)
	if !marked && name != "" {
		e, _ = named(name)
	}
	if marked || name != "" {
		return e, strings.HasPrefix(e.name, "UTF-")
	}
	head = head[:min(len(head), wideSampleSize)]
	if bytes.IndexByte(head, 0) < 0 {
		return Encoding{}, false
	}
	wide := probe.NewUTF1632Probe()
	wide.ExpectedRatio = 0.25 // only ASCII gives zero bytes, and Korean text has little of it
	if wide.Feed(head) != consts.FoundItProbingState {
		return Encoding{}, false
	}
	e, _ = named(wide.CharSetName())
	start, _ := e.codec.NewDecoder().Bytes(head)
	return e, !bytes.ContainsFunc(start, func(r rune) bool { return r < '\a' })
}

// detect asks chardet's probes one by one. Its all-in-one detector takes short
// Korean for Latin or Thai, and builds language tables when the program starts.
func detect(data []byte) (string, Encoding, error) {
	if bytes.IndexByte(data, 0) >= 0 {
		if e, ok := Wide(data, ""); ok {
			if s, err := e.decode(data); err == nil && !strings.Contains(s, "\x00") {
				return s, e, nil
			}
		}
		return "", Encoding{}, ErrBinary
	}
	if utf8.Valid(data) {
		if isKoreanInDisguise(data) {
			return DecodeAs(data, "CP949")
		}
		return shared(data), Encoding{}, nil
	}
	sample := data[slices.IndexFunc(data, func(b byte) bool { return b >= utf8.RuneSelf }):]
	sample = sample[:min(len(sample), sampleSize)]
	if sure(probe.NewCP949Probe(), sample) {
		return DecodeAs(data, "CP949")
	}
	// The Japanese probes' own Feed panics on some input; the part that they embed does not.
	if sure(&probe.NewSJISProbe().MultiByteCharSetProbe, sample) {
		return DecodeAs(data, "Shift_JIS")
	}
	korean, e, err := DecodeAs(data, "CP949")
	// These share CP949's byte ranges, and would claim a few Korean words by chance.
	if err != nil || strings.ContainsFunc(korean, func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana) }) {
		switch {
		case sure(&probe.NewEUCJPProbe().MultiByteCharSetProbe, sample):
			return DecodeAs(data, "EUC-JP")
		case sure(probe.NewGB2312Probe(), sample):
			return DecodeAs(data, "GB18030")
		case sure(probe.NewBig5Probe(), sample):
			return DecodeAs(data, "Big5")
		}
	}
	// The probes need four common characters. Text with fewer is CP949 if it can be, or else Western.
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
	case clustered*4 <= scattered && (err != nil || !hasCommonHangul(sample)):
		return DecodeAs(data, "Windows-1252")
	case err == nil:
		return korean, e, nil
	}
	return "", Encoding{}, errUnknown
}

func sure(p probe.Probe, sample []byte) bool {
	return p.Feed(sample) != consts.NotMeProbingState && p.GetConfidence() > confident
}

// apartFromLatin finds a character that is no part of a Latin word. Western
// text such as "it’s" can be valid CP949, but then it has none.
// The two syllables, which no Korean word has, are "°C" and "°F".
var apartFromLatin = lazy.Regexp(`(^|[^A-Za-z])[^\x00-\x7F캜캟]([^A-Za-z]|$)`)

// hasCommonHangul reports whether valid CP949 holds one of the 2,350 everyday syllables.
func hasCommonHangul(data []byte) bool {
	for i := 0; i+1 < len(data); i++ {
		if data[i] >= 0xB0 && data[i] <= 0xC8 && data[i+1] >= 0xA1 {
			return true
		}
	}
	return false
}
