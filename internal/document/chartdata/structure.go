package chartdata

import (
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func isStructured(text string) bool {
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		return true
	}
	for line := range strings.Lines(strings.ToLower(text)) {
		key, rest, isPair := strings.Cut(strings.TrimSpace(line), ":")
		opens := strings.ContainsAny(rest, "[{")
		if isPair && (slices.Contains([]string{"labels", "categories", "- label", "- name"}, key) || opens && (key == "x" || key == "data")) {
			return true
		}
	}
	return false
}

// entry is the value of the first of keys that a map has, or an empty node.
func entry(node *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
			if strings.EqualFold(node.Content[i].Value, key) {
				return node.Content[i+1]
			}
		}
	}
	return &yaml.Node{}
}

// texts are a list's items, a map's values, or the parts of "a, b, c".
func texts(node *yaml.Node) []string {
	if node.Kind == yaml.ScalarNode {
		cells, _ := split(node.Value)
		return cells
	}
	var all []string
	for i, item := range node.Content {
		switch {
		case node.Kind == yaml.MappingNode && i%2 == 0:
		case item.Tag == "!!null":
			all = append(all, "")
		case item.Kind != yaml.ScalarNode:
			all = append(all, "(a list or a map)")
		default:
			all = append(all, item.Value)
		}
	}
	return all
}

func (b *block) readStructure(text string) error {
	var file yaml.Node
	if err := yaml.Unmarshal([]byte(text), &file); err != nil || len(file.Content) == 0 {
		return invalid("it is not valid YAML or JSON (%v)", err)
	}
	top := file.Content[0]
	b.kind = cmp.Or(entry(top, "type").Value, b.kind)
	b.title = cmp.Or(entry(top, "title").Value, entry(entry(entry(entry(top, "options"), "plugins"), "title"), "text").Value)
	data := entry(top, "data", "rows")
	if entry(data, "labels").Kind != 0 {
		top = data
	}
	if labels := entry(top, "labels", "categories", "x"); labels.Kind == yaml.SequenceNode || len(texts(labels)) > 1 {
		return b.readSeries(texts(labels), entry(top, "series", "datasets", "values", "data", "y"))
	}
	return b.readRecords(data)
}

// readSeries reads a list of numbers, a list of named series, or a map of series by name.
func (b *block) readSeries(labels []string, node *yaml.Node) error {
	var series [][]string
	b.names = []string{""}
	switch {
	case node.Kind == yaml.MappingNode:
		for pair := range slices.Chunk(node.Content, 2) {
			b.names, series = append(b.names, pair[0].Value), append(series, texts(pair[1]))
		}
	case len(node.Content) > 0 && node.Content[0].Kind == yaml.MappingNode:
		for _, item := range node.Content {
			b.names, series = append(b.names, entry(item, "name", "label").Value), append(series, texts(entry(item, "values", "data")))
		}
	default:
		b.names, series = append(b.names, ""), append(series, texts(node))
	}
	for _, values := range series {
		if len(values) != len(labels) {
			return invalid("there are %d labels but %d values", len(labels), len(values))
		}
	}
	for i, label := range labels {
		row := []string{label}
		for _, values := range series {
			row = append(row, values[i])
		}
		b.rows = append(b.rows, row)
	}
	return nil
}

// readRecords reads a map of values by label, or a list of rows.
func (b *block) readRecords(data *yaml.Node) error {
	if data.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(data.Content, 2) {
			b.rows = append(b.rows, append([]string{pair[0].Value}, texts(pair[1])...))
		}
		return nil
	}
	for i, record := range data.Content {
		if i == 0 && record.Kind == yaml.MappingNode {
			for pair := range slices.Chunk(record.Content, 2) {
				b.names = append(b.names, pair[0].Value)
			}
		}
		row := texts(record)
		for column := 0; column < len(b.names) && len(row) == len(b.names); column++ {
			row[column] = entry(record, b.names[column]).Value
		}
		if len(row) > 0 {
			b.rows = append(b.rows, row)
		}
	}
	return b.takeHeader()
}
