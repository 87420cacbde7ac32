package documents

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"ax/internal/document"
	"ax/internal/document/html"
	"ax/internal/document/markdown"
	"ax/internal/document/pdf"
	"ax/internal/office/docx"
	"ax/internal/office/pptx"
	"ax/tools"
)

// createTools lists the tools that make a file from Markdown or from rows.
func createTools() []*tools.Tool {
	spec := func(name, description string) tools.Spec {
		return tools.Spec{Name: name, Bucket: "documents", Effect: tools.Write, Description: description}
	}
	return []*tools.Tool{
		tools.New(spec("docx_create", "Write Markdown as a Word document."), createWord),
		tools.New(spec("pptx_create", "Write Markdown as PowerPoint slides, one for each ## heading. A Notes: line starts speaker notes."), createDeck),
		tools.New(spec("html_create", "Write Markdown as a web page in one file."), createPage),
		tools.New(spec("pdf_create", "Write Markdown as a PDF."), createPDF),
		tools.New(spec("markdown_create", "Write a Markdown file, with its charts as images."), createMarkdown),
		tools.New(spec("csv_create", "Write rows as a CSV file that Excel opens."), createCSV),
		tools.New(spec("chart_create", "Draw rows as a PNG or SVG chart."), createChart),
	}
}

type moodArg struct {
	Mood string `json:"mood,omitempty" enum:"modern,professional,creative,elegant,dark,corporate,magazine,dashboard"`
}

func (a moodArg) mood() *document.Mood { return document.MoodNamed(a.Mood) }

type createArgs struct {
	Path     string `json:"path" path:"write"`
	Markdown string "json:\"markdown\" doc:\"a chart is ```chart\\ntype: bar\\ntitle: T\\nMonth, Sales\\nJan, 120\\n```\""
	moodArg
}

type pagesArgs struct {
	createArgs
	Contents *bool `json:"contents,omitempty" doc:"list the headings"`
}

type createResult struct {
	Path  string   `json:"path"`
	Notes []string `json:"notes,omitempty" doc:"what is shown otherwise than it was written"`
}

type deckResult struct {
	createResult
	Slides int `json:"slides"`
}

type pdfResult struct {
	createResult
	Pages int `json:"pages"`
}

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// Programs go by a file's name, so a wrong one makes it look damaged.
func requireExtension(path string, extensions ...string) error {
	if hasExtension(path, extensions...) {
		return nil
	}
	return invalid("path: %q must end in %s", path, strings.Join(extensions, " or "))
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// create parses the Markdown, and has write render it to the file.
func create(ctx context.Context, call *tools.Call, args pagesArgs, write func(io.Writer, *document.Document) error, extensions ...string) (*createResult, error) {
	if err := requireExtension(args.Path, extensions...); err != nil {
		return nil, err
	}
	images := &imageLoader{ctx: ctx, call: call, output: args.Path}
	parsed, err := markdown.Parse(ctx, args.Markdown, images.load)
	if err != nil {
		return nil, err
	}
	if parsed.Mood = args.mood(); args.Contents != nil {
		parsed.Contents = *args.Contents
	}
	parsed.Contents = parsed.Contents && len(parsed.Outline()) > 0
	if err := call.WriteFile(args.Path, func(w io.Writer) error { return write(w, parsed.Document) }); err != nil {
		return nil, err
	}
	return &createResult{call.Rel(args.Path), parsed.Notes}, nil
}

func createWord(ctx context.Context, call *tools.Call, args pagesArgs) (*createResult, error) {
	return create(ctx, call, args, func(w io.Writer, doc *document.Document) error { return docx.Write(ctx, w, doc) }, ".docx")
}

func createPage(ctx context.Context, call *tools.Call, args pagesArgs) (*createResult, error) {
	return create(ctx, call, args, func(w io.Writer, doc *document.Document) error { return html.Write(w, doc, stem(args.Path)) }, ".html", ".htm")
}

func createDeck(ctx context.Context, call *tools.Call, args createArgs) (*deckResult, error) {
	var slides int
	result, err := create(ctx, call, pagesArgs{createArgs: args}, func(w io.Writer, doc *document.Document) (err error) {
		slides, err = pptx.Write(ctx, w, doc)
		return err
	}, ".pptx")
	if err != nil {
		return nil, err
	}
	return &deckResult{*result, slides}, nil
}

func createPDF(ctx context.Context, call *tools.Call, args pagesArgs) (*pdfResult, error) {
	var pages int
	result, err := create(ctx, call, args, func(w io.Writer, doc *document.Document) (err error) {
		pages, err = pdf.Write(ctx, w, doc)
		return err
	}, ".pdf")
	if err != nil {
		return nil, err
	}
	return &pdfResult{*result, pages}, nil
}
