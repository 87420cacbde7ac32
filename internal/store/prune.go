package store

import (
	"database/sql"
	"time"
)

// Run returns the summary of one run, or nil.
func (s *Store) Run(id string) (*Run, error) {
	runs, err := collect(s.db, scanRun, selectRuns+" WHERE id = ?", id)
	if len(runs) == 0 {
		return nil, err
	}
	return &runs[0], err
}

// Prunable lists, oldest first, the runs that started before a time, have stopped, and that no schedule still needs.
func (s *Store) Prunable(before time.Time) ([]string, error) {
	return collect(s.db, func(rows *sql.Rows, id *string) error { return rows.Scan(id) }, `
		SELECT id FROM runs WHERE started < ? AND status NOT IN ('running', 'waiting')
		AND id NOT IN (SELECT run FROM firings UNION SELECT last_run FROM schedules WHERE NOT removed) ORDER BY started`, before.UnixNano())
}

// ForgetRuns takes runs out of the history. Their once keys and their share of the statistics stay.
func (s *Store) ForgetRuns(ids []string) error {
	return s.transact(func(tx *sql.Tx) error {
		for _, id := range ids {
			if _, err := tx.Exec("DELETE FROM runs WHERE id = ?", id); err != nil {
				return err
			}
		}
		return nil
	})
}
