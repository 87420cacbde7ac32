package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/journal"
	"ax/internal/secret"
	"ax/internal/undo"
	"ax/tools"
)

// followFiles starts the record of what the session does to files. The journal must be open.
func (s *Session) followFiles() {
	options := undo.Options{Journal: s.writer, Home: s.app.Home, Seal: s.secrets.Cipher, Key: s.app.Secrets().Cipher}
	if s.app.worker != nil {
		options.Whole = func() (*undo.Ledger, error) {
			records, readErr := journal.Read(s.app.runFolder(s.header.ID))
			ledgers, err := s.app.ledgers(s.header.ID, records)
			if err = cmp.Or(readErr, err); err != nil {
				return nil, err
			}
			return undo.Merge(ledgers), nil
		}
	}
	s.files = undo.NewRecorder(options)
}

// workersFolder, in a shared run's, has a journal for each worker's share of a session.
const workersFolder = "workers"

// ledgers reads what a run's records say of files, and then what each of its workers has recorded.
func (a *App) ledgers(id string, records []journal.Record) ([]*undo.Ledger, error) {
	own, err := undo.Read(a.runFolder(id), records, a.Secrets().Cipher)
	if err != nil {
		return nil, err
	}
	ledgers := []*undo.Ledger{own}
	workers, _ := os.ReadDir(filepath.Join(a.runFolder(id), workersFolder)) // a local run has none
	for _, worker := range workers {
		dir := filepath.Join(a.runFolder(id), workersFolder, worker.Name())
		records, err := journal.Read(dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // it may be only just begun
			return nil, err
		}
		ledger, err := undo.Read(dir, records, a.Secrets().Cipher)
		if err != nil {
			return nil, fmt.Errorf("%w: all who share the workspace need the workers' key, in %s", err, secret.KeyVariable)
		}
		ledgers = append(ledgers, ledger)
	}
	return ledgers, nil
}

// track lets undo see what one effect does to files, until end is called.
func (n nodes) track(ctx context.Context, call *tools.Call, effect engine.Effect) (_ context.Context, end func()) {
	if call.Run == nil {
		return ctx, func() {}
	}
	step := n.files.Step(call.Run.Touch)
	call.Preserve = func(path string) error {
		if err := n.sparingSecrets(effect, path); err != nil {
			return err
		}
		return step.Preserve(path)
	}
	call.PreserveAhead = func(paths []string) error {
		for _, path := range paths {
			if err := n.sparingSecrets(effect, path); err != nil {
				return err
			}
		}
		return step.PreserveAhead(paths)
	}
	if tool := n.toolOf(effect); effect.Name == engine.Shell || tool != nil && tool.Effect == tools.Dangerous {
		call.Run = commandRun{call.Run, step}
	}
	return undo.With(ctx, step), step.End
}

// toolOf is the tool that an effect calls, or has a model's call to. It is nil for the language's own effects.
func (s *Session) toolOf(effect engine.Effect) *tools.Tool {
	if effect.Name == toolCall {
		return s.toolNamed(value.Field[string](value.Field[value.Map](effect.Args, "call"), "name"))
	}
	return s.toolNamed(effect.Name)
}

// commandRun is the run of a call that may change files without saying which.
type commandRun struct {
	tools.Run
	step *undo.Step
}

func (r commandRun) Touch() error { return cmp.Or(r.step.Command(), r.Run.Touch()) }
