package store

import (
	"cmp"
	"database/sql"
	"errors"
	"time"
)

// Run is a line of the history. The run's journal is the truth, and this is only its summary.
type Run struct {
	ID          string        `json:"run"`
	Status      string        `json:"status"`
	Playbook    string        `json:"playbook"`
	Workspace   string        `json:"workspace"`
	Started     time.Time     `json:"started"`
	Elapsed     time.Duration `json:"elapsed"`
	Note        string        `json:"note,omitempty"` // the error, or what it waits for
	Task        string        `json:"task,omitempty"` // what was asked, if the run is a chat's message
	NeedsPerson bool          `json:"-"`              // it has a question open, or a step in doubt
	Wake        time.Time     `json:"-"`              // when a parked run is to go on by itself
	Tallies     []Tally       `json:"-"`
}

// Title is what a list calls the run.
func (r Run) Title() string { return cmp.Or(r.Task, r.Playbook) }

// taskColumns has only the notes to go by for the runs that wait at the time of the upgrade.
const taskColumns = `
	ALTER TABLE runs ADD COLUMN task TEXT NOT NULL DEFAULT '';
	ALTER TABLE runs ADD COLUMN needs_person INTEGER NOT NULL DEFAULT 0;
	UPDATE runs SET needs_person = 1 WHERE status IN ('running', 'waiting') AND note NOT IN ('', 'paused') AND note NOT GLOB 'until 2*';`

const selectRuns = "SELECT id, playbook, workspace, status, started, elapsed, note, task, needs_person FROM runs"

// PutRuns adds or replaces summaries.
func (s *Store) PutRuns(runs []Run) error {
	return s.transact(func(tx *sql.Tx) error {
		for _, r := range runs {
			_, err := tx.Exec("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
				r.ID, r.Playbook, r.Workspace, r.Status, r.Started.UnixNano(), r.Elapsed, r.Note, r.Task, r.NeedsPerson)
			if err == nil {
				err = errors.Join(putTallies(tx, r.ID, r.Tallies), putWake(tx, r))
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// RunFilter selects runs. A field that is not set selects all.
type RunFilter struct {
	Status string
	IDPart string
	Limit  int
}

// Runs returns summaries, newest first.
func (s *Store) Runs(filter RunFilter) ([]Run, error) {
	query, args := selectRuns+" WHERE instr(id, ?) > 0", []any{filter.IDPart}
	if filter.Status != "" {
		query, args = query+" AND status = ?", append(args, filter.Status)
	}
	if query += " ORDER BY started DESC"; filter.Limit > 0 {
		query, args = query+" LIMIT ?", append(args, filter.Limit)
	}
	return collect(s.db, scanRun, query, args...)
}

func scanRun(rows *sql.Rows, r *Run) error {
	var started int64
	err := rows.Scan(&r.ID, &r.Playbook, &r.Workspace, &r.Status, &started, &r.Elapsed, &r.Note, &r.Task, &r.NeedsPerson)
	r.Started = time.Unix(0, started)
	return err
}
