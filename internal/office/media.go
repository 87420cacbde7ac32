package office

import (
	"bytes"
	"context"
	"fmt"
	"math"

	"ax/internal/document"
	"ax/internal/office/drawing"
	"ax/internal/office/opc"
)

// Media adds the charts and images of a document or a deck to its package.
type Media struct {
	Package *opc.Writer
	Folder  string // word or ppt

	charts int
	images map[*document.Image]string
}

// AddImage adds an image, once, and returns its path from Folder.
func (m *Media) AddImage(image *document.Image) string {
	if m.images == nil {
		m.images = map[*document.Image]string{}
	}
	if m.images[image] == "" {
		m.images[image] = fmt.Sprintf("media/image%d.%s", len(m.images)+1, image.Format)
		m.Package.File(m.Folder+"/"+m.images[image], "image/"+image.Format, image.Data)
	}
	return m.images[image]
}

// AddChart adds a chart with the workbook that Edit Data opens, and returns its path from Folder.
func (m *Media) AddChart(ctx context.Context, chart drawing.Chart) string {
	report := Report{Name: "Sheet1", Columns: []Column{{Name: chart.Category}}}
	chart.Source = drawing.Source{Sheet: report.Name, HeaderRow: 1, Columns: []string{"A"}}
	for i, series := range chart.Series {
		report.Columns = append(report.Columns, Column{Name: series.Name, Format: chart.ExcelFormat()})
		chart.Source.Columns = append(chart.Source.Columns, columnName(i+1))
	}
	for i, label := range chart.Labels {
		row := make([]any, len(report.Columns))
		row[0] = label
		for s, series := range chart.Series {
			if !math.IsNaN(series.Values[i]) {
				row[s+1] = series.Values[i]
			}
		}
		report.Rows = append(report.Rows, row)
	}
	var book bytes.Buffer
	m.Package.Fail(WriteWorkbook(ctx, &book, []Report{report}, chart.Mood))
	m.charts++
	name, bookName := fmt.Sprintf("charts/chart%d.xml", m.charts), fmt.Sprintf("embeddings/Microsoft_Excel_Sheet%d.xlsx", m.charts)
	var links opc.Links
	chart.Source.Workbook = links.Add("package", "../"+bookName)
	m.Package.File(m.Folder+"/"+bookName, opc.OfficeType+"spreadsheetml.sheet", book.Bytes())
	m.Package.Part(m.Folder+"/"+name, "drawingml.chart", chart.XML())
	m.Package.Link(m.Folder+"/"+name, &links)
	return name
}
