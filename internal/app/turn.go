package app

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/llm"
	"ax/internal/model"
	"ax/internal/policy"
	"ax/tools"
	"ax/tools/loop"
	"ax/tools/workflow"
)

const (
	modelTurn = "model_turn"
	modelInfo = "model_info"
	// mostEarlyReads is how many of a reply's reads may start before it ends.
	mostEarlyReads = 12
	// earlyDelay keeps a call that comes with the end of its reply from being judged twice for no gain.
	earlyDelay = 2 * time.Millisecond
)

// addAgentTools registers the nodes of the agent loop. The session adds to two of the model's what only it knows.
func (s *Session) addAgentTools() {
	for _, tool := range slices.Concat(
		s.models.Tools(sessionObjects{s}, s.Registry), loop.Tools(), workflow.Delegation(), []*tools.Tool{toolCallTool(), steeringTool(), s.findingsTool()},
	) {
		s.Registry[tool.Name] = tool
	}
	extendResult(s.Registry[modelTurn],
		value.Property{Name: "offered", Type: value.ListType(value.StringType), Doc: "The tools of this turn"},
		value.Property{Name: "batches", Type: value.ListType(value.ListType(value.IntType)), Doc: "The indexes of calls, in groups that may each run side by side"},
	)
	extendResult(s.Registry[modelInfo], value.Property{Name: "named", Type: value.BoolType, Doc: "A state, the playbook or --model chose it"})
}

func extendResult(tool *tools.Tool, more ...value.Property) {
	declared := tool.Result
	tool.Result = sync.OnceValue(func() *value.Type { return value.ObjectType(slices.Concat(declared().Fields, more)...) })
}

// runWithModel runs a model node on the scope's model, unless it names its own.
func (n nodes) runWithModel(ctx context.Context, call *tools.Call, effect engine.Effect) (value.Map, error) {
	args := effect.Args
	if args.Get("model") == nil && effect.Scope.Model != "" {
		args = args.With("model", effect.Scope.Model)
	}
	output, err := n.Registry[effect.Name].Run(ctx, call, args)
	result, _ := output.(value.Map)
	return result, err
}

func (n nodes) modelInfo(ctx context.Context, call *tools.Call, effect engine.Effect) engine.Outcome {
	result, err := n.runWithModel(ctx, call, effect)
	if err != nil {
		return outcomeOf(nil, err)
	}
	return outcomeOf(result.With("named", effect.Scope.Model != ""), nil)
}

func (n nodes) modelTurn(ctx context.Context, call *tools.Call, effect engine.Effect) engine.Outcome {
	var offered []string
	if err := value.Into(effect.Args.Get("tools"), &offered); err != nil {
		offered = nil // the node itself says what is wrong
	}
	early := &earlyTurn{nodes: n, scope: effect.Scope, offered: offered, call: call}
	result, err := n.runWithModel(model.WithEarlyCalls(ctx, func(chosen llm.Call) { early.arrived(ctx, chosen) }), call, effect)
	early.end()
	var reply struct {
		Calls []chosenCall `json:"calls"`
		Usage struct {
			Input  int     `json:"input"`
			Output int     `json:"output"`
			Cost   float64 `json:"cost"`
		} `json:"usage"`
	}
	if err == nil {
		err = value.Into(result, &reply)
	}
	if err != nil {
		return outcomeOf(nil, err)
	}
	if deferAfterMove(reply.Calls) {
		result = result.With("calls", withProblems(value.Field[[]any](result, "calls"), reply.Calls))
	}
	var batches [][]int
	joins := false
	for i, chosen := range reply.Calls {
		isRead := n.plainRead(chosen, offered) != nil
		if !joins || !isRead {
			batches = append(batches, nil)
		}
		batches[len(batches)-1], joins = append(batches[len(batches)-1], i), isRead
	}
	return engine.Outcome{
		Value: result.With("offered", value.From(offered)).With("batches", value.From(batches)),
		Usage: engine.Usage{Tokens: reply.Usage.Input + reply.Usage.Output, Cost: reply.Usage.Cost},
	}
}

