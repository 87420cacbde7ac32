package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine"
	"ax/engine/failure"
	"ax/internal/policy"
	"ax/internal/schedule"
	"ax/tools"
)

type scheduleArgs struct {
	Action   string    `json:"action" default:"add" enum:"add,list,remove,pause,resume"`
	Name     string    `json:"name,omitempty" doc:"Of the playbook, as ax list shows it"`
	Path     string    `json:"path,omitempty" path:"read" doc:"in place of a name"`
	Cron     string    `json:"cron,omitempty" doc:"Such as 0 9 * * MON or @every 2h; by default the playbook's own triggers"`
	Timezone string    `json:"timezone,omitempty" doc:"Such as Asia/Seoul"`
	Inputs   value.Map `json:"inputs,omitempty"`
	ID       string    `json:"id,omitempty" doc:"Of the schedule to remove, pause or resume"`
}

type scheduleResult struct {
	IDs  []string `json:"ids"`
	Text string   `json:"text"`
}

// nextTimesMark starts the part of a preview that changes by itself, and so is not sealed.
const nextTimesMark = "\nNext: "

func (s *Session) addScheduleTool() {
	tool := tools.New(tools.Spec{
		Name: policy.ScheduleTool, Bucket: "workflow", Effect: tools.Dangerous,
		Description: "Have a saved playbook run by itself at set times, or list, remove, pause or resume such schedules.",
	}, s.runSchedule)
	tool.EffectOf = func(args value.Map) tools.Effect {
		if args.Get("action") == "list" {
			return tools.Read
		}
		return tools.Dangerous
	}
	tool.Preview = tools.PreviewWith(s.previewSchedule)
	s.Registry[tool.Name] = tool
}

// sealedArguments ties the approval of a schedule to what it showed, as the playbook may be edited while the question waits.
func sealedArguments(a attempt) value.Map {
	if a.Tool != policy.ScheduleTool || a.preview == nil {
		return a.shown
	}
	preview, _ := a.preview()
	if at := strings.LastIndex(preview.Text, nextTimesMark); at >= 0 {
		preview.Text = preview.Text[:at]
	}
	return a.shown.With("preview", preview.Text)
}

// draftPlan is what a call asks to have scheduled. A model's plan runs as a model's calls do, and
// may do unasked only what is listed in its Caller, however the playbook is edited later.
func (s *Session) draftPlan(ctx context.Context, call *tools.Call, args scheduleArgs, byModel bool) (plan Plan, playbook string, err error) {
	plan = Plan{Ref: args.Name, Workspace: s.header.Workspace, Inputs: args.Inputs, Cron: args.Cron, Timezone: args.Timezone}
	if plan.Options.Model = s.options.Model; s.Internal() {
		plan.Options.Mode = s.options.Mode
	}
	switch {
	case (args.Name == "") == (args.Path == ""):
		return plan, "", failure.New(failure.Input, "give either name or path")
	case isPath(args.Name), args.Name != "" && s.finder.origins()[args.Name] == "":
		return plan, "", failure.New(failure.Input, "no playbook is called %q: give a file as path", args.Name)
	case args.Path != "":
		draft, err := readPlaybook(call, args.Path)
		if err == nil {
			plan.Ref, err = draft.ID, s.compileDraft(call, draft)
		}
		if err != nil {
			return plan, "", err
		}
	}
	if !byModel {
		return plan, "", nil
	}
	planned, err := s.app.Open(plan.Workspace, plan.Options)
	if err != nil {
		return plan, "", err
	}
	defer planned.Close()
	if err := planned.Load(plan.Ref); err != nil {
		return plan, "", err
	}
	granted := &dsl.Permissions{Allow: planned.rulesNeeded(plan.Inputs)}
	scope, _ := ctx.Value(scopeKey{}).(engine.Scope)
	for _, inherited := range scope.Permissions {
		if inherited != nil {
			granted.Ask, granted.Deny = append(granted.Ask, inherited.Ask...), append(granted.Deny, inherited.Deny...)
		}
	}
	plan.Options.Caller = granted
	return plan, planned.sources[0].Source.Text, nil
}

// rulesNeeded lists the loaded playbook's own allow rules, and the narrowest ones for the steps that are known beforehand.
func (s *Session) rulesNeeded(inputs value.Map) (rules []string) {
	if own := s.Playbook.Permissions; own != nil {
		rules = slices.Clone(own.Allow)
	}
	scope := engine.Scope{Dir: s.header.Workspace, ByModel: true, Permissions: []*dsl.Permissions{{Mode: string(policy.Default), Allow: rules}}}
	job := engine.Job{Workspace: scope.Dir, Playbook: s.Playbook, Inputs: inputs}
	if valid, err := s.Playbook.Inputs.Coerce(inputs); err == nil {
		job.Inputs = valid.(value.Map)
	}
	for _, step := range engine.Preview(s.library, job, func(string) (string, bool) { return "", false }) {
		body, _ := step.Body.(string)
		with, _ := step.With.(value.Map)
		var request policy.Request
		if tool := s.Registry[body]; step.Action == dsl.Tool && tool != nil {
			valid, err := tool.Validate(with)
			if err != nil {
				continue
			}
			request = policy.RequestFor(tool, valid, scope)
		} else if step.Action == dsl.Run {
			request = policy.Request{Tool: policy.Shell, Effect: tools.Dangerous, Scripts: []policy.Script{{Parts: []string{holesAsWords(body)}}}, Scope: scope}
		} else {
			continue
		}
		for _, rule := range s.policy().Decide(request).Always {
			if !strings.Contains(rule, "$") && !slices.Contains(rules, rule) {
				rules = append(rules, rule)
			}
		}
	}
	return rules
}

