package launcher

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/app/chat"
	"ax/internal/launcher/finder"
	"ax/internal/launcher/fuzzy"
)

const (
	// mostNames is how much of a folder is read for a path that is being typed.
	mostNames = 5000
	// mostResults is how many of a run's files are offered.
	mostResults = 9
)

// isShare tells a path on another machine. Merely looking at one may take long, and signs the user in there.
func isShare(path string) bool {
	return len(path) > 1 && os.IsPathSeparator(path[0]) && os.IsPathSeparator(path[1]) || strings.HasPrefix(path, `\??\`)
}

// typedPath lists what fits a text that is a full path, or starts with ~.
func typedPath(text string) (items []finder.Item, isPath bool) {
	path := unquoted(text)
	if home, err := os.UserHomeDir(); err == nil && len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		path = home + path[1:]
	}
	if !filepath.IsAbs(path) {
		return nil, false
	} else if isShare(path) {
		return []finder.Item{finder.PathItem(path, extension(path) == "")}, true
	}
	dir, start := filepath.Split(path)
	if info, err := os.Stat(path); err == nil {
		items = append(items, finder.PathItem(filepath.Clean(path), info.IsDir()))
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return items, true
	}
	folder, err := os.Open(dir)
	if err != nil {
		return items, true
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(mostNames) // what could be read is offered
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return e.Name() == start || strings.HasPrefix(e.Name(), ".") && !strings.HasPrefix(start, ".")
	})
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	fits := fuzzy.Filter(start, names)
	for _, at := range fits[:min(len(fits), mostRows)] {
		items = append(items, finder.PathItem(filepath.Join(dir, names[at]), entries[at].IsDir()))
	}
	return items, true
}

// newChooser is a search for a file or a folder. It leaves once chosen has taken one.
func (l *Launcher) newChooser(title string, onlyFolders bool, chosen func(path string) error) *screen {
	s := &screen{kind: listKind, title: title, prompt: l.say("Search, or type a path")}
	fits := func(item finder.Item) bool {
		return item.Kind == finder.Folder || item.Kind == finder.File && !onlyFolders
	}
	s.fill = func(v *View) {
		items, isPath := typedPath(v.Text)
		if query := strings.TrimSpace(v.Text); query == "" {
			folder, _ := l.folder() // without it there are still the recent items
			items, _ = typedPath(folder + string(filepath.Separator))
			items = append(l.finder.Recent(mostRows), items...)
		} else if !isPath {
			items = l.finder.SearchAmong(query, mostRows, fits)
		}
		for _, item := range items {
			if len(v.Rows) < mostRows && fits(item) {
				row := l.itemRow(item)
				row.Actions = []Action{{Label: l.say("Choose"), do: func() error {
					l.drop(s)
					defer l.renew()
					return chosen(item.Target)
				}}}
				v.Rows = append(v.Rows, row)
			}
		}
	}
	return s
}

// resultRows offers the files that a run's result names, and those that its agent wrote.
func (l *Launcher) resultRows(workspace string, result any, entries []chat.Entry) (rows []Row) {
	names := namesIn(result, nil)
	for _, entry := range entries {
		names = append(names, entry.Files...)
	}
	var seen []string
	for _, path := range names {
		if isShare(path) && !strings.HasPrefix(path, workspace+string(filepath.Separator)) {
			continue
		} else if !filepath.IsAbs(path) {
			path = filepath.Join(workspace, path)
		}
		info, err := os.Stat(path)
		if err != nil || path == workspace || slices.Contains(seen, path) {
			continue
		}
		row := l.itemRow(finder.PathItem(path, info.IsDir()))
		// A model may have written it, so Enter must not run it.
		if isPlainFolder := info.IsDir() && extension(path) == ""; !isPlainFolder && (info.IsDir() || fileIcon(path) == "") {
			row.Actions = []Action{l.revealAction(path), l.copyAction("Copy the path", path)}
		}
		if seen, rows = append(seen, path), append(rows, row); len(rows) == mostResults {
			break
		}
	}
	return rows
}

// namesIn adds the first texts of a value that could be paths.
func namesIn(v any, names []string) []string {
	const most, longest = 100, 1024
	if len(names) >= most {
		return names
	}
	switch v := v.(type) {
	case string:
		if v = strings.TrimSpace(v); v != "" && len(v) < longest && !strings.Contains(v, "\n") {
			names = append(names, v)
		}
	case []any:
		for _, element := range v {
			names = namesIn(element, names)
		}
	case value.Map:
		for _, field := range v.All() {
			names = namesIn(field, names)
		}
	}
	return names
}
