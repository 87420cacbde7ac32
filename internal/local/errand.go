package local

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
	"ax/internal/journal"
)

// An errand is an effect that another process performs. It has a journal of its own, in a folder that both
// can reach, and whoever holds that journal is at work on it. So an errand can be offered any number of times:
// each taker waits for the one before, and then finds a result, a doubt, or work that is safe to do.
const (
	errandRecord    journal.Kind = "errand"    // the first record
	partialRecord   journal.Kind = "partial"   // what an effect gave before it was stopped, which is no result
	collectedRecord journal.Kind = "collected" // the run's journal has it all, and nobody may take it again

	errandsFolder = "steps"
	stopFile      = "stop"

	errandPulse = 100 * time.Millisecond
	// mostPassing is how many bytes of an effect's live output are shown. Its result has all of it.
	mostPassing = 256 << 10
)

// charge is the payload of an errand record.
type charge struct {
	Effect   engine.Effect `json:"effect"`
	Request  string        `json:"request"` // the hash, taken before secrets were concealed
	Briefing any           `json:"briefing"`
}

// Errand is an errand that this process holds.
type Errand struct {
	charge
	Journal *journal.Writer
	records []journal.Record
}

// TakeErrand waits until no other process holds an errand of the run in dir. It returns nil if that is over.
func TakeErrand(ctx context.Context, dir, name string) (*Errand, error) {
	writer, records, err := journal.Await(ctx, filepath.Join(dir, errandsFolder, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if !isOpen(records) {
		return nil, writer.Close()
	}
	e := &Errand{Journal: writer, records: records}
	if err := records[0].Into(&e.charge); err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return e, nil
}

func isOpen(errand []journal.Record) bool {
	return len(errand) > 0 && !slices.ContainsFunc(errand, func(r journal.Record) bool { return r.Kind == collectedRecord })
}

func (e *Errand) partial() (v any) {
	for i := range e.records {
		if e.records[i].Kind == partialRecord {
			v, _ = e.records[i].Value() // the step fails either way
		}
	}
	return v
}

func (e *Errand) isStopped() bool {
	_, err := os.Stat(filepath.Join(e.Journal.Dir(), stopFile))
	return err == nil
}

// Perform does the effect, unless it is done or in doubt. It first hands endSurvivors what a lost process left running.
func (e *Errand) Perform(ctx context.Context, options Options, endSurvivors func([]string)) error {
	history, err := NewHistory(e.records)
	if err != nil {
		return err
	}
	survivors, err := history.Survivors()
	if err != nil {
		return err
	}
	if endSurvivors(survivors); e.isStopped() {
		return nil
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		for tick := time.Tick(errandPulse); !e.isStopped(); {
			select {
			case <-tick:
				_ = e.Journal.Flush() // a failure sticks
			case <-ctx.Done():
				return
			}
		}
		stop()
	}()
	options.Watch = KeepPassing(e.Journal)
	outcome, err := New(e.Journal, history, options).Do(ctx, e.Effect)
	if err != nil && outcome.Value != nil {
		_, _ = e.Journal.Append(partialRecord, e.Effect.Key, value.Encode(nil, outcome.Value)) // a failure sticks
	}
	if _, inDoubt := errors.AsType[*engine.Parked](err); inDoubt || ctx.Err() != nil {
		err = nil // the journal says so
	}
	return cmp.Or(err, e.Journal.Flush())
}

// KeepPassing makes a watcher that records the events that the timeline leaves out, for those who follow the run from elsewhere.
func KeepPassing(writer *journal.Writer) func(event.Event) {
	var mutex sync.Mutex
	shown := map[string]int{} // bytes, by effect
	fits := func(e event.Event) bool {
		mutex.Lock()
		defer mutex.Unlock()
		shown[e.Key] += len(e.Text)
		return shown[e.Key] <= mostPassing
	}
	return func(e event.Event) {
		if !e.Kind.Lasting() && (e.Text == "" || fits(e)) {
			e.Time = time.Time{}                                            // the record has it
			_, _ = writer.Append(journal.Passing, "", value.Encode(nil, e)) // a failure sticks
		}
	}
}
