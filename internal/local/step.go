package local

import (
	"sync"
	"sync/atomic"
	"time"

	"ax/engine"
	"ax/engine/event"
	"ax/internal/journal"
)

// step is the run's side of one effect under way. It implements [tools.Run].
//
// The start of an effect is written only when it is about to change the world.
// One that never does needs no sync, and is never in doubt.
type step struct {
	host    *Host
	effect  engine.Effect
	request []byte

	touch    sync.Once
	touchErr error
	touched  atomic.Bool
}

func (s *step) Touch() error {
	s.touch.Do(func() {
		_, _ = s.host.journal.Append(journal.Start, s.effect.Key, s.request) // a failure sticks
		s.touchErr = s.host.journal.Sync()
		s.touched.Store(true)
	})
	return s.touchErr
}

func (s *step) Spawned(process string) {
	_, _ = s.host.keep(journal.Process, s.effect.Key, process) // a failure sticks, and stops the run at this step's result
}

func (s *step) Emit(e event.Event) {
	e.Key, e.State, e.Time = s.effect.Key, s.effect.State, time.Now()
	s.host.publish(e)
}
