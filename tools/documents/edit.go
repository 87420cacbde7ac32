package documents

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/office"
	"ax/internal/office/edit"
	"ax/tools"
)

type textEditArgs struct {
	Path   string  `json:"path" path:"write"`
	Old    string  `json:"old,omitempty" doc:"text within one paragraph"`
	New    *string `json:"new,omitempty"`
	Insert string  `json:"insert,omitempty" doc:"instead of new: paragraphs to add after the one with old"`
	All    bool    `json:"all,omitempty"`
	Output string  `json:"output,omitempty" path:"write" doc:"to save a copy"`
}

type slideEditArgs struct {
	textEditArgs
	Slide int `json:"slide,omitempty" doc:"look only there"`
}

type editResult struct {
	Path  string `json:"path"`
	Count int    `json:"count" doc:"places changed"`
}

// changeFile opens a file, which must be of the kind unless that is "", and saves it once all changes have succeeded.
func changeFile(ctx context.Context, call *tools.Call, path, output, kind string, change func(*edit.File) error) error {
	from, to := strings.ToLower(filepath.Ext(path)), strings.ToLower(filepath.Ext(output))
	if from != to && !slices.Contains([]string{".dotx.docx", ".potx.pptx", ".xltx.xlsx"}, from+to) {
		return invalid("output: %q must end in %s, like the file that it is made from", output, from)
	}
	data, err := loadFile(call, path)
	if err != nil {
		return err
	}
	file, err := edit.Open(ctx, data)
	switch {
	case err != nil:
	case file.Kind == "hwpx":
		err = invalid("HWPX files can be read, but not changed: save it as .docx")
	case kind != "" && file.Kind != kind:
		err = invalid("the file is a %s, not a %s", file.Kind, kind)
	default:
		err = change(file)
	}
	if err == nil && from != to {
		err = file.StopBeingTemplate()
	}
	if err != nil {
		return aboutFile(call, path, err)
	}
	return call.WriteFile(output, file.Write)
}

func editDocx(ctx context.Context, call *tools.Call, args textEditArgs) (*editResult, error) {
	return editText(ctx, call, slideEditArgs{textEditArgs: args}, "document")
}

func editPptx(ctx context.Context, call *tools.Call, args slideEditArgs) (*editResult, error) {
	return editText(ctx, call, args, "presentation")
}

func editText(ctx context.Context, call *tools.Call, args slideEditArgs, kind string) (*editResult, error) {
	if args.Insert == "" && args.New == nil || args.Insert != "" && args.New != nil && *args.New != "" {
		return nil, invalid("give either new, to replace old, or insert, to add paragraphs")
	}
	output, target := cmp.Or(args.Output, args.Path), edit.Target{Text: args.Old, Slide: args.Slide, All: args.All}
	result := &editResult{Path: call.Rel(output)}
	err := changeFile(ctx, call, args.Path, output, kind, func(file *edit.File) (err error) {
		if args.Insert == "" {
			result.Count, err = file.Replace(target, *args.New)
		} else {
			result.Count, err = file.Insert(target, args.Insert)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

type sheetEditArgs struct {
	Path     string    `json:"path" path:"write"`
	Sheet    string    `json:"sheet,omitempty"`
	NewSheet bool      `json:"new_sheet,omitempty" doc:"add the sheet"`
	Cells    value.Map `json:"cells,omitempty" doc:"{B2: value}"`
	Rows     []any     `json:"rows,omitempty" doc:"to append: maps by column name, or lists"`
	Formulas bool      `json:"formulas,omitempty" doc:"calculate text that starts with ="`
	Output   string    `json:"output,omitempty" path:"write" doc:"to save a copy"`
}

type sheetEditResult struct {
	Path         string `json:"path"`
	Sheet        string `json:"sheet"`
	FirstRow     int    `json:"first_row,omitempty" doc:"of those appended"`
	Uncalculated int    `json:"uncalculated" doc:"formulas that get their results when the file is next opened"`
}

func editXlsx(ctx context.Context, call *tools.Call, args sheetEditArgs) (*sheetEditResult, error) {
	if args.Cells.Len() == 0 && args.Rows == nil && !args.NewSheet {
		return nil, invalid("there is nothing to do: give cells, rows or new_sheet")
	}
	output := cmp.Or(args.Output, args.Path)
	result := &sheetEditResult{Path: call.Rel(output)}
	err := changeFile(ctx, call, args.Path, output, "workbook", func(file *edit.File) error { return args.apply(file, result) })
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (args sheetEditArgs) apply(file *edit.File, result *sheetEditResult) error {
	book, err := file.Workbook()
	if err != nil {
		return err
	}
	open := book.Sheet
	if args.NewSheet {
		open = book.AddSheet
	}
	sheet, err := open(args.Sheet)
	if err != nil {
		return err
	}
	result.Sheet = sheet.Name()
	cells, rows := args.Cells, args.Rows
	if args.Formulas {
		cells, rows = withFormulas(cells).(value.Map), withFormulas(rows).([]any)
	}
	for address, v := range cells.All() {
		if err := sheet.Set(address, v); err != nil {
			return err
		}
	}
	if len(rows) > 0 {
		if result.FirstRow, err = sheet.Append(rows); err != nil {
			return err
		}
	}
	result.Uncalculated, err = book.Finish()
	return err
}

// withFormulas is v with formulas for its texts that start with =.
func withFormulas(v any) any {
	switch v := v.(type) {
	case string:
		if len(v) > 1 && v[0] == '=' {
			return office.Formula(v[1:])
		}
	case []any:
		list := make([]any, len(v))
		for i, element := range v {
			list[i] = withFormulas(element)
		}
		return list
	case value.Map:
		var entries value.Builder
		for key, element := range v.All() {
			entries.Set(key, withFormulas(element))
		}
		return entries.Map()
	}
	return v
}