// holesAsWords turns the expressions that only a run can fill in into a variable, which the policy knows it cannot know.
func holesAsWords(script string) string {
	before, rest, hasHole := strings.Cut(script, "${{")
	if _, after, _ := strings.Cut(rest, "}}"); hasHole {
		return before + "${value}" + holesAsWords(after)
	}
	return script
}

func (s *Session) previewSchedule(ctx context.Context, call *tools.Call, args scheduleArgs) (tools.Preview, error) {
	if args.Action != "add" {
		found, err := s.app.FindSchedules(cmp.Or(args.ID, args.Name))
		lines := []string{"Action: " + args.Action}
		for _, one := range found {
			lines = append(lines, fmt.Sprintf("%s: %s in %s, %s", one.ID, one.Playbook, one.Plan.Workspace, one.When()))
		}
		return tools.Preview{Text: strings.Join(lines, "\n")}, inputFailure(err)
	}
	plan, playbook, err := s.draftPlan(ctx, call, args, true)
	if err != nil {
		return tools.Preview{}, inputFailure(err)
	}
	definitions, err := s.app.define(plan)
	if err != nil {
		return tools.Preview{}, inputFailure(err)
	}
	lines := []string{"Playbook: " + call.Rel(definitions[0].File), "  " + strings.ReplaceAll(strings.TrimSpace(playbook), "\n", "\n  ")}
	for name, v := range plan.Inputs.All() {
		spelled, _ := value.AppendJSON(nil, v)
		lines = append(lines, fmt.Sprintf("Input %s: %s", name, spelled))
	}
	lines = append(lines, "May, without asking: "+strings.Join(append([]string{"read in " + plan.Workspace}, plan.Options.Caller.Allow...), ", "),
		"All else is judged as a model's call, by your own mode and rules, and waits for you where those ask.")
	var next []string
	for _, d := range definitions {
		lines = append(lines, "When: "+d.When())
		if timetable, err := schedule.Parse(d.Spec, d.Timezone); err == nil && d.Kind == dsl.OnSchedule {
			next = append(next, schedule.Spell(timetable.Upcoming(time.Now(), time.Now(), shownTimes)))
		}
	}
	return tools.Preview{Text: strings.Join(lines, "\n") + nextTimesMark + cmp.Or(strings.Join(next, "; "), "whenever that happens")}, nil
}

func inputFailure(err error) error {
	if invalid, ok := err.(InvalidError); ok { //nolint:errorlint // a failure that wraps one has its kind already
		return failure.New(failure.Input, "%v", invalid)
	}
	return err
}

// When says in a few words what fires a schedule.
func (d Definition) When() string {
	if d.Kind != dsl.OnSchedule {
		return d.Kind + " " + d.Spec
	}
	return strings.TrimSpace(d.Spec + " " + d.Timezone)
}

func (s *Session) runSchedule(ctx context.Context, call *tools.Call, args scheduleArgs) (*scheduleResult, error) {
	found, err := s.changeSchedules(ctx, call, args)
	if err != nil {
		return nil, inputFailure(err)
	}
	result, lines := new(scheduleResult), []string{}
	for _, one := range found {
		line := fmt.Sprintf("%s: %s, %s", one.ID, one.Playbook, one.When())
		switch {
		case args.Action == "remove", args.Action == "pause", args.Action == "resume":
			line += ": " + strings.TrimSuffix(args.Action, "e") + "ed"
		case one.Paused:
			line += "; paused"
		case one.Problem != "": // its text may quote a file that a model must not read
			line += "; it cannot run, and ax schedule list says why"
		case len(one.Next) > 0:
			line += "; next " + schedule.Spell(one.Next)
		}
		result.IDs, lines = append(result.IDs, one.ID), append(lines, line)
	}
	if args.Action == "add" && !s.app.DaemonIsReady() {
		lines = append(lines, "It will not fire until the user starts ax serve, or runs ax serve install.")
	}
	result.Text = cmp.Or(strings.Join(lines, "\n"), "There are no schedules.")
	return result, nil
}

func (s *Session) changeSchedules(ctx context.Context, call *tools.Call, args scheduleArgs) ([]Schedule, error) {
	byModel := call.Confine != nil
	switch args.Action {
	case "list":
		all, err := s.app.Schedules()
		return slices.DeleteFunc(all, func(one Schedule) bool { return byModel && one.Plan.Workspace != s.header.Workspace }), err
	case "add":
		plan, _, err := s.draftPlan(ctx, call, args, byModel)
		if err == nil {
			err = call.Touch()
		}
		if err != nil {
			return nil, err
		}
		return s.app.AddSchedules(plan)
	}
	name := cmp.Or(args.ID, args.Name)
	found, err := s.app.FindSchedules(name)
	if err == nil {
		err = call.Touch()
	}
	if err != nil {
		return nil, err
	} else if args.Action == "remove" {
		return found, s.app.RemoveSchedules(name)
	}
	return found, s.app.PauseSchedules(name, args.Action == "pause")
}
