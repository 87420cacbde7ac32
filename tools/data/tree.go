package data

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ax/dsl/value"
	"ax/internal/table"
	"ax/tools"
)

// A tree is a JSON or YAML document: a value in which a number may also be a [json.Number], with all its digits.

// readTree reads a file by its extension, JSON by default. Several documents, or lines of JSON, are a list.
func readTree(ctx context.Context, call *tools.Call, path, encoding string) (any, error) {
	content, _, err := readText(call, path, encoding)
	if err != nil {
		return nil, err
	}
	tree, err := parseTree(ctx, content, extension(path))
	return tree, inFile(call, path, err)
}

func parseTree(ctx context.Context, content, format string) (any, error) {
	parse := table.ParseJSON
	if format == "yaml" || format == "yml" {
		parse = parseYAML
	}
	documents, err := parse(ctx, table.Unfenced(content))
	switch {
	case err != nil:
		return nil, err
	case format == "jsonl" || format == "ndjson" || len(documents) > 1:
		return append([]any{}, documents...), nil
	case len(documents) == 0:
		return nil, errors.New("it is empty")
	}
	return documents[0], nil
}

// treeOf takes an argument that is a value, or JSON as text.
func treeOf(ctx context.Context, given any) (any, error) {
	if content, ok := given.(string); ok && strings.IndexAny(strings.TrimSpace(table.Unfenced(content)), "[{") == 0 {
		return parseTree(ctx, content, "json")
	}
	return given, nil
}

func rowsOf(tree any) []any {
	if rows, isList := tree.([]any); isList {
		return rows
	}
	return []any{tree}
}

func encodeTree(tree any, format string) (data []byte, err error) {
	switch format {
	case "yaml", "yml":
		return encodeYAML(tree)
	case "jsonl", "ndjson":
		for _, line := range rowsOf(tree) {
			data = append(appendJSON(data, line), '\n')
		}
		return data, nil
	}
	indented := jsontext.Value(appendJSON(nil, tree))
	err = indented.Indent(jsontext.WithIndent("  "))
	return append(indented, '\n'), err
}

func appendJSON(data []byte, tree any) []byte {
	switch tree := tree.(type) {
	case json.Number:
		return append(data, tree...)
	case []any:
		data = append(data, '[')
		for i, element := range tree {
			data = appendJSON(append(data, ","[:min(i, 1)]...), element)
		}
		return append(data, ']')
	case value.Map:
		data = append(data, '{')
		for i, name := range tree.Keys() {
			data = appendJSON(append(data, ","[:min(i, 1)]...), name)
			data = appendJSON(append(data, ':'), tree.Values()[i])
		}
		return append(data, '}')
	}
	data, _ = value.AppendJSON(data, tree) // it fails only on what is no tree
	return data
}

func loadTree(ctx context.Context, call *tools.Call, path string, data any, encoding string) (any, error) {
	if (path == "") == (data == nil) {
		return nil, invalid("give either path or data")
	}
	if path == "" {
		return treeOf(ctx, data)
	}
	return readTree(ctx, call, path, encoding)
}

// saveTree writes a document, or a table of it if the format holds only tables.
func saveTree(ctx context.Context, call *tools.Call, path, format string, tree any) error {
	if !isTreeFormat(format) {
		f, err := source{Data: rowsOf(tree), Options: table.Options{Totals: "keep"}}.load(ctx, call, false)
		if err != nil {
			return err
		}
		return f.save(ctx, call, path, format)
	}
	data, err := encodeTree(tree, format)
	if err != nil {
		return err
	}
	return call.WriteFile(path, writing(data))
}
