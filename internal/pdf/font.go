package pdf

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

// glyph is what one code of a font means.
type glyph struct {
	text  string  // U+FFFD if the font does not say
	width float64 // in units of the font's size
}

const unknown = "\uFFFD"

// font turns the bytes of a string into glyphs.
type font struct {
	codeLength func(s string) int
	meaning    func(code string) string // for what toUnicode lacks; "" if unknown
	width      func(code string) float64
	toUnicode  map[int]string
	pictorial  bool // its glyphs are bullets and ticks
	known      map[string]glyph
}

// next takes the first glyph of s.
func (t *font) next(s string) (glyph, int) {
	code := s[:min(len(s), t.codeLength(s))]
	g, ok := t.known[code]
	if !ok {
		text, mapped := t.toUnicode[codeOf(code)]
		if !mapped || text == unknown || text == "\x00" {
			text = cmp.Or(t.meaning(code), unknown)
		}
		if r, _ := utf8.DecodeRuneInString(text); t.pictorial && (text == unknown || unicode.Is(unicode.Co, r)) {
			text = "•"
		}
		g = glyph{tidy(text), t.width(code)}
		t.known[code] = g
	}
	return g, len(code)
}

func (f *File) font(v any) *font {
	r, isRef := v.(ref)
	if t := f.fonts[r]; isRef && t != nil {
		return t
	}
	d := f.dict(v)
	family := strings.ToLower(string(f.name(d["BaseFont"])))
	t := &font{known: map[string]glyph{}, toUnicode: f.readCMap(d["ToUnicode"]), meaning: func(string) string { return "" }}
	t.pictorial = strings.Contains(family, "symbol") || strings.Contains(family, "dings") || strings.Contains(family, "dingbats")
	if f.spend(4096); f.name(d["Subtype"]) == "Type0" {
		f.compositeFont(t, d)
	} else {
		f.simpleFont(t, d, family)
	}
	f.fonts[r] = t
	return t
}

func (f *File) simpleFont(t *font, d dict, family string) {
	descriptor, widths, first, scale := f.dict(d["FontDescriptor"]), f.array(d["Widths"]), int(f.number(d["FirstChar"])), 0.001
	if m := f.numbers(d["FontMatrix"]); len(m) == 6 {
		scale = m[0]
	}
	t.width = func(code string) float64 {
		switch i := codeOf(code) - first; {
		case i >= 0 && i < len(widths):
			return f.number(widths[i]) * scale
		case len(code) > 1:
			return 1
		case strings.Contains(family, "courier"):
			return 0.6
		case strings.ContainsAny(code, " .,:;'!|()-fijlrtI"): // the standard fonts need not list their widths
			return 0.28
		}
		return 0.56
	}
	// Old Korean programs name a font of Windows, and write CP949 in it.
	if strings.ContainsFunc(family, func(r rune) bool { return r > unicode.MaxASCII }) && t.toUnicode == nil && descriptor["FontFile2"] == nil {
		t.useLegacy(korean.EUCKR)
		return
	}
	table := f.simpleEncoding(d, descriptor, t.pictorial)
	t.codeLength = func(string) int { return 1 }
	t.meaning = func(code string) string { return table[code[0]] }
}

