package app

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/journal"
	"ax/internal/schedule"
	"ax/internal/store"
)

// Plan is a playbook to schedule. Without Cron, it starts by its own triggers, as they are at any time.
type Plan struct {
	Ref       string    `json:"ref"`
	Workspace string    `json:"workspace"`
	Inputs    value.Map `json:"inputs"`
	Options   Options   `json:"options"`
	Cron      string    `json:"cron,omitempty"`
	// These take the place of the triggers' own.
	Timezone string `json:"timezone,omitempty"`
	Missed   string `json:"missed,omitempty"`
	Overlap  string `json:"overlap,omitempty"`
}

// Definition is one trigger of a plan, as the playbook had it when it was last read.
type Definition struct {
	Plan     Plan   `json:"plan"`
	Playbook string `json:"playbook"` // its name
	Kind     string `json:"kind"`     // schedule, watch, webhook or hotkey
	Spec     string `json:"spec"`     // the cron line, path pattern, name or key
	Timezone string `json:"timezone,omitempty"`
	Missed   string `json:"missed"`
	Overlap  string `json:"overlap"`
	Position int    `json:"position"` // among the playbook's triggers
	File     string `json:"file"`     // the playbook's
	Stamp    string `json:"stamp"`    // changes with File
}

func stampOf(file string) string {
	if strings.HasPrefix(file, builtinPrefix) {
		return ""
	}
	info, err := os.Stat(file)
	if err != nil {
		return "missing"
	}
	return fmt.Sprint(schedule.VersionOf(info))
}

// id is the same for a plan that is added again, which then takes the place of the earlier one.
func (p Plan) id(file string) string {
	inputs := map[string]any{}
	for name, v := range p.Inputs.All() {
		inputs[name] = v
	}
	return journal.Hash(value.Encode(nil, []any{file, p.Workspace, value.From(inputs), p.Cron, p.Timezone}))[:16]
}

func (p Plan) triggers(book *dsl.Playbook) []dsl.Trigger {
	if p.Cron != "" {
		return []dsl.Trigger{{Kind: dsl.OnSchedule, Spec: p.Cron}}
	}
	return book.Triggers
}

// define reads a plan's playbook, and refuses one that could not run with nobody there.
func (a *App) define(plan Plan) ([]Definition, error) {
	for _, choice := range []struct {
		name, given string
		allowed     *value.Type
	}{{"missed", plan.Missed, dsl.MissedType()}, {"overlap", plan.Overlap, dsl.OverlapType()}} {
		if choice.given != "" && !slices.Contains(choice.allowed.Choices(), choice.given) {
			return nil, invalidf("%s: %q is not one of: %s", choice.name, choice.given, strings.Join(choice.allowed.Choices(), ", "))
		}
	}
	s, err := a.Open(plan.Workspace, plan.Options)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	began := time.Now()
	if err := s.Load(plan.Ref); err != nil {
		return nil, err
	}
	book := s.Playbook
	stamp := stampOf(book.ID)
	if info, err := os.Stat(book.ID); err == nil && !info.ModTime().Before(began) && !info.ModTime().After(time.Now()) {
		stamp = "changed while it was read"
	}
	if !value.Equal(s.secrets.Mask(plan.Inputs), plan.Inputs) {
		return nil, invalidf("an input holds a stored secret, which a schedule would keep as plain text: write ${{ secrets.NAME }} in the playbook instead")
	}
	var definitions []Definition
	for i, t := range plan.triggers(book) {
		d := Definition{
			Plan: plan, Playbook: book.Name, Kind: t.Kind, Spec: t.Spec, Position: i, File: book.ID, Stamp: stamp,
			Missed: cmp.Or(plan.Missed, t.Missed, dsl.MissedOnce), Overlap: cmp.Or(plan.Overlap, t.Overlap),
		}
		if t.Kind == dsl.OnSchedule {
			d.Timezone = cmp.Or(plan.Timezone, t.Timezone)
			if _, err := schedule.Parse(d.Spec, d.Timezone); err != nil {
				return nil, Invalid(err)
			}
		}
		if t.Kind == dsl.OnWatch || t.Kind == dsl.OnWebhook { // a file or a request that is skipped is lost
			d.Overlap = cmp.Or(d.Overlap, dsl.OverlapQueue)
		}
		d.Overlap = cmp.Or(d.Overlap, dsl.OverlapSkip)
		if err := s.checkUnattended(d, t); err != nil {
			return nil, invalidf("%s cannot run unattended: %v", book.Name, err)
		}
		definitions = append(definitions, d)
	}
	if len(definitions) == 0 {
		return nil, invalidf("%s has no triggers: add one to it, or give a time, as in --cron \"0 9 * * MON-FRI\"", book.Name)
	}
	return definitions, nil
}

