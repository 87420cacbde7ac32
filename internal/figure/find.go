// Package figure finds the numbers and dates in text, and tells whether known values account for them.
package figure

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"ax/internal/lazy"
)

// Figure is a number or a date as a text gives it.
type Figure struct {
	Text   string
	At     int
	Stated bool // it claims something, unlike a list number, a year, a code or a count of up to ten

	value   float64
	step    float64 // the worth of its last digit that counts
	percent bool
	scaled  bool     // it has a word such as 만 or million
	days    []string // the ways to read a date, as 2026-03-01 or, without a year, 03-01
}

const monthNames = "jan feb mar apr may jun jul aug sep oct nov dec"

var datePattern = sync.OnceValue(func() *regexp.Regexp {
	month := `((?i:` + strings.ReplaceAll(monthNames, " ", "|") + `))[a-z]{0,6}\.?`
	return regexp.MustCompile(`^(?:` + strings.Join([]string{
		`(\d{4}) ?[-./년] ?(\d\d?) ?[-./월] ?(\d\d?)(?:\b|T)`,
		`(\d\d?)[./-](\d\d?)[./-](\d{4})\b`,
		`(\d\d?)월 ?(\d\d?)일`,
		`(\d\d?)(?:st|nd|rd|th)? ` + month + `,? (\d{4})\b`,
		month + ` (\d\d?)(?:st|nd|rd|th)?\b(?:,? (\d{4})\b)?`,
	}, "|") + `)`)
})

// notFigure matches what has digits but is no quantity: times, telephone and registration numbers, versions, months.
var notFigure = lazy.Regexp(`^(?:\d\d?:\d\d(?::\d\d)?(?:\.\d+)?|\d+(?:-\d+){2,}|1[568]\d\d-\d{4}\b|\d+(?:\.\d+){2,}|0\d[\d-]*|(?:19|20)\d\d[-./] ?\d\d?\b|\d\d?/\d\d?\b|\d+(?:st|nd|rd|th)\b)`)

