package store

import (
	"database/sql"
	"time"
)

// PageFilter selects a page of the history. A field that is not set selects all.
type PageFilter struct {
	Status   string
	Playbook string
	Words    string // a part of the playbook's name or the run's id
	After    string // the last run of the page before
	Limit    int
}

// Page returns summaries, newest first. A late page costs no more than the first.
func (s *Store) Page(filter PageFilter) ([]Run, error) {
	query, args := selectRuns+" WHERE true", []any{}
	if filter.Status != "" {
		query, args = query+" AND status = ?", append(args, filter.Status)
	}
	if filter.Playbook != "" {
		query, args = query+" AND playbook = ?", append(args, filter.Playbook)
	}
	if filter.Words != "" {
		query, args = query+" AND instr(lower(playbook || ' ' || id || ' ' || task), lower(?)) > 0", append(args, filter.Words)
	}
	if filter.After != "" {
		query, args = query+" AND (started, id) < (SELECT started, id FROM runs WHERE id = ?)", append(args, filter.After)
	}
	return collect(s.db, scanRun, query+" ORDER BY started DESC, id DESC LIMIT ?", append(args, filter.Limit)...)
}

// RunCount is how many runs of a playbook, started on one day, stand at a status.
type RunCount struct {
	Day      string        `json:"day"` // as 2026-03-01
	Playbook string        `json:"playbook"`
	Status   string        `json:"status"`
	Runs     int           `json:"runs"`
	Elapsed  time.Duration `json:"elapsed"` // of them all
}

// CountRuns counts the runs from a time on, by the days of that time's zone.
func (s *Store) CountRuns(since time.Time) ([]RunCount, error) {
	_, offset := since.Zone()
	const query = `SELECT date(started / 1000000000 + ?, 'unixepoch') AS day, iif(playbook LIKE 'undo %', 'undo', playbook) AS name, status, count(*), sum(elapsed)
		FROM runs WHERE started >= ? GROUP BY day, name, status`
	return collect(s.db, func(rows *sql.Rows, c *RunCount) error {
		return rows.Scan(&c.Day, &c.Playbook, &c.Status, &c.Runs, &c.Elapsed)
	}, query, offset, since.UnixNano())
}
