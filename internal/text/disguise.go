package text

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// isKoreanInDisguise recognises valid UTF-8 that is really CP949. The syllables from
// 징 to 효 have the bytes of Latin letters, so 체크 reads as üũ and 101호 as 101ȣ.
// It takes a word that no language spells, and nothing else that speaks for UTF-8.
// That leaves 책, which is the Norwegian word å.
func isKoreanInDisguise(data []byte) bool {
	unspellable := false
	for at := asciiLength(data); at < len(data); at += asciiLength(data[at:]) {
		start := at
		for ; at < len(data) && data[at] >= utf8.RuneSelf; at += 2 {
			if data[at] > 0xC8 || data[at+1] < 0xA1 {
				return false
			}
		}
		if start > 0 && isLetter(data[start-1]) || at < len(data) && isLetter(data[at]) {
			return false
		}
		unspellable = unspellable || !inOneAlphabet(data[start:at])
	}
	return unspellable
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

func asciiLength(data []byte) (n int) {
	for n+8 <= len(data) && binary.LittleEndian.Uint64(data[n:])&0x8080808080808080 == 0 {
		n += 8
	}
	for n < len(data) && data[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// inOneAlphabet asks the code pages, each of which was made to spell a group of languages.
func inOneAlphabet(word []byte) bool {
	const vietnamese = "áâãèéêìíòóôõùúýĨĩŨũơƯư" // its code page builds these from parts
	pages := []*charmap.Charmap{charmap.Windows1252, charmap.Windows1250, charmap.Windows1254, charmap.Windows1257, charmap.ISO8859_3, charmap.ISO8859_14}
	return !bytes.ContainsFunc(word, func(r rune) bool { return !strings.ContainsRune(vietnamese, r) }) ||
		slices.ContainsFunc(pages, func(page *charmap.Charmap) bool {
			return !bytes.ContainsFunc(word, func(r rune) bool {
				_, has := page.EncodeRune(r)
				return !has
			})
		})
}
