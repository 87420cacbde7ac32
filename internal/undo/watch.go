package undo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ax/engine/failure"
)

// pulse is how often a run shows that it lives, and how long commands must pause before the watched
// folders are looked at: so a loop of many short commands pays for one look, not for one each.
const pulse = 100 * time.Millisecond

func pulsePath(runFolder string) string { return filepath.Join(runFolder, "pulse") }

// Checkpoint saves a folder, and from now on follows what the run's commands do in it. It returns the number of files.
func (r *Recorder) Checkpoint(name, dir, root string) (count int, err error) {
	err = r.do(func() error {
		w := watch{root, dir}
		inside := listWatched(w, r.skips)
		if inside.tooLarge() {
			return failure.New(failure.Limit, "a checkpoint holds at most %d files and folders and %d GB, and %s has more: "+
				"name a smaller folder, or list what need not be kept in a .gitignore", MostEntries, MostBytes>>30, root)
		}
		if r.ledger.busy {
			r.scan(true)
		}
		r.ignore(inside.ignored)
		for _, found := range append(inside.found, sighting{Path: root, State: glance(root)}) {
			if r.ledger.files[keyOf(found.Path)] == nil {
				r.observe(found.Path, glance(found.Path), false)
			}
			if found.State.Kind == file {
				count++
			}
		}
		// Going back to here needs what the run has written so far, wherever it is.
		for key, c := range r.ledger.files {
			r.observe(c.path, glance(c.path), r.steps[key] > 0)
			if c.last.Kind == file && !r.hasCopy(c.last.Hash) {
				r.note(c.path, r.save(c.path, c.last), true)
			}
		}
		if !slices.Contains(r.ledger.watches, w) {
			r.draft.Watch, r.ledger.watches = &w, append(r.ledger.watches, w)
		}
		r.draft.Checkpoint, r.ledger.busy = name, r.commands > 0
		return cmp.Or(r.write(), r.options.Journal.Sync())
	})
	return count, err
}

// skips keeps out what was ever ignored. If a command changed the rules, such a file would look new, and undo would remove it.
func (r *Recorder) skips(path string) bool {
	return r.ledger.ignored[keyOf(path)] || keyOf(path) == keyOf(r.options.Home)
}

func (r *Recorder) ignore(paths []string) {
	for _, path := range paths {
		if !r.ledger.ignored[keyOf(path)] {
			r.ledger.ignored[keyOf(path)], r.draft.Ignored = true, append(r.draft.Ignored, path)
		}
	}
}

// watches reports whether any change to a path since the last scan would be a command's.
func (r *Recorder) watches(path string) bool {
	isKnown := r.ledger.files[keyOf(path)] != nil
	return slices.ContainsFunc(r.ledger.watches, func(w watch) bool {
		if !within(w.Root, path) || !isKnown && r.ledger.partial {
			return false
		}
		for at := path; !isKnown && len(at) > len(w.Root); at = filepath.Dir(at) {
			if r.ledger.ignored[keyOf(at)] {
				return false
			}
		}
		return true
	})
}

// survey visits all in the watched folders, and what has gone from them.
func (r *Recorder) survey(visit func(path string, now state)) (partial bool) {
	listed := make(map[string]bool, len(r.ledger.files))
	for _, w := range r.ledger.watches {
		inside := listWatched(w, r.skips)
		r.ignore(inside.ignored)
		for _, found := range inside.found {
			if key := keyOf(found.Path); !listed[key] {
				listed[key] = true
				visit(found.Path, found.State)
			}
		}
		partial = partial || inside.cut
	}
	for key, c := range r.ledger.files {
		if !listed[key] && r.watches(c.path) {
			visit(c.path, glance(c.path))
		}
	}
	return partial
}

// scan notes what has changed in the watched folders, as the doing of the run's commands or of someone else.
func (r *Recorder) scan(byCommands bool) {
	partial := r.survey(func(path string, now state) {
		r.observe(path, now, byCommands && r.watches(path) || r.steps[keyOf(path)] > 0)
	})
	if partial && !r.ledger.partial {
		for _, w := range r.ledger.watches {
			r.draft.Unsaved = append(r.draft.Unsaved, w.Root)
		}
	}
	r.ledger.partial = partial
}

// settle notes what commands have done, once none is under way.
func (r *Recorder) settle() error {
	r.scan(true)
	r.ledger.busy = r.commands > 0
	return r.write()
}

// recover closes what a crash left open, and reports whether there was any. A file's time tells whether it
// changed while the run still lived; if it is later, what the run itself left there cannot be known.
func (r *Recorder) recover() (wasOpen bool) {
	l := r.ledger
	death := l.written
	if info, err := os.Stat(pulsePath(l.runFolder)); err == nil && info.ModTime().After(death) {
		death = info.ModTime()
	}
	isLate := func(s state) bool { return s.Kind != folder && s.Time > death.Add(2*pulse).UnixNano() }
	attribute := func(path string, now state) {
		if r.observe(path, now, true) && isLate(now) {
			r.note(path, state{Kind: unknown}, true)
		}
	}
	var pending []*course
	for _, c := range l.files {
		if c.pending {
			pending = append(pending, c)
		}
	}
	parents := map[string]bool{}
	for _, c := range pending {
		wasAbsent := c.last.Kind == absent
		attribute(c.path, glance(c.path))
		r.note(c.path, c.last, true)
		if parents[filepath.Dir(c.path)] = true; wasAbsent && c.last.Kind == folder {
			r.adopt(c.path, func(found sighting) { attribute(found.Path, found.State) })
		}
	}
	for dir := range parents {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			isHalfWritten := strings.HasPrefix(e.Name(), ".ax-") && strings.HasSuffix(e.Name(), ".tmp")
			if path := filepath.Join(dir, e.Name()); isHalfWritten && !isLate(glance(path)) {
				attribute(path, glance(path))
			}
		}
	}
	if wasOpen = l.busy || len(pending) > 0; l.busy {
		r.survey(func(path string, now state) {
			if r.watches(path) {
				attribute(path, now)
			}
		})
	}
	l.busy = false
	return wasOpen
}

// Recover is what a resume would do after a crash, but in memory only. home is ax's own folder.
func (l *Ledger) Recover(home string) {
	if r := (&Recorder{ledger: l, options: Options{Home: home}}); r.recover() {
		r.draft.written = l.written
		l.entries = append(l.entries, r.draft)
	}
}
