// Package local is the host that runs a playbook in this process, with a journal for its memory.
package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
	"ax/internal/journal"
	"ax/internal/secret"
	"ax/tools"
)

// Nodes perform effects.
type Nodes interface {
	Perform(ctx context.Context, effect engine.Effect, run tools.Run) engine.Outcome
	// Describe says in a line what an effect does, for a person who must judge it.
	Describe(engine.Effect) string
	// Skipped is the value of an effect that was in doubt, and that a person chose to go past.
	Skipped(engine.Effect) any
}

// Doubts is what to do with the steps that are in doubt.
type Doubts int

// The choices. With Park, a person is left to decide.
const (
	Park Doubts = iota
	Redo
	Skip
)

// Options are what a session brings to a run.
type Options struct {
	Nodes   Nodes
	Secrets *secret.Redactor // keeps secrets out of what the host itself shows and records
	Doubts  Doubts
	// Doubted, unless it is empty, names the only states that Doubts decides.
	Doubted []string
	Watch   func(event.Event) // nil if nobody watches
	// Prompt puts a question to someone present. If it is nil, or fails, the question waits.
	Prompt func(context.Context, engine.Question) (answer value.Map, err error)
	// Abort ends even the cleaning up that follows a cancellation.
	Abort context.Context
	// Frontier, if set, is called where the record ends. The context must have ended when it returns.
	Frontier func()
	// Crew, if set, performs effects and keeps timers in the place of this process.
	Crew Crew
}

// Host implements [engine.Host].
type Host struct {
	Options
	journal *journal.Writer // nil in a rehearsal
	history *History
	clock   clock
	crowd   crowd
	paused  atomic.Bool

	// MayDoze, if set before the run starts, says whether it may park for a long wait, as a daemon will wake it.
	MayDoze    func() bool
	dozesUntil atomic.Pointer[time.Time]
	suspending sync.Once
	suspended  chan struct{}

	mutex   sync.Mutex
	started map[string]time.Time       // the states under way
	waiting map[string]chan<- struct{} // the questions that branches wait on

	rehearsed rehearsed
}

// New makes the host of one session.
func New(writer *journal.Writer, history *History, options Options) *Host {
	if options.Abort == nil {
		options.Abort = context.Background()
	}
	return &Host{
		Options: options, journal: writer, history: history,
		clock: clock{opened: time.Now()}, crowd: crowd{active: 1, parked: make(chan struct{})},
		started: map[string]time.Time{}, waiting: map[string]chan<- struct{}{}, suspended: make(chan struct{}),
	}
}

// ErrChanged means that a replay asked for something other than what is on record.
var ErrChanged = errors.New("has already finished with another request")

func changed(state string) error {
	return fmt.Errorf("the step %q %w, so its result cannot be used: undo that edit, or play the playbook anew", state, ErrChanged)
}

func fingerprint(request []byte) string { return journal.Hash(request)[:32] }

// recorded returns the outcome that is on record under key.
func (h *Host) recorded(key, state, request string) (outcome engine.Outcome, found bool, err error) {
	h.mutex.Lock()
	record := h.history.results[key]
	h.mutex.Unlock()
	if record == nil {
		return outcome, false, nil
	}
	var r result
	if err := record.Into(&r); err != nil {
		return outcome, true, err
	}
	if r.Request != request {
		return outcome, true, changed(state)
	}
	return r.Outcome, true, nil
}

// Pause parks the run as soon as the effects under way have finished.
func (h *Host) Pause() {
	h.paused.Store(true)
	h.crowd.needPerson()
}

// goLive is called before anything that is not on record.
func (h *Host) goLive(ctx context.Context) error {
	if h.journal == nil {
		return new(engine.Parked)
	}
	if h.paused.Load() && ctx.Err() == nil {
		return &engine.Parked{Paused: true}
	}
	if err := h.held(); err != nil && ctx.Err() == nil && h.Frontier == nil {
		return err
	}
	if h.Frontier != nil {
		h.Frontier()
	}
	return cmp.Or(h.journal.Err(), ctx.Err())
}

func (h *Host) append(kind journal.Kind, key string, payload any) (journal.Record, error) {
	return h.journal.Append(kind, key, value.Encode(nil, payload))
}

// keep writes a record that must survive the death of this process.
func (h *Host) keep(kind journal.Kind, key string, payload any) (journal.Record, error) {
	record, _ := h.append(kind, key, payload) // a failure sticks, and so Flush reports it
	return record, h.journal.Flush()
}

var requestKeys = value.NewKeys("name", "args", "dir", "env")

