package config

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"ax/dsl"
	"ax/dsl/source"
)

// Workspace is what the user has set for one folder.
type Workspace struct {
	Allow []string `json:"allow,omitempty"`
}

// Grant adds allow rules that hold in one workspace.
func Grant(path, workspace string, rules []string) error {
	return editAt(path, []string{"workspaces", workspace, "allow"}, func(old *yaml.Node) *yaml.Node {
		list := &yaml.Node{Kind: yaml.SequenceNode, HeadComment: old.HeadComment}
		if old.Kind != yaml.MappingNode { // which stands for a key that was not there
			list.Content = source.Items(old)
		}
		for _, rule := range rules {
			if !slices.ContainsFunc(list.Content, func(item *yaml.Node) bool { return item.Value == rule }) {
				list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: rule})
			}
		}
		return list
	})
}

// checkRules reports the malformed rules of a configuration or a policy.
func checkRules(file *source.File) {
	for i := 1; file.Root.Kind == yaml.MappingNode && i < len(file.Root.Content); i += 2 {
		switch node := file.Root.Content[i]; file.Root.Content[i-1].Value {
		case "permissions":
			dsl.CheckRules(file, node)
		case "workspaces":
			for _, workspace := range node.Content {
				dsl.CheckRules(file, workspace)
			}
		}
	}
}
