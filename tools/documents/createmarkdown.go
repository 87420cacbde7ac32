package documents

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"ax/internal/document"
	"ax/internal/document/markdown"
	"ax/internal/document/plot"
	"ax/tools"
)

type markdownResult struct {
	createResult
	Charts []string `json:"charts,omitempty" doc:"the images written beside it"`
}

func writeText(call *tools.Call, path, content string) error {
	return call.WriteFile(path, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}

func createMarkdown(ctx context.Context, call *tools.Call, args createArgs) (*markdownResult, error) {
	if err := requireExtension(args.Path, ".md", ".markdown"); err != nil {
		return nil, err
	}
	images := &imageLoader{ctx: ctx, call: call, output: args.Path}
	parsed, err := markdown.Parse(ctx, args.Markdown, images.load)
	if err != nil {
		return nil, err
	}
	result, folder := &markdownResult{createResult: createResult{call.Rel(args.Path), parsed.Notes}}, filepath.Dir(call.Abs(args.Path))
	// A viewer looks for images from the file's own folder.
	imagePath := func(written string) string {
		path, err := filepath.Rel(folder, call.Abs(images.locate(written)))
		if err != nil {
			return written
		}
		return filepath.ToSlash(path)
	}
	var charts []*document.Chart
	content := parsed.Rewrite(imagePath, func(chart *document.Chart) string {
		charts = append(charts, chart)
		name := fmt.Sprintf("%s.chart%d.svg", stem(args.Path), len(charts))
		result.Charts = append(result.Charts, call.Rel(filepath.Join(folder, name)))
		return name
	})
	for i, chart := range charts {
		if err := writeText(call, result.Charts[i], plot.SVG(chart, args.mood(), pictureWidth)); err != nil {
			return nil, err
		}
	}
	if err := writeText(call, args.Path, content); err != nil {
		return nil, err
	}
	return result, nil
}
