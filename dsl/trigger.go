package dsl

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // a Windows PC has no zone database
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/robfig/cron/v3"
	"go.yaml.in/yaml/v3"

	"ax/dsl/source"
	"ax/dsl/value"
)

// The kinds of trigger.
const (
	OnSchedule = "schedule"
	OnWatch    = "watch"
	OnWebhook  = "webhook"
	OnHotkey   = "hotkey"
)

// What becomes of a firing that was missed, or that comes while the last run is still at work.
const (
	MissedOnce   = "once"
	MissedSkip   = "skip"
	OverlapSkip  = "skip"
	OverlapQueue = "queue"
	OverlapAllow = "allow"
)

var triggerKinds = []string{OnSchedule, OnWatch, OnWebhook, OnHotkey}

// MissedType is the type of a trigger's missed.
func MissedType() *value.Type { return enumType(MissedOnce, MissedSkip) }

// OverlapType is the type of a trigger's overlap.
func OverlapType() *value.Type { return enumType(OverlapSkip, OverlapQueue, OverlapAllow) }

// Trigger says when a playbook starts by itself.
type Trigger struct {
	Kind            string
	Spec            string // the cron line, path pattern, name or key
	Timezone        string
	Missed, Overlap string    // empty for the default
	With            *Template // the inputs
}

// atTrigger is the phase of a trigger's with, at which there is no run yet.
const atTrigger phase = -1

func errNoRunYet(name string) error {
	return fmt.Errorf("a trigger's with comes before the run, and cannot use %s: it has trigger, env, secrets and now()", name)
}

func (p *parser) trigger(node *yaml.Node) (t Trigger) {
	keys := map[string]*yaml.Node{}
	for key, v := range p.Known(node, "a trigger", names(triggerKeys)) {
		switch keys[key.Value] = key; {
		case key.Value == "with":
			t.With = p.mapTemplate(v, "with")
		case key.Value == "missed":
			p.decode(v, key.Value, MissedType(), &t.Missed)
		case key.Value == "overlap":
			p.decode(v, key.Value, OverlapType(), &t.Overlap)
		case key.Value == "timezone":
			p.decode(v, key.Value, value.StringType, &t.Timezone)
			if _, err := ParseZone(t.Timezone); err != nil {
				p.Report(source.At(v), "%v", err)
			}
		case t.Kind != "":
			p.Report(source.At(key), "this trigger is already a %s: start another with \"- %s:\"", t.Kind, key.Value)
		default:
			t.Kind = key.Value
			p.decode(v, key.Value, value.StringType, &t.Spec)
			if err := t.checkSpec(); err != nil {
				p.Report(source.At(v), "%s %q: %v", t.Kind, t.Spec, err)
			}
		}
	}
	if t.Kind == "" && node.Kind == yaml.MappingNode {
		p.Report(source.At(node), "a trigger needs one of: %s", strings.Join(triggerKinds, ", "))
	}
	for name, kinds := range map[string][]string{"timezone": {OnSchedule}, "missed": {OnSchedule, OnWatch}, "overlap": {OnSchedule, OnWatch, OnWebhook}} {
		if key := keys[name]; key != nil && t.Kind != "" && !slices.Contains(kinds, t.Kind) {
			p.Report(source.At(key), "%s means nothing to a %s", name, t.Kind)
		}
	}
	return t
}

func (t Trigger) checkSpec() (err error) {
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	switch {
	case t.Spec == "":
		err = errors.New("it is empty")
	case strings.Contains(t.Spec, openHole):
		err = errors.New("it is read before any run, and so cannot hold an expression")
	case t.Kind == OnSchedule:
		_, err = ParseSchedule(t.Spec)
	case t.Kind == OnHotkey:
		_, err = ParseHotkey(t.Spec)
	case t.Kind == OnWebhook && strings.ContainsFunc(t.Spec, isOdd):
		err = errors.New("a name has only letters, digits, - and _")
	case t.Kind == OnWatch && !doublestar.ValidatePattern(strings.ReplaceAll(t.Spec, `\`, "/")):
		err = errors.New("a [ or { is never closed")
	}
	return err
}

// ParseZone reads the name of a time zone. An empty one is this computer's.
func ParseZone(name string) (*time.Location, error) {
	if name == "" {
		return time.Local, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("unknown time zone %q: write it like Asia/Seoul", name)
	}
	return zone, nil
}

// ParseSchedule reads five cron fields, or a descriptor such as @daily or @every 10m.
func ParseSchedule(spec string) (cron.Schedule, error) {
	if strings.Contains(spec, "TZ=") {
		return nil, errors.New("give the zone in the trigger's timezone")
	}
	fields := strings.Fields(spec)
	if len(fields) > 1 && fields[0] == "@every" {
		interval, err := value.ParseDuration(strings.Join(fields[1:], ""))
		if err == nil && (interval < time.Second || interval%time.Second != 0) {
			err = errors.New("the interval must be whole seconds, from 1s")
		}
		return cron.Every(interval), err
	}
	if len(fields) == 5 {
		fields[4] = sundayAsZero(fields[4])
	}
	schedule, err := cron.ParseStandard(strings.Join(fields, " "))
	if err == nil && schedule.Next(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)).IsZero() {
		return nil, errors.New("no such day ever comes")
	}
	return schedule, err
}

// sundayAsZero rewrites a Sunday at the end of the week, as 7 or in FRI-SUN, which every cron but this parser takes.
func sundayAsZero(weekdays string) string {
	days := strings.Split(strings.ToLower(weekdays), ",")
	for i, day := range days {
		span, step, hasStep := strings.Cut(day, "/")
		from, to, _ := strings.Cut(span, "-")
		first, err := strconv.Atoi(from)
		if err != nil {
			first = slices.Index([]string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}, from)
		}
		stride, _ := strconv.Atoi(step)
		switch {
		case span == "7", span == "7-7":
			days[i] = "0"
		case to != "7" && (to != "sun" || first == 0):
		case !hasStep:
			days[i] = from + "-6,0"
		case stride > 0 && (7-first)%stride == 0:
			days[i] = from + "-6/" + step + ",0"
		default:
			days[i] = from + "-6/" + step
		}
	}
	return strings.Join(days, ",")
}
