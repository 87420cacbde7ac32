package documents

import (
	"fmt"
	"strings"

	"ax/internal/extract"
	"ax/internal/figure"
)

const mostFigures = 50

// unmatchedFigures lists, once each, the figures in a document that nothing in the sources accounts for.
func unmatchedFigures(document *extract.Document, sources []any) []string {
	if len(sources) == 0 {
		return nil
	}
	known, seen := figure.Gather(sources), map[string]bool{}
	var lines, header []string
	var scales []float64 // from a remark such as (단위: 백만 원), which holds until the next
	for _, block := range document.Blocks {
		if block.Kind == extract.Remark || block.Kind == extract.Code || strings.Contains(block.Text, ".....") || block.Aside && block.Label == "" ||
			block.Label == "> Footer:" || block.Label == "> Header:" {
			continue
		}
		if found := figure.Scales(block.Text); found != nil {
			scales = found
		}
		texts := []string{block.Text}
		if block.Kind == extract.Row && block.Text != "" {
			if texts = block.Cells; block.Header {
				header = block.Cells
			}
		}
		for column, text := range texts {
			if block.Kind == extract.Row && column < len(header) && figure.NumbersRows(header[column]) {
				continue
			}
			for _, f := range figure.Find(text) {
				if !seen[f.Text] && f.Stated && !known.Accounts(f, scales) {
					seen[f.Text] = true
					at := max(0, strings.Index(block.Text, text)) + f.At
					lines = append(lines, fmt.Sprintf("%s: %s in %q", block.Where, f.Text, excerpt(block.Text, min(at, len(block.Text)), 30, 40)))
				}
			}
		}
	}
	return capped(lines, mostFigures)
}
