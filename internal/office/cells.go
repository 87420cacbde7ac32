package office

import (
	"strconv"
	"time"
)

// This file is what reading and editing workbooks outside this package need to know of cells.

// ParseAddress reads an address such as B7.
func ParseAddress(text string) (Address, bool) { return parseAddress(text) }

// ColumnName is a column's letters.
func ColumnName(column int) string { return columnName(column) }

// DisplayWidth is a line's width in digits.
func DisplayWidth(line string) int { return displayWidth(line) }

// Part names the sheet's part.
func (s Sheet) Part() string { return s.part }

// From1904 reports whether the workbook counts its days from that year.
func (w *Workbook) From1904() bool { return w.from1904 }

// IsStandIn reports whether a formula's stored result is the 0 that XlsxWriter, and so pandas, gives every formula.
func (w *Workbook) IsStandIn(result string) bool { return w.neverCalculated && result == "0" }

// ShowsDates reports whether a cell style, as cells name it, shows numbers as dates.
func (w *Workbook) ShowsDates(style string) bool {
	index, _ := strconv.Atoi(style)
	return index >= 0 && index < len(w.formats) && w.formats[index].date
}

// Serial is the number by which this workbook stores a time, if it can.
func (w *Workbook) Serial(t time.Time) (float64, bool) {
	n, ok := serial(t)
	if w.from1904 {
		n -= serialOf1904
	}
	return n, ok && n >= 0
}

// SharedInUse passes to visit the index of each shared text that a sheet's XML uses.
func SharedInUse(sheet string, visit func(index int)) {
	shared := false
	for s := (scanner{rest: sheet}); s.next(); {
		if s.name == "c" && s.open {
			shared = s.attribute("t") == "s"
		} else if s.name == "v" && !s.open && shared {
			if index, err := strconv.Atoi(s.text); err == nil {
				visit(index)
			}
		}
	}
}
