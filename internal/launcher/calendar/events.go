package calendar

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	ics "github.com/arran4/golang-ical"
	"github.com/teambition/rrule-go"
)

const (
	day          = 24 * time.Hour
	mostRepeats  = 200_000
	longestEvent = 36525 * day
)

// reader finds the occurrences in one calendar.
type reader struct {
	calendar *ics.Calendar
	from, to time.Time
	zones    map[string]zone
	fault    error // the first
}

// occurrence names one repeat of an event.
type occurrence struct {
	uid   string
	start int64
}

func property(c *ics.ComponentBase, name ics.ComponentProperty) string {
	if p := c.GetProperty(name); p != nil {
		return strings.TrimSpace(p.Value)
	}
	return ""
}

func (r *reader) events() (all []Event) {
	moved := map[occurrence]bool{}
	for _, e := range r.calendar.Events() {
		if original, err := r.moments(e, ics.ComponentPropertyRecurrenceId); err == nil && len(original) > 0 {
			moved[occurrence{e.Id(), original[0].instant().Unix()}] = true
		}
	}
	for _, e := range r.calendar.Events() {
		if strings.EqualFold(property(&e.ComponentBase, ics.ComponentPropertyStatus), "CANCELLED") {
			continue
		}
		found, err := r.expand(e, moved)
		if all = append(all, found...); err != nil && r.fault == nil {
			r.fault = fmt.Errorf("the event %q is left out: %w", property(&e.ComponentBase, ics.ComponentPropertySummary), err)
		}
	}
	return all
}

func (r *reader) expand(e *ics.VEvent, moved map[occurrence]bool) (found []Event, err error) {
	starts, startErr := r.moments(e, ics.ComponentPropertyDtStart)
	extra, extraErr := r.moments(e, ics.ComponentPropertyRdate)
	excluded, excludedErr := r.moments(e, ics.ComponentPropertyExdate)
	if err := cmp.Or(startErr, extraErr, excludedErr); err != nil || len(starts) == 0 {
		return nil, cmp.Or(err, errors.New("it has no start"))
	}
	first, isException := starts[0], e.HasProperty(ics.ComponentPropertyRecurrenceId)
	length, err := r.length(e, first)
	if rule := property(&e.ComponentBase, ics.ComponentPropertyRrule); err == nil && rule != "" && !isException {
		starts, err = repeats(first, rule, r.from.Add(-length), r.to)
	}
	if err != nil {
		return nil, err
	}
	skipped, skippedDays := map[int64]bool{}, map[time.Time]bool{}
	for _, m := range excluded {
		if skipped[m.instant().Unix()] = true; m.isDate || first.isDate {
			skippedDays[m.wall.Truncate(day)] = true
		}
	}
	// Outlook saves some all-day events as midnight to midnight, with a mark.
	allDay := first.isDate || strings.EqualFold(property(&e.ComponentBase, "X-MICROSOFT-CDO-ALLDAYEVENT"), "TRUE") && first.wall.Truncate(day).Equal(first.wall)
	for _, m := range append(starts, extra...) {
		start := m.instant()
		if skipped[start.Unix()] || skippedDays[m.wall.Truncate(day)] || !isException && moved[occurrence{e.Id(), start.Unix()}] {
			continue
		}
		end := start.Add(length)
		if here := inLocation(r.from.Location()); allDay {
			start, end = here(m.wall), here(m.wall.Add(max(length.Round(day), day)))
		}
		if start.Before(r.to) && (end.After(r.from) || !start.Before(r.from)) {
			found = append(found, Event{property(&e.ComponentBase, ics.ComponentPropertySummary), property(&e.ComponentBase, ics.ComponentPropertyLocation),
				start.In(r.from.Location()), end.In(r.from.Location()), allDay})
		}
	}
	return found, nil
}

func (r *reader) length(e *ics.VEvent, start moment) (length time.Duration, err error) {
	if ends, err := r.moments(e, ics.ComponentPropertyDtEnd); err != nil {
		return 0, err
	} else if len(ends) > 0 {
		return max(ends[0].instant().Sub(start.instant()), 0), nil
	}
	given := property(&e.ComponentBase, ics.ComponentPropertyDuration)
	units := map[byte]time.Duration{'W': 7 * day, 'D': day, 'H': time.Hour, 'M': time.Minute, 'S': time.Second}
	for rest := strings.ReplaceAll(strings.TrimLeft(given, "+P"), "T", ""); rest != ""; {
		at := strings.IndexAny(rest, "WDHMS")
		count, err := strconv.ParseUint(rest[:max(at, 0)], 10, 32)
		if err != nil {
			return 0, fmt.Errorf("%q is not a duration", given)
		}
		if time.Duration(count) > (longestEvent-length)/units[rest[at]] {
			return 0, fmt.Errorf("%q is over a hundred years", given)
		}
		length, rest = length+time.Duration(count)*units[rest[at]], rest[at+1:]
	}
	return length, nil
}

// repeats lists a rule's occurrences near a span. They are counted on the wall clock, so that 9:00 stays 9:00 in summer.
func repeats(first moment, rule string, from, to time.Time) ([]moment, error) {
	options, err := rrule.StrToROption(strings.TrimSuffix(strings.ToUpper(rule), ";"))
	if err != nil {
		return nil, fmt.Errorf("its rule cannot be read: %w", err)
	}
	if options.Freq > rrule.HOURLY {
		return nil, errors.New("it repeats more often than hourly")
	}
	if options.Freq == rrule.HOURLY && !reachesAnHour(first.wall.Hour(), options) { // the library would search for ever
		return nil, errors.New("its rule never comes to one of its hours")
	}
	_, untilText, _ := strings.Cut(strings.ToUpper(rule), "UNTIL=")
	untilText, _, _ = strings.Cut(untilText, ";")
	last := to
	if until, err := parseMoment(untilText, first.zone); err == nil {
		if until.isDate {
			until.wall = until.wall.Add(day - time.Second)
		}
		last = until.instant()
	}
	if options.Dtstart, options.Until = first.wall, to.Add(day); last.Before(to) {
		options.Until = last.Add(day)
	}
	list := []moment{first}
	if options.Until.Before(from.Add(-day)) {
		return list, nil
	}
	parsed, err := rrule.NewRRule(*options)
	if err != nil {
		return nil, fmt.Errorf("its rule cannot be read: %w", err)
	}
	next := parsed.Iterator()
	for range mostRepeats {
		wall, more := next()
		if !more {
			return list, nil
		}
		if m := (moment{wall, first.zone, first.isDate}); wall.After(first.wall) && wall.After(from.Add(-2*day)) && !m.instant().After(last) {
			list = append(list, m)
		}
	}
	return nil, fmt.Errorf("it repeats more than %d times", mostRepeats)
}

func reachesAnHour(start int, options *rrule.ROption) bool {
	for step := range 24 {
		if slices.Contains(options.Byhour, (start+step*(max(options.Interval, 1)%24))%24) {
			return true
		}
	}
	return len(options.Byhour) == 0
}
