// Package store keeps, in SQLite, what has to be looked up across runs.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// migrations bring a database up to date; its user_version counts those applied. Only ever append.
var migrations = []string{`
	CREATE TABLE runs (
		id TEXT PRIMARY KEY, playbook TEXT NOT NULL, workspace TEXT NOT NULL, status TEXT NOT NULL,
		started INTEGER NOT NULL, elapsed INTEGER NOT NULL, note TEXT NOT NULL
	) WITHOUT ROWID;
	CREATE INDEX runs_by_start ON runs (started);
	CREATE INDEX runs_by_status ON runs (status, started);
	CREATE TABLE once (
		playbook TEXT, state TEXT, key TEXT, run TEXT NOT NULL, place TEXT NOT NULL, done INTEGER NOT NULL,
		PRIMARY KEY (playbook, state, key)
	) WITHOUT ROWID;`, `
	CREATE TABLE notes (
		id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, text TEXT NOT NULL, tasks TEXT NOT NULL,
		workspace TEXT NOT NULL, run TEXT NOT NULL, saved INTEGER NOT NULL
	);
	CREATE INDEX notes_by_workspace ON notes (workspace);`, `
	CREATE TABLE tallies (
		run TEXT, model TEXT, gate TEXT, checked INTEGER NOT NULL, found INTEGER NOT NULL, fixed INTEGER NOT NULL,
		turns INTEGER NOT NULL, tokens INTEGER NOT NULL, cost REAL NOT NULL, PRIMARY KEY (run, model, gate)
	) WITHOUT ROWID;`,
	launcherTables,
	scheduleTables,
	taskColumns,
}

// Store is the database. It is safe for concurrent use, by several processes too.
type Store struct{ db *sql.DB }

// Open opens the database at path, and makes it if need be.
func Open(path string) (*Store, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	address := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	db, err := sql.Open("sqlite", address+"?_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=journal_mode(wal)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	s := &Store{db}
	// SQLite does not wait when two processes switch a new file to WAL at the same moment.
	for range 100 {
		err = s.migrate()
		if cause, ok := errors.AsType[*sqlite.Error](err); !ok || cause.Code()&0xff != sqlite3.SQLITE_BUSY {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, explain(err)), db.Close())
	}
	return s, nil
}

// explained is an error of SQLite's, with its cause and remedy in plain words.
type explained struct {
	error
	advice string
}

func (e explained) Error() string { return e.error.Error() + ": " + e.advice }
func (e explained) Unwrap() error { return e.error }

func explain(err error) error {
	cause, ok := errors.AsType[*sqlite.Error](err)
	if _, already := errors.AsType[explained](err); !ok || already {
		return err
	}
	switch cause.Code() & 0xff {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return explained{err, "the disk of ax's home is full or failing; the folders of old runs, in runs/ there, may be deleted"}
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return explained{err, "ax's home cannot be written; set AX_HOME to use another folder"}
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return explained{err, "ax.db in ax's home is damaged; restore it from a backup, or move it away to start anew, " +
			"which keeps the runs and chats but not the schedules, memory, once keys or the launcher's data"}
	}
	return err
}

func (s *Store) migrate() error {
	var version int
	if err := s.db.QueryRow("PRAGMA user_version").Scan(&version); err != nil || version == len(migrations) {
		return err
	}
	return s.transact(func(tx *sql.Tx) error {
		if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
			return err
		}
		if version > len(migrations) {
			return errors.New("it was written by a newer ax: upgrade this one")
		}
		for _, migration := range migrations[version:] {
			if _, err := tx.Exec(migration); err != nil {
				return err
			}
		}
		_, err := tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", len(migrations)))
		return err
	})
}

func (s *Store) transact(work func(*sql.Tx) error) error {
	tx, err := s.db.Begin()
	if err != nil {
		return explain(err)
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // after a fault of the disk, SQLite has done so itself
		return explain(err)
	}
	return explain(tx.Commit())
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }
