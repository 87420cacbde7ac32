package data

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/ncruces/go-strftime"

	"ax/dsl/value"
	"ax/internal/lazy"
	"ax/internal/table"
	"ax/tools"
)

type dateArgs struct {
	Date     string   `json:"date" default:"now"`
	Add      string   `json:"add,omitempty" doc:"such as -1mo 3d; y, mo, w, d, bd (business days), h, min, s"`
	StartOf  string   `json:"start_of,omitempty" enum:"week,month,quarter,year"`
	EndOf    string   `json:"end_of,omitempty" enum:"week,month,quarter,year"`
	Until    string   `json:"until,omitempty" doc:"a date to count to"`
	Holidays []string `json:"holidays,omitempty" doc:"days off besides weekends"`
	Zone     string   `json:"zone,omitempty" doc:"of date, such as Asia/Seoul"`
	ToZone   string   `json:"to_zone,omitempty"`
	Format   string   `json:"format,omitempty" doc:"such as %Y년 %m월"`
}

type dateResult struct {
	Date        time.Time `json:"date"`
	Weekday     string    `json:"weekday"`
	Week        int       `json:"week" doc:"ISO"`
	BusinessDay bool      `json:"business_day"`
	Formatted   string    `json:"formatted,omitempty"`
	Until       *interval `json:"until,omitempty"`
	Note        string    `json:"note,omitempty"`
}

type interval struct {
	Days         int     `json:"days"`
	BusinessDays int     `json:"business_days" doc:"after date, up to and with until"`
	Months       int     `json:"months" doc:"whole ones"`
	Years        int     `json:"years"`
	Hours        float64 `json:"hours"`
}

// moment is a time, or a calendar day, which is the same in every zone and is kept as midnight UTC.
type moment struct {
	time.Time
	isDay bool
}

func reckon(_ context.Context, _ *tools.Call, args dateArgs) (*dateResult, error) {
	if args.Format != "" && !strings.Contains(args.Format, "%") {
		return nil, invalid("format: %q has no part of a date: write it like %%Y-%%m-%%d %%H:%%M", args.Format)
	}
	zone, err := zoneNamed(args.Zone)
	if err != nil {
		return nil, err
	}
	c := calendar{zone: zone, holidays: map[time.Time]bool{}}
	for _, holiday := range args.Holidays {
		m, err := c.read(holiday)
		if err != nil {
			return nil, err
		}
		c.holidays[m.day()] = true
	}
	m, err := c.read(args.Date)
	if err == nil {
		m, err = c.add(m, args.Add)
	}
	if err == nil && args.ToZone != "" {
		zone, err = zoneNamed(args.ToZone)
		m = moment{Time: c.instant(m).In(cmp.Or(zone, c.zone))}
	}
	if err != nil {
		return nil, err
	}
	if args.StartOf != "" {
		m, _ = m.period(args.StartOf)
	}
	if args.EndOf != "" {
		_, m = m.period(args.EndOf)
	}
	result := &dateResult{Date: m.Time, Weekday: m.Weekday().String(), BusinessDay: c.isBusinessDay(m.day()), Formatted: strftime.Format(args.Format, m.Time)}
	_, result.Week = m.ISOWeek()
	if args.Until != "" {
		until, err := c.read(args.Until)
		if err != nil {
			return nil, err
		}
		result.Until = c.between(m, until)
	}
	if len(args.Holidays) == 0 && (args.Until != "" || c.countedBusinessDays) {
		result.Note = "business days skip only weekends: give public holidays in holidays"
	}
	return result, nil
}

func zoneNamed(name string) (*time.Location, error) {
	if name == "" {
		return time.Local, nil
	}
	if t, ok := table.ParseDate("2000-01-01 00:00 " + name); ok && writtenZone().MatchString("0:00 "+name) {
		return t.Location(), nil
	}
	// EST and the like are fixed offsets, which people who write them seldom mean.
	if zone, err := time.LoadLocation(name); err == nil && strings.Contains(name, "/") {
		return zone, nil
	}
	return nil, invalid("unknown zone %q: write it like Asia/Seoul, America/New_York, UTC or +09:00", name)
}

var writtenZone = lazy.Regexp(`(?i):\d\d.*(Z|UTC|GMT|KST|[-+]\d\d?:?\d*)\s*$`)

func (c *calendar) read(text string) (moment, error) {
	now := moment{Time: time.Now().In(c.zone).Truncate(time.Second)}
	word := strings.ToLower(strings.TrimSpace(text))
	if days, ok := map[string]int{"yesterday": -1, "어제": -1, "today": 0, "오늘": 0, "tomorrow": 1, "내일": 1}[word]; ok {
		return moment{now.day().AddDate(0, 0, days), true}, nil
	}
	if word == "now" || word == "지금" {
		return now, nil
	}
	t, ok := table.ParseDate(text)
	if !ok {
		var err error
		if t, err = value.ParseDate(text); err != nil {
			return now, invalid("%v", err)
		}
	}
	switch {
	case !strings.Contains(text, ":"):
		return moment{t, true}, nil
	case !writtenZone().MatchString(text):
		t = c.onClock(t)
	case c.zone != time.Local:
		t = t.In(c.zone)
	}
	return moment{Time: t}, nil
}

// onClock is when the clocks of the zone show what t shows.
func (c *calendar) onClock(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), c.zone)
}

func (c *calendar) instant(m moment) time.Time {
	if m.isDay {
		return c.onClock(m.Time)
	}
	return m.Time
}

func (m moment) day() time.Time { return time.Date(m.Year(), m.Month(), m.Day(), 0, 0, 0, 0, time.UTC) }

// period gives the first and the last day of the week, from Monday, or of the month, quarter or year.
func (m moment) period(unit string) (first, last moment) {
	if unit == "week" {
		monday := m.day().AddDate(0, 0, -(int(m.Weekday())+6)%7)
		return moment{monday, true}, moment{monday.AddDate(0, 0, 6), true}
	}
	months := map[string]int{"month": 1, "quarter": 3, "year": 12}[unit]
	start := m.day().AddDate(0, -(int(m.Month())-1)%months, 1-m.Day())
	return moment{start, true}, moment{start.AddDate(0, months, -1), true}
}
