package daemon

import (
	"time"

	"ax/internal/app"
	"ax/internal/schedule"
)

// Plan is a playbook to schedule.
type Plan = app.Plan

// Schedule is one trigger of a plan, and how it stands.
type Schedule = app.Schedule

// Add schedules a playbook at Plan.Cron or else by its own triggers. It refuses one that cannot run unattended.
func Add(a *app.App, plan Plan) ([]Schedule, error) { return a.AddSchedules(plan) }

// List returns the schedules, oldest first, with their next times and last runs.
func List(a *app.App) ([]Schedule, error) { return a.Schedules() }

// Remove ends a schedule, named by its id or its playbook.
func Remove(a *app.App, id string) error { return a.RemoveSchedules(id) }

// SetPaused pauses or resumes a schedule, or with no id all.
func SetPaused(a *app.App, id string, paused bool) error { return a.PauseSchedules(id, paused) }

// Upcoming lists the next n times of a cron line. An empty zone is this computer's.
func Upcoming(cron, zone string, n int) ([]time.Time, error) {
	timetable, err := schedule.Parse(cron, zone)
	if err != nil {
		return nil, app.Invalid(err)
	}
	now := time.Now()
	return timetable.Upcoming(now, now, n), nil
}
