package daemon

import (
	"time"

	"ax/internal/app"
	"ax/internal/schedule"
)

// Schedule is one trigger of a plan, and how it stands.
type Schedule = app.Schedule

// Upcoming lists the next n times of a cron line. An empty zone is this computer's.
func Upcoming(cron, zone string, n int) ([]time.Time, error) {
	timetable, err := schedule.Parse(cron, zone)
	if err != nil {
		return nil, app.Invalid(err)
	}
	now := time.Now()
	return timetable.Upcoming(now, now, n), nil
}
