package shell

import (
	"io/fs"
	"path/filepath"

	"ax/internal/shell/utility"
	"ax/tools"
)

// foresee lets undo keep what a model's rm, mv or cp is about to change. The system's program
// then does the work, inside the sandbox, where a link swapped in meanwhile can do no harm.
func (s *step) foresee(c *utility.Call, args []string) error {
	if s.box == nil || s.call.Preserve == nil {
		return nil
	}
	return utility.Foresee(c, filepath.Base(args[0]), args[1:], foresight{s})
}

type foresight struct{ *step }

// changeable resolves a path, and is "" for one that the program will fail on.
func (f foresight) changeable(path string, follow bool) string {
	resolved, err := f.resolve(path, follow)
	if err != nil || f.box.Check(resolved, tools.Writing) != nil {
		return ""
	}
	return resolved
}

func (f foresight) Changes(path string) error {
	if path = f.changeable(path, true); path == "" {
		return nil
	}
	return f.preserve(path)
}

func (f foresight) Displaces(from, to string) error {
	source, target := f.changeable(from, false), f.changeable(to, false)
	if source == "" || to != "" && target == "" {
		return nil
	}
	var changing []string
	_ = filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err == nil {
			changing = appendDisplaced(changing, source, target, path, entry)
		}
		return nil // what cannot be listed cannot be removed either
	})
	return f.preserveAll(changing)
}
