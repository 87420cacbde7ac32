// Package text is the one place that turns bytes into text, and back.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// ErrBinary reports data that is not text in any encoding.
var ErrBinary = errors.New("it holds binary data, not text")

// Encoding is how some text was stored. The zero value is UTF-8 without a BOM.
type Encoding struct {
	name  string
	codec encoding.Encoding // nil for UTF-8
	bom   string
}

// Decode reads data in the encoding that it is found to have, without its BOM.
func Decode(data []byte) (string, Encoding, error) { return DecodeAs(data, "") }

// DecodeAs reads data in the encoding called name; "" means [Decode]. A BOM
// outranks the name. No byte is ever replaced or dropped: that is an error.
func DecodeAs(data []byte, name string) (string, Encoding, error) {
	s, e, err := View(data, name)
	if e.codec == nil {
		s = strings.Clone(s)
	}
	return s, e, err
}

// View is [DecodeAs] without a copy of UTF-8. The text may share data's memory, which must never change again.
func View(data []byte, name string) (string, Encoding, error) {
	e, err := named(name)
	if err != nil {
		return "", e, err
	}
	if marked, ok := byBOM(data); ok {
		e = marked
	} else if name == "" {
		return detect(data)
	}
	s, err := e.decode(data[len(e.bom):])
	return s, e, err
}

// Encode stores s as the decoded text was stored, BOM included.
func (e Encoding) Encode(s string) ([]byte, error) {
	if e.codec == nil {
		return append([]byte(e.bom), s...), nil
	}
	encoder := e.codec.NewEncoder()
	data, err := encoder.Bytes([]byte(s))
	if err == nil {
		return append([]byte(e.bom), data...), nil
	}
	for _, r := range s {
		if _, err := encoder.String(string(r)); err != nil {
			return nil, fmt.Errorf("%s has no %q (%U)", e, r, r)
		}
	}
	return nil, err
}

// EncodeMore is [Encoding.Encode] for text that follows other text: it has no BOM.
func (e Encoding) EncodeMore(s string) ([]byte, error) {
	e.bom = ""
	return e.Encode(s)
}

// Reader streams a [Wide] file, read from its first byte, as UTF-8. Unlike
// [Decode], it gives U+FFFD for a damaged character.
func (e Encoding) Reader(r io.Reader) io.Reader {
	_, _ = io.CopyN(io.Discard, r, int64(len(e.bom))) // a failing reader fails again below
	return e.codec.NewDecoder().Reader(r)
}

// String is the encoding's name, which [DecodeAs] accepts.
func (e Encoding) String() string {
	if e.codec == nil {
		return "UTF-8"
	}
	return e.name
}

func (e Encoding) decode(data []byte) (string, error) {
	if e.codec == nil {
		if utf8.Valid(data) {
			return shared(data), nil
		}
		valid := 0
		for {
			r, size := utf8.DecodeRune(data[valid:])
			if r == utf8.RuneError && size <= 1 {
				return "", e.damagedAfter(data[:valid])
			}
			valid += size
		}
	}
	decoded, err := e.toUTF8(data)
	if err != nil {
		return "", err
	}
	// The decoders put U+FFFD for what they cannot read, but a file may also hold a real one.
	if before, _, found := bytes.Cut(decoded, []byte("\uFFFD")); found {
		if again, err := e.codec.NewEncoder().Bytes(decoded); err != nil || !bytes.Equal(again, data) {
			return "", e.damagedAfter(before)
		}
	}
	return shared(decoded), nil
}

// Past this size, the two halves of CP949 text are decoded at once.
const halvedSize = 1 << 20

func (e Encoding) toUTF8(data []byte) ([]byte, error) {
	// Two bytes become at most three in CP949 and nearly all other text, and room that stays unused costs no memory.
	room := make([]byte, len(data)*3/2+2*utf8.UTFMax)
	convert := func(room, data []byte) ([]byte, error) {
		decoded, _, err := transform.Append(e.codec.NewDecoder(), room[:0], data)
		return decoded, err
	}
	if len(data) < halvedSize || e.name != "CP949" {
		return convert(room, data)
	}
	half := bytes.LastIndexByte(data[:len(data)/2], '\n') + 1
	border := half*3/2 + utf8.UTFMax
	var second []byte
	var secondErr error
	var group sync.WaitGroup
	group.Go(func() { second, secondErr = convert(room[border:], data[half:]) })
	first, err := convert(room[:border:border], data[:half])
	group.Wait()
	if len(first) <= border {
		first = room[:len(first)] // still in place, so the second half only moves down
	}
	return append(first, second...), errors.Join(err, secondErr)
}

func shared(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

func (e Encoding) damagedAfter(good []byte) error {
	return fmt.Errorf("line %d is not valid %s: the text is damaged or in another encoding", bytes.Count(good, []byte("\n"))+1, e)
}

func byBOM(data []byte) (Encoding, bool) {
	for _, mark := range [...]struct{ bom, name string }{
		{"\xEF\xBB\xBF", "UTF-8"},
		{"\xFF\xFE\x00\x00", "UTF-32LE"}, {"\x00\x00\xFE\xFF", "UTF-32BE"},
		{"\xFF\xFE", "UTF-16LE"}, {"\xFE\xFF", "UTF-16BE"},
	} {
		if bytes.HasPrefix(data, []byte(mark.bom)) {
			e, _ := named(mark.name)
			e.bom = mark.bom
			return e, true
		}
	}
	return Encoding{}, false
}

func unlessJoiner(r rune) rune {
	if r == '-' || r == '_' || r == ' ' {
		return -1
	}
	return r
}

func named(name string) (Encoding, error) {
	label := strings.ToLower(strings.TrimSpace(name))
	switch strings.Map(unlessJoiner, label) {
	case "", "utf8", "utf8sig", "utf8bom":
		return Encoding{}, nil
	case "utf16", "utf16le":
		return Encoding{name: "UTF-16LE", codec: unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}, nil
	case "utf16be":
		return Encoding{name: "UTF-16BE", codec: unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}, nil
	case "utf32", "utf32le":
		return Encoding{name: "UTF-32LE", codec: utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}, nil
	case "utf32be":
		return Encoding{name: "UTF-32BE", codec: utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}, nil
	case "cp949", "ms949", "uhc", "euckr", "windows949":
		label, name = "euc-kr", "CP949" // x/text's EUC-KR is the whole of CP949
	case "cp932":
		label = "shift_jis"
	}
	codec, err := htmlindex.Get(label)
	if err != nil || codec == encoding.Replacement {
		return Encoding{}, fmt.Errorf("unknown encoding %q (such as: utf-8, cp949, utf-16le, windows-1252, shift_jis)", name)
	}
	return Encoding{name: name, codec: codec}, nil
}
