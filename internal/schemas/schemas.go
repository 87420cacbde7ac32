// Package schemas readies the JSON Schemas that users and models write.
package schemas

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Compile reads a schema. It fetches nothing, and refuses one whose validation would never end.
func Compile(text []byte) (*jsonschema.Resolved, error) {
	var parsed jsonschema.Schema
	if err := json.Unmarshal(text, &parsed); err != nil {
		return nil, err
	}
	// The library knows two drafts, each by one spelling.
	if strings.Contains(parsed.Schema, "draft-0") {
		parsed.Schema = "http://json-schema.org/draft-07/schema#"
	} else {
		parsed.Schema = ""
	}
	resolved, err := parsed.Resolve(nil)
	if err != nil {
		return nil, err
	}
	var tree any
	if err := json.Unmarshal(text, &tree); err != nil {
		return nil, err
	}
	g := graph{root: tree, state: map[string]progress{}}
	g.gather(tree)
	for _, ref := range g.refs {
		if g.loops(ref) {
			return nil, fmt.Errorf("the reference %q goes round in a circle, without going into a property or an item", ref)
		}
	}
	return resolved, nil
}

type object = map[string]any

type progress int

const (
	unseen progress = iota
	entered
	cleared
)

// graph follows the references that apply to one and the same value.
type graph struct {
	root  any
	refs  []string
	named []object // the parts with an id or an anchor
	state map[string]progress
}

func text(node object, keyword string) string {
	s, _ := node[keyword].(string)
	return s
}

func refsOf(node object) (refs []string) {
	for _, keyword := range []string{"$ref", "$dynamicRef"} {
		if ref := text(node, keyword); ref != "" {
			refs = append(refs, ref)
		}
	}
	return refs
}

func (g *graph) gather(tree any) {
	switch node := tree.(type) {
	case []any:
		for _, inner := range node {
			g.gather(inner)
		}
	case object:
		if g.refs = append(g.refs, refsOf(node)...); text(node, "$id")+text(node, "$anchor")+text(node, "$dynamicAnchor") != "" {
			g.named = append(g.named, node)
		}
		for _, inner := range node {
			g.gather(inner)
		}
	}
}

func (g *graph) loops(ref string) bool {
	if g.state[ref] != unseen {
		return g.state[ref] == entered
	}
	g.state[ref] = entered
	found := g.leadsBack(g.targets(ref))
	g.state[ref] = cleared
	return found
}

// targets lists what a reference may mean. Which of them it is depends on the ids around it.
func (g *graph) targets(ref string) (targets []any) {
	base, fragment, _ := strings.Cut(ref, "#")
	fragment, _ = url.PathUnescape(fragment)
	if base == "" {
		targets = append(targets, at(g.root, fragment))
	}
	for _, node := range g.named {
		id := text(node, "$id")
		if fragment != "" && (text(node, "$anchor") == fragment || text(node, "$dynamicAnchor") == fragment || id == "#"+fragment) {
			targets = append(targets, node)
		} else if id != "" && id[0] != '#' && (strings.HasSuffix("/"+id, "/"+base) || base == "" || strings.HasSuffix(base, "/"+id)) {
			targets = append(targets, at(node, fragment))
		}
	}
	return targets
}

// at follows a JSON pointer.
func at(tree any, pointer string) any {
	steps := strings.Split(pointer, "/")
	if steps[0] != "" {
		return nil
	}
	for _, step := range steps[1:] {
		list, _ := tree.([]any)
		node, _ := tree.(object)
		tree = node[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(list) {
			tree = list[index]
		}
	}
	return tree
}

func (g *graph) leadsBack(schemas []any) bool {
	for _, schema := range schemas {
		node, isObject := schema.(object)
		if !isObject {
			continue
		}
		for _, ref := range refsOf(node) {
			if g.loops(ref) {
				return true
			}
		}
		beside := []any{node["not"], node["if"], node["then"], node["else"]}
		for _, keyword := range []string{"allOf", "anyOf", "oneOf", "dependentSchemas", "dependencies"} {
			list, _ := node[keyword].([]any)
			byName, _ := node[keyword].(object)
			beside = append(beside, list...)
			for _, inner := range byName {
				beside = append(beside, inner)
			}
		}
		if g.leadsBack(beside) {
			return true
		}
	}
	return false
}
