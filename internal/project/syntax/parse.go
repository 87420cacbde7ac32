// Package syntax finds the first syntax error in a file, and executes none of it.
package syntax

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
	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
	shell "mvdan.cc/sh/v3/syntax"
)

// Error is a syntax error at a known line.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Parser returns the parser in this process for a file named with forward slashes, or nil if there is none.
func Parser(name string) func(content string) error {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".json", ".jsonl", ".ndjson":
		if allowsComments(name) {
			return nil
		}
		return func(content string) error { return parseJSON(content, extension != ".json") }
	case ".yaml", ".yml":
		return parseYAML
	case ".xml", ".svg", ".xaml", ".csproj", ".vbproj", ".fsproj", ".props", ".targets", ".resx":
		return parseXML
	case ".toml":
		return parseTOML
	case ".go":
		return parseGo
	case ".sh", ".bash":
		return parseShell
	case ".bat", ".cmd":
		return parseBatch
	}
	return nil
}

func allowsComments(name string) bool {
	base := path.Base(name)
	return strings.Contains(name, ".vscode/") || slices.ContainsFunc(
		[]string{"tsconfig", "jsconfig", "devcontainer", ".devcontainer", ".eslintrc", "appsettings", "launchSettings"},
		func(start string) bool { return strings.HasPrefix(base, start) })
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
		return &Error{strings.Count(content[:min(int(offset), len(content))], "\n") + 1, "not valid JSON: " + err.Error()}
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
		return &Error{first.Pos.Line, "not valid Go: " + first.Msg}
	}
	return err
}

func parseTOML(content string) error {
	err := toml.Unmarshal([]byte(content), new(map[string]any))
	if err == nil {
		return nil
	}
	message := "not valid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := placed.Position()
		return &Error{line, message}
	}
	return errors.New(message)
}

// parseShell reads any script as bash, which is what /bin/sh often is.
func parseShell(content string) error {
	_, err := shell.NewParser().Parse(strings.NewReader(content), "")
	if placed, ok := errors.AsType[shell.ParseError](err); ok {
		return &Error{int(placed.Pos.Line()), "not a valid shell script: " + placed.Text}
	}
	return err
}
