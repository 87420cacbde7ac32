package app

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"ax/dsl/value"
	"ax/internal/atomicfile"
	"ax/internal/journal"
	"ax/internal/local"
	"ax/internal/policy"
	"ax/internal/secret"
	"ax/internal/shell"
)

// briefing is all that a worker needs to know of a run to perform one of its effects.
type briefing struct {
	Session      string    `json:"session"`
	Nonce        string    `json:"nonce"`
	Started      time.Time `json:"started"`
	Options      Options   `json:"options"`
	PlanApproved bool      `json:"plan_approved,omitempty"`
}

// errandSession serves the errands of one session of a run, so that they share MCP servers and background processes.
type errandSession struct {
	open  func() (*Session, error)
	users int // the worker's lock guards it
}

const idleCheck = time.Second

// Perform takes a turn at an errand, under this worker's rules, mode and secrets.
// The end of ctx only ends the waiting for another worker.
func (w *Worker) Perform(ctx context.Context, id, name string) (err error) {
	if err := w.find(id); err != nil || !isName(name) {
		return err
	}
	errand, err := local.TakeErrand(ctx, w.app.runFolder(id), name)
	if errand == nil {
		return err
	}
	defer func() { err = errors.Join(err, errand.Journal.Close()) }()
	var b briefing
	if err := value.Into(errand.Briefing, &b); err != nil {
		return err
	}
	shared := w.join(id, b)
	defer w.leave(shared)
	s, err := shared.open()
	if err != nil {
		return err
	}
	if b.PlanApproved {
		_ = s.revisePolicy(func(p *policy.Policy) error {
			p.PlanApproved = true
			return nil
		})
	}
	errand.Journal.Screen = s.screen
	s.errands.Store(errand.Effect.Key, errand.Journal)
	defer s.errands.Delete(errand.Effect.Key)
	defer s.early.spoil() // another worker may change what was read before the call comes here
	return errand.Perform(w.abort, local.Options{Nodes: overseen{discreet{nodes{s}}}, Secrets: s.secrets}, shell.EndSurvivors)
}

// journalOf is where the records of an effect go.
func (s *Session) journalOf(key string) *journal.Writer {
	if writer, isErrand := s.errands.Load(key); isErrand {
		return writer.(*journal.Writer)
	}
	return s.writer
}

func (w *Worker) join(id string, b briefing) *errandSession {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	shared := w.sessions[b.Session]
	if shared == nil {
		shared = &errandSession{open: sync.OnceValues(func() (*Session, error) { return w.openForErrands(id, b) })}
		w.sessions[b.Session] = shared
		w.closing.Go(func() { w.closeWhenIdle(id, b.Session, shared) })
	}
	shared.users++
	return shared
}

func (w *Worker) leave(shared *errandSession) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	shared.users--
}

func (w *Worker) openForErrands(id string, b briefing) (*Session, error) {
	s, err := w.open(b.Options)
	if err != nil {
		return nil, err
	}
	s.header.ID, s.header.Nonce, s.header.Started = id, b.Nonce, b.Started
	s.useSecrets()
	// This journal holds what files were like before this worker changed them, for gates and for undo.
	if s.writer, err = journal.Create(filepath.Join(w.app.runFolder(id), workersFolder, rand.Text())); err != nil {
		return nil, err
	}
	s.writer.Screen, s.objects = s.screen, w.objectsOf(s)
	s.followFiles()
	return s, nil
}

func (w *Worker) objectsOf(s *Session) sharedObjects {
	return sharedObjects{filepath.Join(w.app.runFolder(s.header.ID), "objects"), s.secrets}
}

// closeWhenIdle ends a session once nobody interprets its run, or the worker ends.
func (w *Worker) closeWhenIdle(id, name string, shared *errandSession) {
	for idle := false; !idle; {
		select {
		case <-time.After(idleCheck):
		case <-w.abort.Done():
			time.Sleep(pollInterval)
		}
		held, _ := w.app.isHeld(id) // a run that has been removed is over too
		w.mutex.Lock()
		if idle = shared.users == 0 && (!held || w.abort.Err() != nil); idle {
			delete(w.sessions, name)
		}
		w.mutex.Unlock()
	}
	if s, err := shared.open(); err == nil {
		s.Close()
		_, _ = s.files.Close(), s.writer.Close() // no result depends on them
	}
}

// Wait returns when all that the worker started has ended. Its abort context must have.
func (w *Worker) Wait() { w.closing.Wait() }

// sharedObjects keeps the parts of a shared run's conversations, each in a file under its hash.
type sharedObjects struct {
	dir     string
	secrets *secret.Redactor
}

func (o sharedObjects) Put(v any) (string, error) {
	ref, encoded := local.Object(o.secrets, v)
	path := filepath.Join(o.dir, ref)
	if _, err := os.Stat(path); err == nil {
		return ref, nil
	}
	return ref, atomicfile.Write(path, func(file io.Writer) error {
		_, err := file.Write(encoded)
		return err
	})
}

func (o sharedObjects) Get(ref string) (any, error) {
	if !isName(ref) {
		return nil, fmt.Errorf("this run has nothing stored as %q", ref)
	}
	data, err := os.ReadFile(filepath.Join(o.dir, ref))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("this run has nothing stored as %q", ref)
	} else if err != nil {
		return nil, err
	}
	return value.Decode(data)
}

func (o sharedObjects) names() (names []string) {
	entries, _ := os.ReadDir(o.dir) // there is none until the first object
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
