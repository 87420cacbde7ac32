package undo

import (
	"bytes"
	"context"
	"io/fs"
	"time"
)

// Found is a file as the run found it. Content is nil if there was none.
type Found struct {
	Path    string
	Mode    fs.FileMode
	Content []byte
}

// Earlier gives a tool the files under a resolved folder that the run has changed, as they were at a time.
// It leaves out one that something unrecorded had changed since then.
func Earlier(ctx context.Context, dir string, since time.Time) (files []Found, err error) {
	step, inRun := ctx.Value(stepKey{}).(*Step)
	if !inRun {
		return nil, nil
	}
	r := step.recorder
	err = r.do(func() (err error) {
		ledger := r.ledger
		if r.options.Whole != nil {
			if ledger, err = r.options.Whole(); err != nil {
				return err
			}
		}
		for _, c := range ledger.files {
			switch place, saved := ledger.copies[c.base.Hash]; {
			case !within(dir, c.path) || !c.changed():
			case c.base.Kind == absent:
				files = append(files, Found{Path: c.path})
			case c.base.Kind == file && saved && c.base.Time <= since.UnixNano():
				content := bytes.NewBuffer([]byte{})
				if err := ledger.extract(place, content); err != nil {
					return err
				}
				files = append(files, Found{c.path, c.base.Mode.Perm(), content.Bytes()})
			}
		}
		return nil
	})
	return files, err
}
