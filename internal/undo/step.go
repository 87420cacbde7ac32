package undo

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"ax/tools"
)

// Step is one effect's share of a [Recorder]. The recorder's lock guards it.
type Step struct {
	recorder  *Recorder
	touch     func() error
	paths     map[string]string // by key, those that it is changing
	created   []string          // those that were absent
	unsaved   []string          // folders
	isCommand bool
}

// Step begins a step. touch is [tools.Run.Touch], which syncs the journal the first time.
func (r *Recorder) Step(touch func() error) *Step { return &Step{recorder: r, touch: touch} }

// Preserve is [tools.Call.Preserve]. A folder's path that ends in a separator stands for all that is inside too.
func (s *Step) Preserve(path string) error {
	whole, path := os.IsPathSeparator(path[len(path)-1]), filepath.Clean(path)
	named := filepath.Join(tools.Follow(filepath.Dir(path)), filepath.Base(path))
	paths := []string{named}
	switch kind := glance(named).Kind; {
	case kind == link: // a removal means the link, and a write what it points to
		paths = append(paths, tools.Follow(named))
	case kind == folder && whole:
		inside := listAll(named)
		if inside.tooLarge() {
			return s.giveUp(named)
		}
		for _, found := range inside.found {
			paths = append(paths, found.Path)
		}
	}
	return s.preserve(paths)
}

// PreserveAhead is [tools.Call.PreserveAhead]. It takes only plain files, whose folders have no links in their paths.
func (s *Step) PreserveAhead(paths []string) error {
	files := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return glance(path).Kind != file })
	if len(files) == 0 {
		return nil
	}
	return s.preserve(files)
}

func (s *Step) giveUp(dir string) error {
	r := s.recorder
	return r.do(func() error {
		s.unsaved, r.draft.Unsaved = append(s.unsaved, dir), append(r.draft.Unsaved, dir)
		return r.write()
	})
}

// follows is false inside a folder that was too large to save and, as it may be moving there, for any new path after that.
func (s *Step) follows(path string, now state) bool {
	return now.Kind != special && !slices.ContainsFunc(s.unsaved, func(dir string) bool { return now.Kind == absent || within(dir, path) })
}

func (s *Step) preserve(paths []string) error {
	r, mustSync := s.recorder, false
	err := r.do(func() error {
		for _, path := range paths {
			if _, has := s.paths[keyOf(path)]; has {
				continue
			}
			now := glance(path)
			if !s.follows(path, now) {
				continue
			}
			mustSync = mustSync || now.Kind == file || now.Kind == link
			if s.claim(path, now); now.Kind != absent {
				continue
			}
			s.created = append(s.created, path)
			for dir := filepath.Dir(path); dir != filepath.Dir(dir) && glance(dir).Kind == absent; dir = filepath.Dir(dir) {
				s.claim(dir, state{})
			}
		}
		if len(r.draft.Seen) == 0 {
			return nil
		}
		return r.write()
	})
	if err == nil {
		err = s.touch()
	}
	// If a power cut takes the note that a file was absent, nothing is lost: so making files costs no sync.
	if err == nil && mustSync {
		err = r.options.Journal.Sync()
	}
	return err
}

// claim notes a path as it is, and that this step may change it.
func (s *Step) claim(path string, now state) {
	r, key := s.recorder, keyOf(path)
	if _, has := s.paths[key]; has {
		return
	}
	if s.paths == nil {
		s.paths = map[string]string{}
	}
	byRun := r.steps[key] > 0 || r.ledger.busy && r.watches(path) || now.Kind != absent && r.inNewFolder(path)
	s.paths[key] = path
	if r.steps[key]++; !r.observe(path, now, byRun) {
		r.note(path, r.ledger.files[key].last, false)
	}
}

// inNewFolder reports whether path is in a folder that a step under way has made.
func (r *Recorder) inNewFolder(path string) bool {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if c := r.ledger.files[keyOf(dir)]; c != nil && c.pending && c.last.Kind == absent {
			return true
		}
	}
	return false
}

// Command must succeed before the step changes files in ways that it does not announce.
func (s *Step) Command() error {
	r := s.recorder
	return r.do(func() error {
		if s.isCommand {
			return nil
		}
		s.isCommand = true
		if r.commands++; r.ledger.busy || len(r.ledger.watches) == 0 {
			return nil
		}
		r.scan(false)
		r.ledger.busy = true
		return r.write()
	})
}

// End records how the step leaves the files. A failure sticks, and stops the next change.
func (s *Step) End() {
	r := s.recorder
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if s.isCommand {
		r.commands, r.quiet = r.commands-1, time.Now()
	}
	if len(s.paths) == 0 || r.closed {
		return
	}
	for key, path := range s.paths {
		if r.steps[key]--; r.steps[key] == 0 {
			delete(r.steps, key)
		}
		c := r.ledger.files[key]
		c.settled = c.settled && c.last.Size > quickRead // a copy or a move may bring the old time along
		r.note(path, c.examine(glance(path)), true)
	}
	adopted := ""
	for _, path := range s.created {
		if r.ledger.files[keyOf(path)].last.Kind == folder && len(s.unsaved) == 0 && (adopted == "" || !within(adopted, path)) {
			adopted = path
			r.adopt(path, func(found sighting) { r.observe(found.Path, found.State, true) })
		}
	}
	s.paths, s.created = nil, nil
	_ = r.write()
}

// adopt visits what has come into a folder that the run made or moved.
func (r *Recorder) adopt(dir string, visit func(sighting)) {
	for _, found := range listAll(dir).found {
		if r.ledger.files[keyOf(found.Path)] == nil {
			visit(found)
		}
	}
}
