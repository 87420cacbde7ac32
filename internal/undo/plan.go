package undo

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ax/tools"
)

// Spared is a path that is left as it is.
type Spared struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Plan is the way back to some point of a run.
type Plan struct {
	Since int // the place of that point among the journal's records

	ledger *Ledger
	moves  []*move // parents first
	spared []Spared
}

// move takes one path from one state to another.
type move struct {
	path     string
	from, to state
	content  saved // of to
	failure  error
}

func (m *move) removes() bool {
	return m.from.Kind != absent && (m.from.Kind != m.to.Kind || m.to.Kind == link)
}

// Plan looks at the files, and works out how to go back to a checkpoint or, with no name, to the start.
// With force it takes in the files that others have changed since.
func (l *Ledger) Plan(checkpoint string, force bool) (*Plan, error) {
	start, err := l.after(checkpoint)
	if err != nil {
		return nil, err
	}
	p := &Plan{ledger: l}
	if start > 0 {
		p.Since = l.entries[start-1].record
	}
	for _, e := range l.entries[start:] {
		for _, path := range e.Unsaved {
			p.spared = append(p.spared, Spared{path, "the folder was too large to save"})
		}
	}
	var changed []*course
	for _, c := range l.since(start) {
		if c.changed() {
			changed = append(changed, c)
		}
	}
	// Children first, as a folder can go only if all that is in it goes.
	slices.SortFunc(changed, func(a, b *course) int { return cmp.Compare(keyOf(b.path), keyOf(a.path)) })
	going := map[string]bool{}
	for _, c := range changed {
		m := &move{path: c.path, from: hashed(c.path, glance(c.path), MostBytes), to: c.base, content: l.copies[c.base.Hash]}
		if same(m.from, m.to) {
			continue
		}
		if reason := obstacle(c, m, force, going); reason != "" {
			p.spared = append(p.spared, Spared{c.path, reason})
			continue
		}
		p.moves, going[keyOf(c.path)] = append(p.moves, m), m.to.Kind == absent
	}
	slices.Reverse(p.moves)
	slices.SortFunc(p.spared, func(a, b Spared) int { return cmp.Compare(a.Path, b.Path) })
	p.spared = slices.Compact(p.spared)
	return p, nil
}

// ChangedSince is the reason that force overrides.
const ChangedSince = "it has changed since the run left it"

func obstacle(c *course, m *move, force bool, going map[string]bool) string {
	switch {
	case m.from.Kind == special || m.to.Kind == special || m.to.Kind == unknown:
		return "it is not a plain file, or cannot be looked at"
	case m.to.Kind == file && m.content.Hash == "":
		return "no copy was saved, as it was too large or could not be read"
	case m.from.Kind == file && m.from.Hash == "":
		return "no copy of it can be saved first, as it is too large or cannot be read"
	case !force && (c.mixed || !same(m.from, c.last)):
		return ChangedSince
	case m.from.Kind == folder && m.removes():
		entries, err := os.ReadDir(m.path)
		if err != nil || slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !going[keyOf(filepath.Join(m.path, e.Name()))] }) {
			return "the folder holds files that stay"
		}
	}
	return ""
}

// Summary is a plan for people. A folder's name ends in a slash.
type Summary struct {
	Restored []string `json:"restored"`
	Removed  []string `json:"removed"`
	Spared   []Spared `json:"spared"`
	Failed   []Spared `json:"failed"`
}

// Summary says what the plan will do or, once applied, has done. Paths inside dir are named from there.
func (p *Plan) Summary(dir string) (s Summary) {
	call := &tools.Call{Dir: tools.Follow(dir)}
	for _, spared := range p.spared {
		s.Spared = append(s.Spared, Spared{call.Rel(spared.Path), spared.Reason})
	}
	for _, m := range p.moves {
		name := call.Rel(m.path)
		if cmp.Or(m.to.Kind, m.from.Kind) == folder {
			name += "/"
		}
		switch {
		case m.failure != nil:
			s.Failed = append(s.Failed, Spared{name, m.failure.Error()})
		case m.to.Kind == absent:
			s.Removed = append(s.Removed, name)
		default:
			s.Restored = append(s.Restored, name)
		}
	}
	return s
}

// Err names the first path that could not be put back, if there is one.
func (s Summary) Err() error {
	if len(s.Failed) == 0 {
		return nil
	}
	return fmt.Errorf("%s could not be put back: %s", s.Failed[0].Path, s.Failed[0].Reason)
}

// Empty reports whether the plan changes nothing.
func (p *Plan) Empty() bool { return len(p.moves) == 0 }
