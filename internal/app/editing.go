package app

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"ax/dsl"
	"ax/dsl/source"
	"ax/dsl/value"
	"ax/internal/mcp"
)

// Editing is the [dsl.Vocabulary] of a text editor. It sees unsaved texts, and runs nothing.
type Editing struct {
	session *Session
	unsaved map[string]string // by absolute path
}

// Edit prepares to judge playbooks as they would be played in a workspace.
func (a *App) Edit(workspace string, unsaved map[string]string) (Editing, error) {
	session, err := a.Open(workspace, Options{})
	return Editing{session, unsaved}, err
}

// Playbook finds a playbook as a run would, and takes an unsaved text over the file.
func (e Editing) Playbook(ref, from string) (dsl.Source, error) {
	path := ref
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(from), ref)
	}
	if text, isOpen := e.unsaved[path]; isOpen && isPath(ref) {
		return dsl.Source{ID: path, Name: path, Text: text}, nil
	}
	src, err := e.session.finder.find(ref, from)
	if text, isOpen := e.unsaved[src.ID]; isOpen {
		src.Name, src.Text = src.ID, text
	}
	return src, err
}

// Tool lets an MCP tool take and give anything, as only its server could say more.
func (e Editing) Tool(name string) (args, result *value.Type, err error) {
	if strings.HasPrefix(name, mcp.Prefix) {
		return value.MapType(value.AnyType), value.AnyType, nil
	}
	return catalog{e.session}.Tool(name)
}

// Tools lists the built-in tools.
func (e Editing) Tools() (found []dsl.Suggestion) {
	for _, tool := range e.session.Registry.Sorted() {
		found = append(found, dsl.Suggestion{Name: tool.Name, Role: dsl.ToolRole, Type: fmt.Sprint(tool.Bucket, ", ", tool.Effect), Doc: tool.Description})
	}
	return found
}

// Playbooks lists those that have names.
func (e Editing) Playbooks() (found []dsl.Suggestion) {
	for _, listed := range e.session.app.List(e.session.header.Workspace) {
		found = append(found, dsl.Suggestion{Name: listed.Name, Role: dsl.PlaybookRole, Type: listed.Origin, Doc: listed.Description})
	}
	return found
}

// Check finds the faults of the playbook at an absolute path, and of those that it calls. Its own have that path as File.
func (e Editing) Check(path string) (source.Faults, error) {
	_, err := dsl.NewLibrary(e).Load(path, "")
	if faults, isFaults := errors.AsType[source.Faults](err); isFaults {
		return faults, nil
	}
	return nil, err
}
