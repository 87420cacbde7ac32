package files

import "ax/tools"

// Ignorer tells a walk outside this package what git ignores. The zero Ignorer ignores nothing.
type Ignorer struct {
	call  *tools.Call
	rules *ignoreFile
}

// IgnorerAt has the rules in force in the folder root, for a call that works in dir.
func IgnorerAt(dir, root string) Ignorer {
	call := &tools.Call{Dir: dir}
	return Ignorer{call, ignoresAt(call, root)}
}

// In adds the rules of a folder further down.
func (i Ignorer) In(folder string) Ignorer { return Ignorer{i.call, i.rules.with(i.call, folder)} }

// Ignores judges an absolute path.
func (i Ignorer) Ignores(path string, isFolder bool) bool {
	return i.rules != nil && i.rules.ignores(keyOf(path), isFolder)
}
