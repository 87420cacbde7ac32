package drafting

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/examples"
	"ax/tools"
)

const mostTools = 12

// relevantTools are those that the formats in the request call for, and then those that were found by its words.
func (r *request) relevantTools(found []string) (names []string) {
	add := func(applies bool, more ...string) {
		for _, name := range more {
			if applies && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	for _, source := range r.sources {
		add(hasFormat(source.path, tableFormats), "table_read", "data_pivot", "sql_tool")
		add(hasFormat(source.path, documentFormats+" hwpx"), "document_read")
		add(source.isFolder, "glob")
	}
	add(r.glob != "", "glob")
	add(hasFormat(r.target.path, "docx pdf html pptx xlsx csv"), format(r.target.path)+"_create")
	add(hasFormat(r.target.path, "md txt log json"), "file_write")
	add(hasFormat(r.target.path, "png svg"), "chart_create")
	add(hasFormat(r.target.path, "zip gz"), "archive_create")
	add(len(r.urls) > 0, "web_fetch", "http_tool", "download")
	add(len(r.emails) > 0, "email_send")
	add(r.says(notifyWords), "notify")
	add(true, found...)
	return names[:min(len(names), mostTools)]
}

// signature is a tool's arguments and result, far shorter than their JSON Schemas.
func signature(tool *tools.Tool) string {
	lines := []string{tool.Name + ": " + tool.Description}
	for _, field := range tool.Args().Fields {
		line := "  " + field.Name
		if field.Optional {
			line += "?"
		}
		line += ": " + cmp.Or(strings.Join(field.Type.Choices(), "|"), field.Type.String())
		if field.Doc != "" && !strings.Contains(field.Doc, "\n") {
			line += " (" + field.Doc + ")"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n") + "\n  result: " + shape(tool.Result())
}

func shape(t *value.Type) string {
	switch {
	case t.Kind == value.List:
		return "[" + shape(t.Element()) + "]"
	case len(t.Fields) == 0:
		return t.String()
	}
	var fields []string
	for _, field := range t.Fields {
		if field.Type.IsScalar() {
			fields = append(fields, field.Name)
		} else {
			fields = append(fields, field.Name+": "+shape(field.Type))
		}
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

// nearestExample is the one that uses most of these tools.
func nearestExample(names []string) (nearest string) {
	files, _ := fs.Glob(examples.Files, "*.yaml") // the pattern is valid
	best := -1
	for _, file := range files {
		text, _ := examples.Files.ReadFile(file) // it is embedded
		shared := len(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.Contains(string(text), "tool: "+name+"\n") }))
		if shared > best {
			best, nearest = shared, string(text)
		}
	}
	return nearest
}

// facts is what a model cannot know from the words alone.
func (r *request) facts(name string, tables []profile) string {
	lines := []string{"Its name: " + name}
	if r.Cron != "" {
		lines = append(lines, fmt.Sprintf("Its schedule: %q", r.Cron))
	}
	for i, path := range r.tables() {
		var columns []string
		for _, c := range tables[i].Columns {
			columns = append(columns, c.Name+" ("+c.Type+")")
		}
		if len(columns) > 0 {
			lines = append(lines, "The columns of "+path+": "+value.Shorten(strings.Join(columns, ", "), 2000))
		}
	}
	return strings.Join(lines, "\n")
}
