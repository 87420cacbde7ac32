package office

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"time"

	"ax/engine/failure"
	"ax/internal/office/formula"
	"ax/internal/office/opc"
)

// sheetWriter writes one report. Elements go in the order of ECMA-376's CT_Worksheet, which Excel insists on.
type sheetWriter struct {
	*bookWriter
	*Report
	out     partWriter
	layouts []columnLayout
	letters []string
	row     []byte // the current row's number
}

func (b *bookWriter) writeSheet(ctx context.Context, out partWriter, index int) error {
	s := sheetWriter{bookWriter: b, Report: &b.reports[index], out: out}
	width := 0.0
	for i := range s.Columns {
		s.layouts = append(s.layouts, layOut(s.Report, i))
		s.letters = append(s.letters, columnName(i))
		width += s.layouts[i].width
	}
	header, last := s.headerRow(), s.letters[len(s.letters)-1]
	fmt.Fprintf(out, `<worksheet xmlns="%s"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr><dimension ref="A1:%s%d"/>`, mainNamespace, last, s.lastRow())
	fmt.Fprintf(out, `<sheetViews><sheetView showGridLines="0" tabSelected="%t" workbookViewId="0">`+
		`<pane ySplit="%d" topLeftCell="A%d" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>`, index == 0, header, header+1)
	fmt.Fprintf(out, `<sheetFormatPr defaultRowHeight="%d" customHeight="1"/><cols>`, rowHeight)
	for i, layout := range s.layouts {
		fmt.Fprintf(out, `<col min="%d" max="%[1]d" width="%.1f" customWidth="1"/>`, i+1, layout.width)
	}
	out.put(`</cols><sheetData>`)
	for _, write := range []func() error{s.writeHead, func() error { return s.writeBody(ctx) }, s.writeTotals} {
		if err := write(); err != nil {
			return err
		}
	}
	orientation, charts, pagesTall := "portrait", "", 0
	if len(s.Charts) > 0 {
		charts = `<drawing xmlns:r="` + opc.Relation + `" r:id="rId1"/>`
		// A page's end would cut a chart in two.
		if len(s.Charts) <= 3 && len(s.Rows) <= 3*chartRows {
			pagesTall = 1
		}
	}
	if width > portraitWidth || charts != "" {
		orientation = "landscape"
	}
	_, err := fmt.Fprintf(out, `</sheetData><autoFilter ref="A%d:%s%d"/>`+
		`<pageMargins left="0.6" right="0.6" top="0.75" bottom="0.75" header="0.3" footer="0.3"/>`+
		`<pageSetup paperSize="9" fitToHeight="%[6]d" orientation="%[4]s"/>`+
		`<headerFooter><oddFooter>&amp;C&amp;P / &amp;N</oddFooter></headerFooter>`+
		`<ignoredErrors><ignoredError sqref="A1:%[2]s%[3]d" numberStoredAsText="1"/></ignoredErrors>%[5]s</worksheet>`,
		header, last, header+len(s.Rows), orientation, charts, pagesTall)
	return err
}

func (s *sheetWriter) writeHead() error {
	if s.Title != "" {
		s.startRow(1, titleHeight)
		if err := s.writeCell(0, s.styles.id(style{role: titleRole, align: "left"}), s.Title); err != nil {
			return err
		}
		s.out.put(`</row>`)
	}
	lines := 1
	for i, column := range s.Columns {
		lines = max(lines, lineCount(column.Name, s.layouts[i].width-filterButtonWidth))
	}
	s.startRow(s.headerRow(), heightOf(lines)+4)
	for i, column := range s.Columns {
		if err := s.writeCell(i, s.styles.id(style{role: headerRole, align: s.layouts[i].align, wrap: true}), column.Name); err != nil {
			return err
		}
	}
	s.out.put(`</row>`)
	return nil
}

func (s *sheetWriter) writeBody(ctx context.Context) error {
	// A column has a style for dates and one for all else, so that a stray number never shows as a date.
	styles := make([][2]int, len(s.Columns))
	for i, l := range s.layouts {
		styles[i] = [2]int{s.styles.id(style{bodyRole, l.numberFormat, l.align, l.wrap}), s.styles.id(style{bodyRole, l.dateFormat, l.align, l.wrap})}
	}
	for n, row := range s.Rows {
		if n%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		height := 0
		for i, v := range row {
			if text, ok := v.(string); ok && s.layouts[i].wrap {
				height = max(height, heightOf(lineCount(text, s.layouts[i].width)))
			}
		}
		s.startRow(s.headerRow()+1+n, height)
		for i := range s.Columns {
			var v any
			if i < len(row) {
				v = row[i]
			}
			id := styles[i][0]
			if _, ok := v.(time.Time); ok {
				id = styles[i][1]
			}
			if err := s.writeCell(i, id, v); err != nil {
				return err
			}
		}
		s.out.put(`</row>`)
	}
	return nil
}

