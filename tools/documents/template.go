package documents

import (
	"context"
	"os"

	"ax/dsl/value"
	"ax/internal/office/edit"
	"ax/tools"
)

type templateArgs struct {
	Path   string    `json:"path" path:"read" doc:"the template"`
	Values value.Map `json:"values" doc:"a list repeats the table row with {{list.name}}"`
	Output string    `json:"output" path:"write"`
}

func fillTemplate(ctx context.Context, call *tools.Call, args templateArgs) (*editResult, error) {
	template, _ := call.Stat(args.Path)
	if output, err := call.Stat(args.Output); err == nil && os.SameFile(template, output) {
		return nil, invalid("output: that would overwrite the template; name another file")
	}
	result := &editResult{Path: call.Rel(args.Output)}
	err := changeFile(ctx, call, args.Path, args.Output, "", func(file *edit.File) (err error) {
		result.Count, err = file.Fill(args.Values)
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}
