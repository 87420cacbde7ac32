package launcher

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ax/internal/launcher/calendar"
	"ax/internal/launcher/widgets"
)

// Widget is a card above the rows of an empty box.
type Widget struct {
	Name    string   `json:"name"`
	Title   string   `json:"title"`
	Tone    string   `json:"tone"`
	Value   string   `json:"value,omitempty"`
	Lines   []string `json:"lines"`
	Meters  []Meter  `json:"meters"`
	Problem string   `json:"problem,omitempty"`
	Actions []Action `json:"actions"`
}

// Meter is a bar.
type Meter struct {
	Label   string  `json:"label"`
	Percent float64 `json:"percent"`
}

type widgetKind struct {
	name, title, tone string
	every             time.Duration
	read              func(context.Context, *Widget) error
}

func (l *Launcher) widgetKinds() []widgetKind {
	return []widgetKind{
		{"performance", l.say("Performance"), "blue", 2 * time.Second, l.readPerformance},
		{"pomodoro", l.say("Pomodoro"), "red", time.Second / 2, l.readPomodoro},
		{"note", l.say("Quick notes"), "yellow", time.Second, l.readNotes},
		{"weather", l.say("Weather"), "blue", time.Minute, l.readWeather},
		{"calendar", l.say("Calendar"), "purple", time.Minute, l.readCalendar},
		{"battery", l.say("Battery"), "green", 10 * time.Second, l.readBattery},
	}
}

// widgets gives those that are switched on, as last read. The lock must be held.
func (l *Launcher) widgets() (shown []Widget) {
	kinds := l.widgetKinds()
	for _, name := range l.Settings().Widgets {
		widget, isRead := l.readings[name]
		if kind := item(kinds, slices.IndexFunc(kinds, func(k widgetKind) bool { return k.name == name })); !isRead {
			widget = Widget{Name: name, Title: kind.title, Tone: kind.tone}
		}
		shown = append(shown, widget)
	}
	return shown
}

// watchWidgets keeps the widgets current until ctx ends. A slow one holds up no other.
func (l *Launcher) watchWidgets(ctx context.Context) {
	for _, kind := range l.widgetKinds() {
		if !slices.Contains(l.Settings().Widgets, kind.name) {
			continue
		}
		go func() {
			for ticks := time.Tick(kind.every); ctx.Err() == nil; {
				l.readWidget(ctx, kind)
				select {
				case <-ticks:
				case <-ctx.Done():
				}
			}
		}()
	}
}

func (l *Launcher) readWidget(ctx context.Context, kind widgetKind) {
	widget := Widget{Name: kind.name, Title: kind.title, Tone: kind.tone}
	if err := kind.read(ctx, &widget); ctx.Err() != nil {
		return
	} else if err != nil {
		widget.Problem = err.Error()
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	before := l.readings[kind.name]
	if l.readings[kind.name] = widget; len(l.view.Widgets) > 0 && !sameWidget(before, widget) {
		v := l.view
		v.Widgets = l.widgets()
		l.publish(v)
	}
}

func sameWidget(a, b Widget) bool {
	return a.Title == b.Title && a.Value == b.Value && a.Problem == b.Problem &&
		slices.Equal(a.Lines, b.Lines) && slices.Equal(a.Meters, b.Meters) && sameActions(a.Actions, b.Actions)
}

func (l *Launcher) readPerformance(ctx context.Context, w *Widget) error {
	now, err := widgets.ReadPerformance(ctx)
	if err == nil {
		w.Meters = []Meter{{"CPU", now.CPU}, {l.say("Memory"), now.Memory}, {l.say("Disk"), now.Disk}}
	}
	return err
}

func (l *Launcher) phaseName(phase widgets.Phase) string {
	return map[widgets.Phase]string{"work": l.say("Focus"), "break": l.say("Break"), "long-break": l.say("Long break")}[phase]
}

func (l *Launcher) announcePhase(_, next widgets.Phase) {
	l.desk.Announce("", l.say("Pomodoro"), l.say("Next: %s", l.phaseName(next)))
}

func (l *Launcher) readPomodoro(_ context.Context, w *Widget) error {
	state := l.pomodoro.State()
	w.Value, w.Lines = fmt.Sprintf("%d:%02d", state.Seconds/60, state.Seconds%60), []string{l.phaseName(state.Phase)}
	w.Meters = []Meter{{Percent: 100 - 100*float64(state.Seconds)/float64(max(1, state.Total))}}
	press := func(label string, do func()) {
		w.Actions = append(w.Actions, Action{Label: label, do: func() error { do(); return nil }})
	}
	if state.Running {
		press(l.say("Pause"), l.pomodoro.Pause)
	} else if press(l.say("Start"), l.pomodoro.Start); state.Seconds < state.Total {
		press(l.say("Reset"), l.pomodoro.Reset)
	}
	return nil
}

func (l *Launcher) readNotes(_ context.Context, w *Widget) error {
	notes, err := l.store.QuickNotes(3)
	for _, note := range notes {
		w.Lines = append(w.Lines, oneLine(note.Text))
	}
	w.Actions = []Action{{Label: l.say("Add"), do: l.showNotes}}
	return err
}

func (l *Launcher) readWeather(ctx context.Context, w *Widget) error {
	settings := l.Settings().Weather
	if settings.Place == "" {
		return errors.New(l.say("Set %s in config.yaml.", "launcher.weather.place"))
	}
	_, network, err := l.app.Reach()
	if err != nil {
		return err
	}
	report, err := l.weather.Report(ctx, network.Client(), settings.Place, settings.Server)
	if err == nil {
		w.Title, w.Value = report.Place, fmt.Sprintf("%.0f°", report.Temperature)
		w.Lines = []string{l.say(report.Summary), fmt.Sprintf("%.0f° / %.0f°", report.Low, report.High), report.Credit}
	}
	return err
}

func (l *Launcher) readCalendar(_ context.Context, w *Widget) error {
	files, now := l.Settings().Calendars, time.Now()
	if len(files) == 0 {
		return errors.New(l.say("Set %s in config.yaml.", "launcher.calendars"))
	}
	events, err := calendar.Between(files, now, now.AddDate(0, 0, 7))
	for _, event := range events[:min(len(events), 3)] {
		start, layout := event.Start.Local(), "1/2 15:04"
		if event.AllDay {
			start, layout = event.Start, "1/2"
		} else if start.Format(time.DateOnly) == now.Format(time.DateOnly) {
			layout = "15:04"
		}
		w.Lines = append(w.Lines, start.Format(layout)+"\t"+event.Title)
	}
	if len(events) == 0 && err == nil {
		w.Lines = []string{l.say("Nothing in the next 7 days")}
	}
	return err
}

func (l *Launcher) readBattery(ctx context.Context, w *Widget) error {
	battery, err := widgets.ReadBattery(ctx)
	if err != nil || !battery.Present {
		w.Lines = []string{l.say("No battery")}
		return err
	}
	w.Value, w.Meters = fmt.Sprintf("%d%%", battery.Percent), []Meter{{Percent: float64(battery.Percent)}}
	if battery.Charging {
		w.Lines = []string{l.say("Charging")}
	} else if battery.PluggedIn {
		w.Lines = []string{l.say("Plugged in")}
	}
	return nil
}
