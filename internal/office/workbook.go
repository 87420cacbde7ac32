package office

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// CellKind is the type of a cell's value.
type CellKind uint8

// The kinds, and the form of their text.
const (
	Text       CellKind = iota
	Number              // 1234.5 or 1.2E-3
	Date                // 2026-03-01, perhaps with a time
	Bool                // TRUE or FALSE
	Error               // such as #REF!
	Uncomputed          // a formula, with its =, that no program has calculated yet
)

// Cell is a cell that holds something.
type Cell struct {
	Address
	Kind    CellKind
	Text    string
	Formula string // without its =
}

// Merge is a block of merged cells. Only the first has a value.
type Merge struct{ First, Last Address }

// Sheet is a worksheet of a [Workbook].
type Sheet struct {
	Name   string
	Hidden bool
	part   string
}

// Workbook is an XLSX file that is open for reading.
type Workbook struct {
	Sheets []Sheet

	pkg      *Package
	shared   []string
	formats  []numberFormat // by style
	from1904 bool

	neverCalculated bool
}

// Workbook reads the list of sheets, and what they share.
func (p *Package) Workbook() (*Workbook, error) {
	if p.Has("content.xml") || p.Has("xl/workbook.bin") {
		return nil, errors.New("the file is in the .ods or .xlsb format: save it as .xlsx")
	}
	main, err := p.mainPart()
	if err != nil {
		return nil, err
	}
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Calculation struct {
			ID     string `xml:"calcId,attr"`
			OnLoad string `xml:"fullCalcOnLoad,attr"`
		} `xml:"calcPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := p.unmarshal(main, &book); err != nil {
		return nil, err
	}
	if len(book.Sheets) == 0 {
		return nil, errors.New("the file is not a workbook: it has no sheets")
	}
	relations, err := p.relations(main)
	if err != nil {
		return nil, err
	}
	w := &Workbook{pkg: p, from1904: book.Properties.From1904}
	w.neverCalculated = book.Calculation.ID == "124519" && book.Calculation.OnLoad == "1" // as XlsxWriter has it
	parts := map[string]string{}
	for _, r := range relations {
		switch {
		case r.Type == "worksheet":
			parts[r.ID] = r.Target
		case r.Type == "sharedStrings" && w.shared == nil && p.Has(r.Target):
			err = w.readShared(r.Target)
		case r.Type == "styles" && w.formats == nil && p.Has(r.Target):
			err = w.readStyles(r.Target)
		}
		if err != nil {
			return nil, err
		}
	}
	listed := map[string]bool{} // so that one part cannot be made to unpack without end
	for _, sheet := range book.Sheets {
		if part, ok := parts[sheet.ID]; ok && !listed[partKey(part)] {
			listed[partKey(part)] = true
			w.Sheets = append(w.Sheets, Sheet{unescape(strings.ReplaceAll(sheet.Name, "&", "&amp;")), sheet.State != "" && sheet.State != "visible", part})
		}
	}
	return w, nil
}

func (w *Workbook) readShared(part string) error {
	content, err := w.pkg.Read(part)
	w.shared = []string{}
	for s := (scanner{rest: content}); s.next(); {
		if s.name == "si" && s.open {
			w.shared = append(w.shared, s.richText())
		}
	}
	return err
}

func (w *Workbook) readStyles(part string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	err := w.pkg.unmarshal(part, &styles)
	custom := map[int]numberFormat{}
	for _, f := range styles.Custom {
		custom[f.ID] = parseFormat(f.Code)
	}
	w.formats = make([]numberFormat, len(styles.Cells))
	for i, style := range styles.Cells {
		var ok bool
		if w.formats[i], ok = custom[style.ID]; !ok {
			w.formats[i] = builtinFormat(style.ID)
		}
	}
	return err
}

// Read passes a sheet's cells to visit, row by row, and returns its merged blocks.
func (w *Workbook) Read(sheet Sheet, visit func(Cell) error) ([]Merge, error) {
	content, err := w.pkg.Read(sheet.part)
	if err != nil {
		return nil, err
	}
	var merges []Merge
	var at Address // the place of the next cell, if it names none
	for s := (scanner{rest: content}); s.next(); {
		switch {
		case s.name == "worksheet" && s.close:
			return merges, nil
		case !s.open:
		case s.name == "row":
			at = Address{Row: at.Row + 1}
			if row, err := strconv.Atoi(s.attribute("r")); err == nil {
				at.Row = row
			}
		case s.name == "c":
			cell, err := w.readCell(&s, at)
			if err != nil {
				return nil, damaged(sheet.part, err)
			}
			at = Address{cell.Row, cell.Column + 1}
			if cell.Text != "" {
				if err := visit(cell); err != nil {
					return nil, err
				}
			}
		case s.name == "mergeCell":
			from, to, _ := strings.Cut(s.attribute("ref"), ":")
			first, firstOK := parseAddress(from)
			if last, lastOK := parseAddress(to); firstOK && lastOK {
				merges = append(merges, Merge{first, last})
			}
		}
	}
	return nil, damaged(sheet.part, errors.New("it is cut short"))
}

func (w *Workbook) readCell(s *scanner, at Address) (Cell, error) {
	cell, kind := Cell{Address: at}, ""
	var format numberFormat
	for name, value := range s.attributes {
		switch name {
		case "r":
			cell.Address, _ = parseAddress(value)
		case "t":
			kind = value
		case "s":
			if style, err := strconv.Atoi(value); err == nil && style >= 0 && style < len(w.formats) {
				format = w.formats[style]
			}
		}
	}
	if !cell.valid() {
		return cell, fmt.Errorf("a cell of row %d lies outside the sheet", at.Row)
	}
	calculated, hasValue := false, false
	for done := s.close; !done && s.next(); done = s.name == "c" {
		switch {
		case s.name == "is":
			cell.Text, kind = s.richText(), "inlineStr"
		case s.name == "f" && s.close:
			calculated = true
			if !s.open {
				cell.Formula = unescape(s.text)
			}
		case s.name == "v":
			if hasValue = true; !s.open {
				cell.Text = s.text
			}
		}
	}
	switch {
	case calculated && w.IsStandIn(cell.Text):
		cell.Text, cell.Kind = "="+cell.Formula, Uncomputed
	case cell.Text == "":
		if calculated && (kind != "str" || !hasValue) {
			cell.Text, cell.Kind = "="+cell.Formula, Uncomputed
		}
	case kind == "" || kind == "n":
		cell.Text, cell.Kind = format.read(cell.Text, w.from1904)
	case kind == "s":
		index, err := strconv.Atoi(cell.Text)
		if err != nil || index < 0 || index >= len(w.shared) {
			return cell, fmt.Errorf("the text of cell %s is missing", cell.Address)
		}
		cell.Text = w.shared[index]
	case kind == "str":
		cell.Text = unescape(cell.Text)
	case kind == "b" && (cell.Text == "1" || cell.Text == "true"):
		cell.Text, cell.Kind = "TRUE", Bool
	case kind == "b":
		cell.Text, cell.Kind = "FALSE", Bool
	case kind == "d":
		cell.Kind = Date
	case kind == "e":
		cell.Kind = Error
	}
	return cell, nil
}
