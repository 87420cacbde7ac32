package local

import (
	"context"
	"fmt"
	"sync"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
	"ax/engine/failure"
	"ax/internal/journal"
)

// longSleep is the remaining time from which a timer need not keep a process.
const longSleep = time.Minute

// crowd counts the branches that are at work, to park the run when none is, and either a person is needed or all may doze.
type crowd struct {
	mutex   sync.Mutex
	active  int
	needing int // branches that need a person
	dozing  int // branches in a long wait, from which a daemon would wake the run
	wakeful int // branches in a long wait that needs this process
	parked  chan struct{}
}

func (c *crowd) hasParked() bool {
	select {
	case <-c.parked:
		return true
	default:
		return false
	}
}

func (c *crowd) change(active, needing int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.active, c.needing = c.active+active, c.needing+needing
	if c.active == 0 && (c.needing > 0 || c.dozing > 0 && c.wakeful == 0) && !c.hasParked() {
		close(c.parked)
	}
}

// rest takes a branch off work for a long wait, until rise is called.
func (c *crowd) rest(mayDoze bool) (rise func()) {
	count := &c.wakeful
	if mayDoze {
		count = &c.dozing
	}
	add := func(n int) {
		c.mutex.Lock()
		*count += n
		c.mutex.Unlock()
		c.change(-n, 0)
	}
	add(1)
	return func() { add(-1) }
}

// Suspend parks the run as soon as the effects under way have finished, to go on as soon as a daemon can take it.
func (h *Host) Suspend() {
	h.suspending.Do(func() { close(h.suspended) })
	h.crowd.needPerson()
}

// held stops what is not on record, once the run is parking for a time.
func (h *Host) held() error {
	select {
	case <-h.suspended:
		return &engine.Parked{Until: time.Now()}
	default:
	}
	// A worker that leaves an item's wait must not start the next item before that wait is over.
	if until := h.dozesUntil.Load(); until != nil {
		return &engine.Parked{Until: *until}
	}
	return nil
}

func (c *crowd) needPerson() { c.change(0, 1) }

// Go implements [engine.Host].
func (h *Host) Go(ctx context.Context, n int, work func(context.Context, int)) {
	var workers sync.WaitGroup
	var mutex sync.Mutex
	left := n
	h.crowd.change(n-1, 0) // the last worker to finish hands its place back to the caller
	for i := range n {
		workers.Go(func() {
			work(ctx, i)
			mutex.Lock()
			defer mutex.Unlock()
			if left--; left > 0 {
				h.crowd.change(-1, 0)
			}
		})
	}
	workers.Wait()
}

