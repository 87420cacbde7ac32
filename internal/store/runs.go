package store

import (
	"database/sql"
	"errors"
	"time"
)

// Run is a line of the history. The run's journal is the truth, and this is only its summary.
type Run struct {
	ID        string        `json:"run"`
	Status    string        `json:"status"`
	Playbook  string        `json:"playbook"`
	Workspace string        `json:"workspace"`
	Started   time.Time     `json:"started"`
	Elapsed   time.Duration `json:"elapsed"`
	Note      string        `json:"note,omitempty"` // the error, or what it waits for
	Wake      time.Time     `json:"-"`              // when a parked run is to go on by itself
	Tallies   []Tally       `json:"-"`
}

// PutRuns adds or replaces summaries.
func (s *Store) PutRuns(runs []Run) error {
	return s.transact(func(tx *sql.Tx) error {
		for _, r := range runs {
			_, err := tx.Exec("INSERT OR REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?)",
				r.ID, r.Playbook, r.Workspace, r.Status, r.Started.UnixNano(), r.Elapsed, r.Note)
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
	query, args := "SELECT id, playbook, workspace, status, started, elapsed, note FROM runs WHERE instr(id, ?) > 0", []any{filter.IDPart}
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
	err := rows.Scan(&r.ID, &r.Playbook, &r.Workspace, &r.Status, &started, &r.Elapsed, &r.Note)
	r.Started = time.Unix(0, started)
	return err
}
