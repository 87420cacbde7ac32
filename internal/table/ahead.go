package table

const (
	aheadFrom  = 256 << 10 // bytes; below it, a second goroutine gains nothing
	batchCells = 8 << 10
	batches    = 4
)

// batch is some rows, with all their cells in one list.
type batch struct {
	cells       []Cell
	lines, ends []int
}

// readAhead splits the next rows on another core while these are visited.
func readAhead(rows source) source {
	return func(visit func(int, []Cell) bool) error {
		filled, empty, stopped := make(chan *batch, batches), make(chan *batch, batches), make(chan struct{})
		defer close(stopped)
		for range batches - 1 {
			empty <- new(batch)
		}
		var err error
		go func() {
			defer close(filled)
			b := new(batch)
			err = rows(func(line int, row []Cell) bool {
				b.cells = append(b.cells, row...)
				if b.lines, b.ends = append(b.lines, line), append(b.ends, len(b.cells)); len(b.cells) < batchCells {
					return true
				}
				filled <- b
				select {
				case b = <-empty:
					b.cells, b.lines, b.ends = b.cells[:0], b.lines[:0], b.ends[:0]
				case <-stopped:
					b = nil
				}
				return b != nil
			})
			if b != nil {
				filled <- b
			}
		}()
		for b := range filled {
			start := 0
			for i, end := range b.ends {
				if !visit(b.lines[i], b.cells[start:end:end]) {
					return nil
				}
				start = end
			}
			empty <- b
		}
		return err
	}
}
