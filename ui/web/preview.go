package web

import (
	"context"
	"io"
	"net/http"
	"path/filepath"
	"strings"

	"ax/internal/app/chat"
	"ax/internal/extract"
	"ax/internal/table"
	"ax/internal/text"
)

// Limits of a preview. The whole file is still there to download.
const (
	largestPreviewed = 64 << 20
	mostInlined      = 16 << 20 // bytes of the images in a Markdown file
	mostBlocks       = 2000
	mostRows         = 500
	longestText      = 256 << 10
)

type preview struct {
	Path    string  `json:"path"`
	Size    int64   `json:"size"`
	Format  string  `json:"format"` // image, html, markdown, table, text, or a format of package extract
	URL     string  `json:"url"`    // of the file itself, for a short while
	Blocks  []block `json:"blocks,omitempty"`
	Cut     bool    `json:"cut,omitempty"`
	Problem string  `json:"problem,omitempty"` // why it cannot be shown
}

func (s *site) previewOfRun(r *http.Request, id string) (any, error) {
	overview, err := s.app.Overview(id)
	if err != nil {
		return nil, err
	}
	return s.preview(r, overview.Workspace)
}

func (s *site) previewOfChat(r *http.Request, c *chat.Chat) (any, error) {
	return s.preview(r, c.State().Workspace)
}

func (s *site) preview(r *http.Request, workspace string) (any, error) {
	path := r.URL.Query().Get("path")
	file, info, err := s.openIn(workspace, path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	p := &preview{Path: path, Size: info.Size(), URL: s.fileURL(workspace, path)}
	switch {
	case isImage(path):
		p.Format = "image"
	case isHTML(path):
		p.Format = "html"
	default:
		data, err := s.readIn(workspace, path, largestPreviewed)
		if room := int64(mostInlined); err == nil {
			err = p.read(r.Context(), data, func(image string) ([]byte, error) {
				data, err := s.readIn(workspace, filepath.Join(filepath.Dir(path), image), room)
				room -= int64(len(data))
				return data, err
			})
		}
		if err != nil {
			p.Problem = err.Error()
		}
	}
	return p, nil
}

func (p *preview) read(ctx context.Context, data []byte, images func(string) ([]byte, error)) error {
	extension := strings.ToLower(filepath.Ext(p.Path))
	switch extension {
	case ".csv", ".tsv":
		return p.readTable(ctx, data)
	case ".docx", ".xlsx", ".xlsm", ".pptx", ".pdf", ".hwpx":
		read, err := extract.Read(ctx, p.Path, data)
		if err == nil {
			p.Format, p.Cut = read.Format, len(read.Blocks) > mostBlocks
			p.Blocks = documentBlocks(read.Blocks[:min(len(read.Blocks), mostBlocks)], read.Format)
		}
		return err
	}
	content, _, err := text.Decode(data)
	if p.Cut = len(content) > longestText; p.Cut {
		content = strings.ToValidUTF8(content[:longestText], "")
	}
	if extension == ".md" || extension == ".markdown" {
		p.Format, p.Blocks = "markdown", markdownBlocks(ctx, content, images)
	} else {
		p.Format, p.Blocks = "text", []block{{Kind: "code", Spans: plain(content)}}
	}
	return err
}

func (p *preview) readTable(ctx context.Context, data []byte) error {
	t, err := table.Open(ctx, p.Path, data, table.Options{Totals: "keep"})
	if err != nil {
		return err
	}
	shown := block{Kind: "table", Rows: [][][]span{plainRow(table.Names(t.Columns()))}}
	err = t.Each(func(_ int, row []table.Cell) error {
		if p.Cut = len(shown.Rows) > mostRows; p.Cut {
			return io.EOF
		}
		var cells []string
		for _, column := range t.Columns() {
			cells = append(cells, column.Cell(row).Text)
		}
		shown.Rows = append(shown.Rows, plainRow(cells))
		return nil
	})
	if p.Format, p.Blocks = "table", []block{shown}; p.Cut {
		return nil
	}
	return err
}
