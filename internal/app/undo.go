package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/failure"
	"ax/internal/atomicfile"
	"ax/internal/journal"
	"ax/internal/local"
	"ax/internal/shell"
	"ax/internal/undo"
	"ax/tools"
)

// Undoing is how a run is to be undone.
type Undoing struct {
	To     string // a checkpoint; else the start of the run
	DryRun bool
	Force  bool // put back even the files that were changed since
}

// Undone is what an undo did, or would do.
type Undone struct {
	Run    string `json:"run"` // the undo's own; empty if it changed nothing
	Undoes string `json:"undoes"`
	undo.Summary
	Commands []string `json:"commands"` // those whose effects cannot all be known
}

// Undo puts back the files that a run changed. It does so as a run of its own, which can be undone in turn.
func (a *App) Undo(ctx context.Context, id string, how Undoing) (Undone, error) {
	// Holding the run keeps a resume, and another undo, away.
	writer, records, err := journal.Open(a.runFolder(id))
	if errors.Is(err, journal.ErrHeld) {
		return Undone{}, invalidf("run %s is still running: wait for it, or stop it with: ax cancel %[1]s", id)
	} else if err != nil {
		return Undone{}, fmt.Errorf("run %s: %w", id, err)
	}
	defer writer.Close()
	h, err := readHeader(records)
	if err != nil {
		return Undone{}, err
	}
	l, isShared := a.linkOf(id)
	if stand, _ := standOf(records); isShared && stand.Status == engine.Interrupted && h.Undoes == "" {
		return Undone{}, invalidf("workers may still have steps of run %s: wait for it, or stop it with: ax cancel %[1]s", id)
	}
	s, err := a.Open(h.Workspace, Options{})
	if err != nil {
		return Undone{}, err
	}
	plan, err := a.planUndo(id, records, how)
	if err != nil {
		return Undone{}, err
	}
	commands, err := s.unknownEffects(records[plan.Since:])
	done := Undone{Undoes: id, Summary: s.summary(plan, h.Workspace), Commands: commands}
	if err != nil || how.DryRun || plan.Empty() {
		return done, err
	}
	s.header.Format, s.header.Name, s.header.Started, s.header.Undoes = journal.Format, "undo "+id, time.Now(), id
	if isShared { // so is its undo, as workers and the rest of the team must see that
		s.Origin.Run = NewRunID(s.header.Started)
		if err := a.saveLink(s.Origin.Run, l); err != nil {
			return done, err
		}
	}
	if err := s.create(); err != nil {
		return done, err
	}
	done.Run = s.header.ID
	err = s.applyUndo(ctx, plan, &done)
	return done, cmp.Or(err, s.writer.Close())
}

func (a *App) planUndo(id string, records []journal.Record, how Undoing) (*undo.Plan, error) {
	history, err := local.NewHistory(records)
	if err != nil {
		return nil, err
	}
	survivors, err := history.Survivors()
	if err != nil {
		return nil, err
	}
	if !how.DryRun {
		shell.EndSurvivors(survivors)
	}
	ledgers, err := a.ledgers(id, records)
	if err != nil {
		return nil, err
	}
	for _, ledger := range ledgers {
		ledger.Recover(tools.Follow(a.Home))
	}
	plan, err := undo.Merge(ledgers).Plan(how.To, how.Force)
	return plan, Invalid(err)
}

// summary masks paths, since a file may be named after a secret.
func (s *Session) summary(plan *undo.Plan, workspace string) (masked undo.Summary) {
	_ = value.Into(s.secrets.Mask(value.From(plan.Summary(workspace))), &masked) // it came from this type
	return masked
}

// applyUndo is the one session of an undo's run.
func (s *Session) applyUndo(ctx context.Context, plan *undo.Plan, done *Undone) error {
	history, err := local.NewHistory(nil)
	if err != nil {
		return err
	}
	host := local.New(s.writer, history, local.Options{})
	if err := cmp.Or(s.record(journal.Session, opening{}), s.writer.Sync(), s.app.markChanged(done.Run), s.app.markUndone(done.Undoes, done.Run)); err != nil {
		return err
	}
	s.followFiles()
	step := s.files.Step(s.writer.Sync)
	err = plan.Apply(ctx, step)
	step.End()
	done.Summary = s.summary(plan, s.header.Workspace)
	result := engine.Result{Status: engine.Succeeded, Outputs: value.From(done.Summary)}
	if err = errors.Join(err, s.files.Close()); err != nil || len(done.Failed) > 0 {
		result = engine.Result{Status: engine.Failed, Error: &engine.Failure{Kind: failure.Tool, Message: s.secrets.MaskText(cmp.Or(err, done.Err()).Error())}}
	}
	_, endErr := host.End(result)
	return errors.Join(err, endErr)
}

// unknownEffects describes the steps that started a program, or called a tool that does more than change files.
func (s *Session) unknownEffects(records []journal.Record) (commands []string, err error) {
	spawned, listed := map[string]bool{}, map[string]bool{}
	for _, r := range records {
		if r.Kind == journal.Process {
			spawned[r.Key] = true
		}
	}
	for _, r := range records {
		if r.Kind != journal.Start {
			continue
		}
		var request struct {
			Name string    `json:"name"`
			Args value.Map `json:"args"`
		}
		if err := r.Into(&request); err != nil {
			return nil, err
		}
		effect := engine.Effect{Name: request.Name, Args: request.Args}
		tool := s.toolOf(effect)
		onlyFiles := effect.Name == engine.Shell || tool != nil && (tool.Effect == tools.Write || tool.Name == "process")
		if onlyFiles && !spawned[r.Key] {
			continue
		}
		if what := (discreet{nodes{s}}).Describe(effect); !listed[what] {
			commands, listed[what] = append(commands, what), true
		}
	}
	return commands, nil
}

func (a *App) undosFolder(id string) string { return filepath.Join(a.runFolder(id), "undos") }

func (a *App) markUndone(id, by string) error {
	return atomicfile.Write(filepath.Join(a.undosFolder(id), by), func(io.Writer) error { return nil })
}

// undoneBy returns the latest undo of a run that has not been undone itself, or "".
func (a *App) undoneBy(id string) string {
	undos, _ := os.ReadDir(a.undosFolder(id)) // most runs have none
	for _, by := range slices.Backward(undos) {
		if a.undoneBy(by.Name()) == "" {
			return by.Name()
		}
	}
	return ""
}

// mayResume refuses to go on from steps whose files are gone. Cancelling such a run is harmless.
func (s *Session) mayResume(how Resumption) error {
	if undone := s.header.Undoes; undone != "" {
		return invalidf("run %s is an undo: to finish it, repeat: ax undo %s", s.header.ID, undone)
	}
	if by := s.app.undoneBy(s.header.ID); by != "" && !how.cancel {
		return invalidf("run %s has been undone, so the files of its finished steps are gone: play the playbook again, or first bring them back with: ax undo %s", s.header.ID, by)
	}
	return nil
}
