package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
	"ax/internal/app/distil"
	"ax/internal/app/drafting"
	"ax/internal/schedule"
)

// NewPlaybook is the playbook that makes one from words.
const NewPlaybook = commandFolder + "new"

// hear plays a message, unless it asks for a playbook. If none comes of that, it may have been a message after all.
func (c *Chat) hear(ctx context.Context, line string) error {
	if !drafting.IsRequest(line) {
		return c.say(ctx, line)
	}
	c.name(line)
	session, err := c.session(NewPlaybook)
	if err != nil {
		return err
	}
	defer session.Close()
	if err := c.play(ctx, session, value.MapOf("request", line), turn{Said: c.App.Masked("/new " + line)}); err != nil || ctx.Err() != nil {
		return err
	}
	if state := c.State(); state.Turn != nil || state.Saved.Run == state.Runs[len(state.Runs)-1] {
		return nil
	}
	if agreed, err := c.agrees(ctx, "Send it as an ordinary message instead?", ""); !agreed {
		return err
	}
	return c.say(ctx, line)
}

// saved is the playbook that a chat made last.
type saved struct {
	Path string `json:"path"`
	Run  string `json:"run,omitempty"` // of /new
}

func (c *Chat) save(_ context.Context, rest string) (string, error) {
	state, name, count := c.State(), "", 1
	for _, w := range splitWords(rest) {
		switch n, err := strconv.Atoi(w.text); {
		case err == nil && n > 0:
			count = n
		case w.text == "all":
			count = len(state.Tasks)
		default:
			name = strings.TrimLeft(name+"-"+w.text, "-")
		}
	}
	var runs []string
	for _, run := range slices.Backward(state.Tasks) {
		if len(runs) == count {
			break
		} else if slices.Contains(state.Dropped, run) {
			continue
		}
		detail, err := c.App.Show(run)
		switch {
		case err == nil && detail.Result.Status == engine.Succeeded:
			runs = slices.Insert(runs, 0, run)
		case count == 1:
			return "", cmp.Or(err, invalid("the last task did not succeed, so it makes no playbook: /retry or /resume it first"))
		}
	}
	if len(runs) == 0 {
		return "", invalid("no task has succeeded in this conversation yet: ask for the work first, or describe it to /new")
	}
	path := ""
	if base, isFile := strings.CutSuffix(name, ".yaml"); isFile {
		path, name = c.folder().Abs(name), base[strings.LastIndexAny(base, `/\`)+1:]
	}
	draft, err := distil.Runs(c.App, runs, name)
	if err == nil {
		path, err = distil.Save(c.App, draft, path)
	}
	if err != nil {
		return "", err
	}
	c.change(func() { c.state.Saved = saved{Path: path} })
	play := "/play " + quoted(path)
	for _, command := range c.commands(0) {
		if src, err := c.App.Source(state.Workspace, command.Playbook); command.own && err == nil && src.ID == path {
			play = "/" + command.Name
		}
	}
	report := fmt.Sprintf("%s\n\n%s\n\nSaved as %s. `%s` plays it, and `/schedule every Monday at 9` has it run by itself.", Fenced("yaml", draft.YAML), bullets(draft.Notes), Literal(path), play)
	c.inform("/save", report)
	return report, nil
}

func quoted(word string) string {
	if strings.Contains(word, " ") {
		return `"` + word + `"`
	}
	return word
}

// schedule reads PLAYBOOK, a time in words or as a cron line, and inputs. Each may be left out.
func (c *Chat) schedule(ctx context.Context, rest string) (string, error) {
	state := c.State()
	plan := app.Plan{Ref: state.Saved.Path, Workspace: state.Workspace, Options: app.Options{Model: state.Options.Model}}
	if state.Options.Mode == "internal" {
		plan.Options.Mode = state.Options.Mode
	}
	ref, after := cutWord(rest)
	_, unknown := c.App.Source(state.Workspace, ref)
	if unknown == nil {
		plan.Ref, rest = ref, after
	}
	plan.Cron, rest = cutCron(rest)
	if timing := drafting.ReadTiming(rest); timing.Unclear {
		return "", invalid(`that time is not understood: say it like "every Monday at 9" or "매주 월요일 9시에", or give a cron line in quotes`)
	} else if plan.Cron == "" {
		plan.Cron, rest = timing.Cron, timing.Task
	}
	switch hasWords := slices.ContainsFunc(splitWords(rest), func(w word) bool { return w.key == "" }); {
	case unknown != nil && hasWords:
		return "", invalid("%v. To make a playbook from words, use /new", unknown)
	case plan.Ref == "":
		return "", invalid("name the playbook to schedule, or make one first with /save or /new")
	}
	var err error
	if plan.Inputs, err = readArguments(state.Workspace, c.inputsOf(plan.Ref), rest); err != nil {
		return "", err
	}
	if plan.Inputs, err = c.askMissing(ctx, c.inputsOf(plan.Ref), plan.Inputs); err != nil {
		return "", err
	}
	when := "by its own triggers"
	if timetable, err := schedule.Parse(plan.Cron, ""); plan.Cron != "" && err != nil {
		return "", app.Invalid(err)
	} else if plan.Cron != "" {
		when = schedule.Spell(timetable.Upcoming(time.Now(), time.Now(), 3)) + " and so on (" + plan.Cron + ")"
	}
	if agreed, err := c.agrees(ctx, "Have "+plan.Ref+" run by itself?", "In "+plan.Workspace+"\n"+when); !agreed {
		return "", err
	}
	added, err := c.App.AddSchedules(plan)
	if err != nil {
		return "", err
	}
	return c.scheduleTable(added), nil
}

// cutCron takes a cron line, in quotes or bare, from the start of a line.
func cutCron(line string) (cron, rest string) {
	words := strings.Fields(line)
	for _, n := range []int{5, 2, 1} {
		if cron = strings.Trim(strings.Join(words[:min(n, len(words))], " "), `"'`); cron == "" {
			break
		} else if _, err := dsl.ParseSchedule(cron); err == nil {
			return cron, strings.Join(words[min(n, len(words)):], " ")
		}
	}
	return "", line
}

func (c *Chat) scheduleTable(schedules []app.Schedule) string {
	var rows [][]any
	for _, s := range schedules {
		next := schedule.Spell(s.Next[:min(1, len(s.Next))])
		if s.Paused {
			next = "paused"
		}
		rows = append(rows, []any{s.ID, s.Playbook, s.When(), cmp.Or(s.Problem, next)})
	}
	report := table([]string{"Schedule", "Playbook", "When", "Next"}, rows, "Nothing is scheduled.")
	if len(rows) > 0 && !c.App.DaemonIsReady() {
		report += "\n\nNone will fire until `ax serve` runs: `ax serve install` starts it at each login."
	}
	return report
}

func (c *Chat) schedules(_ context.Context, rest string) (_ string, err error) {
	switch verb, id := cutWord(rest); {
	case rest == "":
	case verb == "remove" && id != "":
		err = c.App.RemoveSchedules(id)
	case verb == "pause", verb == "resume":
		err = c.App.PauseSchedules(id, verb == "pause")
	default:
		err = invalid("write it as: /schedules remove ID, /schedules pause [ID] or /schedules resume [ID]")
	}
	if err != nil {
		return "", err
	}
	all, err := c.App.Schedules()
	return c.scheduleTable(all), err
}

func (c *Chat) scheduleChoices() []Completion {
	choices := fixed("remove", "pause", "resume")(c)
	all, _ := c.App.Schedules() // /schedules says what is wrong
	for _, s := range all {
		choices = append(choices, Completion{Label: s.ID, Detail: s.Playbook + ", " + s.When()})
	}
	return choices
}
