package edit

import (
	"slices"
	"strings"
)

// fillWorkbook fills the cells, headers and footers, and returns the parts that hold the text of shapes and charts.
func (t *filler) fillWorkbook(f *File) ([]string, error) {
	w, err := f.Workbook()
	if err != nil {
		return nil, err
	}
	var parts []string
	for _, s := range w.sheets {
		for i := 0; i < len(s.numbers) && w.err == nil; i++ {
			i += t.fillRow(s, s.numbers[i])
		}
		for margin := range s.root.Child("headerFooter").All("oddHeader", "oddFooter", "evenHeader", "evenFooter", "firstHeader", "firstFooter") {
			text := margin.CellText()
			for _, c := range slices.Backward(t.changes(text)) {
				text = text[:c.from] + strings.ReplaceAll(c.text, "&", "&&") + text[c.to:] // & starts a code here
				margin.SetCellText(text)
			}
		}
		parts = append(parts, s.part)
	}
	if _, err := w.Finish(); err != nil {
		return nil, err
	}
	return f.linked(parts, "drawing", "chart")
}

// fillRow fills a row, and says how many it added under it.
func (t *filler) fillRow(s *sheet, number int) (added int) {
	var texts []string
	for _, cell := range s.cells(number) {
		texts = append(texts, readParagraph(s.textOf(cell)).text)
	}
	if !strings.Contains(strings.Join(texts, ""), "{{") {
		s.row(number).Collapse()
		return 0
	}
	list := t.listIn(texts)
	if list.list == "" {
		t.fillCells(s, number)
		return 0
	}
	if added = max(0, len(list.value.([]any))-1); added > 0 && added < maxRepeats {
		s.open(gap{after: number, count: added, growFrom: number, moves: true})
		s.copyRow(number, number+1, added, true)
	}
	t.repeat(list, func(i int) { t.fillCells(s, number+i) })
	return added
}

func (t *filler) fillCells(s *sheet, number int) {
	for _, cell := range s.cells(number) {
		stored := s.textOf(cell)
		text := readParagraph(stored).text
		if !strings.Contains(text, "{{") {
			continue
		}
		// A cell that is one placeholder takes a number or a date as such, so that its format and formulas work.
		if match := placeholderPattern().FindStringSubmatch(text); match == nil {
			continue
		} else if match[0] == strings.TrimSpace(text) {
			s.set(addressOf(cell), t.resolve(match[1]))
			continue
		}
		own := cell.New("is")
		own.Insert(0, stored.Clone().Children...)
		p := readParagraph(own)
		p.apply(t.changes(text))
		s.set(addressOf(cell), readParagraph(own).text)
		cell.Child("is").Replace(own) // with the looks of its runs
	}
}
