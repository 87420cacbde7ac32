package extract

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ax/dsl/value"
	"ax/internal/office"
)

const listLevels = 10

// counters count the items of a list, by level.
type counters [listLevels]int

func (c *counters) next(level int) {
	c[level]++
	clear(c[level+1:])
}

// numbering works out the numbers that Word shows but does not store, by which people cite clauses.
type numbering struct {
	lists, definitions map[string]*office.Node
	counts             map[string]*counters
	started            map[string]bool
}

func newNumbering(root *office.Node) *numbering {
	n := &numbering{map[string]*office.Node{}, map[string]*office.Node{}, map[string]*counters{}, map[string]bool{}}
	for list := range root.All("num") {
		n.lists[list.Attr("numId")] = list
	}
	for definition := range root.All("abstractNum") {
		n.definitions[definition.Attr("abstractNumId")] = definition
	}
	return n
}

func levelIn(parent *office.Node, name string, level int) *office.Node {
	for n := range parent.All(name) {
		if n.Attr("ilvl") == strconv.Itoa(level) {
			return n
		}
	}
	return nil
}

// next counts an item, and gives its label: "" for a bullet.
func (n *numbering) next(id string, level int) (label string, listed bool) {
	list := n.lists[id]
	if list == nil {
		return "", false
	}
	// Lists of one definition go on counting from each other, unless one says where it starts.
	shared := list.Child("abstractNumId").Attr("val")
	format := func(level int) *office.Node {
		return cmp.Or(levelIn(list, "lvl", level), levelIn(n.definitions[shared], "lvl", level))
	}
	start := func(level int) int { return within(format(level).Child("start").Attr("val"), 0, 1<<30) }
	if n.counts[shared] == nil {
		n.counts[shared] = &counters{}
	}
	counts := n.counts[shared]
	counts.next(level)
	if key, restart := fmt.Sprint(id, " ", level), levelIn(list, "lvlOverride", level).Child("startOverride"); restart != nil && !n.started[key] {
		n.started[key], counts[level] = true, within(restart.Attr("val"), 0, 1<<30)-start(level)+1
	}
	if format(level).Child("numFmt").Attr("val") == "bullet" {
		return "", true
	}
	label = value.Shorten(format(level).Child("lvlText").Attr("val"), 100)
	for i := range level + 1 {
		if counts[i] == 0 && i < level {
			counts[i] = 1
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), numeral(start(i)+counts[i]-1, format(i).Child("numFmt").Attr("val")))
	}
	return label, true
}

// numeral spells a number in one of Word's or Hangul's formats.
func numeral(n int, format string) string {
	var series string
	switch format {
	case "none":
		return ""
	case "decimalZero":
		return fmt.Sprintf("%02d", n)
	case "lowerRoman", "ROMAN_SMALL":
		return strings.ToLower(numeral(n, "upperRoman"))
	case "upperRoman", "ROMAN_CAPITAL":
		if n > 0 && n < 40 {
			return strings.Repeat("X", n/10) + []string{"", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"}[n%10]
		}
	case "lowerLetter", "LATIN_SMALL":
		series = "abcdefghijklmnopqrstuvwxyz"
	case "upperLetter", "LATIN_CAPITAL":
		series = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	case "ganada", "HANGUL_SYLLABLE":
		series = "가나다라마바사아자차카타파하"
	case "chosung", "HANGUL_JAMO":
		series = "ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎ"
	case "decimalEnclosedCircle", "CIRCLED_DIGIT":
		series = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"
	}
	if signs := []rune(series); n >= 1 && n <= len(signs) {
		return string(signs[n-1])
	}
	return strconv.Itoa(n)
}
