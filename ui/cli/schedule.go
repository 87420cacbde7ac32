package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/daemon"
	"ax/internal/schedule"
	"ax/ui/term"
)

func (c *cli) schedule() *cobra.Command {
	command := c.scheduleList()
	command.Use, command.Short = "schedule", "Run playbooks at set times, on a new file or on a request"
	command.AddCommand(
		c.scheduleAdd(), orShared(c.scheduleList(), c.listShared),
		orShared(c.scheduleChange("remove", "End a schedule", func(id string) error { return c.app.RemoveSchedules(id) }), c.removeShared),
		c.scheduleChange("pause", "Keep a schedule from firing", func(id string) error { return c.app.PauseSchedules(id, true) }),
		c.scheduleChange("resume", "Let a paused schedule fire again", func(id string) error { return c.app.PauseSchedules(id, false) }),
	)
	return command
}

func (c *cli) scheduleAdd() *cobra.Command {
	command := &cobra.Command{
		Use: "add FILE|NAME [key=value ...]", Short: "Schedule a playbook, by its own triggers or at the times of --cron",
		Args: needs(1, unlimited), ValidArgsFunction: c.completePlay,
	}
	var plan app.Plan
	readOptions, flags := optionFlags(command), command.Flags()
	flags.StringVar(&plan.Cron, "cron", "", "the `times`, such as \"0 9 * * MON-FRI\" or \"@every 2h\", in place of the playbook's triggers")
	flags.StringVar(&plan.Timezone, "timezone", "", "the `zone` of those times, such as Asia/Seoul; this computer's by default")
	flags.StringVar(&plan.Missed, "missed", "", "what to do about times missed in sleep or downtime: make them up `once`, or skip")
	flags.StringVar(&plan.Overlap, "overlap", "", "what to do while the last run is at work: `skip`, queue or allow")
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		if plan.Options, err = readOptions(); err != nil {
			return err
		}
		session, err := c.load(args[0], plan.Options)
		if err != nil {
			return err
		}
		plan.Ref, plan.Workspace = args[0], c.workspace
		if plan.Inputs, err = app.ParseArguments(session.Playbook.Inputs, args[1:]); err != nil {
			return err
		}
		added, err := c.app.AddSchedules(plan)
		if err != nil {
			return err
		}
		return c.printSchedules(added, true, writeAdded)
	}
	return orShared(command, func(queue app.Queue, args []string) error { return c.addShared(command, readOptions, queue, args) })
}

// shownSchedule is a schedule with how to call it, if it is a webhook and that was asked for.
type shownSchedule struct {
	app.Schedule
	Hook *daemon.Hook `json:"hook,omitempty"`
}

func (c *cli) printSchedules(schedules []app.Schedule, tokens bool, write func(io.Writer, term.Style, []shownSchedule)) error {
	shown := make([]shownSchedule, len(schedules))
	for i, s := range schedules {
		if shown[i].Schedule = s; tokens && s.Kind == dsl.OnWebhook {
			hook, err := daemon.HookOf(c.app, s)
			if err != nil {
				return err
			}
			shown[i].Hook = &hook
		}
	}
	address, running := daemon.Find(c.app)
	status := value.MapOf("running", running)
	if running {
		status = value.Merge(status, value.From(address).(value.Map))
	}
	return c.print(value.MapOf("schedules", value.From(shown), "daemon", status), func(out io.Writer, style term.Style) {
		if write(out, style, shown); running {
			fmt.Fprintln(out, style.Paint(term.Dim, fmt.Sprintf("ax serve is running (process %d).", address.PID)))
		} else {
			fmt.Fprintln(out, style.Paint(term.Yellow, "ax serve is not running, so nothing will fire."), "To start it now and at each login: ax serve install")
		}
	})
}

func spellTime(t time.Time) string {
	layout := "Mon 2006-01-02 15:04"
	if t.Second() != 0 {
		layout += ":05"
	}
	if t.Format("-0700") != t.Local().Format("-0700") {
		layout += " MST"
	}
	return t.Format(layout)
}

func writeHook(out io.Writer, hook *daemon.Hook) {
	if hook != nil {
		fmt.Fprintf(out, "  POST %s\n  Authorization: Bearer %s\n", hook.URL, hook.Token)
	}
}

