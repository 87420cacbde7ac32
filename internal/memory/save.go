package memory

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/store"
)

const (
	mostNotes         = 500 // in a workspace, and as many global ones
	mostLessonsOfTask = 5   // or a scheduled task's would push out all others
	mostTasks         = 8   // of one note
	longestText       = 1000
	longestTask       = 1000
)

func shortTask(task string) string { return value.Shorten(strings.TrimSpace(task), longestTask) }

// Save keeps a note for the workspace, or for all, and returns it as stored. It merges with one that says the same.
func (m Memory) Save(note Note, everywhere bool) (Note, error) {
	note.Text = strings.TrimSpace(note.Text)
	switch length := utf8.RuneCountInString(note.Text); {
	case length == 0:
		return note, failure.New(failure.Input, "the note is empty")
	case length > longestText:
		return note, failure.New(failure.Limit, "the note has %d characters, and the limit is %d: split it, or put it in AGENTS.md", length, longestText)
	case !slices.Contains([]string{Fact, Lesson, Feedback}, note.Kind):
		return note, failure.New(failure.Input, "the kind %q is not one of: fact, lesson, feedback", note.Kind)
	}
	if note.Workspace, note.Saved = m.scope(), time.Now(); everywhere {
		note.Workspace = global
	}
	note.Tasks = newestTasks(note.Tasks)
	err := m.edit(func(book store.Notebook) error {
		notes, err := book.Of(note.Workspace)
		if err != nil {
			return err
		}
		said := wording(note.Text)
		if i := slices.IndexFunc(notes, func(n Note) bool { return wording(n.Text) == said }); i >= 0 {
			note = merged(notes[i], note)
		} else if err := makeRoom(book, notes, note); err != nil {
			return err
		}
		return book.Put(&note)
	})
	return note, err
}

// wording ignores only letter case, spacing and a full stop: one word or sign can reverse a note.
func wording(text string) string {
	return strings.TrimRight(strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), ""), ".!。")
}

func merged(earlier, later Note) Note {
	later.ID, later.Tasks = earlier.ID, newestTasks(slices.Concat(earlier.Tasks, later.Tasks))
	if earlier.Kind == Feedback || later.Kind == Lesson {
		later.Kind = earlier.Kind
	}
	return later
}

func newestTasks(tasks []string) (newest []string) {
	for _, task := range slices.Backward(tasks) {
		if task = shortTask(task); task != "" && len(newest) < mostTasks && !slices.Contains(newest, task) {
			newest = append(newest, task)
		}
	}
	slices.Reverse(newest)
	return newest
}

// makeRoom deletes the oldest lesson if need be. Facts and feedback go only when someone deletes them.
func makeRoom(book store.Notebook, notes []Note, added Note) error {
	var lessons, ofTask []Note
	for _, n := range notes {
		if n.Kind != Lesson {
			continue
		}
		if lessons = append(lessons, n); added.Kind == Lesson && len(added.Tasks) > 0 && slices.Equal(n.Tasks, added.Tasks) {
			ofTask = append(ofTask, n)
		}
	}
	switch {
	case len(ofTask) >= mostLessonsOfTask:
		return book.Delete(ofTask[len(ofTask)-1])
	case len(notes) < mostNotes:
		return nil
	case len(lessons) > 0:
		return book.Delete(lessons[len(lessons)-1])
	}
	return failure.New(failure.Limit, "the memory is full, with %d notes: ax memory lists them, and ax memory delete makes room", len(notes))
}
