// Package schedule knows when a trigger is due: the times of a cron line, and the files that a watch has not seen.
package schedule

import (
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"ax/dsl"
)

// Timetable is a cron line in a time zone.
//
// A line that names its hours goes by the wall clock: a time that daylight saving skips comes at the moment of
// the change, and one that it repeats comes only the first time. Any other line goes by the time that really passes.
type Timetable struct {
	fields   *cron.SpecSchedule // nil for @every
	interval time.Duration
	zone     *time.Location
}

// Parse reads a cron line or a descriptor. An empty zone is this computer's.
func Parse(spec, zone string) (t Timetable, err error) {
	parsed, err := dsl.ParseSchedule(spec)
	if err != nil {
		return t, fmt.Errorf("schedule %q: %w", spec, err)
	}
	switch parsed := parsed.(type) {
	case *cron.SpecSchedule:
		t.fields = parsed
	case cron.ConstantDelaySchedule:
		t.interval = parsed.Delay
	}
	t.zone, err = dsl.ParseZone(zone)
	return t, err
}

// EitherDay reports whether both the day of the month and the weekday are given, so that either one is enough.
func (t Timetable) EitherDay() bool {
	const star = 1 << 63 // how the parser marks a *
	return t.fields != nil && (t.fields.Dom|t.fields.Dow)&star == 0
}

// Next is the first time after the given one.
func (t Timetable) Next(after time.Time) time.Time {
	if t.fields == nil {
		return after.Truncate(time.Second).Add(t.interval).In(t.zone)
	}
	const allHours = 1<<24 - 1
	byWallClock := t.fields.Hour&allHours != allHours
	// The library is asked only in UTC, for one stretch of a fixed offset at a time.
	for within := after.In(t.zone); ; {
		start, end := within.ZoneBounds()
		if !end.IsZero() && !end.After(within) { // on the last day of some leap years
			end = within.Add(24 * time.Hour)
		}
		offset := offsetAt(within)
		if repeated := offsetAt(start.Add(-time.Second)) - offset; byWallClock && repeated > 0 && after.Before(start.Add(repeated)) {
			after = start.Add(repeated - time.Second)
		}
		next := t.fields.Next(after.UTC().Add(offset))
		if next.IsZero() {
			return next
		}
		if next = next.Add(-offset); end.IsZero() || next.Before(end) {
			return next.In(t.zone)
		}
		if skipped := offsetAt(end) - offset; byWallClock && next.Before(end.Add(skipped)) {
			return end
		}
		within, after = end, end.Add(-time.Second)
	}
}

func offsetAt(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

// Latest is the last time that comes after since and no later than now. It is zero if there is none.
func (t Timetable) Latest(since, now time.Time) (latest time.Time) {
	if t.fields == nil {
		since = since.Truncate(time.Second)
		if passed := now.Sub(since).Truncate(t.interval); passed > 0 {
			latest = since.Add(passed).In(t.zone)
		}
		return latest
	}
	// Looking back ever further spares a walk through every minute of a long absence.
	for back, from := time.Minute, now; latest.IsZero() && from.After(since); back *= 2 {
		if from = now.Add(-back); from.Before(since) {
			from = since
		}
		for next := t.Next(from); !next.IsZero() && !next.After(now); next = t.Next(next) {
			latest = next
		}
	}
	return latest
}

// Upcoming lists the n times that follow now, of a schedule that has dealt with all up to since.
func (t Timetable) Upcoming(since, now time.Time, n int) (times []time.Time) {
	if latest := t.Latest(since, now); !latest.IsZero() {
		since = latest
	}
	for next := t.Next(since); len(times) < n && !next.IsZero(); next = t.Next(next) {
		times = append(times, next)
	}
	return times
}

// Spell lists times for a person to read.
func Spell(times []time.Time) string {
	spelled := make([]string, len(times))
	for i, t := range times {
		spelled[i] = t.Format("Mon 2006-01-02 15:04")
	}
	return strings.Join(spelled, ", ")
}
