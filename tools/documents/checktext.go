package documents

import (
	"errors"
	"fmt"
	"strings"

	"ax/internal/project/syntax"
	"ax/internal/table"
	"ax/internal/text"
)

func (c *checker) inspectText(data []byte, extension string) error {
	kind, isText := source, true
	parse := syntax.Parser(c.name)
	switch extension {
	case ".txt", ".eml", ".rst":
		kind = prose
	case ".md", ".markdown", ".html", ".htm":
		kind = markup
	case ".csv", ".tsv":
		kind, parse = prose, func(string) error { return c.parseTable(data) }
	case ".json", ".jsonl", ".ndjson", ".yaml", ".yml", ".xml", ".svg":
		kind = settings
	default:
		isText = parse != nil
	}
	content, _, err := text.Decode(data)
	switch {
	case err != nil && isText:
		return err
	case err != nil:
		return nil // of an unknown binary format, all that can be said is that it is there
	case strings.TrimSpace(content) == "":
		return errors.New("the file holds only blank space")
	}
	if parse != nil {
		if err := parse(content); err != nil {
			c.report("%v", err)
		}
	}
	line, counted := 1, 0
	for _, found := range placeholders(content, kind) {
		line, counted = line+strings.Count(content[counted:found.at], "\n"), found.at
		c.reportPlaceholder(fmt.Sprint("line ", line), found)
	}
	if kind == markup || extension == ".txt" {
		return c.read(data)
	}
	return nil
}

// parseTable checks the quotes and the length of the lines; what the cells mean is not its concern.
func (c *checker) parseTable(data []byte) error {
	t, err := table.Open(c.ctx, c.name, data, table.Options{})
	if errors.Is(err, table.ErrNoHeader) {
		t, err = table.Open(c.ctx, c.name, data, table.Options{Header: new(0)})
	}
	if err == nil {
		_, err = t.Survey([]*table.Column{})
	}
	return err
}
