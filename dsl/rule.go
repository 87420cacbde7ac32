package dsl

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"ax/dsl/source"
)

// PermissionRule is an entry of allow, ask or deny.
type PermissionRule struct {
	Tool    string // a name, in which * stands for any text
	Pattern string // empty for every call of the tool
}

// ParseRule reads tool or tool@pattern.
func ParseRule(text string) (PermissionRule, error) {
	tool, pattern, hasPattern := strings.Cut(text, "@")
	rule := PermissionRule{strings.TrimSpace(tool), strings.TrimSpace(pattern)}
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:*", r)
	}
	switch {
	case rule.Tool == "" || strings.ContainsFunc(rule.Tool, foreign):
		return rule, errors.New("write tool or tool@pattern, such as file_write@out/** or process@git status")
	case hasPattern && strings.HasPrefix(rule.Tool, "mcp_"):
		return rule, fmt.Errorf("it would protect nothing, as ax cannot tell what an MCP tool's arguments mean: write %s alone", rule.Tool)
	case hasPattern && rule.Pattern == "":
		return rule, fmt.Errorf("nothing follows the @: write %s alone for all of its calls", rule.Tool)
	}
	return rule, unclosed(rule.Pattern)
}

// unclosed finds a bracket that is left open, which would keep a pattern from ever matching.
func unclosed(pattern string) error {
	var open []rune
	var quoted, escaped bool
	for _, r := range pattern {
		inClass := len(open) > 0 && open[len(open)-1] == '['
		switch {
		case escaped:
		case r == '\'':
			quoted = !quoted
		case quoted:
		case !inClass && (r == '[' || r == '{'):
			open = append(open, r)
		case inClass && r == ']', !inClass && r == '}' && len(open) > 0:
			open = open[:len(open)-1]
		}
		escaped = !escaped && r == '\\'
	}
	if len(open) > 0 {
		return fmt.Errorf("its %c is never closed", open[0])
	}
	return nil
}

// Names reports whether the rule is about the tool called name.
func (r PermissionRule) Names(name string) bool {
	matched, _ := path.Match(r.Tool, name)
	return matched
}

// CheckRules reports the malformed rules in a map of permissions, and returns the nodes of the rest.
func CheckRules(file *source.File, permissions *yaml.Node) (sound []*yaml.Node) {
	for i := 1; permissions.Kind == yaml.MappingNode && i < len(permissions.Content); i += 2 {
		if key := permissions.Content[i-1].Value; key != "allow" && key != "ask" && key != "deny" {
			continue
		}
		for _, item := range source.Items(permissions.Content[i]) {
			if _, err := ParseRule(item.Value); err == nil {
				sound = append(sound, item)
			} else if item.Kind == yaml.ScalarNode {
				file.Report(source.At(item), "%q is not a rule: %v", item.Value, err)
			}
		}
	}
	return sound
}

// rules reports the rules that name no tool.
func (c *checker) rules() {
	for _, node := range c.book.rules {
		rule, _ := ParseRule(node.Value)
		if _, _, err := c.library.catalog.Tool(rule.Tool); err != nil && !strings.Contains(rule.Tool, "*") {
			c.Report(source.At(node), "the rule %q: %v", node.Value, err)
		}
	}
}

// IsLooser reports whether a permission mode lets more run unasked than another. No mode at all is the loosest.
func IsLooser(mode, than string) bool {
	loosestFirst := []string{"bypass", "accept-edits", "default", "plan", "deny"}
	return slices.Index(loosestFirst, mode) < slices.Index(loosestFirst, than)
}
