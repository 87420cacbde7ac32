//go:build unix

package daemon

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"ax/internal/app"
	"ax/internal/app/live"
	"ax/internal/store"
)

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkIdle holds 1,000 schedules, each of its own file, for ten seconds at a time.
func BenchmarkIdle(b *testing.B) {
	w := newWorld(b)
	for n := range 1000 {
		w.add(fmt.Sprint("p", n), "triggers: {schedule: '0 0 29 2 *'}\n"+trivial)
	}
	d, err := Start(live.New(w.app), Settings{})
	w.must(err)
	defer d.Close()
	time.Sleep(2 * time.Second)
	before := processorTime()
	for b.Loop() {
		time.Sleep(10 * time.Second)
	}
	b.ReportMetric(100*float64(processorTime()-before)/float64(b.Elapsed()), "%core")
}

// BenchmarkHistory opens the database of 100,000 runs anew, as ax runs does.
func BenchmarkHistory(b *testing.B) {
	w := newWorld(b)
	runs := make([]store.Run, 100_000)
	for n := range runs {
		runs[n] = store.Run{ID: fmt.Sprintf("%021d", n), Status: "succeeded", Playbook: "report", Workspace: w.dir, Started: time.Unix(int64(n), 0)}
	}
	w.must(w.db.PutRuns(runs))
	b.Setenv("AX_HOME", w.app.Home)
	for b.Loop() {
		a, err := app.New()
		w.must(err)
		if listed, err := a.Runs(store.RunFilter{Limit: 50}); len(listed) != 50 || a.Close() != nil {
			b.Fatal(len(listed), err)
		}
	}
}