func dateAt(text string) (f Figure) {
	m := datePattern().FindStringSubmatch(text[:min(len(text), 40)])
	if m == nil {
		return f
	}
	add := func(year, month, day string) {
		number, err := strconv.Atoi(month)
		if err != nil {
			number = strings.Index(monthNames, strings.ToLower(month))/4 + 1
		}
		if d, _ := strconv.Atoi(day); month != "" && number >= 1 && number <= 12 && d >= 1 && d <= 31 {
			f.days = append(f.days, strings.TrimPrefix(fmt.Sprintf("%s-%02d-%02d", year, number, d), "-"))
		}
	}
	add(m[1], m[2], m[3])
	add(m[6], m[4], m[5])
	add(m[6], m[5], m[4])
	add("", m[7], m[8])
	add(m[11], m[10], m[9])
	add(m[14], m[12], m[13])
	if f.Text, f.Stated = strings.TrimSuffix(m[0], "T"), true; strings.Contains(f.Text, "년") && strings.HasPrefix(text[len(f.Text):], "일") {
		f.Text += "일"
	}
	return f
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// Find lists the figures in a text.
func Find(text string) []Figure {
	var all []Figure
	for at := 0; at < len(text); {
		rest, length := text[at:], 1
		switch c := text[at]; {
		case strings.HasPrefix(rest, "http://") || strings.HasPrefix(rest, "https://") || strings.HasPrefix(rest, "]("):
			length = max(1, strings.IndexAny(rest, " \n)\"|"))
			if length == 1 {
				length = len(rest)
			}
		case isDigit(c) || c >= 'A' && c <= 'S' && len(rest) > 4 && isLetter(rest[2]) && strings.Contains(monthNames, strings.ToLower(rest[:3])):
			f := figureAt(text[:at], rest)
			if length = max(1, len(f.Text)); f.days != nil || f.step > 0 {
				f.At = at
				all = append(all, f)
			}
		}
		at += length
	}
	return all
}

func figureAt(before, text string) Figure {
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	// Most numbers can be neither a date nor a code, and the patterns are slow.
	if rest := text[digits:]; digits == 0 || text[0] == '0' || rest != "" && rest[0] != ',' && (digits <= 4 || rest[0] == '-') {
		if date := dateAt(text); date.days != nil || digits == 0 {
			return date
		}
		if code := notFigure().FindString(text[:min(len(text), 40)]); code != "" {
			return Figure{Text: code}
		}
	}
	f := amountAt(text)
	f.Stated = isStated(before, f, text[len(f.Text):])
	return f
}

// numberAt reads digits with their separators. The step is the worth of the last digit.
func numberAt(text string) (n, step float64, length int) {
	run := func(from int) int { return len(text[from:]) - len(strings.TrimLeft(text[from:], "0123456789")) }
	length, step = run(0), 1
	for short := length <= 3; short && strings.HasPrefix(text[length:], ",") && run(length+1) == 3; {
		length += 4
	}
	if length > 0 && strings.HasPrefix(text[length:], ".") && run(length+1) > 0 {
		step, length = math.Pow10(-min(run(length+1), 30)), length+1+run(length+1)
	}
	n, _ = strconv.ParseFloat(strings.ReplaceAll(text[:length], ",", ""), 64)
	return n, step, length
}

func koreanUnit(text string) float64 {
	r, _ := utf8.DecodeRuneInString(text)
	if i := slices.Index([]rune("십백천만억조"), r); i >= 0 && !strings.HasPrefix(text, "만큼") {
		return []float64{10, 100, 1e3, 1e4, 1e8, 1e12}[i]
	}
	return 0
}

func westernUnit(word string) float64 {
	switch word {
	case "k", "K", "thousand", "thousands":
		return 1e3
	case "M", "MM", "mn", "million", "millions":
		return 1e6
	case "B", "bn", "billion", "billions":
		return 1e9
	case "T", "tn", "trillion":
		return 1e12
	}
	return 0
}

// amountAt reads a number with its units, such as 12.5%, 1.2 million or 3억 4천5백만.
func amountAt(text string) (f Figure) {
	const unitLength = len("만")
	group, length, least := 0.0, 0, math.Inf(1) // the group is what stands before the next 만, 억 or 조
	for {
		n, step, size := numberAt(text[length:])
		if f.step = step; length == 0 && step == 1 {
			f.step = roundness(n)
		}
		if length += size; strings.HasPrefix(text[length:], " ") && koreanUnit(text[length+1:]) > 0 && strings.ContainsAny(text[length+1:min(len(text), length+12)], "원명건개") && !f.scaled {
			length++
		}
		unit, closed := koreanUnit(text[length:]), false
		if unit > 0 && unit < 1e4 {
			n, f.step, length, f.scaled = n*unit, f.step*unit, length+unitLength, true
		}
		if group += n; koreanUnit(text[length:]) >= 1e4 && koreanUnit(text[length:]) < least {
			least, closed = koreanUnit(text[length:]), true
			f.value, f.step, group, length, f.scaled = f.value+group*least, f.step*least, 0, length+unitLength, true
		}
		next := strings.TrimPrefix(text[length:], " ")
		if unit == 0 || !continues(next, least, len(next) < len(text[length:]), closed, unit) {
			break
		}
		length = len(text) - len(next)
	}
	f.value += group
	rest := strings.TrimPrefix(text[length:], " ")
	word := rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }))]
	if unit := westernUnit(word); unit > 0 && !f.scaled && (len(word) > 1 || len(rest) == len(text[length:])) {
		f.value, f.step, f.scaled, length = f.value*unit, f.step*unit, true, len(text)-len(rest)+len(word)
	}
	for _, sign := range []string{"%", "％", "퍼센트", "percent"} {
		if strings.HasPrefix(rest, sign) {
			f.percent, length = true, len(text)-len(rest)+len(sign)
			_, f.step, _ = numberAt(text)
		}
	}
	f.Text = text[:length]
	return f
}

