package daemon

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ax/engine"
	"ax/internal/app"
)

func TestAWatchedFolderThatComesBackFiresNothingAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("in/old.csv", "1")
	w.add("p", "triggers: {watch: in}\n"+trivial)
	w.start()
	w.must(os.Rename(filepath.Join(w.dir, "in"), filepath.Join(w.dir, "away")))
	w.until("the folder is missed", func() bool { return len(w.notices("cannot watch")) == 1 })
	w.must(os.Rename(filepath.Join(w.dir, "away"), filepath.Join(w.dir, "in")))
	w.settled()
}

func TestBracketsInAWatchMayBePartOfAName(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.add("p", "triggers: {watch: '[월간] 보고/[매출]*.csv'}\n"+trivial)
	w.start()
	w.write("[월간] 보고/[매출] 3월.CSV", "1")
	w.expect("path", "[월간] 보고/[매출] 3월.CSV")
}

func TestAnEditedWatchKeepsWhatWasStillToFire(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("in/old.csv", "1")
	w.write("in/old.txt", "1")
	w.add("p", watching+trivial)
	w.write("in/while-down.csv", "1")
	w.write("p.yaml", strings.Replace(watching, "in/*.csv", "'**/*.{csv,txt}'", 1)+trivial)
	w.start()
	w.settled("in/while-down.csv")
}

func TestAFileThatIsSavedAgainDuringItsRunFiresAgain(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("in/old.csv", "1")
	program := "'" + filepath.ToSlash(os.Args[0]) + "' -test.list=none"
	w.add("p", watching+"states:\n  first: {run: \""+program+"\"}\n  mark: {run: 'echo > ran'}\n  a: {tool: file_read, with: {path: go}, retry: {times: 1000, delay: 10ms, backoff: 1}}\n")
	w.start()
	w.write("in/a.csv", "1")
	w.until("the program has run", func() bool {
		_, err := os.Stat(filepath.Join(w.dir, "ran"))
		return err == nil
	})
	time.Sleep(5 * testBeat)
	w.write("in/a.csv", "corrected")
	w.write("go", "1")
	w.expect("path", "in/a.csv", "in/a.csv")
}

func TestATimeWaitsForAWorkspaceThatIsAway(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.add("p", "triggers: {schedule: '0 9 * * *', timezone: UTC, overlap: allow}\n"+trivial)
	w.begin("2031-01-01T10:00:00Z")
	w.must(os.Rename(w.dir, w.dir+".away"))
	w.start()
	for range 3 {
		w.pass(day)
		w.until("one time waits", func() bool {
			w.d.mutex.Lock()
			defer w.d.mutex.Unlock()
			return len(w.d.jobs) == 1 && len(w.d.queue) == 1 && w.d.queue[0].held
		})
	}
	w.must(os.Rename(w.dir+".away", w.dir))
	w.expect("status", "succeeded")
}

func TestARunThatIsParkedOnATimerCanBePaused(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.add("p", "triggers: {schedule: '0 9 * * *', timezone: UTC}\nstates:\n  a: {wait: 1h}\n")
	w.begin("2031-01-01T10:00:00Z")
	w.start()
	w.pass(day)
	w.expect("status", "waiting")
	w.idle()
	run := w.field("id")[0]
	isDue := func() bool {
		due, err := w.app.Due(time.Now().Add(day))
		w.must(err)
		return len(due) == 1
	}
	if status, err := w.app.Pause(t.Context(), run); err != nil || status != engine.Waiting || isDue() {
		t.Fatalf("after the pause: %s, %v, due: %v", status, err, isDue())
	}
	w.must(w.d.Hub.Resume(run, app.Resumption{}))
	w.until("its timer runs again", isDue)
}
