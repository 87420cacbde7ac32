package daemon

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/live"
	"ax/internal/config"
	"ax/internal/store"
)

const day = 24 * time.Hour

func TestSleep(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.add("once", "triggers: {schedule: '0 9 * * *', timezone: Asia/Seoul}\n"+trivial)
	w.add("skip", "triggers: {schedule: '0 8 * * *', timezone: Asia/Seoul, missed: skip}\n"+trivial)
	w.begin("2031-01-01T00:00:00+09:00")
	w.start()
	w.pass(3*day + 12*time.Hour)
	w.idle()
	w.pass(20 * time.Hour)
	w.idle()
	w.pass(-2 * day) // the clock is set back, and comes by the same times again
	w.pass(2 * day)
	w.idle()
	w.expect("time", "01-04 09:00 +09", "01-05 08:00 +09")
	w.expect("missed", "true", "false")
	w.pass(-365*day + time.Minute) // it had been a year ahead
	w.pass(2 * time.Hour)
	w.expect("time", "01-04 09:00 +09", "01-05 08:00 +09", "01-05 09:00 +09")
}

func TestDaylightSavingAndSundays(t *testing.T) {
	for _, c := range []struct {
		cron, from string
		want       []string
	}{
		{"30 2 * * *", "2031-03-08T12:00:00-05:00", []string{"03-09 03:00 -04", "03-10 02:30 -04"}},
		{"30 1 * * *", "2031-11-01T12:00:00-04:00", []string{"11-02 01:30 -04", "11-03 01:30 -05"}},
		{"0 9 * * 7", "2031-01-04T08:00:00-05:00", []string{"01-05 09:00 -05"}},
	} {
		t.Run(c.cron, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.add("p", "triggers: {schedule: '"+c.cron+"', timezone: America/New_York, missed: skip}\n"+trivial)
			w.begin(c.from)
			w.start()
			for range 2 * 50 {
				w.pass(30 * time.Minute)
				w.idle()
			}
			w.expect("time", c.want...)
		})
	}
}

func TestOverlap(t *testing.T) {
	for setting, want := range map[string]struct{ atOnce, inAll int }{"": {1, 1}, ", overlap: queue": {1, 2}, ", overlap: allow": {3, 3}} {
		t.Run(setting, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.add("p", "triggers: {schedule: '* * * * *'"+setting+"}\n"+gated)
			w.begin("2031-01-01T00:00:00Z")
			w.start()
			for range 3 {
				w.pass(time.Minute)
			}
			w.expect("status", slices.Repeat([]string{"running"}, want.atOnce)...)
			w.write("go", "")
			w.idle()
			w.expect("status", slices.Repeat([]string{"succeeded"}, want.inAll)...)
		})
	}
}

func TestFailedAndWaitingRunsNotifyAndBlockNothing(t *testing.T) {
	for playbook, ending := range map[string]struct {
		status, notice string
		notices        int
	}{"{fail: no stock}": {"failed", "p failed: no stock", 1}, "{ask: 'Ship it?'}": {"waiting", "p is waiting for you: Ship it?", 2}} {
		t.Run(ending.status, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.add("p", "triggers: {schedule: '* * * * *'}\nstates:\n  a: "+playbook)
			w.begin("2031-01-01T00:00:00Z")
			w.start()
			for range 2 {
				w.pass(time.Minute)
				w.idle()
			}
			w.expect("status", ending.status, ending.status)
			w.until("the user is told", func() bool { return len(w.notices(ending.notice)) == ending.notices })
			if listed, err := w.app.Schedules(); err != nil || listed[0].Last.ID != w.field("id")[1] {
				t.Errorf("listed %+v, %v", listed, err)
			}
		})
	}
}

