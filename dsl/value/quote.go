package value

import (
	"encoding/binary"
	"slices"
	"strings"
)

// appendQuoted writes valid UTF-8 exactly as jsontext.AppendQuote does, but eight bytes at a
// time. A tool's result is quoted four times on its way to the journal and to a model.
func appendQuoted(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(slices.Grow(dst, len(text)+len(text)/8+2), '"')
	for {
		plain := plainLength(text)
		if dst = append(dst, text[:plain]...); plain == len(text) {
			return append(dst, '"')
		}
		c := text[plain]
		if short := strings.IndexByte("\n\"\\\t\r\b\f", c); short >= 0 {
			dst = append(dst, '\\', `n"\trbf`[short])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
		text = text[plain+1:]
	}
}

// plainLength is the number of bytes at the start of text that need no escape.
func plainLength(text string) (n int) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(text); n += 8 {
		// A subtraction sets the top bit of an ASCII byte that is below a space, a quote or a backslash.
		word := binary.LittleEndian.Uint64([]byte(text[n : n+8]))
		if ((word-ones*' ')|((word^ones*'"')-ones)|((word^ones*'\\')-ones))&^word&tops != 0 {
			break
		}
	}
	for n < len(text) && text[n] >= ' ' && text[n] != '"' && text[n] != '\\' {
		n++
	}
	return n
}
