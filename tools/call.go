package tools

import (
	"ax/dsl/value"
	"ax/engine/event"
	"ax/engine/failure"
)

// Call is what a tool may use of the run that calls it. Tools reach files only
// through its methods, so that permissions and the journal see every access.
// A Call with only Dir set works on its own, outside any run.
type Call struct {
	Dir   string   // absolute; relative paths start here
	Env   []string // NAME=value, on top of the process's environment
	Spill string   // the folder for output too large to hold; it may not exist yet
	Run   Run      // nil outside a run
	// Network is the only way to other hosts. It is nil in a Call that ax did not make.
	Network Dialer
	// Preserve, if set, is given the absolute path of each file before it is written, moved or removed, so that undo can put it back.
	Preserve func(path string) error
	// PreserveAhead, if set, saves many files with one sync, where Preserve would sync for each.
	PreserveAhead func(paths []string) error
	// Reply is empty until the tool's [Request] has been met. It then holds {answer, by}, or {outputs} and perhaps {error}.
	Reply value.Map
	// Guard, if set, has the last word on every path. Ask it through [Call.Allow].
	Guard Guard
	// Refused, if set, is told of each refusal by Guard, except for what a listing leaves out.
	Refused func(error)
	// Confine is set when a model chose the call: the programs that it starts belong in the OS's sandbox.
	Confine *Confinement
}

// Run is the run's side of a call.
type Run interface {
	// Touch must succeed before the first change to the world outside this
	// process. From then on a crash leaves the step in doubt.
	Touch() error
	// Spawned notes a started process, so that a resume can end it if it survives a crash.
	Spawned(process string)
	// Emit shows progress. The run fills in the event's key and state.
	Emit(event.Event)
}

// Touch is [Run.Touch].
func (c *Call) Touch() error {
	if c.Run == nil {
		return nil
	}
	return c.Run.Touch()
}

// Changing must succeed before the file at an absolute path is written, moved or removed.
func (c *Call) Changing(path string) error {
	if c.Preserve != nil {
		if err := c.Preserve(path); err != nil {
			return err
		}
	}
	return c.Touch()
}

// ChildError is the failure of the playbook that the tool requested, or nil.
func (c *Call) ChildError() error {
	var failed *failure.Error
	if err := value.Into(c.Reply.Get("error"), &failed); err != nil || failed == nil {
		return err
	}
	return failed
}

// Spawned is [Run.Spawned].
func (c *Call) Spawned(process string) {
	if c.Run != nil {
		c.Run.Spawned(process)
	}
}

// Emit is [Run.Emit].
func (c *Call) Emit(e event.Event) {
	if c.Run != nil {
		c.Run.Emit(e)
	}
}
