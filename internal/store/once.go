package store

import (
	"database/sql"
	"errors"
)

// OnceKey is a piece of work that is to be done only once.
type OnceKey struct {
	Playbook string `json:"playbook"`
	State    string `json:"state"`
	Key      string `json:"key"`
}

const whereKey = " WHERE playbook = ? AND state = ? AND key = ?"

// Claim reports whether the step at this place of this run should do the work.
// It should not if the work is done, or is in the hands of a run that is still busy with it.
func (s *Store) Claim(k OnceKey, run, place string, busy func(run string) bool) (claimed bool, err error) {
	err = s.transact(func(tx *sql.Tx) error {
		var holder, holderPlace string
		var done bool
		err := tx.QueryRow("SELECT run, place, done FROM once"+whereKey, k.Playbook, k.State, k.Key).Scan(&holder, &holderPlace, &done)
		switch {
		case errors.Is(err, sql.ErrNoRows), err == nil && holder == run && holderPlace == place:
		case err != nil, done, holder == run, busy(holder):
			return err
		}
		claimed = true
		_, err = tx.Exec("INSERT OR REPLACE INTO once VALUES (?, ?, ?, ?, ?, 0)", k.Playbook, k.State, k.Key, run, place)
		return err
	})
	return claimed, err
}

// Done marks claimed work as done for good.
func (s *Store) Done(k OnceKey) error {
	_, err := s.db.Exec("UPDATE once SET done = 1"+whereKey, k.Playbook, k.State, k.Key)
	return err
}

// Release gives up a run's claim on work that failed.
func (s *Store) Release(k OnceKey, run string) error {
	_, err := s.db.Exec("DELETE FROM once"+whereKey+" AND run = ? AND NOT done", k.Playbook, k.State, k.Key, run)
	return err
}
