package office

import "strconv"

// Excel's limits.
const (
	MaxRows      = 1 << 20
	MaxColumns   = 1 << 14
	MaxCellText  = 32767 // in UTF-16 units
	maxSheetName = 31
)

// Address is a cell's place. Rows count from 1, as Excel shows them, and columns from 0.
type Address struct{ Row, Column int }

func (a Address) String() string { return columnName(a.Column) + strconv.Itoa(a.Row) }

func columnName(column int) string {
	letter := string(rune('A' + column%26))
	if column < 26 {
		return letter
	}
	return columnName(column/26-1) + letter
}

func parseAddress(text string) (Address, bool) {
	column, i := 0, 0
	for ; i < min(len(text), 3) && text[i] >= 'A' && text[i] <= 'Z'; i++ {
		column = column*26 + int(text[i]-'A') + 1
	}
	row, err := strconv.Atoi(text[i:])
	a := Address{row, column - 1}
	return a, err == nil && a.valid()
}

func (a Address) valid() bool {
	return a.Row >= 1 && a.Row <= MaxRows && a.Column >= 0 && a.Column < MaxColumns
}
