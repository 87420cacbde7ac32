package app

import (
	"context"
	"maps"
	"slices"

	"ax/dsl"
)

// Shelved is a playbook that has a name, as it is written.
type Shelved struct {
	Name    string
	Source  dsl.Source
	Builtin bool // ax has one of this name, though Source may be the user's copy
}

// Shelved reads the playbooks whose names are wanted, without checking them. It passes over those that cannot be read.
func (a *App) Shelved(workspace string, wanted func(name string) bool) (shelved []Shelved) {
	f, builtins := a.finder(workspace), finder{shelves: builtinShelves}.origins()
	for _, name := range slices.Sorted(maps.Keys(f.origins())) {
		if !wanted(name) {
			continue
		}
		if src, err := f.find(name, ""); err == nil {
			shelved = append(shelved, Shelved{name, src, builtins[name] != ""})
		}
	}
	return shelved
}

// Source reads a playbook by its name or its path.
func (a *App) Source(workspace, ref string) (dsl.Source, error) {
	src, err := a.finder(workspace).find(ref, "")
	return src, Invalid(err)
}

// Models lists the models that the session can use, as far as their servers answer.
func (s *Session) Models(ctx context.Context) []string { return s.models.Installed(ctx) }