func (f *File) compositeFont(t *font, d dict) {
	var descendant dict
	if list := f.array(d["DescendantFonts"]); len(list) > 0 {
		descendant = f.dict(list[0])
	}
	cmap := string(cmp.Or(f.name(d["Encoding"]), f.name(f.dict(d["Encoding"])["UseCMap"]), f.name(f.dict(d["Encoding"])["CMapName"])))
	widths, usual := f.cidWidths(descendant["W"]), cmp.Or(f.number(descendant["DW"]), 1000)
	t.codeLength = func(string) int { return 2 }
	// The Korean and other collections start with ASCII; past it, their glyphs are square.
	t.width = func(code string) float64 {
		if c := codeOf(code); c < 0x7F {
			return cmp.Or(widths[c-0x1F], 500) / 1000
		}
		return usual / 1000
	}
	switch {
	case strings.HasPrefix(cmap, "Uni") && (strings.Contains(cmap, "UCS2") || strings.Contains(cmap, "UTF16")):
		t.meaning = fromUTF16
		t.codeLength = func(s string) int {
			if s[0]&0xFC == 0xD8 {
				return 4
			}
			return 2
		}
	case strings.HasPrefix(cmap, "Uni") && strings.Contains(cmap, "UTF8"):
		t.meaning = func(code string) string { return strings.ToValidUTF8(code, "") }
		t.codeLength = func(s string) int { _, n := utf8.DecodeRuneInString(s); return n }
	case strings.HasPrefix(cmap, "Uni") && strings.Contains(cmap, "UTF32"):
		t.meaning = func(code string) string { return string(rune(codeOf(code))) }
		t.codeLength = func(string) int { return 4 }
	case strings.HasPrefix(cmap, "KSCms-UHC-") || strings.HasPrefix(cmap, "KSC-EUC-") || strings.HasPrefix(cmap, "KSCpc-EUC-"):
		t.useLegacy(korean.EUCKR)
	case strings.Contains(cmap, "-RKSJ-"):
		t.useLegacy(japanese.ShiftJIS)
	case strings.HasPrefix(cmap, "GB") && strings.Contains(cmap, "-EUC-"):
		t.useLegacy(simplifiedchinese.GBK)
	case strings.Contains(cmap, "B5"):
		t.useLegacy(traditionalchinese.Big5)
	default: // the codes are the font's own numbers for its glyphs
		t.width = func(code string) float64 {
			if width, ok := widths[codeOf(code)]; ok {
				return width / 1000
			}
			return usual / 1000
		}
		if strings.HasPrefix(string(f.name(d["ToUnicode"])), "Identity") {
			t.meaning = fromUTF16
		}
	}
}

// useLegacy reads codes of one or two bytes in a national encoding.
func (t *font) useLegacy(e encoding.Encoding) {
	t.codeLength = func(s string) int {
		if s[0] <= 0x80 || e == japanese.ShiftJIS && s[0] >= 0xA1 && s[0] <= 0xDF {
			return 1
		}
		return 2
	}
	t.meaning = func(code string) string {
		text, _ := e.NewDecoder().String(code)
		return text
	}
}

const maxCodes = 1 << 16

func (f *File) cidWidths(v any) map[int]float64 {
	widths := map[int]float64{}
	for list := f.array(v); len(list) >= 2 && f.err == nil; {
		first := int(f.number(list[0]))
		if each, ok := f.resolve(list[1]).(array); ok || len(list) == 2 {
			for i, width := range each {
				widths[first+i] = f.number(width)
			}
			list = list[2:]
			f.spend(8 * len(each))
			continue
		}
		count := min(int(f.number(list[1]))-first+1, maxCodes)
		for i := range count {
			widths[first+i] = f.number(list[2])
		}
		list = list[3:]
		f.spend(8 * count)
	}
	return widths
}

// readCMap reads a font's own table of what its codes mean.
func (f *File) readCMap(v any) map[int]string {
	data := f.unpack(v)
	if !bytes.Contains(data, []byte("beginbf")) {
		return nil
	}
	table := map[int]string{}
	var operands array
	for p := (&parser{data: data}); f.spend(16); {
		token := p.next()
		word, ok := token.(keyword)
		if !ok {
			operands = append(operands, token)
			continue
		}
		for ; word == "endbfchar" && len(operands) >= 2; operands = operands[2:] {
			table[codeOf(f.bytes(operands[0]))] = fromUTF16(f.bytes(operands[1]))
		}
		for ; word == "endbfrange" && len(operands) >= 3; operands = operands[3:] {
			first, each, start := codeOf(f.bytes(operands[0])), f.array(operands[2]), []rune(fromUTF16(f.bytes(operands[2])))
			for i := 0; i <= min(codeOf(f.bytes(operands[1]))-first, maxCodes) && f.spend(16+len(start)); i++ {
				if i < len(each) {
					table[first+i] = fromUTF16(f.bytes(each[i]))
				} else if len(start) > 0 {
					table[first+i] = string(start)
					start[len(start)-1]++
				}
			}
		}
		if operands = nil; word == end {
			break
		}
	}
	return table
}

func fromUTF16(s string) string {
	units := make([]uint16, 0, len(s)/2+1)
	for ; s != ""; s = s[min(2, len(s)):] {
		units = append(units, uint16(codeOf(s[:min(2, len(s))])))
	}
	return string(utf16.Decode(units))
}
