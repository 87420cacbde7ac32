package app

import (
	"maps"
	"path/filepath"
	"slices"

	"ax/dsl"
	"ax/internal/schedule"
	"ax/internal/store"
)

// sight is what a watch finds before it begins.
type sight struct {
	files   map[string]store.File
	problem string
}

func presentFiles(definitions []Definition) []sight {
	present := make([]sight, len(definitions))
	for i, d := range definitions {
		if d.Kind != dsl.OnWatch {
			continue
		}
		files, err := schedule.NewPattern(d.Plan.Workspace, d.Spec).Scan()
		if present[i].files = map[string]store.File{}; err != nil {
			present[i].problem = err.Error()
		}
		for name, version := range files {
			present[i].files[name] = store.File(version)
		}
	}
	return present
}

// leavePending takes out of what an edited watch finds the files that the plan's watches had yet to fire for.
func (a *App) leavePending(plan string, definitions []Definition, present []sight) error {
	if !slices.ContainsFunc(present, func(found sight) bool { return len(found.files) > 0 }) {
		return nil
	}
	db, err := a.Store()
	if err != nil {
		return err
	}
	schedules, err := a.StoredSchedules()
	for _, old := range schedules {
		if old.Row.Plan != plan || old.Kind != dsl.OnWatch {
			continue
		}
		seen, err := db.Seen(old.ID)
		if err != nil {
			return err
		}
		before := schedule.NewPattern(old.Plan.Workspace, old.Spec)
		for i, d := range definitions {
			folder := schedule.NewPattern(d.Plan.Workspace, d.Spec).Folder
			maps.DeleteFunc(present[i].files, func(name string, version store.File) bool {
				name, err := filepath.Rel(before.Folder, filepath.Join(folder, name))
				return err == nil && filepath.IsLocal(name) && before.Matches(name) && seen[filepath.ToSlash(name)] != version
			})
		}
	}
	return err
}
