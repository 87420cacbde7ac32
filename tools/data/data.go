// Package data holds the tools that query, compare and convert tables, JSON and XML, and that calculate.
package data

import (
	"ax/dsl/value"
	"ax/engine/failure"
	"ax/tools"
)

// Tools lists the bucket.
func Tools() []*tools.Tool {
	spec := func(name, description string) tools.Spec {
		return tools.Spec{Name: name, Description: description, Bucket: "data", Effect: tools.Read}
	}
	querier := tools.New(spec("sql_tool", "Run an SQL SELECT on CSV, XLSX, JSON or SQLite files: SELECT * FROM 'sales.csv'."), query)
	joiner := tools.New(spec("table_join", "Join two tables on key columns, like VLOOKUP."), join)
	differ := tools.New(spec("table_diff", "Compare two tables: added, removed and changed rows."), diff)
	querier.MorePaths, joiner.MorePaths, differ.MorePaths = queriedPaths, sourcePaths("left", "right"), sourcePaths("before", "after")
	all := []*tools.Tool{
		querier, joiner, differ,
		tools.New(spec("table_read", "Read a CSV, TSV, XLSX, JSON or SQLite table as typed rows."), read),
		tools.New(spec("data_pivot", "Group a table's rows and sum, count or average each group, exactly."), pivot),
		tools.New(spec("table_profile", "Describe a table's columns: type, blanks, range, common values."), profile),
		tools.New(spec("data_convert", "Convert between CSV, TSV, XLSX, JSON, YAML and Markdown tables."), convert),
		tools.New(spec("json_tool", "Query or change JSON or YAML with jq."), jq),
		tools.New(spec("xml_tool", "Query XML with XPath."), queryXML),
		tools.New(spec("schema_validate", "Check JSON, YAML or a table's rows against a JSON Schema."), validate),
		tools.New(spec("math_tool", "Calculate exactly, or give statistics of numbers."), calculate),
		tools.New(spec("date_tool", "Today's date, date arithmetic, business days and time zones."), reckon),
		tools.New(spec("regex_tool", "Extract, replace or split text with a regular expression."), match),
		tools.New(spec("encode_tool", "Encode or decode base64, hex, URL, HTML or Unicode escapes."), encode),
	}
	for _, tool := range all {
		switch tool.Name {
		case "sql_tool", "table_join", "table_diff", "data_convert", "json_tool", "xml_tool", "regex_tool", "encode_tool":
			tool.Effect, tool.EffectOf = tools.Write, writesIfOutput
		}
	}
	return all
}

func writesIfOutput(args value.Map) tools.Effect {
	if value.Field[string](args, "output") == "" {
		return tools.Read
	}
	return tools.Write
}

func invalid(format string, args ...any) error { return failure.New(failure.Input, format, args...) }
