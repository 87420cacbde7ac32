package store

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
)

const launcherTables = `
	CREATE TABLE launcher_uses (
		kind TEXT, target TEXT, weight REAL NOT NULL, used INTEGER NOT NULL, favourite INTEGER NOT NULL, PRIMARY KEY (kind, target)
	) WITHOUT ROWID;
	CREATE TABLE clips (
		id INTEGER PRIMARY KEY AUTOINCREMENT, digest BLOB NOT NULL UNIQUE, copied INTEGER NOT NULL, size INTEGER NOT NULL, summary BLOB NOT NULL
	);
	CREATE TABLE clip_contents (id INTEGER PRIMARY KEY, content BLOB NOT NULL);
	CREATE TRIGGER clip_removed AFTER DELETE ON clips BEGIN DELETE FROM clip_contents WHERE id = old.id; END;
	CREATE TABLE snippets (name TEXT PRIMARY KEY, keyword TEXT NOT NULL, text TEXT NOT NULL) WITHOUT ROWID;
	CREATE TABLE quick_notes (id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, added INTEGER NOT NULL);`

// listRows runs a query, and reads each row into the fields that it is given.
func listRows[T any](s *Store, fields func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := s.db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	list := []T{}
	for rows.Next() {
		var row T
		if err := rows.Scan(fields(&row)...); err != nil {
			return nil, err
		}
		list = append(list, row)
	}
	return list, rows.Err()
}

// nanoTime reads a column of Unix nanoseconds.
type nanoTime struct{ into *time.Time }

func (n nanoTime) Scan(column any) error {
	nanoseconds, _ := column.(int64)
	*n.into = time.Unix(0, nanoseconds)
	return nil
}

// Use is how much an item of the launcher has been used.
type Use struct {
	Kind, Target string
	Weight       float64 // as it stood when the item was last used
	Used         time.Time
	Favourite    bool
}

// MostUses is how many items are remembered, besides the favourites.
const MostUses = 1000

// Uses lists the items, the last used first.
func (s *Store) Uses() ([]Use, error) {
	return listRows(s, func(u *Use) []any { return []any{&u.Kind, &u.Target, &u.Weight, nanoTime{&u.Used}, &u.Favourite} },
		"SELECT kind, target, weight, used, favourite FROM launcher_uses ORDER BY used DESC")
}

// PutUse adds or replaces an item. One with no weight that is no favourite is forgotten.
func (s *Store) PutUse(u Use) error {
	return s.transact(func(tx *sql.Tx) error {
		_, err := tx.Exec("INSERT OR REPLACE INTO launcher_uses VALUES (?, ?, ?, ?, ?)", u.Kind, u.Target, u.Weight, u.Used.UnixNano(), u.Favourite)
		if err == nil {
			_, err = tx.Exec(`DELETE FROM launcher_uses WHERE NOT favourite AND
				(weight = 0 OR used <= (SELECT used FROM launcher_uses WHERE NOT favourite ORDER BY used DESC LIMIT 1 OFFSET ?))`, MostUses)
		}
		return err
	})
}

// SealedClip is an entry of the clipboard's history, as it is stored: encrypted.
type SealedClip struct {
	ID      int
	Digest  []byte
	Copied  time.Time
	Summary []byte
}

// PutClip adds a clip, or gives a new time to the one with its digest.
func (s *Store) PutClip(c SealedClip, content []byte) error {
	return s.transact(func(tx *sql.Tx) error {
		err := tx.QueryRow(`INSERT INTO clips (digest, copied, size, summary) VALUES (?, ?, ?, ?)
			ON CONFLICT (digest) DO UPDATE SET copied = excluded.copied RETURNING id`, c.Digest, c.Copied.UnixNano(), len(content), c.Summary).Scan(&c.ID)
		if err == nil {
			_, err = tx.Exec("INSERT OR IGNORE INTO clip_contents VALUES (?, ?)", c.ID, content)
		}
		return err
	})
}

// TrimClips keeps the newest clips that fit all three bounds.
func (s *Store) TrimClips(count, size int, since time.Time) error {
	_, err := s.db.Exec(`DELETE FROM clips WHERE copied < ? OR id IN (SELECT id FROM
		(SELECT id, row_number() OVER newest AS place, sum(size) OVER newest AS total FROM clips WINDOW newest AS (ORDER BY copied DESC, id DESC))
		WHERE place > ? OR total > ?)`, since.UnixNano(), count, size)
	return err
}

// Clips lists the history, newest first.
func (s *Store) Clips() ([]SealedClip, error) {
	return listRows(s, func(c *SealedClip) []any { return []any{&c.ID, nanoTime{&c.Copied}, &c.Summary} },
		"SELECT id, copied, summary FROM clips ORDER BY copied DESC, id DESC")
}

// ClipContent returns what was copied, encrypted.
func (s *Store) ClipContent(id int) (content []byte, err error) {
	if err = s.db.QueryRow("SELECT content FROM clip_contents WHERE id = ?", id).Scan(&content); errors.Is(err, sql.ErrNoRows) {
		err = errors.New("that copy is no longer in the history")
	}
	return content, err
}

// RemoveClip deletes a clip.
func (s *Store) RemoveClip(id int) error {
	_, err := s.db.Exec("DELETE FROM clips WHERE id = ?", id)
	return err
}

// Snippet is a text that the user needs often.
type Snippet struct {
	Name    string `json:"name"`
	Keyword string `json:"keyword"` // what expands to it; may be empty
	Text    string `json:"text"`
}

// Snippets lists them by name.
func (s *Store) Snippets() ([]Snippet, error) {
	return listRows(s, func(n *Snippet) []any { return []any{&n.Name, &n.Keyword, &n.Text} }, "SELECT name, keyword, text FROM snippets ORDER BY name")
}

// PutSnippet adds a snippet, or replaces the one of its name.
func (s *Store) PutSnippet(n Snippet) error {
	_, err := s.db.Exec("INSERT OR REPLACE INTO snippets VALUES (?, ?, ?)", n.Name, n.Keyword, n.Text)
	return err
}

// RemoveSnippet deletes a snippet.
func (s *Store) RemoveSnippet(name string) error {
	_, err := s.db.Exec("DELETE FROM snippets WHERE name = ?", name)
	return err
}

// QuickNote is a line of the launcher's note widget.
type QuickNote struct {
	ID    int       `json:"id"`
	Text  string    `json:"text"`
	Added time.Time `json:"added"`
}

// AddQuickNote keeps a note until the user removes it.
func (s *Store) AddQuickNote(text string, now time.Time) (QuickNote, error) {
	const longest = 64 << 10
	note := QuickNote{Text: strings.TrimSpace(text), Added: now}
	if note.Text == "" || len(note.Text) > longest {
		return note, fmt.Errorf("a note has some text, of at most %d KB", longest>>10)
	}
	err := s.db.QueryRow("INSERT INTO quick_notes (text, added) VALUES (?, ?) RETURNING id", note.Text, now.UnixNano()).Scan(&note.ID)
	return note, err
}

// QuickNotes lists the newest notes.
func (s *Store) QuickNotes(limit int) ([]QuickNote, error) {
	return listRows(s, func(n *QuickNote) []any { return []any{&n.ID, &n.Text, nanoTime{&n.Added}} },
		"SELECT id, text, added FROM quick_notes ORDER BY id DESC LIMIT ?", limit)
}

// RemoveQuickNote deletes a note.
func (s *Store) RemoveQuickNote(id int) error {
	_, err := s.db.Exec("DELETE FROM quick_notes WHERE id = ?", id)
	return err
}
