package table

import (
	"strings"
	"time"
)

// The two ways to read 01/02/2026.
const (
	dayFirst = iota
	monthFirst
)

// date is a cell's readings as a date, by order.
type date struct {
	as [2]time.Time
	ok [2]bool
}

// ParseDate reads a date as a cell may spell it, unless it could mean two days.
func ParseDate(text string) (time.Time, bool) {
	d := readDate(spelledCell(text).Text, false)
	if !d.ok[dayFirst] {
		return d.as[monthFirst], d.ok[monthFirst]
	}
	return d.as[dayFirst], !d.ok[monthFirst] || d.as[dayFirst].Equal(d.as[monthFirst])
}

// cursor reads a date piece by piece. Each piece may have spaces before it.
type cursor struct{ rest string }

// number returns the next number and how many digits it has.
func (c *cursor) number() (n, digits int) {
	c.skipSpaces()
	for ; digits < min(len(c.rest), 10) && isDigit(c.rest[digits]); digits++ {
		n = n*10 + int(c.rest[digits]-'0')
	}
	c.rest = c.rest[digits:]
	return n, digits
}

func (c *cursor) skipSpaces() {
	for c.rest != "" && c.rest[0] == ' ' {
		c.rest = c.rest[1:]
	}
}

// take consumes and returns the first of words that comes next.
func (c *cursor) take(words ...string) string {
	c.skipSpaces()
	for _, word := range words {
		if len(c.rest) >= len(word) && c.rest[0]|0x20 == word[0]|0x20 && strings.EqualFold(c.rest[:len(word)], word) {
			c.rest = c.rest[len(word):]
			return word
		}
	}
	return ""
}

func (c *cursor) monthName() int {
	for month := time.January; month <= time.December; month++ {
		if name := month.String(); c.take(name, name[:min(4, len(name))], name[:3]) != "" {
			c.take(".")
			return int(month)
		}
	}
	return 0
}

// readDate reads a day with an optional time. In 01/02/26 any part could be the year,
// so it is a date only if the caller knows the order.
func readDate(text string, orderKnown bool) (d date) {
	if len(text) < 6 || len(text) > 48 {
		return d
	}
	c := cursor{text}
	var year, yearDigits int
	var months, days [2]int
	first, digits := c.number()
	switch mark := c.take("-", "/", ".", "년", "年"); {
	case digits == 4 && mark != "":
		month, _ := c.number()
		if next := c.take(mark, "월", "月"); next == "" {
			return d
		}
		day, _ := c.number()
		c.take(".", "일", "日")
		year, yearDigits, months, days = first, digits, [2]int{month, month}, [2]int{day, day}
	case digits > 2:
		return d
	default:
		if month := c.monthName(); month > 0 {
			if digits == 0 {
				first, _ = c.number()
			}
			c.take(",", "-", "/")
			months, days, orderKnown = [2]int{month, month}, [2]int{first, first}, true
		} else if second, _ := c.number(); mark == "" || c.take(mark) == "" {
			return d
		} else if months, days = [2]int{second, first}, [2]int{first, second}; mark == "." {
			months[monthFirst] = 0 // nobody writes the month first with points
		}
		if year, yearDigits = c.number(); yearDigits == 2 && orderKnown {
			year, yearDigits = 1930+(year+70)%100, 4 // as Excel does: 30 to 99 are the last century
		}
	}
	clock, zone, ok := c.clock()
	if !ok || yearDigits != 4 || year < 1000 {
		return d
	}
	for order := range d.as {
		if order == monthFirst && months[0] == months[1] && days[0] == days[1] {
			d.as[order], d.ok[order] = d.as[dayFirst], d.ok[dayFirst]
		} else if t := time.Date(year, time.Month(months[order]), days[order], 0, 0, 0, 0, zone); t.Day() == days[order] && months[order] >= 1 && months[order] <= 12 {
			d.as[order], d.ok[order] = t.Add(clock), true
		}
	}
	return d
}

// clock reads all that follows a day: a weekday, a time and a zone, each optional.
func (c *cursor) clock() (time.Duration, *time.Location, bool) {
	if c.rest == "" {
		return 0, time.UTC, true
	}
	if bracket := c.take("("); c.take("월", "화", "수", "목", "금", "토", "일", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun") != "" {
		if c.take("요일"); bracket != "" && c.take(")") == "" {
			return 0, nil, false
		}
		if c.rest == "" {
			return 0, time.UTC, true
		}
	}
	c.take("T", ",")
	half := c.take("오전", "오후", "AM", "PM")
	hour, hourDigits := c.number()
	colon := c.take(":")
	minute, minuteDigits := c.number()
	second, fraction := 0, time.Duration(0)
	if c.take(":") != "" {
		if second, _ = c.number(); c.take(".") != "" {
			n, digits := c.number()
			for fraction = time.Duration(n) * time.Second; digits > 0; digits-- {
				fraction /= 10
			}
		}
	}
	if half == "" {
		half = c.take("AM", "PM")
	}
	if half != "" && hour <= 12 {
		if hour %= 12; half == "오후" || half == "PM" {
			hour += 12
		}
	}
	zone := c.zone()
	ok := c.rest == "" && hourDigits > 0 && colon != "" && minuteDigits == 2 && hour < 24 && minute < 60 && second < 60 && fraction >= 0
	return time.Duration(hour*3600+minute*60+second)*time.Second + fraction, zone, ok && zone != nil
}

// zone is UTC if none is given, so that the clock reads as it was written; nil if it is malformed.
func (c *cursor) zone() *time.Location {
	if c.take("Z", "UTC", "GMT", "KST") == "KST" {
		return time.FixedZone("", 9*3600)
	}
	sign := c.take("+", "-")
	if sign == "" {
		return time.UTC
	}
	hours, digits := c.number()
	minutes := 0
	if digits == 4 {
		hours, minutes = hours/100, hours%100
	} else if c.take(":") != "" {
		minutes, _ = c.number()
	}
	offset := hours*3600 + minutes*60
	switch {
	case digits == 0 || hours > 14 || minutes > 59:
		return nil
	case offset == 0:
		return time.UTC
	case sign == "-":
		offset = -offset
	}
	return time.FixedZone("", offset)
}
