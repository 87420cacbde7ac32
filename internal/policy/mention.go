package policy

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ax/tools"
)

// mostEntries bounds the search, for one script, of the folders that its commands take whole.
const mostEntries = 200_000

// mention is a word of a script that may be a file.
type mention struct {
	dir, text   string
	access      tools.Access
	role        role
	whole       bool // with all that is under it
	removed     bool
	ifExists    bool // otherwise it is a mere word
	needsFolder bool // it counts only if its folder exists
}

func (a *analysis) mention(w word, m mention) {
	m.ifExists = m.ifExists || m.role == operand && m.access == tools.Reading
	for _, m.text = range append([]string{w.text}, w.matches...) {
		if m.text == "" || m.text == "/dev/null" || strings.HasPrefix(m.text, "/dev/std") && !strings.Contains(m.text, "..") ||
			a.OS == "windows" && strings.EqualFold(m.text, "NUL") {
			continue
		}
		for _, m.dir = range a.dirs {
			a.mentions = append(a.mentions, m)
		}
	}
}

func (a *analysis) exists(w word) bool {
	if len(w.matches) > 0 || a.refuseText(w.text, false) != nil {
		return true
	}
	_, err := os.Lstat(join(a.dirs[len(a.dirs)-1], w.text))
	return err == nil
}

// join is where the OS takes a path to be. It does not clean it, since ".." after a link leaves the link's target.
func join(dir, path string) string {
	switch {
	case filepath.IsAbs(path):
		return path
	case path != "" && os.IsPathSeparator(path[0]):
		return filepath.VolumeName(dir) + path
	}
	return dir + string(filepath.Separator) + path
}

// locate turns mentions into paths. Of a folder that is taken whole, it adds the entries that some rule is about.
func (j *judge) locate(mentions []mention) (paths []Path, complete bool, refused *Decision) {
	seen, budget := map[mention]bool{}, mostEntries
	for _, m := range mentions {
		if seen[m] {
			continue
		}
		seen[m] = true
		if refused := j.refuseText(m.text, m.role == redirected); refused != nil {
			return nil, false, refused
		}
		typed := join(m.dir, m.text)
		// Programs leave ".." to the OS, and our own shell cleans it away first.
		for _, resolved := range include([]string{tools.Follow(typed)}, tools.Resolve(m.dir, typed)) {
			if refused := j.refuseText(resolved, false); refused != nil {
				return nil, false, refused
			}
			info, err := os.Lstat(resolved)
			if folder, folderErr := os.Stat(filepath.Dir(resolved)); err != nil && m.ifExists || m.needsFolder && (folderErr != nil || !folder.IsDir()) {
				continue
			}
			p := Path{filepath.Clean(typed), resolved, m.access, m.role, m.removed}
			if paths = append(paths, p); m.whole && err == nil && info.IsDir() {
				paths = append(paths, j.notable(p, &budget)...)
			}
		}
	}
	return paths, budget >= 0, nil
}

// notable finds the entries under a folder that are denied or ask, one for each reason.
func (j *judge) notable(folder Path, budget *int) (found []Path) {
	_, holdsHome := below(j.key(folder.Resolved), j.key(tools.Follow(j.Home)))
	mayHoldProtected := j.ByModel() && (folder.Access == tools.Writing || holdsHome)
	if !j.hasPatterns() && !mayHoldProtected {
		return nil
	}
	var reasons []string
	_ = filepath.WalkDir(folder.Resolved, func(path string, _ fs.DirEntry, _ error) error {
		if *budget--; *budget < 0 {
			return fs.SkipAll
		}
		key := j.key(path)
		denied, before := j.onPath(j.deny, key, folder.Access) != nil, len(reasons)
		for _, concern := range j.concernsOf(key, folder.Access) {
			reasons = include(reasons, concern)
		}
		if denied || len(reasons) > before {
			found = append(found, Path{path, path, folder.Access, operand, folder.removed})
		}
		if denied {
			return fs.SkipAll
		}
		return nil
	})
	return slices.Clip(found)
}
