// Package undo records what a run does to files, and puts them back.
//
// A [Recorder] writes down sightings: the state of a path as the run found it, whose content it
// saves, and the state in which the run left it. A [Ledger] folds them into two states a path,
// the one to go back to and the last one seen. A path is put back only if it is still in the
// second, and nobody but the run changed it in between.
package undo

import (
	"crypto/cipher"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"ax/dsl/value"
	"ax/internal/journal"
	"ax/internal/suggest"
)

// sighting is the state of a path, and how it came about.
type sighting struct {
	Path    string `json:"path"`
	State   state  `json:"state,omitzero"`
	ByRun   bool   `json:"by_run,omitempty"`
	Pending bool   `json:"pending,omitempty"` // a step is changing it
}

// entry is the payload of a journal's file record.
type entry struct {
	Seen    []sighting `json:"seen,omitempty"`
	Copies  []saved    `json:"copies,omitempty"`
	Ignored []string   `json:"ignored,omitempty"` // in a watched folder, and left out with all that is under them
	Unsaved []string   `json:"unsaved,omitempty"` // folders too large to follow
	Busy    bool       `json:"busy,omitempty"`    // commands may be changing the watched folders
	Partial bool       `json:"partial,omitempty"` // the watched folders were not listed to the end

	Checkpoint string `json:"checkpoint,omitempty"`
	Watch      *watch `json:"watch,omitempty"`

	Sealed []byte `json:"sealed,omitempty"` // all of the above, encrypted, as a path may hold a secret

	record  int // its place in the journal
	written time.Time
}

// watch is a folder in which the changes of commands are followed.
type watch struct {
	Root string `json:"root"`
	Dir  string `json:"dir"` // where the search for ignore rules ends
}

// course is what became of one path.
type course struct {
	path       string
	base, last state
	mixed      bool // someone else changed it after the run had
	pending    bool
	settled    bool // last was seen late enough that any further change shows in the file's time
}

func (c *course) changed() bool { return c.mixed || !same(c.base, c.last) }

type courses map[string]*course

func (all courses) see(s sighting) {
	c := all[keyOf(s.Path)]
	switch {
	case c == nil:
		c = &course{path: s.Path, base: s.State}
		all[keyOf(s.Path)] = c
	case s.ByRun, same(c.last, s.State):
	case c.changed():
		c.mixed = true
	default:
		c.base = s.State
	}
	c.last, c.pending, c.settled = s.State, s.Pending, false
}

// Ledger is what a run's journal says of files.
type Ledger struct {
	runFolder string
	cipher    func() (cipher.AEAD, error)

	entries []entry
	written time.Time // when the last one was
	files   courses
	copies  map[string]saved
	ignored map[string]bool
	watches []watch
	busy    bool
	partial bool
}

// Read folds the records of the run in runFolder. key is called only if some of them are encrypted.
func Read(runFolder string, records []journal.Record, key func() (cipher.AEAD, error)) (*Ledger, error) {
	l := &Ledger{runFolder: runFolder, cipher: sync.OnceValues(key), files: courses{}, copies: map[string]saved{}, ignored: map[string]bool{}}
	for i := range records {
		if records[i].Kind != journal.Files {
			continue
		}
		e, err := l.decode(&records[i])
		if err != nil {
			return nil, err
		}
		for _, s := range e.Seen {
			l.files.see(s)
		}
		for _, c := range e.Copies {
			l.copies[c.Hash] = c
		}
		for _, path := range e.Ignored {
			l.ignored[keyOf(path)] = true
		}
		if e.Watch != nil {
			l.watches = append(l.watches, *e.Watch)
		}
		e.record, e.written, l.busy, l.partial, l.written = i, records[i].Time, e.Busy, e.Partial, records[i].Time
		l.entries = append(l.entries, e)
	}
	return l, nil
}

func (l *Ledger) decode(record *journal.Record) (e entry, err error) {
	if err := record.Into(&e); err != nil || e.Sealed == nil {
		return e, err
	}
	plain, err := l.unseal(e.Sealed)
	if err != nil {
		return e, err
	}
	decoded, err := value.Decode(plain)
	e.Sealed = nil
	return e, errors.Join(err, value.Into(decoded, &e))
}

func (l *Ledger) unseal(sealed []byte) ([]byte, error) {
	key, err := l.cipher()
	if err != nil {
		return nil, fmt.Errorf("the run's saved files are encrypted with the key of the secrets, and %w", err)
	}
	plain, err := key.Open(nil, nil, sealed, nil)
	if err != nil {
		return nil, errors.New("the run's saved files were encrypted with another key than the secrets have now")
	}
	return plain, nil
}

// Checkpoints lists the names of the run's checkpoints, oldest first.
func (l *Ledger) Checkpoints() (names []string) {
	for _, e := range l.entries {
		if e.Checkpoint != "" {
			names = append(slices.DeleteFunc(names, func(name string) bool { return name == e.Checkpoint }), e.Checkpoint)
		}
	}
	return names
}

// ErrNoCheckpoint means that the run has no checkpoint of some name.
var ErrNoCheckpoint = errors.New("the run has no checkpoint")

// after returns the place of the first entry after the latest checkpoint of this name. No name means the start.
func (l *Ledger) after(checkpoint string) (int, error) {
	if checkpoint == "" {
		return 0, nil
	}
	for i, e := range slices.Backward(l.entries) {
		if e.Checkpoint == checkpoint {
			return i + 1, nil
		}
	}
	return 0, fmt.Errorf("%w %q%s", ErrNoCheckpoint, checkpoint, suggest.Hint(checkpoint, l.Checkpoints()))
}

// since folds the entries again, as if the run had begun at the one numbered start.
func (l *Ledger) since(start int) courses {
	if start == 0 {
		return l.files
	}
	all := courses{}
	for i, e := range l.entries {
		for _, s := range e.Seen {
			all.see(s)
		}
		if i == start-1 {
			for _, c := range all {
				c.base, c.mixed = c.last, false
			}
		}
	}
	return all
}
