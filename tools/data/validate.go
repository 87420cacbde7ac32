package data

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"ax/dsl/value"
	"ax/internal/schemas"
	"ax/internal/table"
	"ax/tools"
)

const mostFindings = 100

type validateArgs struct {
	Path       string `json:"path,omitempty" path:"read"`
	Data       any    `json:"data,omitempty" doc:"a value or JSON text, instead of a file"`
	Schema     any    `json:"schema,omitempty" doc:"one of type object checks each row of a table"`
	SchemaPath string `json:"schema_path,omitempty" path:"read"`
	Sheet      string `json:"sheet,omitempty"`
}

type validateResult struct {
	Valid    bool     `json:"valid"`
	Count    int      `json:"count" doc:"of findings, of which the first 100 are listed"`
	Findings []string `json:"findings"`
}

func validate(ctx context.Context, call *tools.Call, args validateArgs) (*validateResult, error) {
	if (args.Schema == nil) == (args.SchemaPath == "") {
		return nil, invalid("give either schema or schema_path")
	}
	written, err := loadTree(ctx, call, args.SchemaPath, args.Schema, "")
	if err != nil {
		return nil, err
	}
	schema, err := resolveSchema(written)
	if err != nil {
		return nil, invalid("the schema is not a usable JSON Schema: %v", err)
	}
	tree, isTable, err := args.subject(ctx, call, schema.Schema())
	if err != nil {
		return nil, err
	}
	result := &validateResult{}
	rows, isList := tree.([]any)
	// The library stops at the first fault, and does not say in which item.
	if root := schema.Schema(); isTable && root.Type != "array" && root.Items == nil {
		err = result.checkEach(ctx, schema, rows, "row", false)
	} else if fault := schema.Validate(untyped(tree)); fault != nil {
		if isList && root.Items != nil && root.PrefixItems == nil && strings.Contains(fault.Error(), "validating /items") {
			// An item may refer to a part of the schema that is left out here. The first fault is then all that is told.
			if items, unresolved := (&jsonschema.Schema{Schema: root.Schema, Items: root.Items, Defs: root.Defs, Definitions: root.Definitions}).Resolve(nil); unresolved == nil {
				err = result.checkEach(ctx, items, rows, "item", true)
			}
		}
		if result.Count == 0 {
			result.add("", fault)
		}
	}
	if err != nil {
		return nil, err
	}
	if result.Valid = result.Count == 0; result.Count > mostFindings {
		result.Findings = append(result.Findings, fmt.Sprintf("the list is limited to the first %d of %d", mostFindings, result.Count))
	}
	return result, nil
}

func resolveSchema(written any) (*jsonschema.Resolved, error) {
	resolved, err := schemas.Compile(appendJSON(nil, written))
	if m, _ := written.(value.Map); err == nil && m.Len() > 0 && len(resolved.Schema().Extra) == m.Len() {
		return nil, fmt.Errorf("it has no keyword, so anything would pass: write it like {type: object, required: [%s]}", m.Keys()[0])
	}
	return resolved, err
}

// subject is the document, or a table's rows without their empty cells, so that required finds those.
func (a validateArgs) subject(ctx context.Context, call *tools.Call, schema *jsonschema.Schema) (tree any, isTable bool, err error) {
	if format := extension(a.Path); a.Path == "" || isTreeFormat(format) || !hasTableExtension(a.Path) {
		tree, err = loadTree(ctx, call, a.Path, a.Data, "")
		return tree, format == "jsonl" || format == "ndjson", err
	}
	from := source{Path: a.Path}
	from.Sheet = a.Sheet
	f, err := from.load(ctx, call, true)
	// As everywhere, a column is found whatever its letter case and spaces.
	schema = cmp.Or(schema.Items, schema)
	for _, name := range slices.Concat(schema.Required, slices.Sorted(maps.Keys(schema.Properties))) {
		if column, missing := table.Match(name, f.names); missing == nil {
			f.names[column] = name
		}
	}
	rows := make([]any, len(f.rows))
	for i, row := range f.rows {
		var filled value.Builder
		for column, v := range row {
			if v != nil {
				filled.Set(f.names[column], v)
			}
		}
		rows[i] = filled.Map()
	}
	return rows, true, err
}

func (r *validateResult) checkEach(ctx context.Context, schema *jsonschema.Resolved, rows []any, unit string, inList bool) error {
	for i := 0; schema != nil && i < len(rows) && ctx.Err() == nil; i++ {
		instance := untyped(rows[i])
		if inList {
			instance = []any{instance}
		}
		if fault := schema.Validate(instance); fault != nil {
			r.add(fmt.Sprintf("%s %d: ", unit, i+1), fault)
		}
	}
	return ctx.Err()
}

// add keeps, of the library's chain of "validating …:", the last place in the schema.
func (r *validateResult) add(where string, fault error) {
	if r.Count++; r.Count > mostFindings {
		return
	}
	message, place := fault.Error(), ""
	for strings.HasPrefix(message, "validating ") {
		place, message, _ = strings.Cut(strings.TrimPrefix(message, "validating "), ": ")
	}
	place = strings.NewReplacer("/properties/", ".", "/items", "[]").Replace(strings.TrimPrefix(place, "/items"))
	if place = strings.TrimPrefix(place, "."); place != "root" && place != "" {
		where += place + ": "
	}
	r.Findings = append(r.Findings, where+value.Shorten(message, 300))
}

// untyped is a tree as the library takes it.
func untyped(tree any) any {
	switch tree := tree.(type) {
	case nil, bool, int, float64, string:
		return tree
	case json.Number:
		f, _ := tree.Float64()
		return f
	case []any:
		list := make([]any, len(tree))
		for i, element := range tree {
			list[i] = untyped(element)
		}
		return list
	case value.Map:
		m := make(map[string]any, tree.Len())
		for name, v := range tree.All() {
			m[name] = untyped(v)
		}
		return m
	}
	return cellText(tree)
}
