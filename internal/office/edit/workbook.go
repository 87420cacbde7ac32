package edit

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"ax/internal/office"
	"ax/internal/suggest"
	"ax/internal/table"
)

// Workbook is a [File] that is a workbook. It keeps its first error, which [Workbook.Finish] returns.
type Workbook struct {
	file       *File
	stored     *office.Workbook
	root       *office.Node
	sheets     []*sheet
	texts      []*office.Node // the shared ones, once they are needed
	released   map[int]bool   // shared texts that a cell has stopped using
	dateStyles map[[2]string]string
	rechain    bool // the formulas are no longer where Excel's order of calculation has them
	err        error
}

// Workbook opens the sheets.
func (f *File) Workbook() (*Workbook, error) {
	stored, err := f.pkg.Workbook()
	if err != nil {
		return nil, err
	}
	w := &Workbook{file: f, stored: stored, released: map[int]bool{}, dateStyles: map[[2]string]string{}}
	w.root = w.tree(f.main)
	for _, s := range stored.Sheets {
		w.load(s.Name, s.Part(), s.Hidden)
	}
	return w, w.err
}

func (w *Workbook) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *Workbook) tree(part string) *office.Node {
	root, err := w.file.tree(part)
	w.fail(err)
	return root
}

func (w *Workbook) linked(part string, kinds ...string) []*office.Node {
	parts, err := w.file.linked([]string{part}, kinds...)
	w.fail(err)
	var roots []*office.Node
	for _, part := range parts {
		if root := w.tree(part); root != nil {
			roots = append(roots, root)
		}
	}
	return roots
}

// Sheet is one of a workbook's, to change.
type Sheet struct{ *sheet }

// Sheet finds a sheet by name. Without one, the workbook must show only one sheet.
func (w *Workbook) Sheet(name string) (Sheet, error) {
	var names []string
	var matches []*sheet
	for _, s := range w.sheets {
		if names = append(names, s.name); name == "" && !s.hidden || table.Fold(s.name) == table.Fold(name) {
			matches = append(matches, s)
		}
		if s.name == name {
			return Sheet{s}, nil
		}
	}
	switch {
	case len(matches) == 1:
		return Sheet{matches[0]}, nil
	case name == "":
		return Sheet{}, invalid("say which sheet: %s", strings.Join(names, ", "))
	}
	return Sheet{}, invalid("no sheet %q%s; to add it, set new_sheet", name, suggest.Hint(name, names))
}

