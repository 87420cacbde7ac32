package local

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/journal"
)

// Crew is other processes that perform a run's effects and keep its timers.
type Crew interface {
	// Takes reports whether an effect is theirs to perform.
	Takes(engine.Effect) bool
	// Briefing is what they must know of the session.
	Briefing() any
	// Offer returns when one of them has had its turn at an errand. See [TakeErrand].
	Offer(ctx context.Context, errand string) error
	// Alarm returns at about this time.
	Alarm(ctx context.Context, at time.Time) error
}

const relayInterval = 250 * time.Millisecond

func errandName(key string) string { return fingerprint([]byte(key)) }

func (h *Host) errandFolder(name string) string {
	return filepath.Join(h.journal.Dir(), errandsFolder, name)
}

// isOut reports whether a session that was lost had sent an effect out. It may well be under way, or done.
func (h *Host) isOut(key string) bool {
	if h.Crew == nil {
		return false
	}
	records, _ := journal.Read(h.errandFolder(errandName(key))) // as a rule there is none
	return isOpen(records)
}

// send makes an errand of an effect, and waits for its outcome.
func (h *Host) send(ctx context.Context, effect engine.Effect, hash string) (engine.Outcome, error) {
	sent := effect
	sent.Args, sent.Scope.Env = h.Secrets.Conceal(effect.Args).(value.Map), h.Secrets.Conceal(effect.Scope.Env).(value.Map)
	sent.Scope.Dir = h.Secrets.ConcealText(effect.Scope.Dir)
	dir := h.errandFolder(errandName(effect.Key))
	// What led to the effect must be on disk before the effect can change the world.
	if err := cmp.Or(h.journal.Sync(), os.RemoveAll(dir)); err != nil {
		return engine.Outcome{}, err
	}
	writer, err := journal.Create(dir)
	if err != nil {
		return engine.Outcome{}, err
	}
	_, _ = writer.Append(errandRecord, effect.Key, value.Encode(nil, charge{sent, hash, h.Crew.Briefing()})) // a failure sticks
	if err := writer.Close(); err != nil {
		return engine.Outcome{}, err
	}
	return h.collect(ctx, effect, hash)
}

// collect offers an errand until it has a result, is in doubt, or has been stopped.
func (h *Host) collect(ctx context.Context, effect engine.Effect, hash string) (engine.Outcome, error) {
	if h.Frontier != nil {
		h.Frontier()
	}
	name := errandName(effect.Key)
	if ctx.Err() == nil { // a lost session may have been stopping it, and no taker would ever do it
		if err := os.RemoveAll(filepath.Join(h.errandFolder(name), stopFile)); err != nil {
			return engine.Outcome{}, err
		}
	}
	for relayed := 0; ; {
		if err := h.offer(ctx, name, &relayed); err != nil && ctx.Err() == nil {
			return engine.Outcome{}, err
		}
		stopped := ctx.Err()
		e, err := h.takeBack(name, stopped != nil)
		if e == nil {
			return engine.Outcome{}, cmp.Or(err, errors.New("a step's folder has been removed: "+h.errandFolder(name)))
		}
		history, err := NewHistory(e.records)
		if err != nil {
			return engine.Outcome{}, errors.Join(err, e.Journal.Close())
		}
		inDoubt := history.starts[effect.Key] != nil && !effect.Scope.Idempotent
		if history.results[effect.Key] == nil && !inDoubt && stopped == nil {
			if err := e.Journal.Close(); err != nil {
				return engine.Outcome{}, err
			}
			continue
		}
		partial := e.partial()
		switch outcome, err := h.absorb(e, relayed); {
		case err != nil:
			return engine.Outcome{}, err
		case outcome != nil && e.Request != hash:
			return engine.Outcome{}, changed(effect.State)
		case outcome != nil:
			return *outcome, nil
		case stopped != nil:
			return engine.Outcome{Value: partial}, stopped
		}
		return engine.Outcome{}, h.doubt(effect)
	}
}

// offer shows what an errand prints while it waits for it. relayed counts the records that it has gone through.
func (h *Host) offer(ctx context.Context, name string, relayed *int) error {
	if ctx.Err() != nil {
		return nil
	}
	over := make(chan error, 1)
	go func() { over <- h.Crew.Offer(ctx, name) }()
	tail := journal.TailFrom(h.errandFolder(name), 0)
	for tick, seen := time.Tick(relayInterval), 0; ; {
		select {
		case err := <-over:
			return err
		case <-tick:
		}
		records, _ := tail.Next() // taking it back reports what is wrong
		for i := range records {
			if seen++; seen > *relayed && records[i].Kind == journal.Passing {
				_ = h.copyRecord(&records[i]) // likewise
			}
		}
		*relayed = max(*relayed, seen)
	}
}

func (h *Host) takeBack(name string, stop bool) (*Errand, error) {
	if stop {
		if err := os.WriteFile(filepath.Join(h.errandFolder(name), stopFile), nil, 0o600); err != nil {
			return nil, err
		}
	}
	return TakeErrand(h.Abort, h.journal.Dir(), name)
}

func (h *Host) copyRecord(r *journal.Record) error {
	payload, err := r.Value()
	if err == nil {
		_, err = h.append(r.Kind, r.Key, payload)
	}
	return err
}

// absorb moves an errand's records to the run's journal, and returns its outcome if it has one.
func (h *Host) absorb(e *Errand, relayed int) (outcome *engine.Outcome, err error) {
	keep := h.journal.Flush
	for i := 0; i < len(e.records) && err == nil; i++ {
		switch r := &e.records[i]; r.Kind {
		case errandRecord, partialRecord:
		case journal.Passing:
			if i >= relayed {
				err = h.copyRecord(r)
			}
		case journal.Result:
			var done result
			if err = r.Into(&done); err == nil {
				outcome = &done.Outcome
				_, err = h.append(r.Kind, r.Key, result{e.Request, done.Outcome})
			}
		case journal.Start:
			keep = h.journal.Sync
			fallthrough
		default:
			err = h.copyRecord(r)
		}
	}
	if err = cmp.Or(err, keep()); err != nil {
		return nil, errors.Join(err, e.Journal.Close())
	}
	return outcome, e.discard()
}

// discard marks an errand before it removes it, since Windows removes no file that is open.
func (e *Errand) discard() error {
	_, _ = e.Journal.Append(collectedRecord, "", []byte("null")) // a failure sticks
	err := e.Journal.Close()
	_ = os.RemoveAll(e.Journal.Dir()) // a late taker may be looking in
	return err
}

// alarm rings when the crew's timer does. Without a crew it is nil.
func (h *Host) alarm(ctx context.Context, at time.Time) (rung chan error, silence func()) {
	if h.Crew == nil {
		return nil, func() {}
	}
	ctx, silence = context.WithCancel(ctx)
	rung = make(chan error, 1)
	go func() { rung <- h.Crew.Alarm(ctx, at) }()
	return rung, silence
}

// RecallErrands stops and absorbs the errands of a lost session that this one never came to. Call it before End.
func (h *Host) RecallErrands() error {
	entries, err := os.ReadDir(h.errandFolder(""))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		var e *Errand
		switch e, err = h.takeBack(entries[i].Name(), true); {
		case e == nil:
		case h.history.results[e.Effect.Key] != nil:
			err = e.discard()
		default:
			_, err = h.absorb(e, len(e.records))
		}
	}
	return err
}
