package files

import (
	"bytes"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	mostLiterals = 16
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
		scores[i] = 15*min(len(l.text), 8) + l.rarity(l.rarest())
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

// needle finds a literal by its rarest byte, which bytes.IndexByte seeks many
// times faster than bytes.Index seeks the whole.
type needle struct {
	text   []byte
	fold   bool
	anchor byte
	offset int // of the anchor in text
}

func (l literal) needles() []needle {
	at := l.rarest()
	needles := []needle{{[]byte(l.text), l.fold, l.text[at], at}}
	if !l.fold {
		return needles
	}
	if lower := l.text[at] | 0x20; lower >= 'a' && lower <= 'z' {
		needles = append(needles, needle{[]byte(l.text), true, l.text[at] ^ 0x20, at})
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
	for last := len(data) - len(n.text); from <= last; from++ {
		i := bytes.IndexByte(data[from+n.offset:last+n.offset+1], n.anchor)
		if i < 0 {
			break
		}
		from += i
		here := data[from : from+len(n.text)]
		if here[0]|0x20 == n.text[0]|0x20 && (bytes.Equal(here, n.text) || n.fold && bytes.EqualFold(here, n.text)) {
			return from
		}
	}
	return len(data)
}
