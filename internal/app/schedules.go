package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/schedule"
	"ax/internal/store"
	"ax/internal/suggest"
)

// Schedule is a definition, and how it stands.
type Schedule struct {
	ID string `json:"id"`
	Definition
	Paused  bool        `json:"paused"`
	Problem string      `json:"problem,omitempty"` // why it cannot fire
	Next    []time.Time `json:"next"`
	Last    *store.Run  `json:"last,omitempty"`
	Skipped int         `json:"skipped,omitempty"` // firings since the last run

	Row store.Schedule `json:"-"`
}

// shownTimes is how many of a schedule's next times are worked out.
const shownTimes = 3

func readSchedules(rows []store.Schedule) ([]Schedule, error) {
	schedules := make([]Schedule, len(rows))
	for i, row := range rows {
		schedules[i] = Schedule{ID: row.ID, Paused: row.Paused, Problem: row.Problem, Skipped: row.Skipped, Row: row}
		decoded, err := value.Decode(row.Definition)
		if err = cmp.Or(err, value.Into(decoded, &schedules[i].Definition)); err != nil {
			return nil, fmt.Errorf("schedule %s: %w", row.ID, err)
		}
	}
	return schedules, nil
}

// StoredSchedules lists the schedules as they were last stored, without their next times and last runs.
func (a *App) StoredSchedules() ([]Schedule, error) {
	db, err := a.Store()
	if err != nil {
		return nil, err
	}
	rows, err := db.Schedules()
	if err != nil {
		return nil, err
	}
	return readSchedules(rows)
}

// Schedules lists the schedules, as their playbooks now have them.
func (a *App) Schedules() ([]Schedule, error) {
	schedules, err := a.StoredSchedules()
	if err != nil {
		return nil, err
	}
	changed, err := a.RefreshSchedules(schedules, false)
	if changed && err == nil {
		schedules, err = a.StoredSchedules()
	}
	return schedules, errors.Join(err, a.describe(schedules))
}

func (a *App) describe(schedules []Schedule) error {
	db, err := a.indexed()
	for i := 0; i < len(schedules) && err == nil; i++ {
		s := &schedules[i]
		if s.Kind == dsl.OnSchedule && !s.Paused {
			if timetable, err := schedule.Parse(s.Spec, s.Timezone); err == nil {
				s.Next = timetable.Upcoming(s.Row.Since, time.Now(), shownTimes)
			}
		}
		if s.Row.LastRun != "" {
			s.Last, err = db.Run(s.Row.LastRun)
		}
	}
	return err
}

// FindSchedules resolves what a user typed: the start of one schedule's id, or the name of a playbook that is in one plan.
func (a *App) FindSchedules(name string) ([]Schedule, error) {
	schedules, err := a.StoredSchedules()
	var named, prefixed []Schedule
	var names []string
	for _, s := range schedules {
		switch names = append(names, s.ID, s.Playbook); {
		case s.ID == name:
			return []Schedule{s}, nil
		case s.Playbook == name, s.Plan.Ref == name:
			named = append(named, s)
		case len(name) >= 4 && strings.HasPrefix(s.ID, name):
			prefixed = append(prefixed, s)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(named) == 0 && len(prefixed) == 0:
		return nil, invalidf("no schedule is called %q%s: ax schedule list shows them", name, suggest.Hint(name, names))
	case len(named) == 0 && len(prefixed) == 1:
		return prefixed, nil
	case len(named) == 0, slices.ContainsFunc(named, func(s Schedule) bool { return s.Row.Plan != named[0].Row.Plan }):
		return nil, invalidf("%q fits several schedules: give the id that ax schedule list shows", name)
	}
	return named, nil
}

// RemoveSchedules ends what [App.FindSchedules] finds. A run that has begun goes on.
func (a *App) RemoveSchedules(name string) error {
	return a.eachSchedule(name, (*store.Store).RemoveSchedule)
}

// PauseSchedules pauses or resumes what [App.FindSchedules] finds or, with no name, all.
func (a *App) PauseSchedules(name string, paused bool) error {
	pause := func(db *store.Store, id string) error { return db.PauseSchedules(id, paused, time.Now()) }
	if name != "" {
		return a.eachSchedule(name, pause)
	}
	db, err := a.Store()
	if err != nil {
		return err
	}
	return pause(db, "")
}

func (a *App) eachSchedule(name string, do func(db *store.Store, id string) error) error {
	db, err := a.Store()
	if err != nil {
		return err
	}
	found, err := a.FindSchedules(name)
	for _, s := range found {
		err = errors.Join(err, do(db, s.ID))
	}
	return err
}
