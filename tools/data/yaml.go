package data

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	dslsource "ax/dsl/source"
	"ax/dsl/value"
	"ax/engine/failure"
)

const deepestTree = 10_000

func parseYAML(ctx context.Context, content string) (documents []any, err error) {
	reader := yamlReader{budget: 1_000_000 + len(content)}
	for decoder := yaml.NewDecoder(strings.NewReader(content)); ctx.Err() == nil; {
		var node yaml.Node
		if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, invalid("not valid YAML: %s", strings.TrimPrefix(err.Error(), "yaml: "))
		}
		if documents = append(documents, reader.read(&node, 0)); reader.budget < 0 {
			return nil, failure.New(failure.Limit, "its aliases expand to more than the limit of a million values")
		}
	}
	return nil, ctx.Err()
}

// yamlReader keeps the order of keys and, as playbooks do, reads 007 and no as text.
type yamlReader struct{ budget int }

func (r *yamlReader) read(node *yaml.Node, depth int) any {
	if r.budget--; r.budget < 0 || depth > deepestTree {
		r.budget = -1
		return nil
	}
	switch node.Kind {
	case yaml.DocumentNode:
		return r.read(node.Content[0], depth)
	case yaml.AliasNode:
		return r.read(node.Alias, depth+1)
	case yaml.SequenceNode:
		list := make([]any, len(node.Content))
		for i, element := range node.Content {
			list[i] = r.read(element, depth+1)
		}
		return list
	case yaml.MappingNode:
		var own value.Builder
		var merged []value.Map // the last wins
		for pair := range slices.Chunk(node.Content, 2) {
			v := r.read(pair[1], depth+1)
			if pair[0].Tag != "!!merge" {
				own.Set(cellText(r.read(pair[0], depth+1)), v)
				continue
			}
			bases, _ := v.([]any)
			for _, base := range append(bases, v) {
				m, _ := base.(value.Map)
				merged = slices.Insert(merged, 0, m)
			}
		}
		return value.Merge(append(merged, own.Map())...)
	}
	v := dslsource.Scalar(node)
	if _, isInt := v.(int); !isInt && (node.Tag == "!!int" || node.Tag == "!!float") && json.Valid([]byte(node.Value)) {
		return json.Number(node.Value)
	}
	return v
}

func encodeYAML(tree any) ([]byte, error) {
	var data bytes.Buffer
	encoder := yaml.NewEncoder(&data)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(yamlNode(tree)), encoder.Close())
	return data.Bytes(), err
}

func yamlNode(tree any) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode}
	switch tree := tree.(type) {
	case nil, bool, int, float64, json.Number:
		node.Value = string(appendJSON(nil, tree))
	case []any:
		node.Kind = yaml.SequenceNode
		for _, element := range tree {
			node.Content = append(node.Content, yamlNode(element))
		}
	case value.Map:
		node.Kind = yaml.MappingNode
		for name, v := range tree.All() {
			node.Content = append(node.Content, yamlNode(name), yamlNode(v))
		}
	case string:
		// The library quotes only for YAML 1.2. Older readers take no for false, and 1:30 for 90.
		_, notNumber := strconv.ParseFloat(strings.ReplaceAll(tree, ":", ""), 64)
		if node.SetString(tree); notNumber == nil || slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "<<"}, strings.ToLower(tree)) {
			node.Style = yaml.DoubleQuotedStyle
		}
	default:
		node.Value = cellText(tree)
	}
	return node
}
