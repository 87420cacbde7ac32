package table

import (
	"math"
	"net/netip"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// The two ways to write a number, by their decimal mark.
const (
	pointStyle = iota // 1,234.5
	commaStyle        // 1.234,5
)

// number is a cell's readings as a number, by style.
type number struct {
	as         [2]Decimal
	ok         [2]bool
	unit       string
	identifier bool // it has a leading zero or too many digits, or looks like a phone number or an address
}

func (n *number) either() Decimal {
	if n.ok[pointStyle] {
		return n.as[pointStyle]
	}
	return n.as[commaStyle]
}

const (
	exactDigits = 15 // what a float64, and so Excel and most readers of JSON, can keep
	keptDigits  = 18 // what an int64 can
	maxExponent = 290
)

// units may stand before or after a number. Words such as 월 and 층 are not among them: "3월" is a name.
// The backslash is the won sign of CP949.
var units = []string{"원", "₩", `\`, "KRW", "$", "US$", "USD", "€", "EUR", "£", "GBP", "¥", "円", "JPY", "%", "개", "건", "명"}

func sameUnit(unit string) string {
	switch unit {
	case "원", `\`, "KRW":
		return "₩"
	case "US$", "USD":
		return "$"
	case "EUR":
		return "€"
	case "GBP":
		return "£"
	case "円", "JPY":
		return "¥"
	}
	return unit
}

func isDigit(c byte) bool { return c-'0' < 10 }

// digitCount is the number of digits at the start of text.
func digitCount(text string) int {
	n := 0
	for n < len(text) && isDigit(text[n]) {
		n++
	}
	return n
}

func readNumber(cell Cell) number {
	text := cell.Text
	switch {
	case text == "" || len(text) > 64 || cell.kind == nested || cell.kind == uncomputed:
		return number{}
	case cell.kind == dash:
		return number{ok: [2]bool{true, true}}
	}
	switch n, commas, ok := readPlain(text); {
	case ok && commas == 0:
		return number{as: [2]Decimal{n, n}, ok: [2]bool{true, cell.kind == stored || strings.IndexByte(text, '.') < 0}}
	case ok && commas == 1:
		return number{as: [2]Decimal{n, n.shift(-3)}, ok: [2]bool{true, true}}
	case ok:
		return number{as: [2]Decimal{n}, ok: [2]bool{true}}
	}
	n := readBare(strings.TrimPrefix(text, "-"), cell.kind == stored)
	negative := text[0] == '-'
	if n.ok == [2]bool{} {
		n, negative = readAdorned(text)
	}
	if negative {
		n.as[pointStyle].digits, n.as[commaStyle].digits = -n.as[pointStyle].digits, -n.as[commaStyle].digits
	}
	return n
}

// readPlain is the short cut for what nearly all numbers look like: 1200, 1,200 or 12.50.
// It reads them in the point style, and counts their commas.
func readPlain(text string) (d Decimal, commas int, ok bool) {
	if len(text) > exactDigits || text[0]-'1' > 8 {
		return d, 0, false
	}
	for i := range len(text) {
		if c, rest := text[i], len(text)-i-1; isDigit(c) {
			d.digits = d.digits*10 + int64(c-'0')
		} else if c == '.' && d.exponent == 0 && commas == 0 && rest != 0 && rest != 3 {
			d.exponent = -rest
		} else if c == ',' && d.exponent == 0 && (commas > 0 || i <= 3) && rest%4 == 3 && (rest == 3 || text[i+4] == ',') {
			commas++
		} else {
			return d, 0, false
		}
	}
	return d.shift(0), commas, true
}

// readAdorned takes off a sign, brackets and a unit, in any order: -$5, $-5, ($5), 5-, 5 원.
func readAdorned(text string) (n number, negative bool) {
	if strings.Contains(text, "\xEF") {
		text = width.Fold.String(text)
	}
	if !strings.ContainsAny(text, "0123456789-") {
		return n, false
	}
	unit, signed, plus := "", false, false
	for before := ""; text != before; text = strings.TrimFunc(text, isPadding) {
		before = text
		if text == "-" && unit != "" && !signed {
			return number{ok: [2]bool{true, true}, unit: unit}, false // an accounting format's zero
		}
		if !signed {
			for _, sign := range [...][2]string{{"-", ""}, {"−", ""}, {"(", ")"}, {"", "-"}, {"+", ""}} {
				if len(text) > len(sign[0])+len(sign[1]) && strings.HasPrefix(text, sign[0]) && strings.HasSuffix(text, sign[1]) {
					if rest := text[len(sign[0]) : len(text)-len(sign[1])]; sign[0] != "" || strings.ContainsAny(rest, "0123456789") {
						text, signed, plus = rest, true, sign[0] == "+"
						break
					}
				}
			}
		}
		for i := 0; unit == "" && i < len(units) && text != ""; i++ {
			rest, found := strings.CutSuffix(text, units[i])
			if !found && !strings.Contains("원%개건명", units[i]) {
				rest, found = strings.CutPrefix(text, units[i])
			}
			if found {
				text, unit = rest, sameUnit(units[i])
			}
		}
	}
	n = readBare(text, false)
	n.unit, n.identifier = unit, n.identifier || plus && digitCount(text) >= 9
	if unit == "₩" && n.ok[pointStyle] {
		n.as[commaStyle] = n.as[pointStyle]
	}
	if unit == "%" {
		n.as[pointStyle], n.as[commaStyle] = n.as[pointStyle].shift(-2), n.as[commaStyle].shift(-2)
	}
	return n, signed && !plus
}

// readBare reads digits with their marks and exponent.
func readBare(text string, isStored bool) (n number) {
	whole := digitCount(text)
	if whole == 0 && (len(text) < 2 || text[0] != '.') {
		return n
	}
	n.as[pointStyle], n.ok[pointStyle] = readDecimal(text, '.', ',', isStored)
	if isStored || whole == len(text) || !strings.ContainsAny(text[whole:], ".,") {
		n.as[commaStyle], n.ok[commaStyle] = n.as[pointStyle], n.ok[pointStyle]
	} else {
		n.as[commaStyle], n.ok[commaStyle] = readDecimal(text, ',', '.', false)
	}
	n.identifier = whole > 1 && text[0] == '0' || whole > exactDigits && whole == len(text)
	if n.ok[commaStyle] && !n.ok[pointStyle] && strings.Count(text, ".") == 3 {
		_, err := netip.ParseAddr(text)
		n.identifier = n.identifier || err == nil
	}
	return n
}

// readDecimal reads a number in one style. Thousands must be in threes, or in India's twos.
func readDecimal(text string, point, thousands byte, isStored bool) (Decimal, bool) {
	var d Decimal
	const full = 1e17 // one more digit makes keptDigits
	group, groups, at := 0, 0, 0
	for ; at < len(text); at++ {
		if c := text[at]; isDigit(c) {
			if group++; d.digits < full {
				d.digits = d.digits*10 + int64(c-'0')
			} else if d.exponent++; c != '0' {
				return Decimal{}, false
			}
			continue
		}
		size := groupMark(text[at:], thousands)
		if size == 0 {
			break
		}
		if group == 0 || group > 3 || text[0] == '0' || groups > 0 && group != 3 && (group != 2 || text[at] != ',') {
			return Decimal{}, false
		}
		group, groups, at = 0, groups+1, at+size-1
	}
	if groups > 0 && group != 3 {
		return Decimal{}, false
	}
	hasPoint := at+1 < len(text) && text[at] == point && isDigit(text[at+1])
	if hasPoint {
		for at++; at < len(text) && isDigit(text[at]); at++ {
			if d.digits < full {
				d.digits, d.exponent = d.digits*10+int64(text[at]-'0'), d.exponent-1
			}
		}
	}
	if at == len(text) {
		return d.shift(0), true
	}
	// 12E3 is more often a product code than a number.
	if text[at]|0x20 != 'e' || at+1 == len(text) || !hasPoint && !isStored && isDigit(text[at+1]) {
		return Decimal{}, false
	}
	exponent, err := strconv.Atoi(text[at+1:])
	if err != nil || math.Abs(float64(exponent)) > maxExponent-keptDigits-64 {
		return Decimal{}, false
	}
	return d.shift(exponent), true
}

// groupMark is the length of the thousands mark at the start of text, or 0.
func groupMark(text string, thousands byte) int {
	if c := text[0]; c == thousands || c == ' ' || c == '\'' {
		return 1
	} else if c < 0x80 {
		return 0
	}
	for _, mark := range [...]string{"\u00A0", "\u202F", "’"} {
		if strings.HasPrefix(text, mark) {
			return len(mark)
		}
	}
	return 0
}

// isYearAndMonth recognises 2026.10, which as a number would be the same as 2026.1.
func isYearAndMonth(text string) bool {
	return len(text) == 7 && text[4] == '.' && digitCount(text) == 4 && digitCount(text[5:]) == 2 &&
		text[:4] >= "1900" && text[:4] <= "2100" && text[5:] >= "01" && text[5:] <= "12"
}
