package mcp

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/tools"
)

// namedFiles finds what may be files among a call's arguments, by their names, since a schema has no type for them.
func namedFiles(name string, v any, access tools.Access) (uses []tools.PathUse) {
	switch v := v.(type) {
	case value.Map:
		for key, inner := range v.All() {
			uses = append(uses, namedFiles(strings.ToLower(key), inner, access)...)
		}
	case []any:
		for _, inner := range v {
			uses = append(uses, namedFiles(name, inner, access)...)
		}
	case string:
		if path := asPath(name, v); path != "" {
			uses = []tools.PathUse{{Path: path, Access: access}}
		}
	}
	return uses
}

func asPath(name, text string) string {
	if address, err := url.Parse(text); err == nil && address.Scheme == "file" {
		if drive := strings.TrimPrefix(address.Path, "/"); filepath.VolumeName(drive) != "" {
			return drive
		}
		return address.Path
	}
	words := strings.Fields("path file dir folder source src dest target output cwd root")
	if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) }) || strings.Contains(text, "\n") || strings.Contains(text, "://") {
		return ""
	}
	if first, rest, _ := strings.Cut(filepath.ToSlash(text), "/"); first == "~" {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, rest)
	}
	return text
}
