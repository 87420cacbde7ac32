package store

import (
	"database/sql"
	"errors"
	"time"
)

const scheduleTables = `
	CREATE TABLE schedules (
		id TEXT PRIMARY KEY, plan TEXT NOT NULL, definition BLOB NOT NULL, paused INTEGER NOT NULL, removed INTEGER NOT NULL,
		since INTEGER NOT NULL, last_run TEXT NOT NULL, skipped INTEGER NOT NULL, problem TEXT NOT NULL, told INTEGER NOT NULL
	);
	CREATE INDEX schedules_by_plan ON schedules (plan);
	CREATE TABLE schedule_revision (number INTEGER NOT NULL);
	INSERT INTO schedule_revision VALUES (1);
	CREATE TABLE firings (run TEXT NOT NULL UNIQUE, schedule TEXT NOT NULL, cause BLOB NOT NULL);
	CREATE TABLE watched (schedule TEXT, name TEXT, size INTEGER NOT NULL, modified INTEGER NOT NULL, PRIMARY KEY (schedule, name)) WITHOUT ROWID;
	CREATE TABLE wakes (run TEXT PRIMARY KEY, at INTEGER NOT NULL) WITHOUT ROWID;
	CREATE INDEX wakes_by_time ON wakes (at);`

// Schedule is one trigger of a playbook that the user has scheduled.
type Schedule struct {
	ID, Plan   string // the schedules of one plan were added together
	Definition []byte
	Paused     bool
	Removed    bool      // it stays, so that the playbook does not bring it back
	Since      time.Time // every time up to this one has been dealt with
	LastRun    string
	Skipped    int // firings since LastRun
	Problem    string
	Told       bool // of Problem

	Seen map[string]File // in a revision, if not nil, all that its watch has seen
}

type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
}

// collect runs a query, and reads each row with scan.
func collect[T any](db querier, scan func(*sql.Rows, *T) error, query string, args ...any) (all []T, err error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, explain(err)
	}
	defer rows.Close()
	for rows.Next() {
		var one T
		if err := scan(rows, &one); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, explain(rows.Err())
}

func scanSchedule(rows *sql.Rows, s *Schedule) error {
	var since int64
	err := rows.Scan(&s.ID, &s.Plan, &s.Definition, &s.Paused, &s.Removed, &since, &s.LastRun, &s.Skipped, &s.Problem, &s.Told)
	s.Since = time.Unix(since, 0)
	return err
}

// Schedules lists those that are not removed, oldest first.
func (s *Store) Schedules() ([]Schedule, error) {
	return collect(s.db, scanSchedule, "SELECT * FROM schedules WHERE NOT removed ORDER BY rowid")
}

// ScheduleRevision changes whenever anything but a firing has changed a schedule.
func (s *Store) ScheduleRevision() (number int, err error) {
	return number, s.db.QueryRow("SELECT number FROM schedule_revision").Scan(&number)
}

// editSchedules makes a change that a daemon must learn of.
func (s *Store) editSchedules(edit func(*sql.Tx) error) error {
	return s.transact(func(tx *sql.Tx) error {
		if err := edit(tx); err != nil {
			return err
		}
		_, err := tx.Exec("UPDATE schedule_revision SET number = number + 1")
		return err
	})
}

// RevisePlan replaces a plan's schedules, the removed ones too, with what revise makes of them.
func (s *Store) RevisePlan(plan string, revise func([]Schedule) ([]Schedule, error)) error {
	return s.editSchedules(func(tx *sql.Tx) error {
		before, err := collect(tx, scanSchedule, "SELECT * FROM schedules WHERE plan = ? ORDER BY rowid", plan)
		if err != nil {
			return err
		}
		after, err := revise(before)
		if err != nil {
			return err
		}
		kept := map[string]bool{}
		for _, r := range after {
			kept[r.ID] = true
			_, err := tx.Exec(`INSERT INTO schedules VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)
				ON CONFLICT DO UPDATE SET definition = ?3, paused = ?4, removed = ?5, since = ?6, problem = ?9, told = ?10`,
				r.ID, plan, r.Definition, r.Paused, r.Removed, r.Since.Unix(), r.LastRun, r.Skipped, r.Problem, r.Told)
			if err == nil && r.Seen != nil {
				_, err = tx.Exec("DELETE FROM watched WHERE schedule = ?", r.ID)
				err = errors.Join(err, see(tx, r.ID, r.Seen))
			}
			if err != nil {
				return err
			}
		}
		for _, r := range before {
			if !kept[r.ID] {
				if err := removeSchedule(tx, r.ID, "DELETE FROM schedules WHERE id = ?1"); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func removeSchedule(tx *sql.Tx, id, statement string) error {
	_, err := tx.Exec(statement+"; DELETE FROM watched WHERE schedule = ?1; DELETE FROM firings WHERE schedule = ?1", id)
	if err == nil {
		_, err = tx.Exec("DELETE FROM schedules WHERE removed AND plan NOT IN (SELECT plan FROM schedules WHERE NOT removed)")
	}
	return err
}

// RemoveSchedule ends a schedule, and drops its firings that have not begun.
func (s *Store) RemoveSchedule(id string) error {
	return s.editSchedules(func(tx *sql.Tx) error {
		return removeSchedule(tx, id, "UPDATE schedules SET removed = 1 WHERE id = ?1")
	})
}

// PauseSchedules pauses or resumes one schedule, or with no id all. The times that passed meanwhile are not made up.
func (s *Store) PauseSchedules(id string, paused bool, now time.Time) error {
	return s.editSchedules(func(tx *sql.Tx) error {
		_, err := tx.Exec("UPDATE schedules SET paused = ?1, since = max(since, ?2) WHERE paused != ?1 AND ?3 IN ('', id)", paused, now.Unix(), id)
		return err
	})
}

// SetProblem notes why a schedule cannot fire, or with no text that it can again. A new problem is one that nobody has been told of.
func (s *Store) SetProblem(id, problem string) error {
	return s.editSchedules(func(tx *sql.Tx) error {
		_, err := tx.Exec("UPDATE schedules SET problem = ?1, told = 0 WHERE id = ?2 AND problem != ?1", problem, id)
		return err
	})
}

// TellProblem reports whether the caller is the first to tell the user of a schedule's problem.
func (s *Store) TellProblem(id, problem string) (bool, error) {
	return changed(s.db.Exec("UPDATE schedules SET told = 1 WHERE id = ? AND problem = ? AND NOT told", id, problem))
}

func changed(result sql.Result, err error) (bool, error) {
	if err != nil {
		return false, err
	}
	rows, err := result.RowsAffected()
	return rows > 0, err
}
