package sandbox

import (
	"path/filepath"

	"ax/internal/git/layout"
)

// addWorktrees lets commands do in a worktree what they can in the workspace, and commit where the workspace
// is itself one. It returns what must stay read-only there.
func (b *Box) addWorktrees() (guarded []string) {
	if shared := layout.Shared(b.workspace); shared != "" {
		b.writable = append(b.writable, shared)
		guarded = append(guarded, filepath.Join(shared, "hooks"), filepath.Join(shared, "config"))
	}
	for _, place := range layout.Counterparts(b.workspace) {
		if !b.inWritable(place.Path()) && exists(place.Path()) {
			b.writable = append(b.writable, place.Path())
		}
		guarded = append(guarded, filepath.Join(place.Tree(), ".git"), filepath.Join(place.Path(), ".ax"))
	}
	return guarded
}
