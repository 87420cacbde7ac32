package desktop

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/live"
	"ax/internal/config"
	"ax/internal/launcher/finder"
	"ax/ui/launcher"
)

// A key that is held down repeats. A press counts only after this much quiet.
const (
	toggleQuiet = 100 * time.Millisecond
	runQuiet    = 700 * time.Millisecond // longer than the wait for the first repeat
)

type binding struct {
	quiet time.Duration
	do    func()
}

type hotkeys struct {
	launcher string // the key that opens it now
	offered  string // the taken key for which others were offered

	mutex   sync.Mutex
	bound   map[string]binding
	pressed map[string]time.Time
	runs    map[string]string // by key, its latest run
}

// spelled gives keys such as "control + alt+k" in one spelling, "Ctrl+Alt+K".
func spelled(keys string) (string, error) {
	aliases := map[string]string{
		"ctrl": "Ctrl", "control": "Ctrl", "alt": "Alt", "option": "Alt", "shift": "Shift", "super": "Super", "win": "Super", "meta": "Super", "cmd": "Super", "command": "Super",
	}
	parts := strings.Split(strings.ToLower(strings.ReplaceAll(keys, " ", "")), "+")
	key, held := parts[len(parts)-1], map[string]bool{}
	for _, part := range parts[:len(parts)-1] {
		if held[aliases[part]] = true; aliases[part] == "" {
			return "", fmt.Errorf("%q is not Ctrl, Alt, Shift or Super", part)
		}
	}
	number, _ := strconv.Atoi(strings.TrimPrefix(key, "f"))
	isFunction := number >= 1 && number <= 24 && key == fmt.Sprint("f", number)
	switch isSign := len(key) == 1 && strings.Contains("abcdefghijklmnopqrstuvwxyz0123456789`-=[]\\;',./", key); {
	case !isSign && !isFunction && !slices.Contains(strings.Fields("space enter tab escape backspace delete home end left right up down"), key):
		return "", fmt.Errorf("%q is not a letter, a digit, F1 to F24 or a key such as Space", key)
	case !isFunction && !held["Ctrl"] && !held["Alt"] && !held["Super"]:
		return "", errors.New("without Ctrl, Alt or Super it could no longer be typed")
	}
	modifiers := slices.DeleteFunc([]string{"Ctrl", "Alt", "Shift", "Super"}, func(name string) bool { return !held[name] })
	return strings.Join(append(modifiers, strings.ToUpper(key[:1])+key[1:]), "+"), nil
}

// bindKeys binds what is wanted now, and nothing else. A key that is taken is tried again at each beat.
func (d *Desktop) bindKeys(schedules []app.Schedule) (problems []error) {
	k, settings, wanted := &d.keys, d.Launcher.Settings(), map[string]binding{}
	bind := func(given string, b binding) (keys string, err error) {
		if keys, err = spelled(given); err != nil {
			return "", err
		} else if _, isTwice := wanted[keys]; isTwice {
			return "", errors.New("it is bound twice")
		}
		if _, isBound := k.bound[keys]; !isBound && d.system.Bind(keys, func() { k.press(keys) }) != nil {
			return "", errTaken
		}
		wanted[keys] = b
		return keys, nil
	}
	complain := func(keys string, err error) {
		if err != nil {
			problems = append(problems, errors.New(d.Launcher.Words().Say("The key %s cannot be used: %v", keys, err)))
		}
	}
	toggle := binding{toggleQuiet, d.Launcher.Toggle}
	opener, openerErr := bind(settings.Hotkey, toggle)
	for _, h := range settings.Hotkeys {
		_, err := bind(h.Key, binding{runQuiet, func() { d.showIfFailed(d.fireHotkey(h)) }})
		complain(h.Key, err)
	}
	for _, s := range schedules {
		if s.Kind == dsl.OnHotkey && !s.Paused {
			_, err := bind(s.Spec, binding{runQuiet, func() { d.showIfFailed(d.fireTrigger(s)) }})
			complain(s.Spec+" ("+s.Playbook+")", err)
		}
	}
	var free []string
	if isNews := k.offered != settings.Hotkey; openerErr != nil {
		for _, other := range launcher.Hotkeys {
			if len(free) > 0 && !isNews {
				break
			} else if _, err := bind(other, toggle); err == nil {
				free = append(free, other)
			}
		}
		switch {
		case len(free) == 0:
			problems = append(problems, errors.New(d.Launcher.Words().Say("Another program has %s, and every other key that ax offers. Set launcher.hotkey in config.yaml.", settings.Hotkey)))
		case !errors.Is(openerErr, errTaken):
			complain(settings.Hotkey, openerErr)
		case isNews:
			defer d.Launcher.OfferHotkeys(settings.Hotkey, free)
		}
	}
	if k.offered = ""; len(free) > 0 {
		opener, k.offered = free[0], settings.Hotkey
	}
	k.mutex.Lock()
	before := k.bound
	k.launcher, k.bound = opener, wanted
	k.mutex.Unlock()
	for keys := range before {
		if _, isWanted := wanted[keys]; !isWanted {
			d.system.Unbind(keys)
		}
	}
	return problems
}

var errTaken = errors.New("another program has it")

func (k *hotkeys) press(keys string) {
	k.mutex.Lock()
	b, isBound := k.bound[keys]
	isRepeat := time.Since(k.pressed[keys]) < b.quiet
	k.pressed[keys] = time.Now()
	k.mutex.Unlock()
	if isBound && !isRepeat {
		b.do()
	}
}

// fireHotkey does as Enter would in the launcher, except that a playbook whose inputs are given runs unseen.
func (d *Desktop) fireHotkey(h config.Hotkey) error {
	switch {
	case h.App != "":
		return d.Launcher.LaunchApp(h.App)
	case h.File != "":
		info, err := os.Stat(h.File)
		if err != nil {
			return err
		}
		return d.Launcher.Launch(finder.PathItem(h.File, info.IsDir()))
	case h.Inputs.Len() == 0:
		return d.Launcher.Launch(finder.Item{Kind: finder.Playbook, Title: h.Playbook, Target: h.Playbook})
	}
	workspace, err := d.Launcher.Workspace()
	if err != nil {
		return err
	}
	return d.playUnseen(h.Key, false, live.Request{Ref: h.Playbook, Workspace: workspace, Inputs: h.Inputs, Origin: app.Origin{Trigger: value.MapOf("kind", dsl.OnHotkey)}})
}

func (d *Desktop) fireTrigger(s app.Schedule) error {
	cause := s.Cause(time.Now())
	return d.playUnseen(s.Spec, s.Overlap == dsl.OverlapAllow, live.Request{
		Ref: s.Plan.Ref, Workspace: s.Plan.Workspace, Options: s.Plan.Options, Origin: app.Origin{Trigger: cause},
		Prepare: func(session *app.Session) (value.Map, error) { return session.TriggerInputs(s.Definition, cause) },
	})
}

// playUnseen starts a run without a window. While the key's last run is still at work, it shows that one instead.
func (d *Desktop) playUnseen(keys string, mayOverlap bool, request live.Request) error {
	k := &d.keys
	k.mutex.Lock()
	last := k.runs[keys]
	k.mutex.Unlock()
	if !mayOverlap && slices.Contains(d.hub.Running(), last) {
		return d.Launcher.ShowRun(last)
	}
	id, err := d.hub.Play(request)
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.runs[keys] = id
	return err
}