// Sleep implements [engine.Host].
func (h *Host) Sleep(ctx context.Context, key string, d time.Duration) error {
	record := h.history.timers[key]
	if record != nil && time.Since(record.Time) >= d {
		return nil
	}
	if err := h.goLive(ctx); err != nil {
		return err
	}
	until := time.Now().Add(d)
	if record != nil {
		until = record.Time.Add(d)
	} else if _, err := h.keep(journal.Timer, key, d); err != nil {
		return err
	}
	var parked <-chan struct{}
	if time.Until(until) > longSleep {
		parked = h.crowd.parked
		// A time limit counts only while a process has the run.
		defer h.crowd.rest(h.MayDoze != nil && ctx.Value(timeLimited{}) == nil && h.MayDoze())()
	}
	rung, silence := h.alarm(ctx, until)
	defer silence()
	// The wall clock is looked at again and again, since timers stand still while a laptop sleeps.
	for until = until.Round(0); time.Now().Before(until); {
		var glance <-chan time.Time
		if rung == nil {
			glance = time.After(min(time.Until(until), 10*time.Second))
		}
		select {
		case <-glance:
		case err := <-rung:
			if rung = nil; err != nil {
				return err
			}
		case <-parked:
			h.dozesUntil.CompareAndSwap(nil, &until)
			return &engine.Parked{Paused: h.paused.Load(), Until: until}
		case <-h.suspended:
			return &engine.Parked{Until: until}
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func questionHash(q engine.Question) string {
	return fingerprint(value.Encode(nil, []any{q.Text, q.Detail, q.Type, q.Options}))
}

// Ask implements [engine.Host].
func (h *Host) Ask(ctx context.Context, q engine.Question) (engine.Outcome, error) {
	q, unfit := h.maskedQuestion(q)
	if unfit != nil {
		return engine.Outcome{Error: unfit}, nil
	}
	if outcome, found, err := h.recorded(q.Key, q.State, questionHash(q)); found {
		return outcome, err
	}
	if err := h.goLive(ctx); err != nil {
		return engine.Outcome{}, err
	}
	answered := make(chan struct{})
	asked, err := h.pose(q, answered)
	if err != nil {
		return engine.Outcome{}, err
	}
	waiting, stop := context.WithCancel(ctx)
	defer stop()
	if q.Timeout > 0 {
		waiting, stop = context.WithDeadline(waiting, asked.Add(q.Timeout))
		defer stop()
	}
	if err := h.await(waiting, q, answered); err != nil {
		return engine.Outcome{}, err
	}
	if ctx.Err() == nil && waiting.Err() != nil {
		err = h.Answer(q, value.Map{}) // too late, which is what gets recorded
	}
	outcome, found, readErr := h.recorded(q.Key, q.State, questionHash(q))
	switch {
	case err != nil:
		return outcome, err
	case found:
		return outcome, readErr
	case ctx.Err() != nil:
		return outcome, ctx.Err()
	}
	parked := &engine.Parked{Questions: []engine.Question{q}}
	if q.Timeout > 0 {
		parked.Until = asked.Add(q.Timeout).Round(0)
	}
	return outcome, parked
}

// pose records a question, and returns when it was first asked.
func (h *Host) pose(q engine.Question, answered chan<- struct{}) (time.Time, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.waiting[q.Key] = answered
	if record := h.history.questions[q.Key]; record != nil {
		return record.Time, nil
	}
	record, err := h.keep(journal.Question, q.Key, q)
	h.history.questions[q.Key] = &record
	return record.Time, err
}

// await returns when the question has been answered, its context has ended, or the run parks.
func (h *Host) await(ctx context.Context, q engine.Question, answered <-chan struct{}) error {
	if h.Prompt != nil && ctx.Err() == nil {
		prompting, stop := context.WithCancel(ctx)
		defer stop()
		go func() {
			select {
			case <-answered: // from another terminal
				stop()
			case <-prompting.Done():
			}
		}()
		resume := h.clock.pause()
		answer, err := h.Prompt(prompting, q)
		if resume(); err == nil {
			return h.Answer(q, answer)
		}
		if prompting.Err() != nil {
			return nil
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	h.crowd.change(-1, 1)
	defer h.crowd.change(1, -1)
	select {
	case <-answered:
	case <-h.crowd.parked:
	case <-ctx.Done():
	}
	return nil
}

// Answer records the answer to a question, unless it has one already. Past its time limit the question fails instead.
func (h *Host) Answer(q engine.Question, answer value.Map) error {
	h.mutex.Lock()
	asked := h.history.questions[q.Key]
	if asked == nil {
		h.mutex.Unlock()
		return nil
	}
	outcome := engine.Outcome{Value: h.Secrets.Conceal(answer)}
	if q.Timeout > 0 && time.Since(asked.Time) >= q.Timeout {
		outcome = engine.Outcome{Error: failure.New(failure.Timeout, "nobody answered within %s", q.Timeout)}
	}
	record, err := h.keep(journal.Result, q.Key, result{questionHash(q), outcome})
	h.history.results[q.Key] = &record
	delete(h.history.questions, q.Key)
	waiter := h.waiting[q.Key]
	delete(h.waiting, q.Key)
	h.mutex.Unlock()

	if outcome.Error == nil {
		text, _ := value.Text(answer.Get("answer"))
		h.publish(event.Event{
			Kind: event.Answered, Key: q.Key, State: q.State, Time: time.Now(),
			Detail: q.Text, Text: fmt.Sprintf("%s (%s)", text, answer.Get("by")),
		})
	}
	if waiter != nil {
		close(waiter)
	}
	return err
}
