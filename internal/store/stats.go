package store

import "database/sql"

// Tally is what one model did, at one gate or, with no gate, in all.
type Tally struct {
	Model   string  `json:"model"`
	Gate    string  `json:"gate,omitempty"`
	Checked int     `json:"checked,omitempty"` // pieces of work
	Found   int     `json:"found,omitempty"`   // of those, with findings
	Fixed   int     `json:"fixed,omitempty"`   // of those, repaired
	Turns   int     `json:"turns,omitempty"`
	Tokens  int     `json:"tokens,omitempty"`
	Cost    float64 `json:"cost,omitempty"`
}

func putTallies(tx *sql.Tx, run string, tallies []Tally) error {
	for _, t := range tallies {
		_, err := tx.Exec("INSERT OR REPLACE INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", run, t.Model, t.Gate, t.Checked, t.Found, t.Fixed, t.Turns, t.Tokens, t.Cost)
		if err != nil {
			return err
		}
	}
	return nil
}

// Tallies adds up all runs, by model and gate.
func (s *Store) Tallies() ([]Tally, error) {
	rows, err := s.db.Query(`SELECT model, gate, sum(checked), sum(found), sum(fixed), sum(turns), sum(tokens), sum(cost)
		FROM tallies GROUP BY model, gate ORDER BY model, gate`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var tallies []Tally
	for rows.Next() {
		var t Tally
		if err := rows.Scan(&t.Model, &t.Gate, &t.Checked, &t.Found, &t.Fixed, &t.Turns, &t.Tokens, &t.Cost); err != nil {
			return nil, err
		}
		tallies = append(tallies, t)
	}
	return tallies, rows.Err()
}
