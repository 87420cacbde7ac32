package pdf

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// tidy spells out ligatures, and makes all blanks plain spaces.
func tidy(text string) string {
	if strings.ContainsAny(text, "ﬀﬁﬂﬃﬄﬅﬆ") {
		text = norm.NFKC.String(text)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// simpleEncoding is the meaning of each byte in a font, where it can be known.
func (f *File) simpleEncoding(font, descriptor dict, pictorial bool) (table [256]string) {
	const symbolicFlag = 4
	custom := f.dict(font["Encoding"])
	base := cmp.Or(f.name(font["Encoding"]), f.name(custom["BaseEncoding"]))
	embedded := descriptor["FontFile"] != nil || descriptor["FontFile2"] != nil || descriptor["FontFile3"] != nil
	// Such a font numbers its glyphs as it likes.
	private := base == "" && (pictorial || f.name(font["Subtype"]) == "Type3" || embedded && int(f.number(descriptor["Flags"]))&symbolicFlag != 0)
	for c := ' '; c < 256 && !private; c++ {
		switch {
		case base == "MacRomanEncoding":
			table[c] = string(charmap.Macintosh.DecodeByte(byte(c)))
		case base == "WinAnsiEncoding" && c == 0x7F:
			table[c] = "•"
		case base == "WinAnsiEncoding" || c < 0x7F:
			table[c] = string(charmap.Windows1252.DecodeByte(byte(c)))
		}
	}
	if base == "" && !private { // the commoner of Adobe's standard encoding
		table[0xAE], table[0xAF], table[0xAA], table[0xBA], table[0xB1], table[0xD0], table[0xB7] = "fi", "fl", "“", "”", "–", "—", "•"
	}
	if base == "" && font["ToUnicode"] == nil {
		if f.name(f.dict(descriptor["FontFile3"])["Subtype"]) != "OpenType" {
			cffEncoding(f.unpack(descriptor["FontFile3"]), &table)
		}
		// A Type 1 program lists its own encoding, as lines such as: dup 12 /fi put
		header, _, _ := bytes.Cut(f.unpack(descriptor["FontFile"]), []byte("eexec"))
		if bytes.Contains(header, []byte("StandardEncoding")) {
			for c := ' '; c < 0x7F; c++ {
				table[c] = string(c)
			}
		}
		for line := range bytes.SplitSeq(header, []byte("dup ")) {
			p := &parser{data: line}
			if code, ok := p.next().(int); ok {
				table[byte(code)] = glyphText(string(f.name(p.next())))
			}
		}
	}
	code := 0
	for _, entry := range f.array(custom["Differences"]) {
		if glyph := f.name(entry); glyph != "" {
			table[byte(code)] = glyphText(string(glyph))
			code++
		} else {
			code = int(f.number(entry))
		}
	}
	f.spend(8 * len(f.array(custom["Differences"])))
	return table
}

var namedGlyphs = sync.OnceValue(func() map[string]string {
	named := map[string]string{"space": " ", "nbspace": " "}
	for pair := range strings.FieldsSeq(`exclam=! quotedbl=" numbersign=# dollar=$ percent=% ampersand=& quotesingle=' parenleft=( parenright=)
		asterisk=* plus=+ comma=, hyphen=- period=. slash=/ zero=0 one=1 two=2 three=3 four=4 five=5 six=6 seven=7 eight=8 nine=9
		colon=: semicolon=; less=< equal== greater=> question=? at=@ bracketleft=[ backslash=\ bracketright=] asciicircum=^
		underscore=_ braceleft={ bar=| braceright=} asciitilde=~ quoteleft=‘ quoteright=’ quotedblleft=“ quotedblright=”
		quotesinglbase=‚ quotedblbase=„ guillemotleft=« guillemotright=» endash=– emdash=— bullet=• ellipsis=… periodcentered=·
		ff=ff fi=fi fl=fl ffi=ffi ffl=ffl germandbls=ß ae=æ AE=Æ oe=œ OE=Œ oslash=ø Oslash=Ø lslash=ł Lslash=Ł dotlessi=ı eth=ð thorn=þ
		minus=− multiply=× divide=÷ plusminus=± degree=° mu=µ lessequal=≤ greaterequal=≥ notequal=≠ approxequal=≈ infinity=∞
		arrowright=→ arrowleft=← section=§ paragraph=¶ dagger=† daggerdbl=‡ copyright=© registered=® trademark=™ Euro=€ sterling=£
		yen=¥ cent=¢ won=₩ onehalf=½ onequarter=¼ threequarters=¾ twosuperior=² threesuperior=³ exclamdown=¡ questiondown=¿
		acute=´ dieresis=¨ circumflex=ˆ tilde=˜ element=∈ summationdisplay=∑ alpha=α beta=β gamma=γ delta=δ pi=π sigma=σ asteriskmath=* fraction=⁄ perthousand=‰`) {
		key, text, _ := strings.Cut(pair, "=")
		named[key] = text
	}
	named["grave"] = "`"
	for accent, mark := range map[string]rune{"grave": 0x300, "acute": 0x301, "circumflex": 0x302, "tilde": 0x303, "macron": 0x304, "breve": 0x306,
		"dotaccent": 0x307, "dieresis": 0x308, "ring": 0x30A, "hungarumlaut": 0x30B, "caron": 0x30C, "cedilla": 0x327, "ogonek": 0x328} {
		for c := 'a'; c <= 'z'; c++ {
			named[string(c)+accent] = norm.NFC.String(string(c) + string(mark))
			named[string(c-32)+accent] = norm.NFC.String(string(c-32) + string(mark))
		}
	}
	return named
})

// glyphText is what a glyph's name means, or "".
func glyphText(glyph string) string {
	glyph, _, _ = strings.Cut(glyph, ".")
	var text strings.Builder
	for part := range strings.SplitSeq(glyph, "_") {
		digits := strings.TrimPrefix(strings.TrimPrefix(part, "u"), "ni")
		if code, err := strconv.ParseUint(digits, 16, 21); err == nil && digits != part && len(digits) >= 4 {
			text.WriteRune(rune(code))
		} else if len(part) == 1 && unicode.IsLetter(rune(part[0])) {
			text.WriteString(part)
		} else {
			text.WriteString(namedGlyphs()[part])
		}
	}
	return text.String()
}
