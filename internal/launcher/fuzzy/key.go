// Package fuzzy matches what the user types against names.
//
// A name is folded to a [Key], in which Hangul is the keys that type it on a standard Korean keyboard.
// A half-composed syllable is then a plain prefix, and the other layout is a shift of the alphabet.
package fuzzy

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Key is a name without case, accents or punctuation: a symbol in each unit, and a bit where a word starts.
type Key []uint16

// The symbols. a to z come first.
const (
	letters     = 26
	firstJamo   = letters
	firstDigit  = firstJamo + letters
	firstOther  = firstDigit + 10
	startsWord  = 1 << 15
	symbolsMask = startsWord - 1
)

// The keys that type Hangul's letters, in Unicode's order, two columns each. A doubled consonant counts as the single one.
const (
	initialKeys    = "r r s e e f a q q t t d w w c z x v g "
	vowelKeys      = "k o i o j p u p h hkhohly n njnpnlb m mll "
	finalKeys      = "  r r rts swsge f frfafqftfxfvfga q qtt t d w c z x v g "
	loneLetterKeys = "r r rts swsge e f frfafqftfxfvfga q q qtt t d w w c z x v g " + vowelKeys

	vowelSymbols uint64 = (1<<('k'-'a') | 1<<('o'-'a') | 1<<('i'-'a') | 1<<('j'-'a') | 1<<('p'-'a') | 1<<('u'-'a') |
		1<<('h'-'a') | 1<<('y'-'a') | 1<<('n'-'a') | 1<<('b'-'a') | 1<<('m'-'a') | 1<<('l'-'a')) << firstJamo
)

func isJamo(unit uint16) bool  { return unit&symbolsMask-firstJamo < letters }
func isVowel(unit uint16) bool { return vowelSymbols>>(unit&symbolsMask)&1 != 0 }

// startsUnit reports whether a word or a Hangul syllable starts at i.
func (k Key) startsUnit(i int) bool {
	return k[i] >= startsWord || i+1 < len(k) && isVowel(k[i+1]) && isJamo(k[i]) && !isVowel(k[i])
}

type class int

const (
	separator class = iota
	lower
	upper
	digit
	hangul
)

func classOf(r rune) class {
	switch {
	case r >= 'a' && r <= 'z', r == '+', r == '#':
		return lower
	case r >= '가' && r <= '힣', r >= 'ㄱ' && r <= 'ㅣ':
		return hangul
	case unicode.IsUpper(r):
		return upper
	case unicode.IsNumber(r):
		return digit
	case unicode.IsLetter(r), r >= utf8.RuneSelf && unicode.IsSymbol(r):
		return lower
	}
	return separator
}

// Append adds the key of a name to k.
func (k Key) Append(name string) Key {
	before := separator
	for _, r := range norm.NFC.String(name) {
		now := classOf(r)
		if r >= utf8.RuneSelf && now != hangul {
			if unicode.IsMark(r) {
				continue
			}
			r, _ = utf8.DecodeRuneInString(norm.NFKD.String(string(r))) // é is e, and a full-width Ａ is A
		}
		if now != separator {
			at := len(k)
			if k = k.appendRune(r); now != before && (now != lower || before != upper) {
				k[at] |= startsWord
			}
		}
		before = now
	}
	return k
}

func (k Key) appendRune(r rune) Key {
	switch r = unicode.ToLower(r); {
	case r >= 'a' && r <= 'z':
		return append(k, uint16(r-'a'))
	case r >= '0' && r <= '9':
		return append(k, uint16(r-'0')+firstDigit)
	case r >= '가' && r <= '힣':
		r -= '가'
		return k.appendJamo(initialKeys, r/(21*28)).appendJamo(vowelKeys, r/28%21).appendJamo(finalKeys, r%28)
	case r >= 'ㄱ' && r <= 'ㅣ':
		return k.appendJamo(loneLetterKeys, r-'ㄱ')
	}
	return append(k, uint16(firstOther+r%(startsWord-firstOther)))
}

func (k Key) appendJamo(keys string, letter rune) Key {
	for _, key := range []byte(keys[2*letter : 2*letter+2]) {
		if key != ' ' {
			k = append(k, uint16(key-'a')+firstJamo)
		}
	}
	return k
}

// Sign is a summary of a key, from which most names can be ruled out without reading it. It is stored as it lies in memory.
type Sign struct {
	symbols uint64
	pairs   uint64 // of neighbours, hashed
	starts  uint32 // the symbols that start a word or a syllable, hashed
	first   uint16
	stem    uint8 // the key's length without the extension
	cost    uint8 // long names and deep ones come later
}

// SignOf summarises the key of a name that lies depth folders down.
func SignOf(key Key, name string, depth int) Sign {
	sign := Sign{cost: uint8(min(len(key), 120)/3 + 4*min(depth, 15))}
	stem := len(key)
	if dot := strings.LastIndexByte(name, '.'); dot > 0 && len(name)-dot <= 5 {
		var room [8]uint16
		stem -= len(Key(room[:0]).Append(name[dot:]))
	}
	sign.stem = uint8(min(stem, 255))
	for i, unit := range key {
		symbol := unit & symbolsMask
		sign.symbols |= 1 << min(symbol, firstOther+symbol&1)
		if key.startsUnit(i) {
			sign.starts |= startBit(symbol)
		}
		if i == 0 {
			sign.first = symbol
		} else {
			sign.pairs |= 1 << ((uint32(key[i-1]&symbolsMask)<<8 + uint32(symbol)) * 0x9e3779b1 >> 26)
		}
	}
	return sign
}

func startBit(symbol uint16) uint32 { return 1 << (symbol % 32) }
