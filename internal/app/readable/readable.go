// Package readable writes values as YAML that a person might have typed, and never over an existing file.
package readable

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"ax/dsl/value"
)

// oneLine is the most JSON that a list or a map may come to, and still be written on a line.
const oneLine = 100

// Node is a value as YAML. What YAML lacks, such as bytes, keeps its stored form.
func Node(v any) *yaml.Node {
	switch v := v.(type) {
	case value.Map:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for name, field := range v.All() {
			node.Content = append(node.Content, key(name), Node(field))
		}
		return compact(node, v)
	case []any:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		for _, item := range v {
			node.Content = append(node.Content, Node(item))
		}
		return compact(node, v)
	case nil, bool, int:
		return plain(string(value.Encode(nil, v)))
	case float64:
		if !math.IsNaN(v) && !math.IsInf(v, 0) {
			return plain(string(value.Encode(nil, v)))
		}
	case string:
		if utf8.ValidString(v) {
			return text(v)
		}
	case time.Time:
		if value.IsDay(v) {
			return plain(v.Format(time.DateOnly))
		}
		return plain(v.Format(time.RFC3339Nano))
	}
	stored, _ := value.ParseJSON(value.Encode(nil, v)) // the stored form is JSON
	return Node(stored)
}

// Block is [Node] for a map that always gets a line for each entry.
func Block(m value.Map) *yaml.Node {
	node := Node(m)
	if m.Len() > 0 {
		node.Style = 0
	}
	return node
}

// Add puts an entry at the end of a map.
func Add(mapping *yaml.Node, name string, v *yaml.Node) {
	mapping.Style, mapping.Content = 0, append(mapping.Content, key(name), v)
}

// key quotes a name that the checker might take for a slip in a value.
func key(name string) *yaml.Node {
	node := text(name)
	if strings.ContainsAny(name, "\"'{},:\\\n\t") {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func plain(spelling string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: spelling} }

func text(s string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	// A block cannot start with white space and be read back the same at every depth.
	if s == "<<" || strings.Contains(s, "\n") && strings.TrimLeft(s, " \t\n") != s {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

func compact(node *yaml.Node, v any) *yaml.Node {
	for _, inner := range node.Content {
		isNested := inner.Kind != yaml.ScalarNode && (inner.Style != yaml.FlowStyle || node.Kind == yaml.SequenceNode && len(node.Content) > 1)
		// Between brackets, a time would be quoted for its colons, and so become text.
		isTime := inner.Tag == "" && strings.Contains(inner.Value, ":")
		if isNested || isTime || strings.Contains(inner.Value, "\n") || strings.Contains(inner.Value, "${{") {
			return node
		}
	}
	if json, _ := value.Text(v); utf8.RuneCountInString(json) <= oneLine {
		node.Style = yaml.FlowStyle
	}
	return node
}

// Text writes a document.
func Text(node *yaml.Node) (string, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(node), encoder.Close())
	return out.String(), err
}

// Create writes a new file, and its folder if need be. If there is one already, the error is [os.ErrExist].
func Create(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = file.WriteString(content)
	if err = errors.Join(err, file.Close()); err != nil {
		_ = os.Remove(path)
	}
	return err
}
