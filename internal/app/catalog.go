package app

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ax/dsl"
	"ax/dsl/source"
	"ax/internal/atomicfile"
	"ax/internal/suggest"
	"ax/internal/text"
	"ax/playbooks"
	"ax/profiles"
	"ax/tools"
)

const builtinPrefix = "builtin:"

// shelf is a place where playbooks are found by name.
type shelf struct {
	origin string // as lists name it
	dir    string // empty for the built-ins
	prefix string // of the names on it
	files  fs.FS
}

func (a *App) playbookFolder() string { return filepath.Join(a.Home, "playbooks") }

var builtinShelves = []shelf{
	{origin: "built-in", files: playbooks.Files},
	{origin: "built-in", prefix: dsl.ProfilePrefix, files: profiles.Files},
}

// finder finds playbooks for one workspace.
type finder struct {
	workspace string
	shelves   []shelf   // in the order of lookup
	trusted   *snapshot // the workspace's .ax/, if it counts
}

func (a *App) finder(workspace string) finder {
	return a.finderWith(workspace, a.trustedOrNotice(workspace))
}

func (a *App) finderWith(workspace string, trusted *snapshot) finder {
	var shelves []shelf
	if trusted != nil {
		files, _ := fs.Sub(trusted.files, ownPlaybooks) // the name is valid
		shelves = append(shelves, shelf{origin: "workspace", dir: filepath.Join(workspace, ownFolder, ownPlaybooks), files: files})
	}
	shelves = append(shelves, shelf{origin: "user", dir: a.playbookFolder(), files: os.DirFS(a.playbookFolder())})
	return finder{workspace, append(shelves, builtinShelves...), trusted}
}

func isPath(ref string) bool {
	extension := strings.ToLower(filepath.Ext(ref))
	return extension == ".yaml" || extension == ".yml" || filepath.IsAbs(ref) || strings.HasPrefix(ref, ".")
}

// find returns a playbook by name, or by a path from the playbook with the ID from, or else from the workspace.
func (f finder) find(ref, from string) (dsl.Source, error) {
	base := f.workspace
	if from != "" && !strings.HasPrefix(from, builtinPrefix) {
		base = filepath.Dir(from)
	}
	if isPath(ref) {
		return f.read(base, ref)
	}
	for _, s := range f.shelves {
		name, ok := strings.CutPrefix(ref, s.prefix)
		for _, file := range []string{name + ".yaml", name + ".yml"} {
			if _, err := fs.Stat(s.files, file); !ok || err != nil {
				continue
			}
			if s.dir != "" {
				return f.read(s.dir, file)
			}
			content, err := fs.ReadFile(s.files, file)
			return dsl.Source{ID: builtinPrefix + ref, Name: ref + ".yaml", Text: string(content)}, err
		}
	}
	beside := &tools.Call{Dir: base}
	if info, err := beside.Stat(ref); err == nil && !info.IsDir() && from == "" {
		return f.read(base, ref)
	}
	hint := suggest.Hint(ref, f.namesLike(ref))
	if _, err := beside.Stat(ref + ".yaml"); err == nil {
		hint = fmt.Sprintf(" (did you mean the file %s.yaml?)", ref)
	}
	return dsl.Source{}, fmt.Errorf("no playbook is called %q%s", ref, hint)
}

func (f finder) read(base, path string) (dsl.Source, error) {
	workspace := &tools.Call{Dir: f.workspace}
	path, data, err := f.load((&tools.Call{Dir: base}).Abs(path))
	if err != nil {
		return dsl.Source{}, err
	}
	content, _, err := text.Decode(data)
	if err != nil {
		return dsl.Source{}, fmt.Errorf("%s: %w", workspace.Rel(path), err)
	}
	return dsl.Source{ID: path, Name: workspace.Rel(path), Text: content}, nil
}

// load takes a file of a trusted .ax/ from the bytes that were hashed, and any other from the disk.
func (f finder) load(path string) (found string, data []byte, err error) {
	if inside, err := filepath.Rel(filepath.Join(f.workspace, ownFolder), path); f.trusted != nil && err == nil && filepath.IsLocal(inside) {
		data, err := f.trusted.files.ReadFile(filepath.ToSlash(inside))
		return path, data, err
	}
	workspace := &tools.Call{Dir: f.workspace}
	found = workspace.Locate(path)
	data, err = workspace.ReadFile(found, source.MaxSize)
	return found, data, err
}

// origins gives each name the first shelf that has it.
func (f finder) origins() map[string]string {
	origins := map[string]string{}
	for _, s := range slices.Backward(f.shelves) {
		_ = fs.WalkDir(s.files, ".", func(path string, entry fs.DirEntry, err error) error {
			if extension := filepath.Ext(path); err == nil && !entry.IsDir() && (extension == ".yaml" || extension == ".yml") && !strings.HasSuffix(path, FixtureSuffix) {
				origins[s.prefix+strings.TrimSuffix(path, extension)] = s.origin
			}
			return nil // a shelf that is missing or unreadable is an empty one
		})
	}
	return origins
}

// namesLike lists the names in the same folder as ref, such as the other tabs.
func (f finder) namesLike(ref string) []string {
	folder := ref[:strings.LastIndex(ref, "/")+1]
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f.origins())), func(name string) bool { return !strings.HasPrefix(name, folder) })
}

// Listed is a playbook that can be played by name.
type Listed struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Origin      string `json:"origin"`
	Path        string `json:"path,omitempty"`
}

// List returns the playbooks that have names, the user's own first.
func (a *App) List(workspace string) []Listed {
	f := a.finder(workspace)
	var own, builtin []Listed
	origins := f.origins()
	for _, name := range slices.Sorted(maps.Keys(origins)) {
		entry := Listed{Name: name, Origin: origins[name]}
		src, err := f.find(name, "")
		if _, entry.Description = dsl.Describe(src); err != nil {
			entry.Description = err.Error()
		}
		if strings.HasPrefix(src.ID, builtinPrefix) {
			builtin = append(builtin, entry)
		} else {
			entry.Path = src.ID
			own = append(own, entry)
		}
	}
	return append(own, builtin...)
}

// Eject copies a built-in playbook to where it takes the built-in's place, and returns the copy's path.
func (a *App) Eject(name string, overwrite bool) (string, error) {
	f := finder{shelves: builtinShelves}
	if _, isBuiltin := f.origins()[name]; !isBuiltin {
		return "", invalidf("no built-in playbook is called %q%s", name, suggest.Hint(name, f.namesLike(name)))
	}
	src, err := f.find(name, "")
	if err != nil {
		return "", err
	}
	path := filepath.Join(a.playbookFolder(), filepath.FromSlash(name)+".yaml")
	if _, err := os.Stat(path); !overwrite && !errors.Is(err, fs.ErrNotExist) {
		return "", invalidf("%s already exists: edit it, or add --force to replace it with the built-in", path)
	}
	return path, atomicfile.Write(path, func(file io.Writer) error {
		_, err := io.WriteString(file, src.Text)
		return err
	})
}
