package temporal

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/robfig/cron/v3"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"

	"ax/dsl"
	"ax/internal/app"
)

// scheduleNote is what a schedule's note holds, as Temporal does not give a cron line back as it was written.
type scheduleNote struct {
	Queue    string `json:"queue"`
	Playbook string `json:"playbook"`
	Cron     string `json:"cron"`
	Timezone string `json:"timezone"`
}

// AddSchedule returns the schedule with its next time.
func (c *Connection) AddSchedule(ctx context.Context, s app.SharedSchedule) (app.SharedSchedule, error) {
	spec, err := specOf(s.Cron, s.Timezone)
	if err != nil {
		return s, err
	}
	note, _ := json.Marshal(scheduleNote{c.queue.Name, s.Playbook, s.Cron, s.Timezone}) // only text
	handle, err := c.client.ScheduleClient().Create(ctx, client.ScheduleOptions{
		ID: s.ID, Spec: spec, Note: string(note), Overlap: enums.SCHEDULE_OVERLAP_POLICY_SKIP,
		Action: &client.ScheduleWorkflowAction{ID: s.ID, Workflow: scheduledWorkflow, Args: []any{s.ID}, TaskQueue: c.queue.Name},
	})
	if err != nil {
		return s, err
	}
	if described, err := handle.Describe(ctx); err == nil && len(described.Info.NextActionTimes) > 0 {
		s.Next = described.Info.NextActionTimes[0]
	}
	return s, nil
}

// specOf spells out a cron line as ax reads it. Temporal's own reading wants both the day and the weekday, where cron takes either.
func specOf(line, zone string) (client.ScheduleSpec, error) {
	spec := client.ScheduleSpec{TimeZoneName: zone}
	parsed, err := dsl.ParseSchedule(line)
	switch parsed := parsed.(type) {
	case cron.ConstantDelaySchedule:
		phase := time.Duration(time.Now().Unix()) * time.Second % parsed.Delay
		spec.Intervals = []client.ScheduleIntervalSpec{{Every: parsed.Delay, Offset: phase}}
	case *cron.SpecSchedule:
		const star = 1 << 63 // how the parser marks a *
		days := [][2]uint64{{parsed.Dom, parsed.Dow}}
		if (parsed.Dom|parsed.Dow)&star == 0 {
			days = [][2]uint64{{parsed.Dom, 1<<7 - 1}, {1<<32 - 2, parsed.Dow}}
		}
		for _, day := range days {
			spec.Calendars = append(spec.Calendars, client.ScheduleCalendarSpec{
				Minute: ranges(parsed.Minute), Hour: ranges(parsed.Hour), Month: ranges(parsed.Month), DayOfMonth: ranges(day[0]), DayOfWeek: ranges(day[1]),
			})
		}
	}
	return spec, err
}

func ranges(bits uint64) (list []client.ScheduleRange) {
	for n := range 60 {
		if bits&(1<<n) != 0 {
			list = append(list, client.ScheduleRange{Start: n})
		}
	}
	return list
}

// Schedules lists the queue's schedules. Temporal may take a moment to list a new one.
func (c *Connection) Schedules(ctx context.Context) ([]app.SharedSchedule, error) {
	schedules := []app.SharedSchedule{}
	entries, err := c.client.ScheduleClient().List(ctx, client.ScheduleListOptions{})
	for err == nil && entries.HasNext() {
		var entry *client.ScheduleListEntry
		if entry, err = entries.Next(); err != nil || entry.WorkflowType.Name != scheduledWorkflow {
			continue
		}
		note := scheduleNote{Queue: c.queue.Name}
		_ = json.Unmarshal([]byte(entry.Note), &note) // pausing it in Temporal replaces the note
		s := app.SharedSchedule{ID: entry.ID, Playbook: note.Playbook, Cron: note.Cron, Timezone: note.Timezone, Paused: entry.Paused}
		if len(entry.NextActionTimes) > 0 {
			s.Next = entry.NextActionTimes[0]
		}
		if note.Queue == c.queue.Name {
			schedules = append(schedules, s)
		}
	}
	return schedules, err
}

// RemoveSchedule removes only one of ax's own.
func (c *Connection) RemoveSchedule(ctx context.Context, id string) error {
	handle := c.client.ScheduleClient().GetHandle(ctx, id)
	described, err := handle.Describe(ctx)
	if _, missing := errors.AsType[*serviceerror.NotFound](err); err != nil && !missing {
		return err
	} else if !missing {
		if action, ok := described.Schedule.Action.(*client.ScheduleWorkflowAction); ok && action.Workflow == scheduledWorkflow {
			return handle.Delete(ctx)
		}
	}
	return fmt.Errorf("ax has no schedule %q in Temporal: see ax schedule list --temporal %s", id, c.queue.Address)
}
