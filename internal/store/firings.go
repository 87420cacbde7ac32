package store

import (
	"database/sql"
	"errors"
	"time"
)

// Firing is a trigger's claim on a run. It is stored before the run begins, and stays until the run has stopped,
// so that after a crash the run is either found under this id or begun under it.
type Firing struct {
	Run, Schedule string
	Cause         []byte // what the run sees as trigger
}

// Claim moves a schedule on from one time to a later one, with a firing unless that one is skipped.
type Claim struct {
	Schedule  string
	Since, To time.Time
	Firing    *Firing
}

// ClaimTimes makes claims, and reports which were won. One is lost if the schedule has moved on, or is paused or gone.
func (s *Store) ClaimTimes(claims []Claim) (won []bool, err error) {
	won = make([]bool, len(claims))
	return won, s.transact(func(tx *sql.Tx) error {
		for i, c := range claims {
			won[i], err = changed(tx.Exec("UPDATE schedules SET since = ?, skipped = skipped + ? WHERE id = ? AND since = ? AND NOT paused AND NOT removed",
				c.To.Unix(), c.Firing == nil, c.Schedule, c.Since.Unix()))
			if won[i] && c.Firing != nil {
				err = fire(tx, *c.Firing)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func fire(tx *sql.Tx, f Firing) error {
	_, err := tx.Exec("INSERT INTO firings VALUES (?, ?, ?)", f.Run, f.Schedule, f.Cause)
	return err
}

// File is a version of a watched file. The zero one is no file.
type File struct{ Size, Modified int64 }

// Fire stores firings together with what their watch has now seen, if they have one.
func (s *Store) Fire(schedule string, seen map[string]File, firings ...Firing) error {
	return s.transact(func(tx *sql.Tx) error {
		for _, f := range firings {
			if err := fire(tx, f); err != nil {
				return err
			}
		}
		return see(tx, schedule, seen)
	})
}

func see(tx *sql.Tx, schedule string, files map[string]File) (err error) {
	for name, f := range files {
		if f == (File{}) {
			_, err = tx.Exec("DELETE FROM watched WHERE schedule = ? AND name = ?", schedule, name)
		} else {
			_, err = tx.Exec("INSERT OR REPLACE INTO watched VALUES (?, ?, ?, ?)", schedule, name, f.Size, f.Modified)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Seen returns the files that a watch has dealt with.
func (s *Store) Seen(schedule string) (map[string]File, error) {
	files := map[string]File{}
	_, err := collect(s.db, func(rows *sql.Rows, name *string) error {
		var f File
		err := rows.Scan(name, &f.Size, &f.Modified)
		files[*name] = f
		return err
	}, "SELECT name, size, modified FROM watched WHERE schedule = ?", schedule)
	return files, err
}

// Firings lists the claims that stand, oldest first, without their causes.
func (s *Store) Firings() ([]Firing, error) {
	return collect(s.db, func(rows *sql.Rows, f *Firing) error { return rows.Scan(&f.Run, &f.Schedule) }, "SELECT run, schedule FROM firings ORDER BY rowid")
}

// Cause returns a firing's cause, or nil if the firing has been dropped.
func (s *Store) Cause(run string) (cause []byte, err error) {
	if err = s.db.QueryRow("SELECT cause FROM firings WHERE run = ?", run).Scan(&cause); errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return cause, err
}

// Began makes a firing's run the last of its schedule.
func (s *Store) Began(f Firing) error {
	_, err := s.db.Exec("UPDATE schedules SET last_run = ?1, skipped = 0 WHERE id = ?2 AND last_run != ?1", f.Run, f.Schedule)
	return err
}

// Settle drops the firing of a run that has stopped.
func (s *Store) Settle(run string) error {
	_, err := s.db.Exec("DELETE FROM firings WHERE run = ?", run)
	return err
}

func putWake(tx *sql.Tx, r Run) (err error) {
	if r.Wake.IsZero() {
		_, err = tx.Exec("DELETE FROM wakes WHERE run = ?", r.ID)
	} else {
		_, err = tx.Exec("INSERT OR REPLACE INTO wakes VALUES (?, ?)", r.ID, r.Wake.UnixMilli()+1)
	}
	return err
}

// Due lists the parked runs whose timer or time limit has come.
func (s *Store) Due(now time.Time) ([]string, error) {
	return collect(s.db, func(rows *sql.Rows, run *string) error { return rows.Scan(run) }, "SELECT run FROM wakes WHERE at <= ? ORDER BY at", now.UnixMilli())
}
