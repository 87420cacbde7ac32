package office

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// numberFormat is what a format code says of a number's meaning. Its looks are of no interest to a reader.
type numberFormat struct {
	date, clock bool
	elapsed     bool // the hours go on past 24
	digits      int  // a code such as 00000 pads an identifier to this many
}

// builtinFormat knows the formats that files name by number. Those from 27 to 36 and 50 to 58 are East Asian.
func builtinFormat(id int) numberFormat {
	switch {
	case id >= 18 && id <= 21, id == 32, id == 33, id >= 45 && id <= 47:
		return numberFormat{clock: true, elapsed: id == 46}
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return numberFormat{date: true}
	}
	return numberFormat{}
}

func parseFormat(code string) numberFormat {
	if len(code) > 1 && len(code) <= 32 && strings.Trim(code, "0") == "" {
		return numberFormat{digits: len(code)}
	}
	var f numberFormat
	month := false
	code = strings.ReplaceAll(strings.ToLower(code), "g/표준", "")
	for code != "" && code[0] != ';' {
		c := code[0]
		code = code[1:]
		switch c {
		case '"':
			_, code, _ = strings.Cut(code, `"`)
		case '\\', '_', '*':
			code = code[min(1, len(code)):]
		case '[':
			var inside string
			if inside, code, _ = strings.Cut(code, "]"); inside != "" && strings.Trim(inside, "hms") == "" {
				f.clock, f.elapsed = true, true
			}
		case 'y', 'd':
			f.date = true
		case 'h', 's':
			f.clock = true
		case 'm':
			month = true
		}
	}
	f.date = f.date || month && !f.clock
	return f
}

const (
	secondsADay = 24 * 60 * 60
	// Serial numbers of days. Excel counts a 29 February 1900 that never was.
	serialOf1970      = 25569
	serialOf1904      = 1462
	serialOfMarch1900 = 61
	serialOf10000     = 2958466
)

// read gives a stored number its meaning.
func (f numberFormat) read(stored string, from1904 bool) (string, CellKind) {
	if f == (numberFormat{}) && (len(stored) <= 15 || !strings.ContainsAny(stored, ".eE")) {
		return stored, Number
	}
	n, err := strconv.ParseFloat(stored, 64)
	switch {
	case err != nil:
		return stored, Text
	case len(stored) < f.digits && strings.Trim(stored, "0123456789") == "":
		return strings.Repeat("0", f.digits-len(stored)) + stored, Text
	case !f.date && !f.clock, !(n >= 0 && n < serialOf10000):
		if n == math.Trunc(n) && math.Abs(n) < 1e18 {
			return strconv.FormatFloat(n, 'f', -1, 64), Number
		}
		// Excel works to 15 digits; what it stores beyond them is binary noise.
		return strconv.FormatFloat(n, 'g', 15, 64), Number
	case f.elapsed, !f.date && n < serialOfMarch1900, n < 1 && !from1904:
		seconds := int(math.Round(n * secondsADay))
		return fmt.Sprintf("%02d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60), Text
	case from1904:
		n += serialOf1904
	case n < serialOfMarch1900-1:
		n++
	}
	t := time.Unix(int64(math.Round((n-serialOf1970)*secondsADay)), 0).UTC()
	if t.Unix()%secondsADay == 0 {
		return t.Format(time.DateOnly), Date
	}
	return t.Format(time.DateTime), Date
}

// serial is the number of the day and time that t's own clock shows, if Excel has one for it.
func serial(t time.Time) (float64, bool) {
	_, offset := t.Zone()
	n := float64(t.Unix()+int64(offset))/secondsADay + serialOf1970
	return n, n >= serialOfMarch1900 && n < serialOf10000
}
