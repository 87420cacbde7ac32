package app

import (
	"io/fs"
	"slices"
	"strings"

	"ax/dsl"
	"ax/dsl/value"
	"ax/tools"
)

// FixtureSuffix ends the name of a file that tests a playbook, and is none itself.
const FixtureSuffix = ".test.yaml"

// offlineCatalog takes the tools of MCP servers on trust, as asking about one would start its server.
type offlineCatalog struct{ dsl.Catalog }

func (c offlineCatalog) Tool(name string) (args, result *value.Type, err error) {
	if strings.HasPrefix(name, "mcp_") {
		return value.MapType(value.AnyType), value.AnyType, nil
	}
	return c.Catalog.Tool(name)
}

// Offline compiles playbooks without starting or reaching any server.
func (s *Session) Offline() *dsl.Library { return dsl.NewLibrary(offlineCatalog{catalog{s}}) }

// CheckOffline finds the faults that a text would have as the playbook at an absolute path.
func (s *Session) CheckOffline(path, text string) error {
	call := &tools.Call{Dir: s.header.Workspace}
	draft := dsl.Source{ID: path, Name: call.Rel(path), Text: text}
	_, err := dsl.NewLibrary(offlineCatalog{draftCatalog{catalog{s}, call, draft}}).Load(draft.Name, "")
	return err
}

// IsBuiltin reports whether ax comes with a playbook of this name.
func IsBuiltin(name string) bool {
	return slices.ContainsFunc(builtinShelves, func(s shelf) bool {
		rest, ok := strings.CutPrefix(name, s.prefix)
		_, err := fs.Stat(s.files, rest+".yaml")
		return ok && err == nil
	})
}

// IsPath reports whether a playbook is named by its file, and not by a name to look up.
func IsPath(ref string) bool { return isPath(ref) }
