package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"ax/dsl"
	"ax/dsl/value"
)

// previewedItems is how many items of a for_each a preview spells out.
const previewedItems = 20

// Planned is a step that a run would, or might, take.
type Planned struct {
	State  string     `json:"state"`
	Action dsl.Action `json:"action,omitempty"`
	Body   any        `json:"body,omitempty"`
	With   any        `json:"with,omitempty"`
	Notes  []string   `json:"notes,omitempty"`
}

// Preview lists what a job would do, with no host and so with no effect. What
// follows from the inputs is filled in. What depends on a result is left as
// written, and every branch that it could choose is listed.
func Preview(loader Loader, job Job, lookupEnv func(string) (string, bool)) []Planned {
	p := &preview{loader: loader, job: job, lookupEnv: lookupEnv, playing: map[*dsl.Playbook]bool{}}
	p.playbook(job.Playbook, job.Inputs, value.Map{}, "")
	return p.planned
}

type preview struct {
	loader    Loader
	job       Job
	lookupEnv func(string) (string, bool)
	playing   map[*dsl.Playbook]bool
	planned   []Planned
}

var errUnknown = errors.New("known only when the playbook runs")

// sketch is what can be known before a run. Looking up anything else fails the expression.
type sketch struct {
	*preview
	book  *dsl.Playbook
	names value.Map
	known map[string]any // by "table.key"
	env   value.Map      // what the playbook sets; nil where a result decides
}

func (s sketch) Value(name string) any {
	v, ok := s.names.Lookup(name)
	if !ok {
		panic(errUnknown) // expr-lang makes it the expression's error
	}
	return v
}

func (s sketch) Entry(table, key string) (any, bool, error) {
	if v, ok := s.known[table+"."+key]; ok {
		return v, true, nil
	}
	if v, isSet := s.env.Lookup(key); table == "env" && v != nil {
		text, err := value.Text(v)
		return text, true, err
	} else if text, ok := s.lookupEnv(key); table == "env" && ok && !isSet {
		return text, true, nil
	}
	return nil, false, errUnknown
}

func (s sketch) Now() (time.Time, error) { return s.job.Started, nil }

// under returns the sketch inside a playbook or a state that has these settings.
func (s sketch) under(settings dsl.Settings) sketch {
	inner := s
	variables, _ := settings.Env.Sketch(s).(value.Map)
	for _, name := range variables.Keys() {
		v, _ := settings.Env.Entry(name).Eval(s)
		inner.env = inner.env.With(name, v)
	}
	return inner
}

func (p *preview) playbook(book *dsl.Playbook, inputs any, env value.Map, label string) {
	p.playing[book] = true
	defer delete(p.playing, book)
	s := sketch{preview: p, book: book, known: map[string]any{}, env: env}
	s.names = value.MapOf("run", value.MapOf("started", value.From(p.job.Started), "workspace", p.job.Workspace), "trigger", p.job.Trigger)
	if inputs != nil {
		s.names = s.names.With("inputs", inputs)
	}
	if vars, err := book.Vars.Eval(s); err == nil && vars != nil {
		for name, v := range vars.(value.Map).All() {
			if !book.Assigns(name) {
				s.known["vars."+name] = v
			}
		}
	}
	s = s.under(book.Settings)
	s.machine(book.Main, label)
	if book.Finally != nil {
		s.machine(book.Finally, join(label, "finally"))
	}
}

func (s sketch) machine(m *dsl.Machine, label string) {
	// possible has a spare place for the end. A jump back may open earlier states, so start over after each.
	possible, listed := make([]bool, len(m.States)+1), make([]bool, len(m.States))
	possible[0] = true
	for i := 0; i < len(m.States); i++ {
		if listed[i] || !possible[i] && !m.Parallel {
			continue
		}
		listed[i] = true
		resume := i
		for _, next := range s.state(m.States[i], i, join(label, m.States[i].Name)) {
			if !possible[next] {
				possible[next], resume = true, min(resume, next-1)
			}
		}
		i = resume
	}
}

// state lists a state, and returns where the machine may go from it.
func (s sketch) state(state *dsl.State, index int, label string) (next []int) {
	var notes []string
	decide := func(condition *dsl.Template, note string) (may, must bool) {
		if condition == nil {
			return true, true
		}
		v, err := condition.Eval(s)
		if err != nil {
			notes = append(notes, note+condition.Source())
		}
		return v != false, v == true
	}
	if state.ForEach == nil {
		runs, always := decide(state.If, "only if ")
		if !always || state.Once != nil {
			next = append(next, index+1)
		}
		if !runs {
			return next
		}
	}
	falls := state.Action != dsl.Fail || state.Continue
	for _, rule := range state.Next {
		may, must := decide(rule.If, "then "+rule.To.Name+" if ")
		if falls && may {
			next = append(next, rule.To.Index)
		}
		falls = falls && !must
	}
	if falls {
		next = append(next, index+1)
	}
	if state.OnError != nil {
		next, notes = append(next, state.OnError.Index), append(notes, "on failure, "+state.OnError.Name)
	}
	for _, check := range state.Verify {
		text, _ := value.Text(check.Body.Sketch(s))
		notes = append(notes, strings.Join(strings.Fields(fmt.Sprint("verify ", check.Kind, " ", text)), " "))
	}
	s.items(state, label, notes)
	return next
}

func (s sketch) items(state *dsl.State, label string, notes []string) {
	v, err := state.ForEach.Eval(s)
	items, known := v.([]any)
	if !known {
		if err != nil {
			notes = append(notes, "for each of "+state.ForEach.Source())
		}
		s.step(state, label, notes)
		return
	}
	for i, it := range items[:min(len(items), previewedItems)] {
		each := s
		each.names = s.names.With(state.ItemName(), it).With("index", i)
		if i == previewedItems-1 && len(items) > previewedItems {
			notes = append(notes, fmt.Sprintf("and %d more items", len(items)-previewedItems))
		}
		if runs, _ := state.If.Eval(each); runs != false {
			each.step(state, fmt.Sprintf("%s[%d]", label, i), notes)
		}
	}
}

func (s sketch) step(state *dsl.State, label string, notes []string) {
	notes = slices.Clip(notes)
	if dir := state.Dir.Sketch(s); dir != nil {
		notes = append(notes, fmt.Sprint("in ", dir))
	}
	if key := state.Once.Sketch(s); key != nil {
		notes = append(notes, fmt.Sprint("unless already done for ", key))
	}
	s = s.under(state.Settings)
	body := state.Body.Sketch(s)
	s.planned = append(s.planned, Planned{State: label, Action: state.Action, Body: body, With: state.With.Sketch(s), Notes: notes})
	switch ref, _ := body.(string); {
	case state.Inner != nil:
		s.machine(state.Inner, label)
	case state.Action == dsl.Value && state.ForEach == nil:
		if v, err := state.Body.Eval(s); err == nil {
			s.known["states."+state.Name] = v
		}
	case state.Action == dsl.Call:
		if child, err := s.loader.Load(ref, s.book.ID); err == nil && !s.playing[child] {
			var inputs any
			if given, err := state.With.Eval(s); err == nil {
				m, _ := given.(value.Map)
				inputs, _ = child.Inputs.Coerce(m)
			}
			s.playbook(child, inputs, s.env, label)
		}
	}
}
