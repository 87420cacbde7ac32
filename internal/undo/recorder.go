package undo

import (
	"cmp"
	"crypto/cipher"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"ax/dsl/value"
	"ax/internal/journal"
	"ax/tools"
)

// quickRead is the size up to which a file is read after each change. A larger one is read once, when the session ends.
const quickRead = 64 << 10

// Options are what a [Recorder] needs of its run.
type Options struct {
	Journal *journal.Writer
	Home    string                      // ax's own folder, which no checkpoint covers
	Seal    func() cipher.AEAD          // gives nil if there is no need to encrypt
	Key     func() (cipher.AEAD, error) // opens what earlier sessions encrypted
	Whole   func() (*Ledger, error)     // if other processes change files for the run too, reads what all have recorded
}

// Recorder follows one session of a run. It does nothing until a step changes a file, and is safe for concurrent use.
type Recorder struct {
	options Options

	mutex    sync.Mutex
	ledger   *Ledger // nil until it is needed
	pack     pack
	draft    entry
	err      error          // the first failure, after which no change can be made safely
	steps    map[string]int // how many steps are changing each path
	commands int            // under way
	quiet    time.Time      // when the last one ended
	ticker   *time.Timer
	closed   bool
}

// NewRecorder does no I/O.
func NewRecorder(options Options) *Recorder {
	return &Recorder{options: options, steps: map[string]int{}}
}

// do runs work with the ledger loaded and the lock held.
func (r *Recorder) do(work func() error) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.closed {
		return errors.New("the run has ended")
	}
	if r.ledger == nil && r.err == nil {
		r.err = r.load()
	}
	if r.err != nil {
		return r.err
	}
	return work()
}

func (r *Recorder) load() error {
	dir := r.options.Journal.Dir()
	records, err := journal.Read(dir)
	if err != nil {
		return err
	}
	if r.ledger, err = Read(dir, records, r.options.Key); err != nil {
		return err
	}
	r.options.Home = tools.Follow(r.options.Home)
	r.pack = pack{path: packPath(dir), cipher: r.options.Seal()}
	if !r.recover() {
		return nil
	}
	return r.write()
}

func (r *Recorder) note(path string, s state, byRun bool) {
	seen := sighting{path, s, byRun, r.steps[keyOf(path)] > 0}
	r.ledger.files.see(seen)
	r.ledger.files[keyOf(path)].settled = !s.isFresh()
	r.draft.Seen = append(r.draft.Seen, seen)
}

func (r *Recorder) hasCopy(hash string) bool {
	_, has := r.ledger.copies[hash]
	return has
}

// save keeps a file's content, and returns its state with the hash.
func (r *Recorder) save(path string, s state) state {
	if s.Kind != file || s.Size > MostBytes || r.hasCopy(s.Hash) || r.err != nil {
		return s
	}
	place, err := r.pack.add(path, s.Size, r.hasCopy)
	if err != nil {
		r.err = fmt.Errorf("cannot save a copy of %s for undo: %w", path, err)
	} else if s.Hash = place.Hash; s.Hash != "" && !r.hasCopy(s.Hash) {
		r.ledger.copies[s.Hash], r.draft.Copies = place, append(r.draft.Copies, place)
	}
	return s
}

// examine completes a glance at a known path, reading no more than it must.
func (c *course) examine(now state) state {
	looksSame := now.Size == c.last.Size && now.Time == c.last.Time
	switch {
	case now.Kind != file:
	case looksSame && (c.settled || now.Size > quickRead):
		now.Hash = c.last.Hash
	case now.Size == c.last.Size && c.last.Hash != "":
		return hashed(c.path, now, MostBytes) // it may only have been touched
	default:
		return hashed(c.path, now, quickRead)
	}
	return now
}

// observe brings the ledger up to date with a glance at a path, and reports whether it noted anything.
func (r *Recorder) observe(path string, now state, byRun bool) bool {
	c := r.ledger.files[keyOf(path)]
	if c == nil && byRun && now.Kind != absent {
		r.note(path, state{}, false)
		r.note(path, hashed(path, now, quickRead), true)
		return true
	}
	if c != nil {
		if now = c.examine(now); same(c.last, now) {
			c.settled = now.Time == c.last.Time && !now.isFresh()
			return false
		}
	}
	if !byRun {
		now = r.save(path, now)
	}
	r.note(path, now, byRun)
	return true
}

// write hands the draft to the OS, after the copies that it names are on disk.
func (r *Recorder) write() error {
	e := r.draft
	e.Busy, e.Partial, r.draft = r.ledger.busy, r.ledger.partial, entry{}
	if r.err = cmp.Or(r.err, r.pack.sync()); r.err != nil {
		return r.err
	}
	r.ledger.entries = append(r.ledger.entries, e)
	payload := value.Encode(nil, e)
	if key := r.pack.cipher; key != nil {
		payload = value.Encode(nil, entry{Sealed: key.Seal(nil, nil, payload, nil)})
	}
	_, _ = r.options.Journal.Append(journal.Files, "", payload) // a failure sticks, and Flush reports it
	r.err = r.options.Journal.Flush()
	if r.ticker == nil {
		r.ticker = time.AfterFunc(pulse, r.tick)
	}
	return r.err
}

// tick leaves a sign of life while changes are under way, and looks at the watched folders once commands pause.
func (r *Recorder) tick() {
	_ = r.do(func() error {
		if len(r.steps) > 0 || r.ledger.busy {
			_ = os.WriteFile(pulsePath(r.ledger.runFolder), []byte{'\n'}, 0o600)
		}
		r.ticker.Reset(pulse)
		if r.ledger.busy && r.commands == 0 && time.Since(r.quiet) >= pulse {
			return r.settle()
		}
		return nil
	}) // a failure sticks
}

// Close records how the session leaves the files.
func (r *Recorder) Close() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.closed = true; r.ticker == nil {
		return r.pack.close()
	}
	var err error
	if r.err == nil && r.ledger.busy {
		err = r.settle()
	}
	budget := int64(MostBytes)
	for _, c := range r.ledger.files {
		if last := c.last; last.Kind == file && last.Hash == "" && last.Size <= budget && same(last, glance(c.path)) {
			r.note(c.path, hashed(c.path, last, budget), false)
			budget -= last.Size
		}
	}
	if len(r.draft.Seen) > 0 && r.err == nil {
		err = r.write()
	}
	r.ticker.Stop()
	return errors.Join(err, r.pack.close())
}
