package store

import (
	"database/sql"
	"strings"
	"time"
)

// Note is something to remember from one run to the next.
type Note struct {
	ID        int       `json:"id"`
	Kind      string    `json:"kind"`
	Text      string    `json:"text"`
	Tasks     []string  `json:"tasks"`     // that it came from, the newest last
	Workspace string    `json:"workspace"` // "" for a global note
	Run       string    `json:"run"`
	Saved     time.Time `json:"saved"`
}

// taskSeparator is ASCII's record separator, which is taken out of tasks.
const taskSeparator = "\x1e"

// Notebook is the notes, within one transaction.
type Notebook struct {
	db interface {
		Query(query string, args ...any) (*sql.Rows, error)
		Exec(query string, args ...any) (sql.Result, error)
	}
}

// EditNotes runs work with every other writer kept out.
func (s *Store) EditNotes(work func(Notebook) error) error {
	return s.transact(func(tx *sql.Tx) error { return work(Notebook{tx}) })
}

// Notes is [Notebook.Of], without waiting for writers.
func (s *Store) Notes(workspaces ...string) ([]Note, error) { return Notebook{s.db}.Of(workspaces...) }

// Of lists the notes of some workspaces, or of all, newest first.
func (b Notebook) Of(workspaces ...string) (notes []Note, err error) {
	query, args := "SELECT id, kind, text, tasks, workspace, run, saved FROM notes", []any{}
	for _, workspace := range workspaces {
		args = append(args, workspace)
	}
	if len(args) > 0 {
		query += " WHERE workspace IN (?" + strings.Repeat(", ?", len(args)-1) + ")"
	}
	rows, err := b.db.Query(query+" ORDER BY saved DESC, id DESC", args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var n Note
		var tasks string
		var saved int64
		if err := rows.Scan(&n.ID, &n.Kind, &n.Text, &tasks, &n.Workspace, &n.Run, &saved); err != nil {
			return nil, err
		}
		if n.Saved = time.Unix(0, saved); tasks != "" {
			n.Tasks = strings.Split(tasks, taskSeparator)
		}
		notes = append(notes, n)
	}
	return notes, rows.Err()
}

// Workspaces lists those that have notes, in order.
func (b Notebook) Workspaces() (workspaces []string, err error) {
	rows, err := b.db.Query("SELECT DISTINCT workspace FROM notes ORDER BY workspace")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var workspace string
		if err := rows.Scan(&workspace); err != nil {
			return nil, err
		}
		workspaces = append(workspaces, workspace)
	}
	return workspaces, rows.Err()
}

// Put replaces the note with n's ID, or adds n and gives it one.
func (b Notebook) Put(n *Note) error {
	tasks := make([]string, len(n.Tasks))
	for i, task := range n.Tasks {
		tasks[i] = strings.ReplaceAll(task, taskSeparator, " ")
	}
	result, err := b.db.Exec("INSERT OR REPLACE INTO notes VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?)",
		n.ID, n.Kind, n.Text, strings.Join(tasks, taskSeparator), n.Workspace, n.Run, n.Saved.UnixNano())
	if err != nil {
		return err
	}
	id, err := result.LastInsertId()
	n.ID = int(id)
	return err
}

// Delete removes notes.
func (b Notebook) Delete(notes ...Note) error {
	for _, n := range notes {
		if _, err := b.db.Exec("DELETE FROM notes WHERE id = ?", n.ID); err != nil {
			return err
		}
	}
	return nil
}
