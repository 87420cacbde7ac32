package dsl

import (
	"errors"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // a Windows PC has no zone database

	"github.com/robfig/cron/v3"
	"go.yaml.in/yaml/v3"

	"ax/dsl/source"
	"ax/dsl/value"
)

var triggerKinds = []string{"schedule", "watch", "webhook", "hotkey"}

// Trigger says when a playbook starts by itself.
type Trigger struct {
	Kind     string // schedule, watch, webhook or hotkey
	Spec     string // the cron line, path pattern, name or key
	Timezone string
	With     *Template // the inputs
}

func (p *parser) trigger(node *yaml.Node) (t Trigger) {
	for key, v := range p.Known(node, "a trigger", append(slices.Clone(triggerKinds), "timezone", "with")) {
		switch {
		case key.Value == "with":
			t.With = p.mapTemplate(v, "with")
		case key.Value == "timezone":
			p.decode(v, key.Value, value.StringType, &t.Timezone)
			if _, err := time.LoadLocation(t.Timezone); err != nil {
				p.Report(source.At(v), "unknown time zone %q: write it like Asia/Seoul", t.Timezone)
			}
		case t.Kind != "":
			p.Report(source.At(key), "this trigger is already a %s: start another with \"- %s:\"", t.Kind, key.Value)
		default:
			t.Kind = key.Value
			p.decode(v, key.Value, value.StringType, &t.Spec)
			if t.Kind != "schedule" {
				break
			}
			if _, err := ParseSchedule(t.Spec); err != nil {
				p.Report(source.At(v), "schedule %q: %v", t.Spec, err)
			}
		}
	}
	if t.Kind == "" && node.Kind == yaml.MappingNode {
		p.Report(source.At(node), "a trigger needs one of: %s", strings.Join(triggerKinds, ", "))
	}
	return t
}

// ParseSchedule reads five cron fields, or a descriptor such as @daily or @every 10m.
func ParseSchedule(spec string) (cron.Schedule, error) {
	if strings.Contains(spec, "TZ=") {
		return nil, errors.New("give the zone in the trigger's timezone")
	}
	fields := strings.Fields(spec)
	if len(fields) == 5 {
		fields[4] = sundayAsZero(fields[4])
	}
	schedule, err := cron.ParseStandard(strings.Join(fields, " "))
	if err == nil && schedule.Next(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return nil, errors.New("no such day ever comes")
	}
	return schedule, err
}

// sundayAsZero rewrites the weekday 7, which every cron but this parser takes for Sunday.
func sundayAsZero(weekdays string) string {
	days := strings.Split(weekdays, ",")
	for i, day := range days {
		if day == "7" || day == "7-7" {
			days[i] = "0"
		} else if from, ok := strings.CutSuffix(day, "-7"); ok {
			days[i] = from + "-6,0"
		}
	}
	return strings.Join(days, ",")
}
