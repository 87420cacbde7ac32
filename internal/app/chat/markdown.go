package chat

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"ax/dsl/value"
)

const (
	mostRows    = 200
	longestCell = 300
	longestText = 64 << 10 // of a diff or a plain text, in characters
)

var markup = sync.OnceValue(func() *strings.Replacer {
	pairs := []string{"\n", "  \n"}
	for _, mark := range "\\`*_[]<>#|~&" {
		pairs = append(pairs, string(mark), `\`+string(mark))
	}
	return strings.NewReplacer(pairs...)
})

// Literal is Markdown that shows text as it is.
func Literal(text string) string { return markup().Replace(strings.TrimSpace(text)) }

// Fenced is a Markdown block that shows text as it is.
func Fenced(language, text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + language + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}

func asText(v any) string {
	text, _ := value.Text(v)
	return text
}

func cell(v any) string {
	return Literal(value.Shorten(strings.Join(strings.Fields(asText(v)), " "), longestCell))
}

func leftOut(count int) string {
	if count <= mostRows {
		return ""
	}
	return fmt.Sprintf("\n\nand %d more", count-mostRows)
}

// table is a Markdown table of values as they are, or the words for an empty one.
func table(columns []string, rows [][]any, empty string) string {
	if len(rows) == 0 {
		return empty
	}
	var lines []string
	for _, row := range slices.Concat([][]any{value.From(columns).([]any)}, rows[:min(len(rows), mostRows)]) {
		line := "|"
		for _, v := range row {
			line += " " + cell(v) + " |"
		}
		lines = append(lines, line)
	}
	return strings.Join(slices.Insert(lines, 1, "|"+strings.Repeat("---|", len(columns))), "\n") + leftOut(len(rows))
}

func bullets[T any](items []T) string {
	var lines []string
	for _, item := range items[:min(len(items), mostRows)] {
		lines = append(lines, "- "+cell(item))
	}
	return strings.Join(lines, "\n") + leftOut(len(items))
}

// listing shows a list of maps as a table, and any other as bullets.
func listing(items []any) string {
	var columns []string
	for _, item := range items[:min(len(items), mostRows)] {
		fields, isMap := item.(value.Map)
		if !isMap {
			return bullets(items)
		}
		columns = append(columns, slices.DeleteFunc(slices.Clone(fields.Keys()), func(name string) bool { return slices.Contains(columns, name) })...)
	}
	rows := make([][]any, len(items))
	for i := range min(len(items), mostRows) {
		for _, name := range columns {
			rows[i] = append(rows[i], items[i].(value.Map).Get(name))
		}
	}
	return table(columns, rows, "")
}

// Markdown words a run's result. Among its fields, text is Markdown, message is shown as it is,
// plain, diff and yaml are blocks, and a list is a table or bullets. A model's result is only its text.
func Markdown(result any) string {
	fields, isMap := result.(value.Map)
	if items, isList := result.([]any); isList {
		return listing(items)
	} else if !isMap {
		return Literal(asText(result))
	}
	if text, hasText := fields.Get("text").(string); hasText && fields.Get("conversation") != nil {
		return text
	}
	if text, isText := fields.Get("stdout").(string); isText {
		fields = value.MapOf("plain", text)
	}
	var page strings.Builder
	wasLine := false
	for name, v := range fields.All() {
		part, isLine := field(name, v)
		switch {
		case part == "":
			continue
		case wasLine && isLine:
			page.WriteString("  \n")
		case page.Len() > 0:
			page.WriteString("\n\n")
		}
		page.WriteString(part)
		wasLine = isLine
	}
	return page.String()
}

func field(name string, v any) (markdown string, isLine bool) {
	items, isList := v.([]any)
	switch {
	case v == nil, v == "", isList && (len(items) == 0 || name == "files"): // the outcome lists the files
		return "", false
	case isList && (name == "rows" || name == "notes"):
		return listing(items), false
	case isList:
		return "**" + Literal(name) + "**\n\n" + listing(items), false
	case name == "text":
		return asText(v), false
	case name == "message":
		return Literal(asText(v)), false
	case name == "plain":
		return Fenced("", value.Shorten(asText(v), longestText)), false
	case name == "diff", name == "yaml":
		return Fenced(name, value.Shorten(asText(v), longestText)), false
	case strings.Contains(strings.TrimSpace(asText(v)), "\n"):
		return "**" + Literal(name) + "**\n\n" + Fenced("", value.Shorten(asText(v), longestText)), false
	}
	return "**" + Literal(name) + "**: " + Literal(asText(v)), true
}
