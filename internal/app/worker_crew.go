package app

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync/atomic"

	"ax/engine"
	"ax/internal/local"
)

// staysKey is that of the decision that a run's steps stay with its interpreter.
const staysKey = "!stays"

// crew implements [local.Crew] for a session that a worker interprets.
type crew struct {
	Dispatcher
	session *Session
	name    string
	// stays is set by a checkpoint or a background process, which later steps would not find on another worker.
	stays atomic.Bool
}

// enlist has the workers perform the effects of a session on a worker, from before its run starts until release is called.
func (s *Session) enlist() (release func() bool) {
	w := s.app.worker
	if w == nil {
		return func() bool { return false }
	}
	c := &crew{Dispatcher: w.dispatcher(s.header.ID), session: s, name: rand.Text()}
	_, stays, _ := s.host.Recall(staysKey)
	c.stays.Store(stays)
	s.objects = w.objectsOf(s)
	s.host.Crew, s.host.Abort, s.host.Watch = c, w.abort, local.KeepPassing(s.writer)
	s.host.MayDoze = func() bool { return !s.hasBackgroundProcess() }
	return context.AfterFunc(w.leaving, func() {
		if c.stays.Load() { // any other run is handed over by its dispatcher
			s.host.Suspend()
		}
	})
}

// Takes leaves out what is instant and belongs to the run as a whole.
func (c *crew) Takes(effect engine.Effect) bool {
	if tool := c.session.toolOf(effect); tool != nil && (tool.Name == "checkpoint" || tool.Name == "process_start") && !c.stays.Swap(true) {
		_ = c.session.host.Record(staysKey, true) // a failure sticks
	}
	if c.stays.Load() {
		return effect.Name == modelTurn
	}
	return effect.Name == engine.Shell || !strings.HasPrefix(effect.Name, "$") && !slices.Contains([]string{steeringNode, planApproval, permissionMode}, effect.Name)
}

func (c *crew) Briefing() any {
	s := c.session
	return briefing{c.name, s.header.Nonce, s.header.Started, s.options, s.policy().PlanApproved}
}

// noteCancel makes a cancellation outlast the worker that has taken it.
func (s *Session) noteCancel() {
	if s.app.worker != nil {
		_, _ = s.record(cancelRecord, nil), s.writer.Flush() // a failure sticks
	}
}

// dismiss comes before the end record of a session.
func (s *Session) dismiss(result engine.Result) error {
	if s.app.worker == nil {
		return nil
	}
	return cmp.Or(s.host.RecallErrands(), s.record(lastRecord, lastWords{result.Last, s.Playbook.Outputs != nil}))
}
