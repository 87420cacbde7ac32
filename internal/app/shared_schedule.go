package app

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/internal/atomicfile"
	"ax/internal/journal"
)

// SharedSchedule is a schedule that Temporal keeps. What it plays is in the workspace, under its ID.
type SharedSchedule struct {
	ID       string    `json:"id"`
	Playbook string    `json:"playbook"`
	Cron     string    `json:"cron"`
	Timezone string    `json:"timezone"`
	Paused   bool      `json:"paused,omitempty"`
	Next     time.Time `json:"next,omitzero"`
}

func planFile(workspace, id string) string { return sharedFolder(workspace, "schedules", id) }

// readPlan reads what a shared schedule plays. Its Ref is a name, or a path within the workspace.
func readPlan(workspace, id string) (plan Plan, err error) {
	data, err := os.ReadFile(planFile(workspace, id))
	if err != nil {
		return plan, err
	}
	stored, err := value.Decode(data)
	err = errors.Join(err, value.Into(stored, &plan))
	plan.Workspace = workspace
	return plan, err
}

// sharedPlans lists a workspace's shared schedules, with no more than their plans.
func sharedPlans(workspace string) (schedules []Schedule, err error) {
	entries, _ := os.ReadDir(planFile(workspace, "")) // as a rule there is none
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") { // it is being written
			continue
		}
		plan, err := readPlan(workspace, entry.Name())
		if err != nil {
			return nil, err
		}
		schedules = append(schedules, Schedule{Definition: Definition{Plan: plan}})
	}
	return schedules, nil
}

// ScheduleShared has Temporal play the loaded playbook, as it is at each of the times.
func (s *Session) ScheduleShared(ctx context.Context, queue Queue, inputs value.Map, cron, timezone string) (SharedSchedule, error) {
	schedule := SharedSchedule{ID: "ax-" + strings.ToLower(rand.Text()[:8]), Playbook: s.Playbook.Name, Cron: cron, Timezone: timezone}
	if _, err := s.Playbook.Inputs.Coerce(inputs); err != nil {
		return schedule, invalidf("the inputs of %s: %v", s.Playbook.Name, err)
	}
	if !value.Equal(s.secrets.Conceal(inputs), inputs) {
		return schedule, invalidf("an input holds a stored secret, which a schedule would keep in the shared folder: use secrets.NAME in the playbook")
	}
	plan := Plan{Ref: s.header.Ref, Inputs: inputs, Options: s.sharedOptions()}
	if inside, err := filepath.Rel(s.header.Workspace, s.Playbook.ID); err == nil && filepath.IsLocal(inside) {
		plan.Ref = "./" + filepath.ToSlash(inside)
	} else if isPath(plan.Ref) {
		return schedule, invalidf("%s is outside the workspace, which is all that workers share: move it there", plan.Ref)
	}
	if err := makeSharedFolder(s.header.Workspace); err != nil {
		return schedule, err
	}
	path := planFile(s.header.Workspace, schedule.ID)
	err := atomicfile.Write(path, func(file io.Writer) error {
		_, err := file.Write(value.Encode(nil, plan))
		return err
	})
	if err == nil {
		if err = s.app.askTemporal(ctx, Request{Do: AddSchedule, Queue: queue, Schedule: schedule}, &schedule); err != nil {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return schedule, err
}

// SharedSchedules lists the schedules of a queue.
func (a *App) SharedSchedules(ctx context.Context, queue Queue) (schedules []SharedSchedule, err error) {
	err = a.askTemporal(ctx, Request{Do: ListSchedules, Queue: queue}, &schedules)
	return schedules, err
}

// RemoveSharedSchedule leaves the runs that a schedule has started as they are.
func (a *App) RemoveSharedSchedule(ctx context.Context, queue Queue, workspace, id string) error {
	err := a.askTemporal(ctx, Request{Do: RemoveSchedule, Queue: queue, Schedule: SharedSchedule{ID: id}}, new(any))
	if err == nil && isName(id) {
		_ = os.Remove(planFile(workspace, id)) // it may be another workspace's
	}
	return err
}

func (a *App) askTemporal(ctx context.Context, request Request, answer any) error {
	c, err := a.sendCourier(ctx, request)
	if err != nil {
		return err
	}
	c.close()
	return json.Unmarshal(c.answer, answer)
}

// Begin starts the journal of the run that one firing of a schedule plays, and returns its id. The same firing gives the same run.
func (w *Worker) Begin(schedule, firing string, at time.Time) (id string, err error) {
	id = at.UTC().Format(runIDLayout) + journal.Hash([]byte(firing))[:5]
	plan, err := readPlan(w.workspace, schedule)
	if errors.Is(err, fs.ErrNotExist) || !isName(schedule) {
		return id, fmt.Errorf("a worker of this queue has the workspace %s, and the schedule %s was not added in that folder", w.workspace, schedule)
	} else if err != nil {
		return id, fmt.Errorf("the schedule %s: %w", schedule, err)
	}
	s, err := w.open(plan.Options)
	if err != nil {
		return id, err
	}
	defer s.Close()
	s.Origin = Origin{Run: id, Trigger: value.MapOf("kind", "schedule", "schedule", schedule, "time", value.From(at), "missed", time.Since(at) > time.Minute)}
	if err := s.Load(plan.Ref); err != nil {
		return id, err
	}
	if err := errors.Join(s.begin(plan.Inputs), w.app.ClearUnbegun(id)); err != nil {
		return id, err
	}
	if err = s.share(); errors.Is(err, os.ErrExist) {
		err = nil
	}
	return id, err
}