// deferAfterMove holds back the calls that follow a change of folder, which the loop makes only between turns.
func deferAfterMove(calls []chosenCall) (deferred bool) {
	at := slices.IndexFunc(calls, func(chosen chosenCall) bool { return directors[chosen.Name] == "dir" })
	for i := at + 1; at >= 0 && i < len(calls); i++ {
		calls[i].Problem, deferred = "not run, since "+calls[at].Name+" changes the working folder: make this call again", true
	}
	return deferred
}

func withProblems(calls []any, judged []chosenCall) []any {
	marked := make([]any, len(calls))
	for i, call := range calls {
		fields, _ := call.(value.Map)
		marked[i] = fields.With("problem", judged[i].Problem)
	}
	return marked
}

// plainRead returns a call's tool if it only reads. A workflow tool may ask a person or start an agent, so it keeps its turn.
func (n nodes) plainRead(chosen chosenCall, offered []string) *admitted {
	call, err := n.admit(chosen, offered)
	if err != nil || call.tool.Bucket == "workflow" || call.tool.EffectFor(call.arguments) != tools.Read {
		return nil
	}
	return &call
}

// earlyTurn starts the reads of a reply that is still streaming.
type earlyTurn struct {
	nodes
	scope    engine.Scope
	offered  []string
	call     *tools.Call
	timers   []*time.Timer
	starting sync.WaitGroup
	closed   bool // no later read may start
}

func (t *earlyTurn) arrived(ctx context.Context, streamed llm.Call) {
	chosen := chosenCall{streamed.ID, streamed.Name, streamed.Arguments, streamed.Problem}
	if t.closed = t.closed || len(t.timers) == mostEarlyReads; t.closed {
		return
	}
	read := t.plainRead(chosen, t.offered)
	if t.closed = read == nil; t.closed {
		return
	}
	// A read that starts a program must be on the journal's record, so it waits for its own effect.
	if !slices.Contains([]string{"files", "documents", "data"}, read.tool.Bucket) {
		return
	}
	t.starting.Add(1)
	t.timers = append(t.timers, time.AfterFunc(earlyDelay, func() {
		defer t.starting.Done()
		if decision := t.Decide(read.tool, read.arguments, t.scope); decision.Verdict == policy.Allow {
			call := &tools.Call{Dir: t.call.Dir, Guard: decision.Guard(), Confine: t.confinement()}
			t.early.start(call.Dir, chosen, func() (any, error) { return read.tool.Run(ctx, call, read.arguments) })
		}
	}))
}

// end leaves the reads that have not started to their own effects.
func (t *earlyTurn) end() {
	for _, timer := range t.timers {
		if timer.Stop() {
			t.starting.Done()
		}
	}
	t.starting.Wait()
}

// earlyReads holds such reads until tool_call, which judges the call again, comes for them.
type earlyReads struct {
	mutex sync.Mutex
	reads map[string]func() (any, error)
}

func earlyKey(dir string, chosen chosenCall) string {
	return string(value.Encode(nil, []any{dir, chosen.ID, chosen.Name, chosen.Arguments}))
}

func (e *earlyReads) start(dir string, chosen chosenCall, read func() (any, error)) {
	once := sync.OnceValues(read)
	go func() { _, _ = once() }()
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.reads == nil {
		e.reads = map[string]func() (any, error){}
	}
	e.reads[earlyKey(dir, chosen)] = once
}

// take returns a function that waits for the read, or nil if there is none.
func (e *earlyReads) take(dir string, chosen chosenCall) func() (any, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	key := earlyKey(dir, chosen)
	defer delete(e.reads, key)
	return e.reads[key]
}

// spoil drops them all, since any step of the run may have changed what they read.
func (e *earlyReads) spoil() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	clear(e.reads)
}

// touchWatch notices whether an effect changed the world.
type touchWatch struct {
	tools.Run
	touched atomic.Bool
}

func (w *touchWatch) Touch() error {
	w.touched.Store(true)
	return w.Run.Touch()
}
