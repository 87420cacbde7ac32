package calendar

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Windows has none

	ics "github.com/arran4/golang-ical"
	"github.com/teambition/rrule-go"
)

// zone turns what a clock shows, held as if it were UTC, into an instant.
type zone func(wall time.Time) time.Time

func inLocation(location *time.Location) zone {
	return func(wall time.Time) time.Time {
		return time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), 0, location)
	}
}

// moment is a date or a time as the file gives it.
type moment struct {
	wall   time.Time
	zone   zone
	isDate bool
}

func (m moment) instant() time.Time { return m.zone(m.wall) }

func parseMoment(text string, in zone) (moment, error) {
	digits, isUTC := strings.CutSuffix(text, "Z")
	if isUTC {
		in = inLocation(time.UTC)
	}
	if wall, err := time.Parse("20060102", digits); err == nil {
		return moment{wall, in, true}, nil
	}
	wall, err := time.Parse("20060102T150405", digits)
	if err != nil {
		return moment{}, fmt.Errorf("%q is not a date such as 20270131 or 20270131T093000", text)
	}
	return moment{wall, in, false}, nil
}

// moments reads every value of a property.
func (r *reader) moments(e *ics.VEvent, name ics.ComponentProperty) (list []moment, err error) {
	for _, p := range e.GetProperties(name) {
		in, err := r.zone(strings.Join(p.ICalParameters["TZID"], ","))
		if err != nil {
			return nil, err
		}
		for text := range strings.SplitSeq(p.Value, ",") {
			if name == ics.ComponentPropertyRdate {
				text, _, _ = strings.Cut(text, "/") // the start of a period
			}
			m, err := parseMoment(strings.TrimSpace(text), in)
			if err != nil {
				return nil, err
			}
			if m.isDate {
				m.zone = inLocation(r.from.Location())
			}
			list = append(list, m)
		}
	}
	return list, nil
}

// zone knows IANA's names, Windows's, and those that the file defines. No name is the user's own zone.
func (r *reader) zone(name string) (zone, error) {
	if name == "" {
		return inLocation(r.from.Location()), nil
	}
	if known := r.zones[name]; known != nil {
		return known, nil
	}
	location, err := time.LoadLocation(name)
	if err != nil {
		location = ics.WindowsTimezoneToIANA(name)
	}
	if location != nil {
		r.zones[name] = inLocation(location)
		return r.zones[name], nil
	}
	for _, defined := range r.calendar.Timezones() {
		if property(&defined.ComponentBase, ics.ComponentPropertyTzid) == name {
			if changes := r.changesOf(defined); len(changes) > 0 {
				r.zones[name] = changes.instant
				return r.zones[name], nil
			}
		}
	}
	return nil, fmt.Errorf("its time zone %q is unknown, and the file does not define it", name)
}

// change is a setting of the clocks.
type change struct {
	wall   time.Time
	offset time.Duration
}

type changes []change

func (list changes) instant(wall time.Time) time.Time {
	latest := list[0]
	for _, c := range list {
		if !c.wall.After(wall) && (c.wall.After(latest.wall) || latest.wall.After(wall)) {
			latest = c
		}
	}
	return wall.Add(-latest.offset)
}

// changesOf lists a zone's changes, up to the span.
func (r *reader) changesOf(defined *ics.VTimezone) (list changes) {
	for _, part := range defined.SubComponents() {
		fields := map[string]string{}
		for _, p := range part.UnknownPropertiesIANAProperties() {
			fields[p.IANAToken] = strings.TrimSpace(p.Value)
		}
		start, startErr := parseMoment(fields["DTSTART"], nil)
		shifted, err := time.Parse("-0700", fields["TZOFFSETTO"])
		if startErr != nil || err != nil {
			continue
		}
		_, seconds := shifted.Zone()
		walls := []time.Time{start.wall}
		if options, err := rrule.StrToROption(fields["RRULE"]); err == nil && options.Freq == rrule.YEARLY {
			// Outlook starts these in 1601, and the library counts for 290 years.
			options.Dtstart = start.wall.AddDate(max(1970-start.wall.Year(), 0), 0, 0)
			if rule, err := rrule.NewRRule(*options); err == nil {
				walls = append(walls, rule.Between(start.wall, r.to.AddDate(1, 0, 0), true)...)
			}
		}
		for _, wall := range walls {
			list = append(list, change{wall, time.Duration(seconds) * time.Second})
		}
	}
	return list
}
