package formula

func lookUp(name string, args []any) any {
	if name == "INDEX" {
		return index(block(args[0]), args[1:])
	}
	wanted, within := single(args[0]), block(args[1])
	written, _ := wanted.(string)
	sure(wanted != nil && !hasWildcard(written))
	exact := true
	switch name {
	case "MATCH":
		sure(within.Width == 1 && number(args[2]) == 0)
	case "XLOOKUP":
		alike(within, args[2])
		sure(within.Width == 1)
	case "VLOOKUP":
		sure(whole(args[2]) >= 1 && whole(args[2]) <= within.Width)
		exact = len(args) == 4 && !truth(args[3])
	}
	switch row := findRow(within, wanted, exact); {
	case row < 0 && name == "XLOOKUP" && len(args) == 4 && args[3] != nil:
		return args[3]
	case row < 0:
		return notFound
	case name == "MATCH":
		return float64(row + 1)
	case name == "XLOOKUP":
		return block(args[2]).cell(row, 0)
	default:
		return single(within.cell(row, whole(args[2])-1))
	}
}

// findRow looks down the first column. If it need not be exact, that must be rising numbers,
// since only then is the result independent of how Excel halves it.
func findRow(within *Block, wanted any, exact bool) int {
	found, previous := -1, any(nil)
	for row := range within.Filled {
		v := within.value(row, 0)
		switch {
		case v == nil:
		case exact && same(v, wanted):
			return row
		case !exact:
			sure(previous == nil || holds(previous, "<", v))
			if previous = v; holds(v, "<=", wanted) {
				found = row
			}
		}
	}
	return found
}

func index(b *Block, position []any) *Block {
	row, column := whole(position[0]), 1
	switch {
	case len(position) == 2:
		column = whole(position[1])
	case b.Height == 1:
		row, column = 1, row
	default:
		sure(b.Width == 1)
	}
	sure(row >= 1 && row <= b.Height && column >= 1 && column <= b.Width)
	return b.cell(row-1, column-1)
}

func (b *Block) cell(row, column int) *Block {
	return &Block{Height: 1, Width: 1, Filled: 1, At: func(down, _ int) Cell { return b.At(row+down, column) }}
}
