package documents

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"ax/engine/failure"
	"ax/internal/office"
	"ax/internal/pdf"
	"ax/tools"
)

type pdfPagesArgs struct {
	Paths       []string `json:"paths" path:"read" doc:"joined in this order"`
	Pages       string   `json:"pages,omitempty" doc:"to keep, such as 1-3,7,9-; all if absent"`
	Rotate      int      `json:"rotate,omitempty" doc:"degrees clockwise"`
	RotatePages string   `json:"rotate_pages,omitempty" doc:"all if absent"`
	Output      string   `json:"output" path:"write"`
}

type pdfPagesResult struct {
	Path  string `json:"path"`
	Pages int    `json:"pages"`
}

const mostPDFPages = 100_000

func arrangePDF(ctx context.Context, call *tools.Call, args pdfPagesArgs) (*pdfPagesResult, error) {
	switch {
	case len(args.Paths) == 0:
		return nil, invalid("paths: name at least one PDF")
	case args.Rotate%90 != 0 || args.Rotate == 0 && args.RotatePages != "":
		return nil, invalid("rotate: give 90, 180 or 270")
	case !strings.EqualFold(filepath.Ext(args.Output), ".pdf"):
		return nil, invalid("output: %q must end in .pdf", args.Output)
	}
	var all []pdf.Choice
	for _, path := range args.Paths {
		data, err := loadFile(call, path)
		if err != nil {
			return nil, err
		}
		file, err := openPDF(ctx, data)
		if err != nil {
			return nil, aboutFile(call, path, err)
		}
		for page := range file.PageCount() {
			all = append(all, pdf.Choice{File: file, Page: page})
		}
	}
	turned, err := pageNumbers(args.RotatePages, len(all))
	if err != nil {
		return nil, err
	}
	for _, page := range turned {
		all[page-1].Rotate = args.Rotate
	}
	kept, err := pageNumbers(args.Pages, len(all))
	if err != nil {
		return nil, err
	}
	choices := make([]pdf.Choice, len(kept))
	for i, page := range kept {
		choices[i] = all[page-1]
	}
	if err := call.WriteFile(args.Output, func(w io.Writer) error { return pdf.Assemble(w, choices) }); err != nil {
		return nil, err
	}
	return &pdfPagesResult{call.Rel(args.Output), len(choices)}, nil
}

func openPDF(ctx context.Context, data []byte) (*pdf.File, error) {
	if err := office.Locked(data); err != nil {
		return nil, err
	}
	file, err := pdf.Open(ctx, data)
	if err == nil && file.Encrypted() {
		err = errors.New("the PDF is protected against changes, and a copy would not be: use one without the protection")
	}
	return file, err
}

// pageNumbers reads a list such as 1-3,7,9- or last-1. An empty one is all the pages.
func pageNumbers(list string, count int) ([]int, error) {
	if strings.TrimSpace(list) == "" {
		list = "1-"
	}
	var pages []int
	for part := range strings.SplitSeq(strings.NewReplacer("~", "-", "–", "-", "last", strconv.Itoa(count)).Replace(list), ",") {
		from, to, isRange := strings.Cut(part, "-")
		if to = strings.TrimSpace(to); !isRange {
			to = strings.TrimSpace(from)
		} else if to == "" {
			to = strconv.Itoa(count)
		}
		first, _ := strconv.Atoi(strings.TrimSpace(from))
		last, _ := strconv.Atoi(to)
		if min(first, last) < 1 || max(first, last) > count {
			return nil, invalid("%q is not among the pages, which are 1-%d", strings.TrimSpace(part), count)
		}
		for page, step := first, cmp.Compare(last, first); ; page += step {
			if pages = append(pages, page); page == last {
				break
			}
		}
		if len(pages) > mostPDFPages {
			return nil, failure.New(failure.Limit, "the result would pass the limit of %d pages", mostPDFPages)
		}
	}
	return pages, nil
}
