package local_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ax/engine"
	"ax/internal/journal"
	"ax/internal/local"
	"ax/tools"
)

// shakyCrew offers each errand to three takers at once. The first to perform it may die.
type shakyCrew struct {
	dir            string
	touches, dies  bool
	losesTheCaller bool
	wasStopping    bool // the caller is lost as it stops the errand
	performed      atomic.Int64
}

var errCallerLost = errors.New("the interpreter is lost")

func (*shakyCrew) Takes(engine.Effect) bool               { return true }
func (*shakyCrew) Briefing() any                          { return nil }
func (*shakyCrew) Alarm(context.Context, time.Time) error { return nil }
func (*shakyCrew) Describe(engine.Effect) string          { return "work" }
func (*shakyCrew) Skipped(engine.Effect) any              { return nil }

func (c *shakyCrew) Offer(ctx context.Context, name string) error {
	if c.wasStopping {
		c.wasStopping = false
		return errors.Join(errCallerLost, os.WriteFile(filepath.Join(c.dir, "steps", name, "stop"), nil, 0o600))
	}
	var takers sync.WaitGroup
	for range 3 {
		takers.Go(func() {
			if errand, _ := local.TakeErrand(ctx, c.dir, name); errand != nil {
				defer errand.Journal.Close()
				_ = errand.Perform(ctx, local.Options{Nodes: c}, func([]string) {})
			}
		})
	}
	if takers.Wait(); c.losesTheCaller {
		c.losesTheCaller = false
		return errCallerLost
	}
	return nil
}

func (c *shakyCrew) Perform(_ context.Context, _ engine.Effect, run tools.Run) engine.Outcome {
	if c.touches {
		_ = run.Touch()
	}
	if c.performed.Add(1) == 1 && c.dies {
		runtime.Goexit()
	}
	return engine.Outcome{Value: 42}
}

func TestAnErrandIsRepeatedOnlyIfThatIsSafe(t *testing.T) {
	for name, c := range map[string]struct {
		crew              *shakyCrew
		idempotent, doubt bool
		performed         int64
	}{
		"offered thrice":       {crew: &shakyCrew{touches: true}, performed: 1},
		"a lost read":          {crew: &shakyCrew{dies: true}, performed: 2},
		"a lost write":         {crew: &shakyCrew{touches: true, dies: true}, doubt: true, performed: 1},
		"a lost idempotent":    {crew: &shakyCrew{touches: true, dies: true}, idempotent: true, performed: 2},
		"a stop that was lost": {crew: &shakyCrew{wasStopping: true}, performed: 1},
		"a result not yet had": {crew: &shakyCrew{touches: true, losesTheCaller: true}, performed: 1},
	} {
		t.Run(name, func(t *testing.T) {
			c.crew.dir = filepath.Join(t.TempDir(), "run")
			created, err := journal.Create(c.crew.dir)
			if err != nil || created.Close() != nil {
				t.Fatal(err)
			}
			for session := range 2 {
				writer, records, openErr := journal.Open(c.crew.dir)
				history, err := local.NewHistory(records)
				if err = errors.Join(openErr, err); err != nil {
					t.Fatal(err)
				}
				host := local.New(writer, history, local.Options{Nodes: c.crew, Crew: c.crew})
				outcome, err := host.Do(t.Context(), engine.Effect{Key: "work", Name: "tool", Scope: engine.Scope{Idempotent: c.idempotent}})
				writer.Close()
				if _, parked := errors.AsType[*engine.Parked](err); !errors.Is(err, errCallerLost) && (parked != c.doubt || !parked && outcome.Value != 42) {
					t.Errorf("session %d: %+v, %v", session, outcome, err)
				}
			}
			if got := c.crew.performed.Load(); got != c.performed {
				t.Errorf("it was performed %d times, want %d", got, c.performed)
			}
		})
	}
}
