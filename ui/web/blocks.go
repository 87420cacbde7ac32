package web

import (
	"context"
	"encoding/base64"
	"strings"

	"ax/internal/document"
	"ax/internal/document/markdown"
	"ax/internal/document/plot"
	"ax/internal/extract"
)

// block is a piece of formatted text. Pages build their elements from blocks, so no text of a model's is ever parsed as HTML.
type block struct {
	Kind   string     `json:"kind"` // paragraph, heading, item, code, table, image, rule or remark
	Spans  []span     `json:"spans,omitempty"`
	Level  int        `json:"level,omitempty"` // of a heading; otherwise how deep in lists it is
	Marker string     `json:"marker,omitempty"`
	Quoted bool       `json:"quoted,omitempty"`
	Opens  bool       `json:"opens,omitempty"` // a slide, a sheet or a page
	Rows   [][][]span `json:"rows,omitempty"`  // the first names the columns
	Right  []bool     `json:"right,omitempty"` // by column
	Source string     `json:"source,omitempty"`
}

type span struct {
	Text  string         `json:"text"`
	Style document.Style `json:"style,omitempty"`
	Link  string         `json:"link,omitempty"`
}

func plain(text string) []span { return []span{{Text: text}} }

func spansOf(spans []document.Span) []span {
	shown := make([]span, len(spans))
	for i, s := range spans {
		shown[i] = span{Text: s.Text, Style: s.Style}
		if scheme, _, _ := strings.Cut(strings.ToLower(s.Link), ":"); strings.Contains(s.Link, ":") && (scheme == "http" || scheme == "https" || scheme == "mailto") {
			shown[i].Link = s.Link
		}
	}
	return shown
}

const chartWidth = 620

// markdownBlocks parses Markdown, and gives what it cannot parse as it is written. Without images, each one is only named.
func markdownBlocks(ctx context.Context, text string, images func(path string) ([]byte, error)) (blocks []block) {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	paths := map[*document.Image]string{}
	parsed, err := markdown.Parse(ctx, text, func(path string) (*document.Image, error) {
		image := new(document.Image)
		paths[image] = path
		return image, nil
	})
	if err != nil {
		return []block{{Kind: "paragraph", Spans: plain(text)}}
	}
	if parsed.Title != "" {
		blocks = append(blocks, block{Kind: "heading", Level: 1, Spans: plain(parsed.Title)})
	}
	if parsed.Subtitle != nil {
		blocks = append(blocks, block{Kind: "paragraph", Spans: spansOf(parsed.Subtitle)})
	}
	for _, b := range parsed.Blocks {
		shown := block{Kind: "paragraph", Spans: spansOf(b.Spans), Level: b.Depth, Quoted: b.Quoted}
		switch b.Kind {
		case document.Heading:
			shown.Kind, shown.Level = "heading", b.Level+1
		case document.Item:
			shown.Kind, shown.Marker = "item", b.Marker()
		case document.Code:
			shown.Kind = "code"
		case document.Grid:
			shown = tableBlock(b.Table)
		case document.Figure:
			shown = imageBlock(paths[b.Image], images)
		case document.Plot:
			shown.Kind, shown.Source = "image", dataURL(".svg", []byte(plot.SVG(b.Chart, document.MoodNamed(""), chartWidth)))
		case document.Rule, document.PageBreak:
			shown.Kind = "rule"
		}
		blocks = append(blocks, shown)
	}
	return blocks
}

func tableBlock(table *document.Table) block {
	shown := block{Kind: "table"}
	for _, align := range table.Aligns {
		shown.Right = append(shown.Right, align == document.Right)
	}
	for _, row := range table.Rows {
		cells := make([][]span, len(row))
		for i, cell := range row {
			cells[i] = spansOf(cell)
		}
		shown.Rows = append(shown.Rows, cells)
	}
	return shown
}

func imageBlock(path string, images func(path string) ([]byte, error)) block {
	if images != nil && isImage(path) {
		if data, err := images(path); err == nil {
			return block{Kind: "image", Spans: plain(path), Source: dataURL(path, data)}
		}
	}
	return block{Kind: "remark", Spans: plain(path)}
}

func isImage(name string) bool {
	return strings.HasPrefix(contentType(strings.ToLower(name)), "image/")
}

func dataURL(name string, data []byte) string {
	return "data:" + contentType(strings.ToLower(name)) + ";base64," + base64.StdEncoding.EncodeToString(data)
}

// documentBlocks shows what a reader found in a document.
func documentBlocks(read []extract.Block, format string) (blocks []block) {
	for _, b := range read {
		shown := block{Kind: "paragraph", Spans: plain(strings.TrimSpace(strings.TrimPrefix(b.Label, "> ") + " " + b.Text)), Quoted: b.Aside}
		switch b.Kind {
		case extract.Heading:
			shown.Kind, shown.Level, shown.Opens = "heading", b.Level, format == "pptx" || format == "xlsx"
			if b.Role != extract.Title && !shown.Opens {
				shown.Level++
			}
			if format == "pptx" { // the page numbers the slides
				shown.Spans = plain(b.Text)
			}
		case extract.Item:
			shown = block{Kind: "item", Spans: plain(b.Text), Level: b.Level, Marker: strings.Trim(b.Label, "- ")}
		case extract.Code:
			shown.Kind = "code"
		case extract.Picture, extract.Remark:
			shown.Kind, shown.Opens = "remark", format == "pdf" && strings.HasPrefix(b.Text, "PDF ")
		case extract.Row:
			if b.Opens || len(blocks) == 0 || blocks[len(blocks)-1].Kind != "table" {
				blocks = append(blocks, block{Kind: "table"})
			}
			cells := b.Cells
			if format == "xlsx" {
				cells = append([]string{b.Label}, cells...)
			}
			last := &blocks[len(blocks)-1]
			last.Rows = append(last.Rows, plainRow(cells))
			continue
		}
		blocks = append(blocks, shown)
	}
	return blocks
}

func plainRow(cells []string) [][]span {
	row := make([][]span, len(cells))
	for i, cell := range cells {
		row[i] = plain(cell)
	}
	return row
}