// Do implements [engine.Host].
func (h *Host) Do(ctx context.Context, effect engine.Effect) (engine.Outcome, error) {
	s := &step{host: h, effect: effect}
	s.request = value.Encode(make([]byte, 0, 256), requestKeys.Map(effect.Name, effect.Args, effect.Scope.Dir, effect.Scope.Env))
	hash := fingerprint(s.request)
	if h.journal == nil {
		h.rehearsed.note(effect, hash)
	}
	if outcome, found, err := h.recorded(effect.Key, effect.State, hash); found {
		return outcome, err
	}
	if h.isOut(effect.Key) {
		return h.collect(ctx, effect, hash)
	}
	if err := h.goLive(ctx); err != nil {
		return engine.Outcome{}, err
	}
	if h.Secrets.Active() { // one may have been typed into the playbook
		s.request = value.Encode(nil, h.Secrets.Conceal(requestKeys.Map(effect.Name, effect.Args, effect.Scope.Dir, effect.Scope.Env)))
	}
	var outcome engine.Outcome
	switch inDoubt := h.history.starts[effect.Key] != nil && !effect.Scope.Idempotent; {
	case inDoubt && (h.Doubts == Park || len(h.Doubted) > 0 && !slices.Contains(h.Doubted, effect.State)):
		return outcome, h.doubt(effect)
	case inDoubt && h.Doubts == Skip:
		outcome = engine.Outcome{Value: h.Nodes.Skipped(effect), Skipped: true}
	case h.Crew != nil && h.Crew.Takes(effect):
		return h.send(ctx, effect, hash)
	default:
		outcome = h.Nodes.Perform(ctx, effect, s)
	}
	if outcome.Error != nil && ctx.Err() != nil {
		return outcome, ctx.Err() // it was cut short, which is no result
	}
	if !s.touched.Load() {
		_, _ = h.journal.Append(journal.Request, effect.Key, s.request) // a failure sticks
	}
	buffer := resultBuffers.Get().(*[]byte)
	defer resultBuffers.Put(buffer)
	*buffer = value.Encode((*buffer)[:0], result{hash, outcome})
	_, _ = h.journal.Append(journal.Result, effect.Key, *buffer)
	return outcome, h.journal.Flush()
}

func (h *Host) doubt(effect engine.Effect) error {
	h.crowd.needPerson()
	return &engine.Parked{Doubts: []engine.Doubt{{Key: effect.Key, State: effect.State, What: h.Nodes.Describe(effect)}}}
}

var resultBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Record implements [engine.Host].
func (h *Host) Record(key string, decision any) error {
	if h.journal == nil {
		return nil
	}
	_, err := h.keep(journal.Decision, key, decision)
	return err
}

// Recall implements [engine.Host].
func (h *Host) Recall(key string) (any, bool, error) {
	record := h.history.decisions[key]
	if record == nil {
		return nil, false, nil
	}
	decision, err := record.Value()
	return decision, true, err
}

// Emit implements [engine.Host]. What an earlier session reported is not reported again.
func (h *Host) Emit(e event.Event) {
	kind := e.Kind
	if kind == event.StateStarted || kind == event.Progress {
		kind = event.StateFinished
	}
	if h.journal == nil || len(h.history.reported) > 0 && h.history.reported[eventID(kind, e.Key)] {
		return
	}
	e.Time = time.Now()
	h.mutex.Lock()
	switch e.Kind {
	case event.StateStarted:
		h.started[e.Key] = e.Time
	case event.StateFinished:
		if began, ok := h.started[e.Key]; ok {
			e.Elapsed = e.Time.Sub(began)
			delete(h.started, e.Key)
		}
	}
	h.mutex.Unlock()
	h.publish(e)
}

func (h *Host) publish(e event.Event) {
	if e = h.masked(e); h.Watch != nil {
		h.Watch(e)
	}
	if e.Kind.Lasting() {
		e.Time = time.Time{}                                      // the record has it
		_, _ = h.append(journal.Event, eventID(e.Kind, e.Key), e) // a failure sticks, and stops the next effect
	}
}

// Object is a value as it is stored, with its name.
func Object(secrets *secret.Redactor, v any) (ref string, encoded []byte) {
	if text, isText := v.(string); isText {
		v = secrets.MaskText(text)
	}
	encoded = value.Encode(nil, v)
	return fingerprint(encoded), encoded
}

// Put stores a value under its hash.
func (h *Host) Put(v any) (string, error) {
	ref, encoded := Object(h.Secrets, v)
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.history.objects[ref] != nil {
		return ref, nil
	}
	record, err := h.journal.Append(journal.Object, ref, encoded)
	h.history.objects[ref] = &record
	return ref, err
}

// Get returns a value that Put stored in this run.
func (h *Host) Get(ref string) (any, error) {
	h.mutex.Lock()
	record := h.history.objects[ref]
	h.mutex.Unlock()
	if record == nil {
		return nil, fmt.Errorf("this run has nothing stored as %q", ref)
	}
	return record.Value()
}

// End records how the session ended.
func (h *Host) End(result engine.Result) (Ending, error) {
	ending := Ending{result, h.clock.elapsed()}
	_, err := h.keep(journal.End, "", ending)
	return ending, err
}