func TestEditsTakeEffect(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const daily = "triggers: {schedule: '0 9 * * *', timezone: UTC}\n"
	added := w.add("p", daily+trivial)
	w.begin("2031-01-01T09:00:00Z")
	w.start()
	w.write("p.yaml", daily+"states:\n  a: {tool: no_such_tool}\n")
	w.until("the fault is told", func() bool { return len(w.notices("no_such_tool")) > 0 })
	w.must(w.d.Close())
	w.start()
	for range 3 {
		w.pass(day)
		w.idle()
	}
	if told := w.notices(""); len(told) != 1 || len(w.field("id")) > 0 {
		t.Errorf("told %q, and ran %v", told, w.field("id"))
	}
	w.write("p.yaml", "triggers: {schedule: '0 10 * * *', timezone: UTC}\n"+trivial)
	w.expect("time", "01-03 10:00 +00") // by the test's clock, the edit was made years ago
	if listed, _ := w.app.Schedules(); len(listed) != 1 || listed[0].ID != added.ID || listed[0].Problem != "" {
		t.Errorf("listed %+v", listed)
	}
}

func TestARemovedTriggerStaysRemoved(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const both = "triggers: [{schedule: '@daily'}, {hotkey: ctrl+alt+r}]\n"
	w.must(w.app.RemoveSchedules(w.add("p", both+trivial).ID))
	w.write("p.yaml", both+trivial+"  b: {value: 2}\n")
	if listed, err := w.app.Schedules(); err != nil || len(listed) != 1 || listed[0].Kind != "hotkey" {
		t.Errorf("listed %+v, %v", listed, err)
	}
}

func TestPausedTimesAreNotMadeUp(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.add("p", "triggers: {schedule: '@daily', timezone: UTC}\n"+trivial)
	w.begin("2031-01-01T12:00:00Z")
	w.start()
	w.must(w.app.PauseSchedules("", true))
	w.pass(2 * day)
	w.must(w.db.PauseSchedules("", false, *w.clock.Load()))
	w.pass(time.Minute)
	w.idle()
	w.pass(day)
	w.expect("time", "01-04 00:00 +00")
}

func TestOneDaemonAndOneClaim(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	if _, running := Find(w.app); running {
		t.Error("found a daemon before there was one")
	}
	s := w.add("p", "triggers: {schedule: '0 0 1 1 *'}\n"+trivial)
	claim := store.Claim{Schedule: s.ID, Since: s.Row.Since, To: s.Next[0]}
	if won, err := w.db.ClaimTimes([]store.Claim{claim, claim}); err != nil || !slices.Equal(won, []bool{true, false}) {
		t.Errorf("won %v, %v", won, err)
	}
	w.start()
	if _, err := Start(live.New(w.app), Settings{}); !errors.Is(err, ErrRunning) {
		t.Errorf("a second daemon gets %v", err)
	}
	if address, running := Find(w.app); !running || address != w.d.Address {
		t.Errorf("found %v", address)
	}
	if info, err := os.Stat(file(w.app, tokenFile)); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the token's file: %v, %v", info, err)
	}
	if stopped, err := Stop(t.Context(), w.app); !stopped || err != nil {
		t.Errorf("stopped: %v, %v", stopped, err)
	}
}

func TestALongWaitParks(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const minutely = "triggers: {schedule: '* * * * *'}\n"
	w.add("items", minutely+"states:\n  each:\n    for_each: [a, b]\n    states:\n      send: {run: 'echo ${{ item }} >> sent'}\n      rest: {wait: 2h}\n")
	w.begin("2031-01-01T00:00:00Z")
	w.start()
	for range 2 { // the second time overlaps
		w.pass(time.Minute)
		w.idle()
	}
	w.expect("status", "waiting")
	due, err := w.app.Due(time.Now().Add(2*time.Hour + time.Second))
	early, _ := w.app.Due(time.Now().Add(time.Hour))
	if sent, _ := os.ReadFile(filepath.Join(w.dir, "sent")); err != nil || len(due) != 1 || len(early) > 0 || string(sent) != "a\n" || len(w.notices("")) > 0 {
		t.Errorf("due %v, early %v, sent %q, told %q, %v", due, early, sent, w.notices(""), err)
	}
	w.add("limited", minutely+"states:\n  a: {wait: 2h, timeout: 100ms}\n")
	w.expect("status", "waiting", "failed")
}

