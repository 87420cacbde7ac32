package data

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"ax/internal/lazy"
)

// calendar does arithmetic on dates.
type calendar struct {
	zone                *time.Location
	holidays            map[time.Time]bool
	countedBusinessDays bool
}

var amounts = lazy.Regexp(`^[\s,]*([-+]?)\s*(\d{1,6})\s*([\pL_ ]+)`)

// add applies amounts in order. One without a sign has the sign of the one before, so that -1h30min is 90 minutes back.
func (c *calendar) add(m moment, text string) (moment, error) {
	sign := ""
	for rest := strings.TrimSpace(text); rest != ""; {
		found := amounts().FindStringSubmatch(rest)
		if found == nil {
			return m, invalid("add: %q is not an amount such as 3d, -2mo or 5bd", rest)
		}
		rest, sign = rest[len(found[0]):], cmp.Or(found[1], sign)
		n, _ := strconv.Atoi(sign + found[2])
		later := func(seconds int) moment {
			start := c.instant(m)
			return moment{Time: time.Unix(start.Unix()+int64(n*seconds), int64(start.Nanosecond())).In(start.Location())}
		}
		switch unit := strings.ToLower(strings.Join(strings.Fields(strings.ReplaceAll(found[3], "_", " ")), "")); unit {
		case "y", "year", "years", "년":
			m.Time = addMonths(m.Time, 12*n)
		case "mo", "month", "months", "개월", "달":
			m.Time = addMonths(m.Time, n)
		case "w", "week", "weeks", "주":
			m.Time = m.AddDate(0, 0, 7*n)
		case "d", "day", "days", "일":
			m.Time = m.AddDate(0, 0, n)
		case "bd", "businessday", "businessdays", "workday", "workdays", "영업일":
			m.Time, c.countedBusinessDays = m.AddDate(0, 0, c.daysFor(m.day(), n)), true
		case "h", "hour", "hours", "시간":
			m = later(3600)
		case "min", "minute", "minutes", "분":
			m = later(60)
		case "s", "sec", "second", "seconds", "초":
			m = later(1)
		default:
			return m, invalid("add: unknown unit %q: use y, mo, w, d, bd, h, min or s", unit)
		}
		if m.Year() < 1 || m.Year() > 9999 {
			return m, invalid("add: the result is outside the years 1 to 9999")
		}
	}
	return m, nil
}

// addMonths stays within the month: a month after 31 January is the end of February.
func addMonths(t time.Time, months int) time.Time {
	moved := t.AddDate(0, months, 0)
	if moved.Day() != t.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}

func (c *calendar) isBusinessDay(day time.Time) bool {
	return day.Weekday() != time.Saturday && day.Weekday() != time.Sunday && !c.holidays[day]
}

// daysFor is how many days it takes to pass some business days.
func (c *calendar) daysFor(day time.Time, businessDays int) (days int) {
	for step := cmp.Compare(businessDays, 0); businessDays != 0; {
		if days += step; c.isBusinessDay(day.AddDate(0, 0, days)) {
			businessDays -= step
		}
	}
	return days
}

func (c *calendar) between(from, to moment) *interval {
	seconds := c.instant(to).Unix() - c.instant(from).Unix()
	if !from.isDay && !to.isDay {
		to.Time = to.In(from.Location())
	}
	first, last, sign := from.day(), to.day(), 1
	if last.Before(first) {
		first, last, sign = last, first, -1
	}
	i := &interval{Hours: float64(seconds) / 3600}
	for day := first; day.Before(last); i.Days += sign {
		if day = day.AddDate(0, 0, 1); c.isBusinessDay(day) {
			i.BusinessDays += sign
		}
	}
	months := (last.Year()-first.Year())*12 + int(last.Month()-first.Month())
	if addMonths(first, months).After(last) {
		months--
	}
	i.Months, i.Years = sign*months, sign*months/12
	return i
}
