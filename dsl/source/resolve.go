package source

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// resolver replaces aliases and merges by what they stand for, and finds
// duplicate keys. The YAML library guards against these only when it decodes
// to Go values, which would lose the positions.
type resolver struct {
	file     *File
	anchors  map[*yaml.Node]extent // finished anchors only, so that a cycle is seen
	expanded extent
	refused  bool
}

// extent is how large a node is once its aliases are written out.
type extent struct{ nodes, bytes, depth int }

func (f *File) resolve(root *yaml.Node) *yaml.Node {
	r := resolver{file: f, anchors: map[*yaml.Node]extent{}}
	if r.walk(&root, 0); r.refused {
		return nil
	}
	return root
}

func (r *resolver) refuse(node *yaml.Node, format string, args ...any) {
	if !r.refused {
		r.file.Report(At(node), format, args...)
	}
	r.refused = true
}

func (r *resolver) walk(slot **yaml.Node, depth int) extent {
	node := *slot
	size := extent{nodes: 1, bytes: len(node.Value), depth: 1}
	if node.Kind == yaml.AliasNode {
		size = r.alias(slot)
	}
	if depth+size.depth > maxDepth {
		r.refuse(node, "nested more than %d levels deep", maxDepth)
	}
	for i := range node.Content {
		if r.refused {
			return size
		}
		child := r.walk(&node.Content[i], depth+1)
		size = extent{size.nodes + child.nodes, size.bytes + child.bytes, max(size.depth, child.depth+1)}
	}
	if node.Kind == yaml.MappingNode && !r.refused {
		r.mapping(node)
	}
	if node.Anchor != "" {
		r.anchors[node] = size
	}
	return size
}

func (r *resolver) alias(slot **yaml.Node) extent {
	node := *slot
	size, finished := r.anchors[node.Alias]
	if !finished {
		r.refuse(node, "the alias *%s stands inside its own anchor", node.Value)
	}
	r.expanded.nodes += size.nodes
	r.expanded.bytes += size.bytes
	if r.expanded.nodes > maxAliasNodes || r.expanded.bytes > MaxSize {
		r.refuse(node, "aliases expand this file past the limit of %d values or %d MB", maxAliasNodes, MaxSize>>20)
	}
	*slot = node.Alias
	return size
}

func (r *resolver) mapping(node *yaml.Node) {
	seen := make(map[string]*yaml.Node, len(node.Content)/2)
	content := make([]*yaml.Node, 0, len(node.Content))
	var merged []*yaml.Node
	for pair := range slices.Chunk(node.Content, 2) {
		key, v := pair[0], pair[1]
		switch first := seen[key.Value]; {
		case key.Tag == "!!merge" && v.Kind == yaml.SequenceNode:
			merged = append(merged, v.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, v)
		case key.Kind != yaml.ScalarNode:
			r.file.Report(At(node), "a key must be plain text; an expression is written ${{ like.this }}, with the $")
		case first != nil:
			r.file.Report(At(key), "duplicate key %q: it is already on line %d", key.Value, first.Line)
		default:
			seen[key.Value] = key
			content = append(content, key, v)
		}
	}
	for _, other := range merged {
		if other.Kind != yaml.MappingNode {
			r.file.Report(At(other), "<< can only merge a map")
			continue
		}
		for pair := range slices.Chunk(other.Content, 2) {
			if seen[pair[0].Value] == nil {
				seen[pair[0].Value] = pair[0]
				content = append(content, pair...)
			}
		}
	}
	node.Content = content
}
