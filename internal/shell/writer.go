package shell

import (
	"io"
	"io/fs"
	"os"
	"strings"
	"sync/atomic"

	"ax/engine/failure"
)

// destination is where one command's output goes.
type destination struct {
	step   *step
	writer io.Writer
	broken atomic.Bool // it is a pipe, and its reader has gone
}

func (s *step) destinationFor(w io.Writer) *destination {
	for {
		switch wrapper := w.(type) {
		case standardStream:
			w = wrapper.Writer
		case *destination:
			return wrapper
		default:
			return &destination{step: s, writer: w}
		}
	}
}

func (d *destination) Write(p []byte) (int, error) {
	if substitution, ok := d.writer.(*strings.Builder); ok {
		// The commands of a $( ) may write side by side.
		d.step.mu.Lock()
		defer d.step.mu.Unlock()
		if substitution.Len()+len(p) > memoryLimit {
			err := failure.New(failure.Limit, "a $( ) gave more than 16 MB, and the step was stopped: use a pipe or a file")
			d.step.abort(err)
			return 0, err
		}
	}
	n, err := d.writer.Write(p)
	if err != nil && d.isPipe() {
		d.broken.Store(true)
	}
	return n, err
}

// Stat describes the destination, if it is a file.
func (d *destination) Stat() (fs.FileInfo, error) {
	if file, ok := d.writer.(*os.File); ok {
		return file.Stat()
	}
	return nil, fs.ErrInvalid
}

func (d *destination) Broken() bool { return d.broken.Load() }

func (d *destination) isPipe() bool {
	info, err := d.Stat()
	return err == nil && info.Mode()&fs.ModeNamedPipe != 0
}
