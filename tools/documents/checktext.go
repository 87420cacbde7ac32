package documents

import (
	"encoding/xml"
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"ax/internal/table"
	"ax/internal/text"
)

func (c *checker) inspectText(data []byte, extension string) error {
	kind, isText := source, true
	var parse func(string) error
	switch extension {
	case ".txt", ".eml", ".rst":
		kind = prose
	case ".md", ".markdown", ".html", ".htm":
		kind = markup
	case ".csv", ".tsv":
		kind, parse = prose, func(string) error { return c.parseTable(data) }
	case ".json", ".jsonl", ".ndjson":
		kind, parse = settings, func(content string) error { return parseJSON(content, extension != ".json") }
		if name := path.Base(c.name); strings.HasPrefix(name, "tsconfig") || strings.HasPrefix(name, "jsconfig") || strings.Contains(c.name, ".vscode/") {
			parse = nil // these allow comments
		}
	case ".yaml", ".yml":
		kind, parse = settings, parseYAML
	case ".xml", ".svg":
		kind, parse = settings, parseXML
	case ".go":
		parse = parseGo
	default:
		isText = false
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

func parseJSON(content string, several bool) error {
	decoder := jsontext.NewDecoder(strings.NewReader(content), jsontext.AllowInvalidUTF8(true))
	for count := 0; ; count++ {
		err := decoder.SkipValue()
		offset := decoder.InputOffset()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			offset, err = syntax.ByteOffset, syntax.Err
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err == nil && count > 0 && !several:
			err = errors.New("a second value follows the first")
		case err == nil:
			continue
		}
		return fmt.Errorf("line %d: not valid JSON: %w", strings.Count(content[:min(int(offset), len(content))], "\n")+1, err)
	}
}

func parseYAML(content string) error {
	for decoder := yaml.NewDecoder(strings.NewReader(content)); ; {
		var document yaml.Node // a node leaves aliases unexpanded
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return errors.New("not valid YAML: " + strings.TrimPrefix(err.Error(), "yaml: "))
		}
		if err := repeatedKey(&document); err != nil {
			return err
		}
	}
}

func repeatedKey(node *yaml.Node) error {
	seen := map[string]bool{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode && child.Value != "<<" {
			if seen[child.Value] {
				return fmt.Errorf("not valid YAML: line %d: the key %q comes twice", child.Line, child.Value)
			}
			seen[child.Value] = true
		}
		if err := repeatedKey(child); err != nil {
			return err
		}
	}
	return nil
}

func parseXML(content string) error {
	decoder := xml.NewDecoder(strings.NewReader(content))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for depth, roots := 0, 0; ; {
		next, err := decoder.Token()
		switch next := next.(type) {
		case xml.Directive:
			decoder.Strict = !strings.Contains(string(next), "<!ENTITY") // the decoder does not learn a document's own entities
		case xml.StartElement:
			if depth++; depth == 1 {
				roots++
			}
		case xml.EndElement:
			depth--
		}
		switch {
		case errors.Is(err, io.EOF) && roots != 1:
			return fmt.Errorf("not valid XML: it has %d root elements, and must have one", roots)
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
	}
}

func parseGo(content string) error {
	_, err := parser.ParseFile(token.NewFileSet(), "", content, parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok && len(list) > 0 {
		first := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
		return fmt.Errorf("line %d: not valid Go: %s", first.Pos.Line, first.Msg)
	}
	return err
}
