package files

import (
	"bytes"
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	mostLiterals = 16
	longNeedle   = 13
	rareRank     = 52 // in commonBytes: from here on, seeking one byte beats sampling
	gramBits     = 14
	// commonBytes runs from the commonest in code and prose. Hangul's lead bytes are among them.
	commonBytes = " \t\xec\xea\xeb\xede0trnasio,lcd.u()pfx1/m\"=gh:b2_vAy{}S4RT3EIC68OMP5DNLwk-9F7V*B[]UGWX"
)

// literal is text that a match must hold. With fold, its ASCII letters may have either case.
type literal struct {
	text string
	fold bool
}

// requiredLiterals gives literals of which every match of re holds one, or none.
func requiredLiterals(re *syntax.Regexp) []literal {
	var best []literal
	consider := func(set []literal) {
		if len(set) > 0 && (best == nil || selectivity(set) > selectivity(best)) {
			best = set
		}
	}
	switch re.Op {
	case syntax.OpLiteral:
		fold := re.Flags&syntax.FoldCase != 0
		varies := func(r rune) bool {
			return r == utf8.RuneError || fold && r >= utf8.RuneSelf && unicode.SimpleFold(r) != r
		}
		for part := range strings.FieldsFuncSeq(string(re.Rune), varies) {
			consider([]literal{{part, fold}})
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if re.Op == syntax.OpRepeat && re.Min == 0 {
			return nil
		}
		for _, sub := range re.Sub {
			consider(requiredLiterals(sub))
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			set := requiredLiterals(sub)
			if best = append(best, set...); set == nil || len(best) > mostLiterals {
				return nil
			}
		}
	}
	return best
}

// selectivity guesses how few lines hold one of the literals: long and rare ones are best.
func selectivity(set []literal) int {
	scores := make([]int, len(set))
	for i, l := range set {
		scores[i] = 15*min(len(l.text), longNeedle) + l.rarity(l.rarest())
	}
	return slices.Min(scores) - 10*len(set)
}

func (l literal) rarity(at int) int {
	b := l.text[at]
	if l.fold && b >= 'A' && b <= 'Z' {
		b += 'a' - 'A'
	}
	if rank := strings.IndexByte(commonBytes, b); rank >= 0 {
		return rank
	}
	return len(commonBytes)
}

func (l literal) rarest() (at int) {
	for i := range len(l.text) {
		if l.rarity(i) > l.rarity(at) {
			at = i
		}
	}
	return at
}

// needle finds a literal many times faster than bytes.Index does: by its
// rarest byte or, if it is long and has only common ones, by sampling the data at wide steps.
type needle struct {
	text   []byte
	fold   bool
	anchor byte
	offset int                  // of the anchor in text
	grams  *[1 << gramBits]bool // for a long needle, the hashes of its runs of four bytes
}

func (l literal) needles() []needle {
	at := l.rarest()
	n := needle{text: []byte(l.text), fold: l.fold, anchor: l.text[at], offset: at}
	if len(n.text) >= longNeedle && (l.fold || l.rarity(at) < rareRank) {
		n.grams = new([1 << gramBits]bool)
		for i := range len(n.text) - 3 {
			n.grams[gram(n.text[i:])] = true
		}
	}
	needles := []needle{n}
	if !l.fold {
		return needles
	}
	if lower := n.anchor | 0x20; lower >= 'a' && lower <= 'z' && n.grams == nil {
		n.anchor ^= 0x20
		needles = append(needles, n)
	}
	// Two ASCII letters have a third case, of another length: the long s and the kelvin sign.
	for _, third := range []struct{ letters, text string }{{"Ss", "\u017F"}, {"Kk", "\u212A"}} {
		if strings.ContainsAny(l.text, third.letters) {
			needles = append(needles, literal{text: third.text}.needles()...)
		}
	}
	return needles
}

// index is where the needle first occurs at or after from, or len(data).
func (n *needle) index(data []byte, from int) int {
	last := len(data) - len(n.text)
	if n.grams != nil {
		// Wherever the needle lies, one of the samples falls wholly inside it.
		step := len(n.text) - 3
		for sample := nextSample(n.grams, data, from+step-1, step); sample+4 <= len(data); sample = nextSample(n.grams, data, sample+step, step) {
			for start := sample - step + 1; start <= min(sample, last); start++ {
				if n.starts(data[start:]) {
					return start
				}
			}
		}
		return len(data)
	}
	for ; from <= last; from++ {
		i := bytes.IndexByte(data[from+n.offset:last+n.offset+1], n.anchor)
		if i < 0 {
			break
		}
		if from += i; n.starts(data[from:]) {
			return from
		}
	}
	return len(data)
}

func (n *needle) starts(data []byte) bool {
	if data[0]|0x20 != n.text[0]|0x20 {
		return false
	}
	data = data[:len(n.text)]
	return bytes.Equal(data, n.text) || n.fold && bytes.EqualFold(data, n.text)
}

// nextSample is apart from its caller so that its loop stays in registers.
//
//go:noinline
func nextSample(grams *[1 << gramBits]bool, data []byte, at, step int) int {
	for at+4 <= len(data) && !grams[gram(data[at:at+4])] {
		at += step
	}
	return at
}

// gram hashes four bytes, without regard to the case of ASCII letters.
func gram(data []byte) uint32 {
	return (binary.LittleEndian.Uint32(data) | 0x20202020) * 0x9E3779B1 >> (32 - gramBits)
}