// AddSheet adds an empty sheet after the others.
func (w *Workbook) AddSheet(name string) (Sheet, error) {
	list, links, types := w.root.Child("sheets"), w.tree(office.LinksPart(w.file.main)), w.tree("[Content_Types].xml")
	if w.err != nil || len(w.sheets) == 0 {
		return Sheet{}, invalid("the file is damaged, or has no worksheet")
	}
	names, number := []office.Report{{Name: name}}, 0
	for other := range list.All("sheet") {
		id, _ := strconv.Atoi(other.Attr("sheetId"))
		if number = max(number, id+1); strings.EqualFold(other.Attr("name"), name) {
			return Sheet{}, invalid("there is a sheet %q already", name)
		}
	}
	if err := office.Validate(names); err != nil {
		return Sheet{}, err
	}
	file, id := "", ""
	for n := number; file == "" || w.file.pkg.Has(path.Join(path.Dir(w.file.main), file)) || strings.Contains(links.InnerXML(), id); n++ {
		file, id = fmt.Sprintf("worksheets/sheet%d.xml", n), fmt.Sprint("rIdSheet", n)
	}
	part, entry := path.Join(path.Dir(w.file.main), file), list.First("sheet").Clone()
	for key := range entry.Attributes {
		if strings.HasSuffix(key, ":id") {
			entry.SetAttr(key, id)
		}
	}
	entry.SetAttr("name", name)
	entry.SetAttr("sheetId", strconv.Itoa(number))
	entry.SetAttr("state", "")
	list.Insert(len(list.Children), entry)
	// The namespaces are those of the sheets that are there: a workbook may be "strict".
	kinds := slices.Collect(links.All("Relationship"))
	kind := kinds[slices.IndexFunc(kinds, func(n *office.Node) bool { return path.Base(n.Attr("Type")) == "worksheet" })].Attr("Type")
	links.Add("Relationship", "Id", id, "Type", kind, "Target", file)
	types.Add("Override", "PartName", "/"+part, "ContentType", "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml")
	root, err := office.ParseTree(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?><worksheet><sheetData/></worksheet>`, "")
	if err != nil {
		return Sheet{}, err
	}
	root.SetAttr("xmlns", w.root.Attr(strings.TrimSuffix("xmlns:"+w.root.Prefix(), ":")))
	w.file.trees[strings.ToLower(part)] = root
	w.load(name, part, false)
	w.sheets[len(w.sheets)-1].isNew = true
	return Sheet{w.sheets[len(w.sheets)-1]}, w.err
}

func (w *Workbook) sharedText(index int) *office.Node {
	if w.texts == nil {
		w.texts = []*office.Node{}
		for _, root := range w.linked(w.file.main, "sharedStrings") {
			w.texts = slices.Collect(root.All("si"))
		}
	}
	if index < 0 || index >= len(w.texts) {
		return nil
	}
	return w.texts[index]
}

// dateStyle is a style like the given one, with one of Excel's own date formats.
func (w *Workbook) dateStyle(style, format string) string {
	key := [2]string{style, format}
	if made, ok := w.dateStyles[key]; ok {
		return made
	}
	for _, root := range w.linked(w.file.main, "styles") {
		styles := root.Child("cellXfs")
		if index, _ := strconv.Atoi(style); styles != nil && index >= 0 && index < len(styles.Children) {
			dated := styles.Children[index].Clone()
			dated.SetAttr("numFmtId", format)
			dated.SetAttr("applyNumberFormat", "1")
			w.dateStyles[key] = strconv.Itoa(len(styles.Children))
			styles.Insert(len(styles.Children), dated)
			styles.SetAttr("count", strconv.Itoa(len(styles.Children)))
		}
	}
	return w.dateStyles[key]
}

// Finish must follow the changes. It says how many formulas are left without a result until a spreadsheet program opens the file.
func (w *Workbook) Finish() (int, error) {
	if w.err != nil {
		return 0, w.err
	}
	stale := w.dropStaleResults()
	left := w.calculate()
	if stale > 0 {
		settings := w.root.Child("calcPr")
		if settings == nil {
			index := 0
			for before := range w.root.All("sheets", "functionGroups", "externalReferences", "definedNames", "extLst") {
				if before.Name != "extLst" && before.Parent == w.root {
					index = before.Index() + 1
				}
			}
			settings = w.root.New("calcPr")
			w.root.Insert(index, settings)
		}
		settings.SetAttr("fullCalcOnLoad", "1")
		settings.SetAttr("calcId", "") // the results are no longer that program's
	}
	if w.rechain {
		w.dropChain()
	}
	for _, s := range w.sheets {
		s.finish()
	}
	w.blankReleasedTexts()
	return left, w.err
}

// dropChain removes the order of calculation, which Excel builds again, but calls damaged if it names a cell without a formula.
func (w *Workbook) dropChain() {
	parts, err := w.file.linked([]string{w.file.main}, "calcChain")
	if w.fail(err); len(parts) == 0 {
		return
	}
	w.file.removed = append(w.file.removed, parts...)
	for _, list := range []string{office.LinksPart(w.file.main), "[Content_Types].xml"} {
		for _, entry := range slices.Collect(w.tree(list).All("Relationship", "Override")) {
			if strings.Contains(entry.Attr("Type")+entry.Attr("ContentType"), "calcChain") {
				entry.Replace()
			}
		}
	}
}

// blankReleasedTexts takes out of the file the texts that were overwritten, unless another cell shows them.
func (w *Workbook) blankReleasedTexts() {
	if len(w.released) == 0 {
		return
	}
	others, err := w.file.linked([]string{w.file.main}, "xlMacrosheet", "xlIntlMacrosheet")
	if w.fail(err); len(others) > 0 {
		return
	}
	for _, s := range w.sheets {
		office.SharedInUse(s.data.InnerXML(), func(index int) { delete(w.released, index) })
	}
	for index := range maps.Keys(w.released) {
		if text := w.sharedText(index); text != nil {
			text.SetText("")
			text.Add("t")
		}
	}
}
