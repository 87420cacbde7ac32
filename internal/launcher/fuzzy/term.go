package fuzzy

// How well a word of the query can match, best first.
const (
	exact            = 1000
	prefix           = 850
	atWord           = 720
	atSyllable       = 680
	initialsOfName   = 660
	initialsOfWords  = 600
	initialsInWord   = 560
	insideWord       = 500
	inFolder         = 400
	scattered        = 300
	wholeWordBonus   = 30
	otherLayoutCost  = 330
	mostGapsCost     = 150
	mostInitialSteps = 200 // a name such as "aa aa aa aa" could be tried in very many ways
)

// term is a word of the query, in one keyboard layout.
type term struct {
	symbols Key // with no word starts
	sign    Sign
	start   uint32
}

func newTerm(symbols Key) term { return term{symbols, SignOf(symbols, "", 0), startBit(symbols[0])} }

// bound is a score that no name with this sign can beat.
func (t *term) bound(name *Sign) int {
	if t.sign.symbols&^name.symbols != 0 {
		return 0
	}
	together, starts, leads := t.sign.pairs&^name.pairs == 0, t.start&name.starts != 0, t.sign.first == name.first
	switch {
	case together && leads && len(t.symbols) >= int(name.stem):
		return exact
	case together && leads:
		return prefix + wholeWordBonus
	case together && starts:
		return atWord + wholeWordBonus
	case leads:
		return initialsOfName
	case starts:
		return initialsOfWords
	case together:
		return insideWord
	}
	return 0
}

// score is 0 if the name does not match.
func (t *term) score(key Key, name *Sign) (best int) {
	first, from := t.symbols[0], -1
	for at := 0; at+len(t.symbols) <= len(key) && best < atWord+wholeWordBonus; at++ {
		if key[at]&symbolsMask != first {
			continue
		}
		starts := key.startsUnit(at)
		if starts && from < 0 {
			from = at
		}
		if steps := mostInitialSteps; key.has(at, t.symbols) {
			best = max(best, t.scoreWhole(key, name, at))
		} else if starts && best < initialsOfWords && key.hasInitials(at, t.symbols[1:], &steps) {
			best = max(best, key.byPlace(at, initialsOfName, initialsOfWords, initialsInWord))
		}
	}
	if best == 0 && from >= 0 {
		return t.scoreScattered(key, from)
	}
	return best
}

func (t *term) scoreWhole(key Key, name *Sign, at int) int {
	end := at + len(t.symbols)
	switch {
	case at == 0 && (end == len(key) || end == int(name.stem)):
		return exact
	case !key.startsUnit(at) && isJamo(key[at]): // ㄱㅅ is not in 박수
		return 0
	case !key.startsUnit(at):
		return insideWord
	}
	score := key.byPlace(at, prefix, atWord, atSyllable)
	if end == len(key) || key[end] >= startsWord {
		return score + wholeWordBonus
	} else if key.startsUnit(end) {
		return score + wholeWordBonus/2
	}
	return score
}

// scoreScattered finds the symbols in order, with gaps. A Hangul syllable is never torn apart.
func (t *term) scoreScattered(key Key, from int) int {
	rest, gaps, next := t.symbols, 0, from
	for at := from; at < len(key) && len(rest) > 0; at++ {
		if key[at]&symbolsMask != rest[0] {
			continue
		}
		piece := 1
		for piece < len(rest) && isVowel(rest[piece]) {
			piece++
		}
		if !key.has(at, rest[:piece]) || at != next && isJamo(rest[0]) && !key.startsUnit(at) {
			continue
		}
		if at != next {
			gaps += 10 + at - next
		}
		rest, next = rest[piece:], at+piece
		at = next - 1
	}
	if len(rest) > 0 {
		return 0
	}
	return scattered - min(gaps+from, mostGapsCost)
}

func (k Key) byPlace(at, ofName, ofWord, ofSyllable int) int {
	switch {
	case at == 0:
		return ofName
	case k[at] >= startsWord:
		return ofWord
	}
	return ofSyllable
}

func (k Key) has(at int, symbols Key) bool {
	if at+len(symbols) > len(k) {
		return false
	}
	for i, symbol := range symbols {
		if k[at+i]&symbolsMask != symbol {
			return false
		}
	}
	return true
}

// hasInitials reports whether each symbol of rest follows the one before, or starts the next word or syllable: ㅂㄱㅅ, vscode.
func (k Key) hasInitials(at int, rest Key, steps *int) bool {
	if len(rest) == 0 {
		return true
	}
	if *steps--; *steps < 0 {
		return false
	}
	for next := at + 1; next < len(k); next++ {
		starts := k.startsUnit(next)
		if (starts || next == at+1) && k[next]&symbolsMask == rest[0] && k.hasInitials(next, rest[1:], steps) {
			return true
		}
		if starts {
			break
		}
	}
	return false
}
