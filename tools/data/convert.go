package data

import (
	"cmp"
	"context"
	"io"
	"strings"

	"ax/internal/table"
	"ax/tools"
)

type convertArgs struct {
	Path   string   `json:"path,omitempty" path:"read"`
	Data   any      `json:"data,omitempty" doc:"a value or JSON text, instead of a file"`
	Output string   `json:"output,omitempty" path:"write" doc:"its extension gives the format"`
	To     string   `json:"to,omitempty" enum:"csv,tsv,json,jsonl,yaml,md" doc:"without output, to return text"`
	Text   []string `json:"text,omitempty" doc:"columns to keep as text"`
	table.Options
}

type convertResult struct {
	Path  string   `json:"path,omitempty"`
	Count int      `json:"count,omitempty" doc:"rows, if it is a table"`
	Notes []string `json:"notes"`
	Text  string   `json:"text,omitempty"`
}

func convert(ctx context.Context, call *tools.Call, args convertArgs) (*convertResult, error) {
	format := cmp.Or(args.To, extension(args.Output))
	if format == "" {
		return nil, invalid("give output, with an extension such as .xlsx, or to")
	}
	result := &convertResult{}
	write, err := result.prepare(ctx, call, args, format)
	if err != nil {
		return nil, err
	}
	if args.Output == "" {
		var text strings.Builder
		err = write(&text)
		result.Text = strings.ReplaceAll(text.String(), "\r\n", "\n")
	} else if err = requireApart(call, args.Output, args.Path); err == nil {
		result.Path, err = call.Rel(args.Output), save(call, args.Output, format, write)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// prepare keeps a document's nesting if both formats can hold it, and otherwise reads a table.
func (r *convertResult) prepare(ctx context.Context, call *tools.Call, args convertArgs, format string) (func(io.Writer) error, error) {
	from := source{Path: args.Path, Text: args.Text, Options: args.Options}
	if given := extension(args.Path); args.Data != nil || args.Path == "" || given == "yaml" || given == "yml" ||
		isTreeFormat(given) && isTreeFormat(format) && args.Sheet == "" {
		tree, err := loadTree(ctx, call, args.Path, args.Data, args.Encoding)
		if err != nil {
			return nil, err
		}
		if isTreeFormat(format) {
			data, err := encodeTree(tree, format)
			return writing(data), err
		}
		from.Path, from.Data = "", rowsOf(tree)
	}
	f, err := from.load(ctx, call, false)
	if err != nil {
		return nil, err
	}
	r.Count, r.Notes = len(f.rows), f.notes
	return f.writer(ctx, format)
}
