package documents

import (
	"context"
	"fmt"

	"ax/internal/extract"
	"ax/internal/table"
	"ax/tools"
)

type readArgs struct {
	Path     string `json:"path" path:"read"`
	Page     int    `json:"page,omitempty" doc:"read a long file in parts, from 1"`
	PageSize int    `json:"page_size,omitempty" doc:"characters; 6000 if absent"`
}

type readResult struct {
	Path   string   `json:"path"`
	Text   string   `json:"text"`
	Page   int      `json:"page,omitempty"`
	Pages  int      `json:"pages"`
	Unread []string `json:"unread,omitempty" doc:"parts that could not be read as text"`
}

// Hangul costs about a token a character, so this leaves room to work in a window of 16,000.
const (
	defaultPageSize = 6000
	leastPageSize   = 200
)

func loadFile(call *tools.Call, path string) ([]byte, error) {
	return call.ReadFile(path, table.MaxBytes)
}

func loadDocument(ctx context.Context, call *tools.Call, path string) (*extract.Document, error) {
	data, err := loadFile(call, path)
	if err != nil {
		return nil, err
	}
	document, err := extract.Read(ctx, path, data)
	return document, aboutFile(call, path, err)
}

func aboutFile(call *tools.Call, path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", call.Rel(path), err)
}

func readDocument(ctx context.Context, call *tools.Call, args readArgs) (*readResult, error) {
	size := args.PageSize
	if size == 0 {
		size = defaultPageSize
	} else if size < leastPageSize {
		return nil, invalid("page_size counts characters, and must be at least %d", leastPageSize)
	}
	document, err := loadDocument(ctx, call, args.Path)
	if err != nil {
		return nil, err
	}
	pages := document.Pages(size)
	result := &readResult{Path: call.Rel(args.Path), Page: args.Page, Pages: len(pages), Unread: document.Unread}
	switch {
	case args.Page == 0:
		result.Text = document.Markdown()
	case args.Page < 0 || args.Page > len(pages):
		return nil, invalid("%s has no page %d: its text makes %d pages of %d characters", result.Path, args.Page, len(pages), size)
	case len(pages) == 1:
		result.Text = pages[0]
	case args.Page == len(pages):
		result.Text = fmt.Sprintf("%s\n[Page %d of %[2]d: the end.]\n", pages[args.Page-1], args.Page)
	default:
		result.Text = fmt.Sprintf("%s\n[Page %d of %d. To go on, call document_read with page: %d.]\n", pages[args.Page-1], args.Page, len(pages), args.Page+1)
	}
	return result, nil
}
