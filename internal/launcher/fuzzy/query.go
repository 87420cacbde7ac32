package fuzzy

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Past these, text is a sentence for the agent, and matches no name.
const (
	mostWords   = 16
	longestText = 1024
)

// Words is a set of a query's words, a bit each.
type Words uint16

// Query is what the user typed. Each word must match, in any order.
type Query struct{ words []word }

type word struct {
	typed, other term // other is the same keys in the other layout, and has no symbols if that makes no sense
}

// Parse reads a query. One with no letters or digits matches nothing.
func Parse(text string) Query {
	var q Query
	if len(text) > longestText {
		return q
	}
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || r == '/' || r == '\\' }) {
		typed := Key{}.Append(field)
		if len(typed) == 0 {
			continue
		}
		other := make(Key, len(typed))
		for i := range typed {
			typed[i] &= symbolsMask
			if other[i] = typed[i]; typed[i] < firstDigit {
				other[i] = (typed[i] + letters) % firstDigit
			}
		}
		w := word{typed: newTerm(typed)}
		if len(typed) > 1 && !slices.Equal(typed, other) {
			w.other = newTerm(other)
		}
		q.words = append(q.words, w)
	}
	if len(q.words) > mostWords {
		return Query{}
	}
	return q
}

// Len is the number of words.
func (q Query) Len() int { return len(q.words) }

func (w *word) bound(name *Sign) int {
	best := w.typed.bound(name)
	if w.other.symbols != nil && w.other.sign.symbols&^name.symbols == 0 {
		return max(best, w.other.bound(name)-otherLayoutCost)
	}
	return best
}

func (w *word) score(key Key, name *Sign) (best int) {
	if w.typed.bound(name) > 0 {
		best = w.typed.score(key, name)
	}
	if w.other.symbols != nil && w.other.bound(name)-otherLayoutCost > best {
		return max(best, w.other.score(key, name)-otherLayoutCost)
	}
	return best
}

// InFolder returns the words that a folder's name answers for all that is in it.
func (q Query) InFolder(key Key, name *Sign) (found Words) {
	for i := range q.words {
		if q.words[i].score(key, name) > scattered {
			found |= 1 << i
		}
	}
	return found
}

// Bound is a quick score that [Query.Score] will not beat.
func (q Query) Bound(name *Sign, inFolders Words) int {
	total := 0
	for i := range q.words {
		best := q.words[i].bound(name)
		if inFolders>>i&1 != 0 {
			best = max(best, inFolder)
		} else if best == 0 {
			return 0
		}
		total += best
	}
	return total - len(q.words)*int(name.cost)
}

// Score is 0 for no match, and up to 1,000 a word. All words but one may be answered by the folders above the name.
func (q Query) Score(key Key, name *Sign, inFolders Words) int {
	total, named := 0, false
	for i := range q.words {
		best := q.words[i].score(key, name)
		if inFolders>>i&1 != 0 && best < inFolder {
			best = inFolder
		} else if named = true; best == 0 {
			return 0
		}
		total += best
	}
	if !named {
		return 0
	}
	return total - len(q.words)*int(name.cost)
}

// Name is a name that is ready to be matched.
type Name struct {
	key  Key
	sign Sign
}

// NewName prepares a name.
func NewName(name string) Name {
	key := Key{}.Append(name)
	return Name{key, SignOf(key, name, 0)}
}

// Match is [Query.Score] for a name below the given folders.
func (q Query) Match(name Name, folders ...Name) int {
	var inFolders Words
	for _, folder := range folders {
		inFolders |= q.InFolder(folder.key, &folder.sign)
	}
	return q.Score(name.key, &name.sign, inFolders)
}

// Filter returns the indexes of the names that match, best first. All match an empty query, in their order.
func Filter(query string, names []string) []int {
	q, query := Parse(query), strings.TrimSpace(query)
	found, scores := []int{}, make([]int, len(names))
	for i, name := range names {
		if q.Len() > 0 {
			scores[i] = q.Match(NewName(name))
		}
		if scores[i] > 0 || strings.Contains(name, query) {
			found = append(found, i)
		}
	}
	slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return found
}