// AddSchedules stores a plan, and returns a schedule for each of its triggers.
func (a *App) AddSchedules(plan Plan) ([]Schedule, error) {
	db, err := a.Store()
	if err != nil {
		return nil, err
	}
	if plan.Workspace, err = Workspace(plan.Workspace); err != nil {
		return nil, err
	}
	definitions, err := a.define(plan)
	if err != nil {
		return nil, err
	}
	present := presentFiles(definitions)
	for _, found := range present {
		if found.problem != "" {
			return nil, invalidf("%s", found.problem)
		}
	}
	id := plan.id(definitions[0].File)
	if err := a.leavePending(id, definitions, present); err != nil {
		return nil, err
	}
	var rows []store.Schedule
	err = db.RevisePlan(id, func(before []store.Schedule) (_ []store.Schedule, err error) {
		rows, err = reconcile(slices.DeleteFunc(slices.Clone(before), func(r store.Schedule) bool { return r.Removed }), definitions, present)
		return rows, err
	})
	if err != nil {
		return nil, err
	}
	schedules, err := readSchedules(rows)
	return schedules, errors.Join(err, a.describe(schedules))
}

// reconcile gives each definition the row that it had, or else that of a trigger of its kind that has been edited.
func reconcile(rows []store.Schedule, definitions []Definition, present []sight) ([]store.Schedule, error) {
	before, err := readSchedules(rows)
	allPaused := len(rows) > 0 && !slices.ContainsFunc(rows, func(r store.Schedule) bool { return !r.Paused && !r.Removed })
	after := make([]store.Schedule, len(definitions))
	for _, exactly := range []bool{true, false} {
		for i, d := range definitions {
			at := slices.IndexFunc(before, func(old Schedule) bool {
				return old.Kind == d.Kind && (old.Spec == d.Spec && old.Timezone == d.Timezone || !exactly && !old.Row.Removed)
			})
			switch row := &after[i]; {
			case row.ID != "", at < 0 && exactly:
				continue
			case at < 0:
				row.ID, row.Paused = strings.ToLower(rand.Text()[:8]), allPaused
			default:
				*row = before[at].Row
				before = slices.Delete(before, at, at+1)
			}
			row := &after[i]
			row.Definition, row.Problem, row.Told = value.Encode(nil, d), present[i].problem, row.Told && row.Problem == present[i].problem
			if !exactly {
				row.Since, row.Seen = time.Now().Truncate(time.Second), present[i].files
			}
		}
	}
	return after, err
}

// RefreshSchedules reads again the playbooks that have been edited and, with retry, those that had a problem.
// One that is broken keeps its schedules, with the problem noted.
func (a *App) RefreshSchedules(schedules []Schedule, retry bool) (changed bool, err error) {
	stamps, done := map[string]string{}, map[string]bool{}
	for i := range schedules {
		s := &schedules[i]
		stamp, known := stamps[s.File]
		if !known {
			stamp = stampOf(s.File)
			stamps[s.File] = stamp
		}
		if (stamp != s.Stamp || retry && s.Problem != "") && !done[s.Row.Plan] {
			changed, done[s.Row.Plan] = true, true
			err = errors.Join(err, a.refresh(s, stamp))
		}
	}
	return changed, err
}

func (a *App) refresh(s *Schedule, stamp string) error {
	db, err := a.Store()
	if err != nil {
		return err
	}
	definitions, problem := a.define(s.Plan)
	present := presentFiles(definitions)
	if err := a.leavePending(s.Row.Plan, definitions, present); err != nil {
		return err
	}
	return db.RevisePlan(s.Row.Plan, func(rows []store.Schedule) ([]store.Schedule, error) {
		stored, err := readSchedules(rows)
		switch {
		case err != nil, len(rows) == 0, !slices.Equal(value.Encode(nil, stored[0].Plan), value.Encode(nil, s.Plan)): // removed or added anew meanwhile
			return rows, err
		case problem == nil:
			return reconcile(rows, definitions, present)
		}
		text := a.Masked(problem.Error())
		for i, old := range stored {
			old.Stamp = stamp
			rows[i].Definition, rows[i].Problem, rows[i].Told = value.Encode(nil, old.Definition), text, old.Row.Told && old.Problem == text
		}
		return rows, nil
	})
}
