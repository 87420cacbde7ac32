package table

import (
	"slices"

	"ax/dsl/value"
)

// Survey walks the rows to find which are data, and to type the wanted columns; with nil, all of them.
// It returns the columns that have a name or a value.
func (t *Table) Survey(wanted []*Column) ([]*Column, error) {
	for _, c := range t.columns {
		c.profile = profile{wanted: wanted == nil || slices.Contains(wanted, c)}
	}
	s := surveyor{Table: t, wantsAll: wanted == nil}
	s.mark()
	if err := t.Each(s.visit); err != nil {
		return nil, err
	}
	s.finish()
	if err := t.leaveOut(s.suspects, s.marks); err != nil {
		return nil, err
	}
	for _, kept := range s.suspects {
		if !t.left[kept.line] {
			t.tally(kept.line, kept.row)
		}
	}
	var present []*Column
	for _, c := range t.columns {
		if c.wanted {
			if err := c.settle(); err != nil {
				return nil, err
			}
		}
		if c.named || c.filled > 0 {
			present = append(present, c)
		}
	}
	return present, nil
}

// surveyor tallies the ordinary rows and sets the suspects aside, so that leaving one out takes no second walk.
type surveyor struct {
	*Table
	wantsAll bool
	suspects []suspect
	marks    []runningSums // of the wanted columns: at the start, at each suspect and at the end
	tallied  int
	previous []Cell
	waiting  int // the line of previous, if it is yet to be tallied: the last row may prove a total
}

func (s *surveyor) visit(line int, row []Cell) error {
	if err := s.checkLength(line, row); err != nil {
		return err
	}
	for len(s.columns) < len(row) {
		s.addColumn("").wanted = s.wantsAll
	}
	s.tallyWaiting()
	kind, label := s.suspicion(row, s.previous)
	if s.previous = append(s.previous[:0], row...); kind == ordinary {
		s.waiting = line
		return nil
	}
	s.setAside(misfit{line, label}, kind)
	if len(s.suspects)*len(s.columns) > MaxCells {
		return s.Errorf(s.suspects[0].line, "this and %d more rows look like totals: remove them", len(s.suspects)-1)
	}
	return nil
}

func (s *surveyor) tallyWaiting() {
	if s.waiting > 0 {
		s.tally(s.waiting, s.previous)
		s.tallied, s.waiting = s.tallied+1, 0
	}
}

func (s *surveyor) setAside(place misfit, kind suspicion) {
	s.suspects, s.waiting = append(s.suspects, suspect{place, kind, slices.Clone(s.previous)}), 0
	s.mark()
}

func (s *surveyor) mark() {
	sums := make([][2]float64, len(s.columns))
	for i, c := range s.columns {
		sums[i] = c.sums
	}
	s.marks = append(s.marks, runningSums{s.tallied, sums})
}

func (s *surveyor) finish() {
	if s.waiting > 0 {
		if kind := s.lastRowSuspicion(s.previous); kind != ordinary {
			s.setAside(misfit{s.waiting, value.Shorten(firstText(s.previous), 40)}, kind)
		}
	}
	s.tallyWaiting()
	s.mark()
}

func (t *Table) tally(line int, row []Cell) {
	for i, cell := range row {
		if c := t.columns[i]; c.wanted && cell.Text != "" {
			c.add(line, cell)
		}
	}
}
