// Package words compares short Korean and English texts by what they are about, with no model.
//
// A text becomes a bag of its telling words. An English word is cut to its
// stem. A Korean word loses its particles and becomes its pairs of syllables,
// so that 매출보고서를 meets 매출 보고서. Each word weighs one, shared among its pairs.
package words

import (
	"math"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Split lists the words of a text in lower case. A change of script starts a new word, as in csv를 and 3월.
func Split(text string) (words []string) {
	text = strings.ToLower(norm.NFKC.String(text))
	start, kind := 0, separator
	for i, r := range text + " " {
		if next := kindOf(r); next != kind {
			if kind != separator {
				words = append(words, text[start:i])
			}
			start, kind = i, next
		}
	}
	return words
}

const (
	separator = iota
	digit
	letter
	syllable // Hangul, kana and Han
)

func kindOf(r rune) int {
	switch {
	case r >= 0xAC00 && r <= 0xD7A3, r >= 0x3040 && r <= 0x9FFF && unicode.IsLetter(r):
		return syllable
	case unicode.IsDigit(r):
		return digit
	case unicode.IsLetter(r):
		return letter
	}
	return separator
}

func setOf(list string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			set[word] = true
		}
		return set
	})
}

// grammar are the words that say nothing of a subject.
var grammar = setOf(`a an the and or but if then so of to in on at by for from with into as is are was were be been it its this that these those
	i me my we our you your he she they them their do does did not no can could should would will must may have has had there here what which who how
	when where why all any each every some one please need want let about out up also only just than more always never per s t tool tools
	이 그 저 것 수 등 및 좀 더 또 안 못 잘 다 이것 그것 이번 다음 모든 모두 각 전부 그리고 그래서 하지만 항상 반드시 절대 대한 대해 위한 위해 때 후 전
	해 하 줘 주 있 없 않 말 마 부탁 어떻게 무엇 뭐 월 년 일 개 도구`)

// routine are the words that any task may have.
var routine = setOf(`make create write give get put use using show list new file files 파일 작성 생성 사용 만들 만들고 만든 만드 알려 보여 새 새로 내용`)

var calendar = setOf(`january february march april june july august september october november december today yesterday tomorrow last next
	monday tuesday wednesday thursday friday saturday sunday 오늘 어제 내일 지난 지난달 지난주 이번달 이번주 올해 작년`)

// endings are the particles and verb endings that follow a Korean word.
var endings = setOf(`은 는 이 가 을 를 의 에 도 만 와 과 로 으로 에서 에게 에는 에서는 로는 으로는 부터 까지 보다 처럼 이랑 랑 한테 들 들을 들의 들이 들은 별 별로
	해 해서 해줘 해주세요 해라 하고 하기 하는 한 할 하여 하면 하세요 합니다 한다 하라 하지 했다 된 되는 된다 됩니다 줘 주세요 세요 어 어줘 어서 어주세요 어라 다 이다 입니다`)

// Stem is a word without its ending.
func Stem(word string) string {
	if r, _ := utf8.DecodeRuneInString(word); kindOf(r) == syllable {
		for i := range word {
			// One syllable is left only before a plain particle: 결과 and 회의 are whole words.
			if i > 0 && endings()[word[i:]] && (i > 3 || grammar()[word[:i]] || strings.Contains("은는을를", word[i:])) {
				return word[:i]
			}
		}
		return word
	}
	for _, ending := range [...]string{"ies", "ing", "ed", "ly", "es", "s"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) > 2 && !strings.HasSuffix(word, "ss") {
			word = stem
			break
		}
	}
	if len(word) > 3 {
		word = word[:3] + strings.TrimRight(word[3:], "ey")
	}
	const longestStem = 6 // so that summary meets summarise
	for i := range word {
		if i >= longestStem {
			return word[:i]
		}
	}
	return word
}

// Stems lists the stems of a text's words, without those of grammar.
func Stems(text string) (stems []string) {
	for _, word := range Split(text) {
		if !grammar()[word] {
			stems = append(stems, Stem(word))
		}
	}
	return stems
}

// Bag is what a text is about.
type Bag struct {
	weights map[string]float64
	size    float64
}

// BagOf reads a text.
func BagOf(text string) Bag {
	bag := Bag{weights: map[string]float64{}}
	add := func(piece string, weight float64) {
		if more := weight - bag.weights[piece]; more > 0 {
			bag.weights[piece], bag.size = weight, bag.size+more
		}
	}
	for _, word := range Split(text) {
		stem := Stem(word)
		r, size := utf8.DecodeRuneInString(word)
		switch kind := kindOf(r); {
		case grammar()[word], routine()[word], kind == syllable && (grammar()[stem] || routine()[stem] || endings()[word]):
		case kind == digit, calendar()[word], calendar()[stem]: // dates and counts change from one such task to the next
			add(word, 0.25)
		case kind != syllable || len(stem) == size:
			add(stem, 1)
		default:
			// Two syllables are about a word, so a compound weighs as its parts would.
			pairs := float64(len(stem)/size - 1)
			for i := 0; i+2*size <= len(stem); i += size {
				add(stem[i:i+2*size], math.Floor((pairs+1)/2)/pairs)
			}
		}
	}
	return bag
}

// Shared is about how many words two texts have in common.
func (b Bag) Shared(other Bag) (shared float64) {
	if len(other.weights) < len(b.weights) {
		b, other = other, b
	}
	for piece, weight := range b.weights {
		if theirs := other.weights[piece]; theirs > 0 {
			shared += (weight + theirs) / 2
		}
	}
	return math.Round(shared*1000) / 1000 // the same, whatever the order of the sum
}

// Likeness is from 0, for texts with too little in common to tell, to about 1.
// The shorter text counts for more, since a long task may be about several things.
func (b Bag) Likeness(other Bag) float64 {
	shared, shorter, longer := b.Shared(other), min(b.size, other.size), max(b.size, other.size)
	// One word in common is chance, unless it is all that a text says.
	if shared == 0 || shared < min(1.6, 0.85*shorter) {
		return 0
	}
	return shared / (math.Pow(shorter, 0.75) * math.Pow(longer, 0.25))
}