func (s *sheetWriter) writeTotals() error {
	if !s.hasTotals() {
		return nil
	}
	s.startRow(s.lastRow(), rowHeight+2)
	for i, column := range s.Columns {
		id := s.styles.id(style{role: totalRole, format: s.layouts[i].numberFormat, align: s.layouts[i].align})
		cached := ""
		switch column.Total.(type) {
		case int, float64:
			cached = fmt.Sprintf("<v>%v</v>", column.Total)
		case Formula:
		default:
			if err := s.writeCell(i, id, column.Total); err != nil {
				return err
			}
			continue
		}
		// SUBTOTAL follows the filter. The stored sum serves viewers that do not calculate.
		fmt.Fprintf(s.out, `<c r="%s%s" s="%d"><f>SUBTOTAL(109,%[1]s%[4]d:%[1]s%[5]d)</f>%[6]s</c>`, s.letters[i], s.row, id, s.headerRow()+1, s.lastRow()-1, cached)
	}
	s.out.put(`</row>`)
	return nil
}

func (s *sheetWriter) startRow(number, height int) {
	s.row = strconv.AppendInt(s.row[:0], int64(number), 10)
	b := append(append(s.out.AvailableBuffer(), `<row r="`...), s.row...)
	if height > rowHeight {
		b = fmt.Appendf(b, `" ht="%d" customHeight="1`, height)
	}
	_, _ = s.out.Write(append(b, `">`...))
}

// Excel keeps 15 digits of a number.
const largestExactInt = 999_999_999_999_999

// Storable turns what Excel would change into text.
func Storable(v any) any {
	switch v := v.(type) {
	case int:
		if v > largestExactInt || v < -largestExactInt {
			return strconv.Itoa(v)
		}
	case time.Time:
		if _, ok := serial(v); !ok {
			return v.Format(time.DateOnly)
		}
	}
	return v
}

func (s *sheetWriter) writeCell(column, styleID int, v any) error {
	b := append(append(append(s.out.AvailableBuffer(), `<c r="`...), s.letters[column]...), s.row...)
	b = strconv.AppendInt(append(b, `" s="`...), int64(styleID), 10)
	end := `</v></c>`
	var err error
	switch v := Storable(v).(type) {
	case string:
		var id int
		id, err = s.textID(v)
		b = strconv.AppendInt(append(b, `" t="s"><v>`...), int64(id), 10)
	case int:
		b = strconv.AppendInt(append(b, `"><v>`...), int64(v), 10)
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			err = failure.New(failure.Input, "Excel has no number %v", v)
		}
		b = strconv.AppendFloat(append(b, `"><v>`...), v, 'f', -1, 64)
	case time.Time:
		n, _ := serial(v)
		b = strconv.AppendFloat(append(b, `"><v>`...), n, 'f', -1, 64)
	case bool:
		if b = append(b, `" t="b"><v>0`...); v {
			b[len(b)-1] = '1'
		}
	case Formula:
		var stored string
		stored, err = v.Stored()
		b, end = append(append(b, `"><f>`...), escape(stored)...), `</f></c>`
	default:
		end = `"/>`
	}
	if err != nil {
		return fmt.Errorf("sheet %q, cell %s%s: %w", s.Name, s.letters[column], s.row, err)
	}
	_, err = s.out.Write(append(b, end...))
	return err
}

const maxFormula = 8192

// Stored is the formula as a file must have it. It refuses the slips for which Excel would call the whole file damaged.
func (f Formula) Stored() (string, error) {
	if textLength(string(f)) > maxFormula {
		return "", failure.New(failure.Limit, "the formula passes Excel's limit of %d characters", maxFormula)
	}
	depth, quote := 0, rune(0)
	for _, r := range f {
		switch {
		case r == quote:
			quote = 0
		case quote != 0, depth < 0:
		case r == '"' || r == '\'':
			quote = r
		case r == '(':
			depth++
		case r == ')':
			depth--
		}
	}
	if depth != 0 || quote != 0 {
		return "", failure.New(failure.Input, "the brackets or quotes of the formula =%s do not pair up", f)
	}
	stored, err := formula.Stored(string(f))
	if err != nil {
		return "", failure.New(failure.Input, "%v", err)
	}
	return stored, nil
}