func TestAQuestionFromTheCommandLineTimesOut(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.play("states:\n  q: {ask: 'Go?', timeout: 1s, on_error: continue}\n  a: {value: 1}\n")
	w.play("states:\n  q: {ask: 'Go?'}\n")
	w.start()
	w.expect("status", "succeeded", "waiting")
}

func TestACleanStopCancelsNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.add("p", "triggers: {schedule: '0 0 1 1 *'}\nstates:\n  a: {run: 'echo a >> log; while [ ! -e go ]; do sleep 0.01; done'}\n  w: {wait: 50ms}\n  b: {run: echo b >> log}\nfinally:\n  c: {run: 'echo ${{ run.status }} >> log'}\n")
	w.begin("2030-12-31T23:59:00Z")
	w.start()
	w.pass(day)
	log := func() string {
		data, _ := os.ReadFile(filepath.Join(w.dir, "log"))
		return string(data)
	}
	w.until("the step is under way", func() bool { return log() != "" })
	go func() {
		<-w.d.leaving.Done()
		time.Sleep(5 * testBeat)
		w.write("go", "")
	}()
	w.must(w.d.Close())
	w.expect("status", "waiting")
	w.start()
	if w.expect("status", "succeeded"); log() != "a\nb\nsucceeded\n" {
		t.Errorf("the steps were %q", log())
	}
}

func TestTwoHundredRunsAtOnce(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("p.yaml", "inputs: {n: int}\nstates:\n  a: {run: 'while [ ! -e go ]; do sleep 0.5; done; echo x > ${{ inputs.n }}.out'}\n")
	for n := range 200 {
		_, err := w.app.AddSchedules(app.Plan{Ref: "p.yaml", Workspace: w.dir, Cron: "0 0 1 1 *", Inputs: value.MapOf("n", n)})
		w.must(err)
	}
	w.start()
	w.pass(366 * day)
	w.until("all are at work", func() bool { return len(w.d.Hub.Running()) == 200 })
	w.write("go", "")
	w.idle()
	w.expect("status", slices.Repeat([]string{"succeeded"}, 200)...)
	if made, _ := filepath.Glob(filepath.Join(w.dir, "*.out")); len(made) != 200 {
		t.Errorf("%d files", len(made))
	}
}

func TestRetention(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	const once = "states:\n  a: {run: echo x >> log, once: key}\n"
	old, waiting, held, turn := w.play(once).Run, w.play("states:\n  q: {ask: 'Go?'}\n").Run, w.play(trivial).Run, w.play("states:\n  a: {fail: 'no'}\n").Run
	chat := filepath.Join(w.app.Home, "chats", "c")
	w.must(errors.Join(os.MkdirAll(chat, 0o700), os.WriteFile(filepath.Join(chat, "chat.json"), fmt.Appendf(nil, `{"format":1,"id":"c","holder":%q,"turn":{"run":%q}}`, held, turn), 0o600)))
	for age, want := range map[time.Duration]int{time.Hour: 0, 0: 1} {
		if pruned, err := Prune(t.Context(), w.app, age, true); err != nil || pruned.Runs != want || len(w.field("id")) != 4 {
			t.Errorf("a dry run for %v: %+v, %v", age, pruned, err)
		}
	}
	w.app.Config = func() (config.Config, error) { return config.Config{Retention: time.Nanosecond}, nil }
	w.start()
	w.until("one is pruned", func() bool { return slices.Equal(w.field("id"), []string{waiting, held, turn}) })
	w.play(once)
	log, _ := os.ReadFile(filepath.Join(w.dir, "log"))
	if _, err := w.app.Standing(old); !errors.Is(err, app.ErrNotBegun) || strings.Count(string(log), "x") != 1 {
		t.Errorf("the pruned run gives %v, and its work was done so: %q", err, log)
	}
}