func writeAdded(out io.Writer, style term.Style, added []shownSchedule) {
	for _, s := range added {
		fmt.Fprintf(out, "Scheduled %s as %s: %s\n", style.Paint(term.Bold, term.Safe(s.Playbook)), s.ID, term.Safe(s.When()))
		for _, next := range s.Next {
			fmt.Fprintln(out, " ", spellTime(next))
		}
		writeHook(out, s.Hook)
		timetable, _ := schedule.Parse(s.Spec, s.Timezone)
		switch {
		case s.Paused:
			fmt.Fprintln(out, "  It is paused. To let it fire: ax schedule resume", s.ID)
		case s.Kind == dsl.OnWatch:
			fmt.Fprintln(out, "  It fires for each file that is added or changed from now on.")
		case s.Kind == dsl.OnHotkey:
			fmt.Fprintln(out, "  The key works while ax-desktop is running.")
		case timetable.EitherDay():
			fmt.Fprintln(out, " ", style.Paint(term.Yellow, "It fires on those days of the month, and on those weekdays too: either is enough."))
		}
	}
}

func (c *cli) scheduleList() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List the schedules, with their next times and last results", Args: needs(0, 0)}
	tokens := command.Flags().Bool("tokens", false, "show the address and token of each webhook")
	command.RunE = func(*cobra.Command, []string) error {
		schedules, err := c.app.Schedules()
		if err != nil {
			return err
		}
		return c.printSchedules(schedules, *tokens, writeSchedules)
	}
	return command
}

func writeSchedules(out io.Writer, style term.Style, schedules []shownSchedule) {
	if len(schedules) == 0 {
		fmt.Fprintln(out, "There are no schedules. To add one: ax schedule add FILE --cron \"0 9 * * MON-FRI\"")
		return
	}
	rows := [][]string{{"ID", "PLAYBOOK", "WHEN", "NEXT", "LAST", ""}}
	for _, s := range schedules {
		next, last, note := "-", "-", ""
		switch {
		case s.Paused:
			next = "paused"
		case s.Problem != "":
			next = "cannot run"
		case len(s.Next) > 0:
			next = spellTime(s.Next[0])
		}
		if s.Last != nil {
			last, note = s.Last.Status+" "+s.Last.Started.Format("2006-01-02 15:04"), s.Last.Note
		}
		if s.Skipped > 0 {
			note = strings.TrimSpace(fmt.Sprintf("%s (%d skipped since)", note, s.Skipped))
		}
		rows = append(rows, []string{s.ID, s.Playbook, s.When(), next, last, note})
	}
	style.Table(out, rows)
	for _, s := range schedules {
		if s.Problem != "" || s.Hook != nil {
			fmt.Fprintf(out, "\n%s %s\n", s.ID, style.Paint(term.Bold, term.Safe(s.Playbook)))
		}
		if writeHook(out, s.Hook); s.Problem != "" {
			fmt.Fprintln(out, " ", strings.ReplaceAll(term.Safe(s.Problem), "\n", "\n  "))
		}
	}
}

func (c *cli) scheduleChange(verb, short string, change func(id string) error) *cobra.Command {
	command := &cobra.Command{Use: verb + " ID|PLAYBOOK", Short: short}
	var all bool
	if verb != "remove" {
		command.Flags().BoolVar(&all, "all", false, "every schedule")
	}
	command.Args = func(command *cobra.Command, args []string) error {
		if all {
			return needs(0, 0)(command, args)
		}
		return needs(1, 1)(command, args)
	}
	command.RunE = func(_ *cobra.Command, args []string) error {
		name := strings.Join(args, "")
		found, err := c.app.StoredSchedules()
		if !all {
			found, err = c.app.FindSchedules(name)
		}
		if err == nil {
			err = change(name)
		}
		if err != nil {
			return err
		}
		done, ids := strings.TrimSuffix(verb, "e")+"ed", []string{}
		for _, s := range found {
			ids = append(ids, s.ID)
		}
		return c.print(value.MapOf(done, value.From(ids)), func(out io.Writer, _ term.Style) {
			for _, s := range found {
				fmt.Fprintf(out, "%s %s (%s): %s\n", s.ID, term.Safe(s.Playbook), term.Safe(s.When()), done)
			}
		})
	}
	return command
}
