package data

import (
	"context"
	"errors"
	"strings"

	"github.com/itchyny/gojq"

	"ax/dsl/value"
	"ax/internal/lazy"
	"ax/internal/table"
	"ax/tools"
)

type jqArgs struct {
	Query  string    `json:"query" default:"." doc:"jq, such as .items[].name"`
	Path   string    `json:"path,omitempty" path:"read"`
	Data   any       `json:"data,omitempty" doc:"a value or JSON text, instead of a file"`
	Vars   value.Map `json:"vars,omitempty" doc:"values for $name"`
	Output string    `json:"output,omitempty" path:"write"`
}

type jqResult struct {
	Count int    `json:"count" doc:"of results"`
	Value any    `json:"value" doc:"the one result, or a list of several"`
	Text  string `json:"text,omitempty" doc:"each result as a line of JSON, without output"`
	Path  string `json:"path,omitempty"`
}

func jq(ctx context.Context, call *tools.Call, args jqArgs) (*jqResult, error) {
	input, err := loadTree(ctx, call, args.Path, args.Data, "")
	if err != nil {
		return nil, err
	}
	var results []any
	if err := bounded(ctx, func(ctx context.Context) (err error) {
		results, err = runJQ(ctx, args, input)
		return err
	}); err != nil {
		return nil, err
	}
	var tree any
	if len(results) == 1 {
		tree = results[0]
	} else if len(results) > 1 {
		tree = results
	}
	result := &jqResult{Count: len(results), Value: table.Plain(tree)}
	if args.Output == "" {
		lines, _ := encodeTree(results, "jsonl")
		result.Text = strings.TrimSuffix(string(lines), "\n")
		return result, nil
	}
	if len(results) == 0 {
		return nil, invalid("the query gave no result, so %s was not written", call.Rel(args.Output))
	}
	if err := requireNothingLost(call, args); err != nil {
		return nil, err
	}
	result.Path = call.Rel(args.Output)
	if err := saveTree(ctx, call, args.Output, extension(args.Output), tree); err != nil {
		return nil, err
	}
	return result, nil
}

var yamlExtras = lazy.Regexp(`(^|\s)#|\n---|[:-] [&!]`)

// requireNothingLost refuses to rewrite a YAML file in place if it has what a tree cannot keep.
func requireNothingLost(call *tools.Call, args jqArgs) error {
	if format := extension(args.Path); format != "yaml" && format != "yml" || requireApart(call, args.Output, args.Path) == nil {
		return nil
	}
	content, _, err := readText(call, args.Path, "")
	if yamlExtras().MatchString(content) {
		return invalid("%s would lose its comments, anchors, tags or separate documents: use file_edit, or another output", call.Rel(args.Path))
	}
	return err
}

// runJQ gives gojq no loader, and so no environment, modules or files.
func runJQ(ctx context.Context, args jqArgs, input any) ([]any, error) {
	parsed, err := gojq.Parse(quoteFields(args.Query))
	if err != nil {
		return nil, invalid("query: %v", err)
	}
	order := newKeyOrder(ctx, args.Query)
	document := order.toJQ(input)
	var names []string
	var values, results []any
	for name, v := range args.Vars.All() {
		names, values = append(names, "$"+strings.TrimPrefix(name, "$")), append(values, order.toJQ(v))
	}
	code, err := gojq.Compile(parsed, gojq.WithVariables(names))
	if err != nil {
		return nil, invalid("query: %v", err)
	}
	for outputs := code.RunWithContext(ctx, document, values...); order.err == nil; {
		v, more := outputs.Next()
		err, _ := v.(error)
		if halt, halted := errors.AsType[*gojq.HaltError](err); !more || halted && halt.Value() == nil {
			break
		} else if err != nil {
			return nil, invalid("query: %v", err)
		}
		results = append(results, order.fromJQ(v, input, 0))
	}
	return results, order.err
}

var jqFields = lazy.Regexp(`"(\\.|[^"\\])*"|#[^\n]*|\$?[\pL_][\pL\pN_]*`)

// quoteFields turns .이름 into ."이름", as jq knows only ASCII names.
func quoteFields(query string) string {
	return jqFields().ReplaceAllStringFunc(query, func(token string) string {
		if strings.Contains(`"#$`, token[:1]) || !strings.ContainsFunc(token, func(r rune) bool { return r >= 0x80 }) {
			return token
		}
		return `"` + token + `"`
	})
}
