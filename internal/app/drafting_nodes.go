package app

import (
	"fmt"

	"ax/dsl"
	"ax/internal/app/drafting"
)

// addDraftingTools registers the nodes of the playbook commands/new.
func (s *Session) addDraftingTools() {
	desk := drafting.Desk{Registry: s.Registry, Folder: s.app.playbookFolder(), Named: func(name string) (dsl.Source, error) {
		if isPath(name) {
			return dsl.Source{}, fmt.Errorf("a new playbook cannot name the file %s: write its states here", name)
		}
		return s.finder.find(name, builtinPrefix)
	}}
	for _, tool := range desk.Tools() {
		s.Registry[tool.Name] = tool
	}
}
