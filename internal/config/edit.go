package config

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ax/internal/atomicfile"
)

// Set gives a dotted key, such as providers.gpu.url, a value written in YAML.
func Set(path, key, setting string) error {
	var parsed yaml.Node
	node := &yaml.Node{Kind: yaml.ScalarNode, Value: setting}
	if strings.HasPrefix(setting, "[") || strings.HasPrefix(setting, "{") {
		if err := yaml.Unmarshal([]byte(setting), &parsed); err != nil {
			return fmt.Errorf("the value of %s: %w", key, err)
		}
		node = parsed.Content[0]
	}
	return edit(path, key, func(*yaml.Node) *yaml.Node { return node })
}

// Unset removes a dotted key.
func Unset(path, key string) error {
	return edit(path, key, func(*yaml.Node) *yaml.Node { return nil })
}

// edit replaces the node under a key, or removes it if change gives nil. Comments
// stay, and the file is written only if the result is a valid configuration.
func edit(path, key string, change func(old *yaml.Node) *yaml.Node) error {
	return editAt(path, strings.Split(key, "."), change)
}

func editAt(path string, keys []string, change func(old *yaml.Node) *yaml.Node) error {
	content, err := read(path)
	if err != nil {
		return err
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(content), &document); err != nil {
		_, err = parse[Config](path, content)
		return err
	}
	var out bytes.Buffer
	if len(document.Content) == 0 {
		if out.WriteString(content); content != "" && !strings.HasSuffix(content, "\n") {
			out.WriteByte('\n') // the file has only comments, which the parser does not keep
		}
		document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{}}}
	}
	replace(document.Content[0], keys, change)
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(&document); err != nil {
		return err
	}
	if _, err := parse[Config](path, out.String()); err != nil {
		return err
	}
	_, missing := os.Stat(path)
	err = atomicfile.Write(path, func(file io.Writer) error {
		_, err := out.WriteTo(file)
		return err
	})
	if err == nil && missing != nil {
		return os.Chmod(path, 0o600) // it may come to hold a key
	}
	return err
}

func replace(parent *yaml.Node, path []string, change func(*yaml.Node) *yaml.Node) {
	if parent.Kind != yaml.MappingNode {
		*parent = yaml.Node{Kind: yaml.MappingNode}
	}
	at := 0
	for at < len(parent.Content) && parent.Content[at].Value != path[0] {
		at += 2
	}
	if at == len(parent.Content) {
		parent.Content = append(parent.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: path[0]}, &yaml.Node{Kind: yaml.MappingNode})
	}
	old := parent.Content[at+1]
	if len(path) > 1 {
		replace(old, path[1:], change)
	} else if node := change(old); node != nil {
		node.LineComment, parent.Content[at+1] = old.LineComment, node
	} else {
		parent.Content = slices.Delete(parent.Content, at, at+2)
	}
}
