package daemon

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ax/internal/app"
)

const watching = "inputs: {file: path}\ntriggers: {watch: in/*.csv, with: {file: '${{ trigger.path }}'}}\n"

// settled drops a file, and expects it to be the only one to fire after those given.
func (w *world) settled(paths ...string) {
	w.Helper()
	w.expect("path", paths...)
	w.idle()
	w.write("in/z.csv", "1")
	w.expect("path", append(paths, "in/z.csv")...)
}

func TestWatch(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("in/old.csv", "1")
	w.add("p", watching+trivial)
	for _, name := range []string{"while-down.csv", "~$a.csv", "b.csv.crdownload", "c.txt"} {
		w.write("in/"+name, "1")
	}
	w.write("in/empty.csv", "")
	w.start()
	w.expect("file", "in/while-down.csv")
	w.write("in/old.csv", "changed")
	w.expect("file", "in/while-down.csv", "in/old.csv")

	// A share that comes back has nothing new.
	w.must(os.Rename(filepath.Join(w.dir, "in"), filepath.Join(w.dir, "away")))
	w.until("the folder is missed", func() bool { return len(w.notices("cannot watch")) == 1 })
	w.must(os.Rename(filepath.Join(w.dir, "away"), filepath.Join(w.dir, "in")))
	w.must(w.d.Close())
	w.start()
	w.settled("in/while-down.csv", "in/old.csv")
}

func TestFilesWaitForABrokenPlaybook(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("in/old.csv", "1")
	w.write("child.yaml", trivial)
	w.add("p", watching+"states:\n  a: {playbook: child.yaml}\n")
	w.start()
	w.write("child.yaml", "states: {")
	w.write("in/a.csv", "1")
	w.until("the fault is told", func() bool { return len(w.notices("child.yaml")) == 1 })
	w.write("child.yaml", trivial)
	w.settled("in/a.csv")
}

func TestAWatchIgnoresItsOwnOutput(t *testing.T) {
	const output = "  a: {tool: file_write, with: {path: '${{ inputs.file }}.out.csv', content: x}}\n  b: {run: 'echo x >> ${{ inputs.file }}; sleep 0.1'}\n"
	for _, asks := range []string{"", "  q: {ask: 'Go?'}\n"} {
		t.Run(asks, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			w.write("in/old.csv", "1")
			w.add("p", watching+"states:\n"+asks+output)
			w.start()
			if w.write("in/a.csv", "1"); asks != "" {
				w.expect("status", "waiting")
				w.idle()
				_, err := w.app.Answer(t.Context(), w.field("id")[0], "", "yes", app.Audience{})
				w.must(err)
			}
			w.expect("status", "succeeded")
			w.settled("in/a.csv")
		})
	}
}

func TestALoopThroughAProgramIsPaused(t *testing.T) {
	t.Parallel()
	program, err := exec.LookPath("cp")
	if err != nil {
		t.Skip(err)
	}
	w := newWorld(t)
	w.write("in/old.csv", "1")
	w.add("p", watching+"states:\n  a:\n    run: \"'"+filepath.ToSlash(program)+"' ${{ inputs.file }} ${{ inputs.file }}.csv\"\n")
	w.start()
	w.write("in/a.csv", "1")
	w.until("it is paused", func() bool {
		listed, _ := w.app.Schedules()
		return listed[0].Paused && len(w.notices("its own output")) == 1
	})
	w.expect("path", "in/a.csv", "in/a.csv.csv", "in/a.csv.csv.csv")
}

func TestAWatchThatSkipsWhatItMissed(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("in/old.csv", "1")
	s := w.add("p", "triggers: {watch: in, missed: skip}\n"+trivial)
	w.write("in/missed.csv", "1")
	w.clock.Store(new(time.Now().Add(day)))
	w.start()
	w.until("the folder has been looked at", func() bool {
		seen, _ := w.db.Seen(s.ID)
		return seen["missed.csv"].Size == 1
	})
	w.settled()
}

func TestWebhook(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	s := w.add("p", "inputs: {who: string}\ntriggers: {webhook: 주문, with: {who: '${{ trigger.body.who }}'}}\nstates:\n  a: {run: 'echo ${{ inputs.who }} >> log'}\n")
	w.start()
	hook, err := HookOf(w.app, s)
	w.must(err)
	const json, form, tricky = "application/json", "application/x-www-form-urlencoded", "${{ env.HOME }} $(echo hi)"
	for _, c := range []struct {
		hook       Hook
		kind, body string
		want       int
	}{
		{Hook{hook.URL, ""}, json, `{"who":"a"}`, http.StatusUnauthorized},
		{Hook{hook.URL + "x", hook.Token}, json, `{"who":"a"}`, http.StatusUnauthorized},
		{hook, json, `{"who":`, http.StatusBadRequest},
		{hook, json, `{"whom":"a"}`, http.StatusBadRequest},
		{hook, json, strings.Repeat(" ", maxBody+1), http.StatusRequestEntityTooLarge},
		{hook, json, `{"who":"` + tricky + `"}`, http.StatusAccepted},
		{hook, form, `{"who":"김"}`, http.StatusAccepted},
		{hook, form, `who=a+%BC%AD%BF%EF`, http.StatusAccepted},
	} {
		if code, reply := post(c.hook, c.kind, c.body); code != c.want {
			t.Errorf("%.30s: %d %s, want %d", c.body, code, reply, c.want)
		}
	}
	w.idle()
	if log, _ := os.ReadFile(filepath.Join(w.dir, "log")); string(log) != tricky+"\n김\na 서울\n" {
		t.Errorf("the runs got %q", log)
	}
	w.must(w.app.PauseSchedules(s.ID, true))
	if code, _ := post(hook, json, `{"who":"a"}`); code != http.StatusServiceUnavailable {
		t.Errorf("a paused webhook answers %d", code)
	}
}
