package undo

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"ax/internal/atomicfile"
)

// Apply carries out the plan as a step of a run, which so can be undone in turn.
// One path's failure does not stop the others. After a crash, a new plan does what is left.
func (p *Plan) Apply(ctx context.Context, step *Step) error {
	paths := make([]string, len(p.moves))
	for i, m := range p.moves {
		paths[i] = m.path
	}
	if err := step.preserve(paths); err != nil {
		return err
	}
	try := func(m *move, change func(*move) error) {
		if m.failure == nil && ctx.Err() == nil {
			m.failure = change(m)
		}
		if cause, ok := errors.AsType[*fs.PathError](m.failure); ok {
			m.failure = cause.Err
		}
	}
	for _, m := range p.moves {
		try(m, prepare)
	}
	for _, m := range slices.Backward(p.moves) {
		if m.removes() {
			try(m, func(m *move) error { return os.Remove(m.path) })
		}
	}
	for _, m := range p.moves {
		try(m, p.put)
	}
	for _, m := range slices.Backward(p.moves) {
		if m.to.Kind == folder {
			try(m, func(m *move) error { return os.Chmod(m.path, m.to.Mode) })
		}
	}
	return ctx.Err()
}

// prepare looks once more, now that the path's copy is safe, and opens a folder for the changes inside it.
func prepare(m *move) error {
	now := glance(m.path)
	if !same(now, m.from) {
		return errors.New("it was changed during the undo")
	}
	if now.Kind == folder && now.Mode&0o700 != 0o700 {
		return os.Chmod(m.path, now.Mode|0o700)
	}
	return nil
}

func (p *Plan) put(m *move) error {
	if m.to.Kind != absent && behindLink(m.path) {
		return errors.New("a link has taken the place of its folder")
	}
	switch m.to.Kind {
	case folder:
		return os.MkdirAll(m.path, m.to.Mode.Perm()|0o700)
	case link:
		return os.Symlink(m.to.Target, m.path)
	case file:
		if m.from.Kind == file && m.from.Hash == m.to.Hash {
			return os.Chmod(m.path, m.to.Mode)
		}
		if m.from.Kind == file && m.from.Mode&0o200 == 0 {
			if err := os.Chmod(m.path, m.from.Mode|0o200); err != nil {
				return err
			}
		}
		return atomicfile.Write(m.path, func(w io.Writer) error {
			if temp, ok := w.(*os.File); ok {
				_ = temp.Chmod(m.to.Mode) // some file systems have no modes
			}
			return p.ledger.extract(m.content, w)
		})
	}
	return nil
}
