package drafting

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/tools"
)

// unfenced takes the playbook out of a reply that has words or fences around it.
func unfenced(reply string) string {
	if pattern(`^(?:#.*\n|\s)*\w+:(?:\s|$)`).MatchString(reply) && pattern(`(?m)^states:`).MatchString(strings.SplitN(reply, "\n```", 2)[0]) {
		return strings.TrimSpace(reply) + "\n"
	}
	if block := pattern("(?ms)^```+[a-z]* *\r?\n(.*?)^```").FindStringSubmatch(reply); block != nil {
		reply = block[1]
	}
	return strings.TrimSpace(reply) + "\n"
}

// reach lists what a playbook may touch, on every branch, with its inputs at their defaults.
type reach struct {
	registry tools.Registry
	inputs   value.Map
	items    *strings.Replacer // words the item of the state at hand
	lines    []string
}

var errNotYet = errors.New("known only when the playbook runs")

// Value implements [expression.Env], as do Entry and Now.
func (r *reach) Value(name string) any {
	if name != "inputs" {
		panic(errNotYet) // it becomes the expression's error
	}
	return r.inputs
}

func (r *reach) Entry(string, string) (any, bool, error) { return nil, false, errNotYet }

func (r *reach) Now() (time.Time, error) { return time.Time{}, errNotYet }

func (r *reach) note(verb string, what any) {
	text, _ := value.Text(what)
	if verb == "reads" && strings.HasSuffix(text, ".rows }}") {
		return // an earlier result, where a path could stand too
	} else if r.items != nil {
		text = r.items.Replace(text)
	}
	if line := strings.TrimSpace(verb + " " + strings.Join(strings.Fields(text), " ")); !slices.Contains(r.lines, line) {
		r.lines = append(r.lines, line)
	}
}

func touches(registry tools.Registry, book *dsl.Playbook, text string) []string {
	r := &reach{registry: registry}
	for _, input := range book.Inputs.Fields {
		if input.Default != nil {
			r.inputs = r.inputs.With(input.Name, input.Default)
		}
	}
	r.settings(book.Settings)
	r.machine(book.Main)
	r.machine(book.Finally)
	for _, use := range pattern(`\bsecrets(?:\??\.\w+|\[[^\]]*\])`).FindAllString(text, -1) {
		r.note("uses", use)
	}
	return r.lines
}

func (r *reach) settings(settings dsl.Settings) {
	if settings.Dir != nil {
		r.note("works in", settings.Dir.Sketch(r))
	}
	if settings.Model != nil {
		r.note("chooses the model", settings.Model.Sketch(r))
	}
	if p := settings.Permissions; p != nil {
		if p.Mode != "" {
			r.note("sets the permission mode", p.Mode)
		}
		for _, rule := range p.Allow {
			r.note("lets the model, unasked:", rule)
		}
	}
}

func (r *reach) machine(m *dsl.Machine) {
	if m == nil {
		return
	}
	for _, state := range m.States {
		if r.items = nil; state.ForEach != nil {
			r.items = strings.NewReplacer(hole(state.ItemName()), "each of "+state.ForEach.Source())
		}
		r.settings(state.Settings)
		r.step(state.Step)
		r.machine(state.Inner)
		for _, check := range state.Verify {
			if r.step(check.Step); check.Kind == dsl.CheckReview {
				r.note("has a model review the work", nil)
			}
		}
	}
}

func (r *reach) step(step dsl.Step) {
	switch step.Action {
	case dsl.Run:
		r.note("runs the command:", step.Body.Sketch(r))
	case dsl.LLM:
		r.note("asks a model at each run", nil)
		if files := step.With.Entry("files"); files != nil {
			r.note("reads", files.Sketch(r))
		}
	case dsl.Agent:
		r.note("lets an agent choose its own tools at each run, under your permissions", nil)
	case dsl.Call:
		r.note("plays, with all that it does, the playbook", step.Body.Sketch(r))
	case dsl.Ask:
		r.note("waits for your answer", nil)
	case dsl.Tool:
		name, _ := value.Text(step.Body.Sketch(r))
		r.tool(name, step.With.Sketch(r))
	}
}

func (r *reach) tool(name string, with any) {
	tool, err := r.registry.Find(name)
	args, isMap := with.(value.Map)
	if err != nil || with != nil && !isMap {
		r.note("calls "+name+" with", with)
		return
	}
	uses, writes := tool.Paths(args), false
	for _, use := range uses {
		verb := "reads"
		if use.Access == tools.Writing {
			verb, writes = "writes", true
		}
		if verb == "writes" && pattern(`delete|move|rename`).MatchString(name) {
			verb = "changes with " + name
		}
		r.note(verb, use.Path)
	}
	switch effect := tool.EffectFor(args); {
	case effect == tools.Network, effect == tools.Dangerous, effect == tools.Write && !writes, name == "playbook", name == "spawn_agent":
		r.note("calls "+name, value.Shorten(words(args), 300))
	case len(uses) == 0 && tool.Takes(tools.Reading) && args.Get("data") == nil && args.Get("tables") == nil:
		r.note("reads with "+name, words(args))
	}
}

func words(args value.Map) string {
	var pairs []string
	for name, v := range args.All() {
		text, _ := value.Text(v)
		pairs = append(pairs, name+"="+value.Shorten(text, 120))
	}
	return strings.Join(pairs, " ")
}

// when says in words when a playbook will start.
func when(book *dsl.Playbook, now time.Time) (lines []string) {
	for _, trigger := range book.Triggers {
		schedule, err := dsl.ParseSchedule(trigger.Spec)
		if trigger.Kind != "schedule" || err != nil {
			lines = append(lines, "at the "+trigger.Kind+" "+trigger.Spec)
			continue
		}
		next := now
		if zone, err := time.LoadLocation(trigger.Timezone); err == nil && trigger.Timezone != "" {
			next = now.In(zone)
		}
		var times []string
		for range 3 {
			next = schedule.Next(next)
			times = append(times, next.Format("Mon 2006-01-02 15:04"))
		}
		lines = append(lines, fmt.Sprintf("%s and so on (%s, %s)", strings.Join(times, ", "), trigger.Spec, next.Format("MST")))
	}
	return lines
}
