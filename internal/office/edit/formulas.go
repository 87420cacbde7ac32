package edit

import (
	"strings"

	"ax/internal/office"
)

// formula is a cell's formula, with its text even where the file only says that it is like another's.
type formula struct {
	node *office.Node
	at   office.Address
	text string
}

// isBlock reports whether it puts results into all the cells of its ref.
func (f formula) isBlock() bool {
	return f.node.Attr("t") == "array" || f.node.Attr("t") == "dataTable"
}

func (s *sheet) formulas() []formula {
	var all []formula
	shared := map[string]formula{}
	for i, row := range s.data.Children {
		if len(row.Children) == 0 && !strings.Contains(row.InnerXML(), "<"+row.Prefix()+"f") {
			continue
		}
		for node := range s.row(s.numbers[i]).All("f") {
			f := formula{node, addressOf(node.Parent), node.CellText()}
			if group := node.Attr("si"); node.Attr("t") == "shared" && f.text != "" {
				shared[group] = f
			} else if first, ok := shared[group]; ok && f.text == "" {
				f.text = copied(first.text, f.at.Row-first.at.Row, f.at.Column-first.at.Column)
			}
			all = append(all, f)
		}
	}
	return all
}

// unshare gives each formula its own text.
func unshare(formulas []formula) {
	for _, f := range formulas {
		if f.node.Attr("t") == "shared" {
			own := f.node.New("f")
			own.SetCellText(f.text)
			own.Parent = f.node.Parent
			*f.node = *own
		}
	}
}

type place struct {
	sheet *sheet
	office.Address
}

type dependent struct {
	formula
	sheet *sheet
	stale bool
}

type block struct {
	sheet       *sheet
	first, last office.Address
}

// dependencies says which formulas read which cells.
type dependencies struct {
	sheets   map[string]*sheet   // by name in capitals
	names    map[string][]string // what each defined name stands for, on any sheet
	onCell   map[place][]*dependent
	onBlock  map[block][]*dependent
	onAny    []*dependent // what they read cannot be told from their text
	all      []*dependent
	expanded int
}

// Past this much work on ranges and names, all the results are dropped.
const maxComparisons = 20_000_000

func (d *dependencies) learn(f *dependent, text string, depth int) {
	unknown := depth > 8 || d.expanded > maxComparisons/100
	rewrite(text, func(r *reference) {
		on := f.sheet
		if r.sheet != "" {
			on = d.sheets[strings.ToUpper(r.sheet)]
		}
		first, last := r.block()
		switch {
		case on == nil, depth > 0 && !r.first.fixedRow && r.first.Row > 0, depth > 0 && !r.first.fixedColumn && r.first.Column >= 0:
			unknown = true
		case first.Row > 0 && first.Column >= 0 && (last.Row-first.Row+1)*(last.Column-first.Column+1) <= 16:
			for row := first.Row; row <= last.Row; row++ {
				for column := first.Column; column <= last.Column; column++ {
					at := place{on, office.Address{Row: row, Column: column}}
					d.onCell[at] = append(d.onCell[at], f)
				}
			}
		default:
			d.onBlock[block{on, first, last}] = append(d.onBlock[block{on, first, last}], f)
		}
	}, func(word string) {
		meanings, isName := d.names[word]
		switch {
		case unknown:
		case isName:
			for _, meaning := range meanings {
				d.expanded++
				d.learn(f, meaning, depth+1)
			}
		case strings.HasSuffix(word, "("):
			unknown = word == "INDIRECT(" || word == "OFFSET(" || word == "INDEX(" && strings.Contains(text, ":INDEX(") || d.names[strings.TrimSuffix(word, "(")] != nil
		default: // a table, or one of its columns
			unknown = word != "TRUE" && word != "FALSE" && (word[0] < '0' || word[0] > '9') && word[0] != '.'
		}
	})
	if unknown || text == "" {
		d.onAny = append(d.onAny, f)
	}
}

// dropStaleResults removes the stored result of each formula that depends on a change, however indirectly,
// and counts the formulas that are without one for that reason.
func (w *Workbook) dropStaleResults() (count int) {
	var changed []place
	d := &dependencies{sheets: map[string]*sheet{}, names: map[string][]string{}, onCell: map[place][]*dependent{}, onBlock: map[block][]*dependent{}}
	for _, s := range w.sheets {
		d.sheets[strings.ToUpper(s.name)] = s
		for _, a := range s.changed {
			changed = append(changed, place{s, a})
		}
	}
	if len(changed) == 0 {
		return 0
	}
	for name := range w.root.All("definedName") {
		key := strings.ToUpper(name.Attr("name"))
		d.names[key] = append(d.names[key], name.CellText())
	}
	for _, s := range w.sheets {
		for _, f := range s.formulas() {
			reader := &dependent{formula: f, sheet: s}
			d.all, d.onCell[place{s, f.at}] = append(d.all, reader), append(d.onCell[place{s, f.at}], reader)
			if d.learn(reader, f.text, 0); w.stored.IsStandIn(f.node.Parent.Child("v").Text()) {
				d.onAny = append(d.onAny, reader)
			}
		}
	}
	drop := func(formulas []*dependent) {
		for _, f := range formulas {
			if !f.stale {
				f.stale, count = true, count+1
				changed = append(changed, f.dropResults()...)
			}
		}
	}
	drop(d.onAny)
	for comparisons := 0; len(changed) > 0; changed = changed[1:] {
		if comparisons += len(d.onBlock); comparisons > maxComparisons {
			drop(d.all)
			break
		}
		at := changed[0]
		drop(d.onCell[at])
		for b, formulas := range d.onBlock {
			if b.sheet == at.sheet && at.Row >= b.first.Row && at.Row <= b.last.Row && at.Column >= b.first.Column && at.Column <= b.last.Column {
				drop(formulas)
				delete(d.onBlock, b)
			}
		}
	}
	return count
}

func (f *dependent) dropResults() (dropped []place) {
	cells := []*office.Node{f.node.Parent}
	if results := rangeOf(f.node.Attr("ref")); f.isBlock() {
		for row := max(1, results.first.Row); row <= min(results.last.Row, f.sheet.numbers[len(f.sheet.numbers)-1]); row++ {
			for _, cell := range f.sheet.cells(row) {
				if results.covers(addressOf(cell)) {
					cells = append(cells, cell)
				}
			}
		}
	}
	for _, cell := range cells {
		if result := cell.First("v", "is"); result != nil {
			result.Replace()
			cell.SetAttr("t", "")
		}
		dropped = append(dropped, place{f.sheet, addressOf(cell)})
	}
	return dropped
}
