package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/schedule"
	"ax/ui/term"
)

// orShared makes a command run shared in its own place if --temporal is given.
func orShared(command *cobra.Command, shared func(queue app.Queue, args []string) error) *cobra.Command {
	readQueue, local := queueFlags(command), command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		queue, err := readQueue()
		switch {
		case err != nil:
			return err
		case queue == nil:
			return local(command, args)
		}
		return shared(*queue, args)
	}
	return command
}

func (c *cli) addShared(command *cobra.Command, readOptions func() (app.Options, error), queue app.Queue, args []string) error {
	flags := command.Flags()
	if flags.Changed("missed") || flags.Changed("overlap") {
		return app.Invalid(errors.New("--missed and --overlap are for ax serve: Temporal skips a time at which the last run is still at work"))
	}
	options, err := readOptions()
	if err != nil {
		return err
	}
	session, err := c.load(args[0], options)
	if err != nil {
		return err
	}
	inputs, err := app.ParseArguments(session.Playbook.Inputs, args[1:])
	if err != nil {
		return err
	}
	triggers, err := timesFor(session.Playbook, flags.Lookup("cron").Value.String(), flags.Lookup("timezone").Value.String())
	var added []app.SharedSchedule
	for i := 0; i < len(triggers) && err == nil; i++ {
		var one app.SharedSchedule
		one, err = session.ScheduleShared(c.ctx, queue, inputs, triggers[i].Spec, triggers[i].Timezone)
		added = append(added, one)
	}
	if err != nil {
		return err
	}
	return c.printShared(added)
}

// timesFor is the cron line if one was given, and else the playbook's own triggers, which must all be ones that Temporal can keep.
func timesFor(book *dsl.Playbook, cron, zone string) ([]dsl.Trigger, error) {
	triggers := slices.Clone(book.Triggers)
	if cron != "" {
		triggers = []dsl.Trigger{{Kind: dsl.OnSchedule, Spec: cron}}
	}
	if len(triggers) == 0 {
		return nil, app.Invalid(fmt.Errorf("%s has no triggers: give the times with --cron", book.Name))
	}
	for i := range triggers {
		t := &triggers[i]
		if t.Kind != dsl.OnSchedule || t.With != nil || t.Missed != "" || t.Overlap != "" && t.Overlap != "skip" {
			return nil, app.Invalid(errors.New("Temporal keeps only a trigger's schedule and timezone: give the times with --cron, and the inputs as key=value"))
		}
		if t.Timezone = cmp.Or(zone, t.Timezone); t.Timezone == "" && !strings.HasPrefix(t.Spec, "@every") && !livesInUTC() {
			return nil, app.Invalid(errors.New("give --timezone, such as Asia/Seoul, as Temporal's server does not know this computer's"))
		}
		if _, err := schedule.Parse(t.Spec, t.Timezone); err != nil {
			return nil, app.Invalid(err)
		}
	}
	return triggers, nil
}

func livesInUTC() bool {
	_, now := time.Now().Zone()
	_, inHalfAYear := time.Now().AddDate(0, 6, 0).Zone()
	return now == 0 && inHalfAYear == 0
}

func (c *cli) listShared(queue app.Queue, _ []string) error {
	schedules, err := c.app.SharedSchedules(c.ctx, queue)
	if err != nil {
		return err
	}
	return c.printShared(schedules)
}

func (c *cli) removeShared(queue app.Queue, args []string) error {
	if err := c.app.RemoveSharedSchedule(c.ctx, queue, c.workspace, args[0]); err != nil {
		return err
	}
	return c.printLine(value.MapOf("removed", []any{args[0]}), args[0]+": removed")
}

func (c *cli) printShared(schedules []app.SharedSchedule) error {
	return c.print(value.MapOf("schedules", value.From(schedules)), func(out io.Writer, style term.Style) {
		rows := [][]string{{"ID", "PLAYBOOK", "WHEN", "NEXT"}}
		for _, s := range schedules {
			next := "-"
			if s.Paused {
				next = "paused"
			} else if !s.Next.IsZero() {
				next = spellTime(s.Next.Local())
			}
			rows = append(rows, []string{s.ID, s.Playbook, strings.TrimSpace(s.Cron + " " + s.Timezone), next})
		}
		style.Table(out, rows)
	})
}
