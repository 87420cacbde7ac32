// Package memory keeps notes from one run to the next, and recalls those of similar tasks.
package memory

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"ax/engine/failure"
	"ax/internal/atomicfile"
	"ax/internal/memory/words"
	"ax/internal/store"
)

// Note is one thing remembered.
type Note = store.Note

// The kinds of note.
const (
	Fact     = "fact"
	Lesson   = "lesson"   // drawn by a model, and so the only kind that is ever pushed out
	Feedback = "feedback" // the user's own words on a run
)

const (
	// leastLikeness keeps the notes of unrelated tasks from being recalled.
	leastLikeness = 0.34
	// sameThing is the likeness from which two notes are not both worth recalling.
	sameThing = 0.8
	global    = ""
)

// Memory is the notes that one workspace sees: its own, and the global ones.
type Memory struct {
	Home      string
	Workspace string
	Store     func() (*store.Store, error)
}

// scope names the workspace, the same however its path was spelled.
func (m Memory) scope() string {
	path, err := filepath.EvalSymlinks(m.Workspace)
	if err != nil {
		return m.Workspace
	}
	if runtime.GOOS == "darwin" { // on Windows, resolving has already put the letter case right
		return strings.ToLower(path)
	}
	return path
}

// index lists the workspaces that have notes, so that a run with none to recall never opens the database.
func (m Memory) index() string { return filepath.Join(m.Home, "memory.index") }

func indexLine(workspace string) string { return strconv.Quote(workspace) + "\n" }

func (m Memory) hasNotes() bool {
	index, err := os.ReadFile(m.index())
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	lines := slices.Collect(strings.Lines(string(index)))
	return slices.Contains(lines, indexLine(global)) || len(lines) > 0 && slices.Contains(lines, indexLine(m.scope()))
}

// edit changes the notes, and then brings the index up to date, each under the database's lock.
func (m Memory) edit(work func(store.Notebook) error) error {
	db, err := m.Store()
	if err == nil {
		err = db.EditNotes(work)
	}
	if err != nil {
		return err
	}
	return db.EditNotes(func(book store.Notebook) error {
		workspaces, err := book.Workspaces()
		var index strings.Builder
		for _, workspace := range workspaces {
			index.WriteString(indexLine(workspace))
		}
		if current, _ := os.ReadFile(m.index()); err != nil || string(current) == index.String() {
			return err
		}
		return atomicfile.Write(m.index(), func(file io.Writer) error {
			_, err := io.WriteString(file, index.String())
			return err
		})
	})
}

// Reach is which notes a command is about.
type Reach int

// The reaches.
const (
	Visible    Reach = iota // the workspace's and the global ones
	Own                     // the workspace's
	Global                  // the global ones
	Everywhere              // those of every workspace too
)

func (m Memory) within(reach Reach) []string {
	return [...][]string{Visible: {m.scope(), global}, Own: {m.scope()}, Global: {global}, Everywhere: nil}[reach]
}

// List returns notes, newest first. It also mends a lost index.
func (m Memory) List(reach Reach) (notes []Note, err error) {
	err = m.edit(func(book store.Notebook) error {
		notes, err = book.Of(m.within(reach)...)
		return err
	})
	return notes, err
}

// Forget deletes the notes with these ids, or none if one is out of reach.
func (m Memory) Forget(reach Reach, ids ...int) error {
	return m.edit(func(book store.Notebook) error {
		notes, err := book.Of(m.within(reach)...)
		if err != nil {
			return err
		}
		for _, id := range ids {
			if !slices.ContainsFunc(notes, func(n Note) bool { return n.ID == id }) {
				return failure.New(failure.Input, "there is no note %d", id)
			}
		}
		return book.Delete(slices.DeleteFunc(notes, func(n Note) bool { return !slices.Contains(ids, n.ID) })...)
	})
}

// Clear deletes notes, and returns how many.
func (m Memory) Clear(reach Reach) (count int, err error) {
	err = m.edit(func(book store.Notebook) error {
		notes, err := book.Of(m.within(reach)...)
		count = len(notes)
		return cmp.Or(err, book.Delete(notes...))
	})
	return count, err
}

// Search returns the notes whose task or text is most like query, the best first.
func (m Memory) Search(query string, limit int) ([]Note, error) {
	if !m.hasNotes() {
		return nil, nil
	}
	db, err := m.Store()
	if err != nil {
		return nil, err
	}
	notes, err := db.Notes(m.within(Visible)...)
	return best(notes, query, limit), err
}

func best(notes []Note, query string, limit int) (chosen []Note) {
	type candidate struct {
		Note
		about words.Bag
		score float64
	}
	var candidates []candidate
	wanted := words.BagOf(shortTask(query))
	for _, n := range notes {
		c := candidate{Note: n, about: words.BagOf(n.Text)}
		c.score = wanted.Likeness(c.about)
		for _, task := range n.Tasks {
			c.score = max(c.score, wanted.Likeness(words.BagOf(task)))
		}
		if c.score < leastLikeness {
			continue
		}
		if n.Kind == Feedback {
			c.score++ // what the user said outranks what a model concluded
		}
		candidates = append(candidates, c)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for i := 0; i < len(candidates) && len(chosen) < limit; i++ {
		c := candidates[i]
		if c.Kind != Lesson || !slices.ContainsFunc(candidates[:i], func(better candidate) bool { return better.about.Likeness(c.about) >= sameThing }) {
			chosen = append(chosen, c.Note)
		}
	}
	return chosen
}
