package office

import (
	"bufio"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/document"
	"ax/internal/office/opc"
)

// Report is a sheet to write: one table, with an optional title and totals row.
type Report struct {
	Name    string
	Title   string
	Columns []Column
	Rows    [][]any // of nil, bool, int, float64, string, time.Time and Formula; none is longer than Columns
	Charts  []ReportChart
}

// Column describes a column of a [Report].
type Column struct {
	Name   string
	Format string // Excel's format code; chosen from the values if empty
	Total  any    // for the totals row: a label, or the column's sum as an int or a float64
}

// Formula is a cell to be calculated, without its =.
type Formula string

// Validate checks the reports against Excel's limits.
func Validate(reports []Report) error {
	names := map[string]bool{}
	for _, r := range reports {
		switch {
		case strings.TrimSpace(r.Name) == "" || textLength(r.Name) > maxSheetName:
			return failure.New(failure.Input, "the sheet name %q must have 1 to %d characters", r.Name, maxSheetName)
		case strings.ContainsAny(r.Name, `:\/?*[]`) || strings.ContainsFunc(r.Name, unwritable) || strings.ContainsAny(r.Name, "\t\n"):
			return failure.New(failure.Input, `the sheet name %q may not contain : \ / ? * [ ] or a control character`, r.Name)
		case strings.Trim(r.Name, "'") != r.Name:
			return failure.New(failure.Input, "the sheet name %q may not start or end with an apostrophe", r.Name)
		case strings.EqualFold(r.Name, "History"):
			return failure.New(failure.Input, "Excel keeps the sheet name %q for itself", r.Name)
		case names[strings.ToLower(r.Name)]:
			return failure.New(failure.Input, "two sheets are called %q", r.Name)
		case len(r.Columns) > MaxColumns:
			return failure.New(failure.Limit, "sheet %q has %d columns; Excel's limit is %d", r.Name, len(r.Columns), MaxColumns)
		case r.lastRow() > MaxRows:
			return failure.New(failure.Limit, "sheet %q has %d rows; Excel's limit is %d", r.Name, r.lastRow(), MaxRows)
		}
		names[strings.ToLower(r.Name)] = true
	}
	return nil
}

func textLength(text string) int { return len(utf16.Encode([]rune(text))) }

func (r *Report) headerRow() int {
	if r.Title != "" {
		return 2
	}
	return 1
}

func (r *Report) hasTotals() bool {
	for _, column := range r.Columns {
		if column.Total != nil {
			return len(r.Rows) > 0
		}
	}
	return false
}

func (r *Report) lastRow() int {
	if r.hasTotals() {
		return r.headerRow() + len(r.Rows) + 1
	}
	return r.headerRow() + len(r.Rows)
}

const mainNamespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"

// partWriter writes a part's XML. It keeps its first error for Flush.
type partWriter struct{ *bufio.Writer }

func (w partWriter) put(xml string) { _, _ = w.WriteString(xml) }

// bookWriter holds what the sheets of a workbook share.
type bookWriter struct {
	reports []Report
	mood    *document.Mood
	charts  int
	styles  styleSheet
	texts   []string
	textIDs map[string]int
}

// WriteWorkbook writes reports that passed [Validate] as an XLSX file. The same reports give the same bytes.
func WriteWorkbook(ctx context.Context, w io.Writer, reports []Report, mood *document.Mood) error {
	const main = "xl/workbook.xml"
	b := &bookWriter{reports: reports, mood: mood.OnPaper(), textIDs: map[string]int{}}
	pkg := opc.NewWriter(w, main)
	part := func(name, kind string, write func(partWriter)) {
		pkg.Stream(name, "spreadsheetml."+kind, func(out *bufio.Writer) error {
			write(partWriter{out})
			return nil
		})
	}
	part(main, "sheet.main", b.writeWorkbook)
	var links opc.Links
	for i := range reports {
		links.Add("worksheet", strings.TrimPrefix(sheetPart(i+1), "xl/"))
		pkg.Stream(sheetPart(i+1), "spreadsheetml.worksheet", func(out *bufio.Writer) error { return b.writeSheet(ctx, partWriter{out}, i) })
		if len(reports[i].Charts) > 0 {
			b.writeCharts(pkg, &reports[i], i+1)
		}
	}
	links.Add("styles", "styles.xml")
	part("xl/styles.xml", "styles", func(out partWriter) { b.styles.write(out, b.mood) })
	links.Add("sharedStrings", "sharedStrings.xml")
	part("xl/sharedStrings.xml", "sharedStrings", b.writeTexts)
	pkg.Link(main, &links)
	return pkg.Close()
}

func sheetPart(number int) string { return fmt.Sprintf("xl/worksheets/sheet%d.xml", number) }

func (b *bookWriter) writeWorkbook(out partWriter) {
	out.put(`<workbook xmlns="` + mainNamespace + `" xmlns:r="` + opc.Relation + `"><bookViews><workbookView/></bookViews><sheets>`)
	for i, r := range b.reports {
		fmt.Fprintf(out, `<sheet name="%s" sheetId="%d" r:id="rId%[2]d"/>`, escape(r.Name), i+1)
	}
	out.put(`</sheets><definedNames>`)
	for i, r := range b.reports {
		name, header := escape("'"+strings.ReplaceAll(r.Name, "'", "''")+"'"), r.headerRow()
		fmt.Fprintf(out, `<definedName name="_xlnm._FilterDatabase" localSheetId="%d" hidden="1">%s!$A$%d:$%s$%d</definedName>`,
			i, name, header, columnName(len(r.Columns)-1), header+len(r.Rows))
		fmt.Fprintf(out, `<definedName name="_xlnm.Print_Titles" localSheetId="%d">%s!$%d:$%[3]d</definedName>`, i, name, header)
	}
	out.put(`</definedNames><calcPr fullCalcOnLoad="1"/></workbook>`)
}

func (b *bookWriter) textID(text string) (int, error) {
	id, ok := b.textIDs[text]
	if !ok {
		if len(text) > MaxCellText && textLength(text) > MaxCellText {
			return 0, failure.New(failure.Limit, "the text %q has %d characters; Excel's limit for a cell is %d", value.Shorten(text, 20), textLength(text), MaxCellText)
		}
		id = len(b.texts)
		b.textIDs[text] = id
		b.texts = append(b.texts, text)
	}
	return id, nil
}

func (b *bookWriter) writeTexts(out partWriter) {
	out.put(`<sst xmlns="` + mainNamespace + `">`)
	for _, text := range b.texts {
		out.put(`<si><t xml:space="preserve">`)
		out.put(escape(text))
		out.put(`</t></si>`)
	}
	out.put(`</sst>`)
}

func unwritable(r rune) bool { return r < ' ' && r != '\t' && r != '\n' || r == 0xFFFE || r == 0xFFFF }

// escape is the reverse of unescape.
func escape(text string) string {
	special := func(r rune) bool {
		return unwritable(r) || r == utf8.RuneError || r < '`' && strings.ContainsRune(`<>&"_`, r)
	}
	if !strings.ContainsFunc(text, special) {
		return text
	}
	var coded, out strings.Builder
	for i, r := range text {
		// The underscore that ends a look-alike may also come from the escape of the next character.
		_, lookalike := escapeAt(text[i:min(i+escapeLength-1, len(text))] + "_")
		if lookalike || unwritable(r) {
			fmt.Fprintf(&coded, "_x%04X_", r)
		} else {
			coded.WriteRune(r)
		}
	}
	_ = xml.EscapeText(&out, []byte(coded.String())) // a Builder never fails
	return out.String()
}