// continues reports whether the next number is the lesser part of the same amount.
func continues(next string, least float64, spaced, closed bool, unit float64) bool {
	n, _, size := numberAt(next)
	after := koreanUnit(next[size:])
	switch {
	case size == 0 || spaced && after == 0 && !strings.HasPrefix(strings.TrimPrefix(next[size:], " "), "원"):
		return false
	case closed:
		return n*cmp.Or(after, 1) < least
	case after >= 1e4: // 4천500만
		return n < unit
	}
	return n*cmp.Or(after, 1) < unit
}

// roundness is the worth of a whole number's last digit that is not a filler: 1,200,000 may stand for 1,234,567.
// At least two digits count.
func roundness(n float64) float64 {
	step := 1.0
	for n >= 100*step && math.Mod(n, 10*step) == 0 && n >= 1000 {
		step *= 10
	}
	return step
}

var label = lazy.Regexp(`(?i)(?:\b(?:table|figure|fig|chart|page|pp?|slide|section|chapter|step|phase|no|version|appendix|article|clause|room|iso|top)\.?|(?:^|[^가-힣])(?:표|그림|제|붙임|별첨|별표|슬라이드|상위)) ?$`)

func isStated(before string, f Figure, after string) bool {
	near := before[max(0, len(before)-16):]
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSuffix(near, " "))
	isMoney := unicode.Is(unicode.Sc, last) || slices.ContainsFunc([]string{"KRW", "USD", "EUR"}, func(code string) bool { return strings.HasSuffix(strings.TrimSpace(near), code) })
	startsWith := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(after, word) })
	}
	code := strings.TrimSuffix(strings.TrimSuffix(near, "-"), ".")
	whole := !strings.ContainsAny(f.Text, ",.")
	startsLine := len(before) < 16 && strings.Trim(before, "#*->( \t") == "" || strings.HasSuffix(before, "\n")
	switch {
	case isMoney || f.percent:
		return true
	case code != "" && isLetter(code[len(code)-1]), last == '^', last == '_', strings.HasSuffix(near, "#"), label().MatchString(near),
		last == '[' && startsWith("]"):
		return false
	case f.scaled || startsWith("원", " 원"):
		return true
	case startsLine && f.value < 100 && (startsWith(". ", ") ") || !whole && startsWith(" ")):
		return false
	case !whole:
		return true
	case f.value >= 1900 && f.value <= 2100 && !startsWith("명", "건", "개"), f.value <= 10:
		return false
	}
	return !startsWith("월", "시 ", "분기", "쪽", "페이지", "호", "층", "번", "차", "주차") && (f.value > 99 || !startsWith("년") || last != '\'' && last != '’')
}

// NumbersRows reports whether a column of this name only counts its rows.
func NumbersRows(name string) bool {
	return slices.Contains([]string{"no", "#", "번호", "순번", "연번", "순위", "rank"}, strings.ToLower(strings.Trim(name, ". ")))
}

var unitRemark = lazy.Regexp(`(?:[(:,/]|단위) ?(?:(십|백|천)?(만|억|조)?) ?(?:원|명|건|개|달러|톤)|(?i:\b(?:in|KRW|USD|EUR) |[($₩€] ?)(thousand|million|billion|[KMB]\b)`)

// Scales lists the units that a remark such as (단위: 백만 원) or "in thousands" gives the bare numbers after it.
func Scales(text string) (scales []float64) {
	if !strings.ContainsAny(text, "(:") && !strings.Contains(text, "in ") {
		return nil
	}
	for _, m := range unitRemark().FindAllStringSubmatch(text, 8) {
		if scale := cmp.Or(koreanUnit(m[1]), 1) * cmp.Or(koreanUnit(m[2]), 1) * cmp.Or(westernUnit(m[3]), 1); scale > 1 {
			scales = append(scales, scale)
		}
	}
	return scales
}
