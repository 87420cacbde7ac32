package app

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"ax/dsl"
	"ax/dsl/value"
)

// ErrTriggerEdited means that a playbook no longer has the trigger that fired.
var ErrTriggerEdited = errors.New("its trigger has been edited")

// triggerEnv is what a trigger's with sees.
type triggerEnv struct {
	session *Session
	trigger value.Map
}

func (e triggerEnv) Value(string) any { return e.trigger } // the checker allows no other name

func (e triggerEnv) Now() (time.Time, error) { return value.From(time.Now()).(time.Time), nil }

func (e triggerEnv) Entry(table, key string) (any, bool, error) {
	if table == "env" {
		text, isSet := os.LookupEnv(key)
		return text, isSet, nil
	}
	reference, err := e.session.secrets.Reference(key)
	return reference, reference != nil, err
}

// TriggerInputs gives the inputs with which a schedule plays the loaded playbook: those of its trigger's with, under the plan's own.
func (s *Session) TriggerInputs(d Definition, trigger value.Map) (value.Map, error) {
	triggers := d.Plan.triggers(s.Playbook)
	fits := func(t dsl.Trigger) bool { return t.Kind == d.Kind && t.Spec == d.Spec }
	at := d.Position
	if at >= len(triggers) || !fits(triggers[at]) {
		at = slices.IndexFunc(triggers, fits)
	}
	if at < 0 {
		return value.Map{}, ErrTriggerEdited
	}
	var inputs value.Builder
	for _, input := range s.Playbook.Inputs.Fields {
		if _, isGiven := d.Plan.Inputs.Lookup(input.Name); isGiven || triggers[at].With.Entry(input.Name) == nil {
			continue
		}
		v, err := triggers[at].With.Entry(input.Name).Eval(triggerEnv{s, trigger})
		if err != nil {
			return value.Map{}, invalidf("the input %s: %s", input.Name, s.secrets.MaskText(err.Error()))
		}
		inputs.Set(input.Name, v)
	}
	all := value.Merge(inputs.Map(), d.Plan.Inputs)
	if _, err := s.Playbook.Inputs.Coerce(all); err != nil {
		return all, invalidf("the inputs of %s: %s", s.Playbook.Name, s.secrets.MaskText(err.Error()))
	}
	return all, nil
}

// Cause is what a run of this schedule sees as trigger, with the fields that its kind adds.
func (s Schedule) Cause(at time.Time, fields ...any) value.Map {
	return value.Merge(value.MapOf("kind", s.Kind, "schedule", s.ID, "time", value.From(at)), value.MapOf(fields...))
}

// checkUnattended finds what would stop every run of a trigger before its first step.
func (s *Session) checkUnattended(d Definition, t dsl.Trigger) error {
	for name, v := range d.Plan.Inputs.All() {
		field := s.Playbook.Inputs.Field(name)
		if field == nil {
			return fmt.Errorf("it has no input %q", name)
		}
		if _, err := field.Type.Coerce(v); err != nil && v != nil {
			return fmt.Errorf("the input %s: %w", name, err)
		}
	}
	for _, input := range s.Playbook.Inputs.Fields {
		if d.Plan.Inputs.Get(input.Name) == nil && !input.Optional && t.With.Entry(input.Name) == nil {
			return fmt.Errorf("nothing gives the input %s: add %[1]s=VALUE to the schedule, a default to the input, or a with to the trigger", input.Name)
		}
	}
	if d.Kind != dsl.OnSchedule && d.Kind != dsl.OnHotkey { // what a file or a request brings is known only then
		return nil
	}
	_, err := s.TriggerInputs(d, Schedule{Definition: d}.Cause(time.Now(), "missed", false))
	return err
}
