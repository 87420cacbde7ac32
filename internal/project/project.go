// Package project recognises software projects, runs their own builds, tests, linters and
// formatters, and reads the failures out of what those print.
package project

import (
	"path/filepath"
	"slices"
	"strings"

	"ax/internal/project/program"
	"ax/tools"
)

// Task is something that a project's toolchain does.
type Task string

// The tasks.
const (
	Build       Task = "build"
	Test        Task = "test"
	Lint        Task = "lint"
	Format      Task = "format"
	FormatCheck Task = "format check"
)

// Project is a folder that one toolchain builds.
type Project struct {
	Kind, Dir string // Dir is absolute

	kind     *kind
	commands map[Task][]string
	env      []string
	filter   func(name string) []string // the test command's arguments for some tests only
}

// kind is a toolchain.
type kind struct {
	name       string
	markers    []string // patterns of file names
	extensions string   // of its sources, between spaces
	outermost  bool     // a module is built from the top of its build
	describe   func(p *Project, f folder)
}

func kinds() []*kind {
	const jvm = " .java .kt .kts .scala .groovy "
	return []*kind{
		{"go", []string{"go.mod"}, " .go ", false, describeGo},
		{"rust", []string{"Cargo.toml"}, " .rs ", false, describeRust},
		{"dotnet", []string{"*.sln", "*.slnx", "*.csproj", "*.fsproj", "*.vbproj"}, " .cs .fs .vb .razor .xaml ", true, describeDotnet},
		{"maven", []string{"pom.xml"}, jvm, true, describeMaven},
		{"gradle", []string{"settings.gradle*", "build.gradle*"}, jvm, true, describeGradle},
		{"node", []string{"package.json"}, " .js .mjs .cjs .jsx .ts .mts .cts .tsx .vue .svelte ", false, describeNode},
		{"python", []string{"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini", "requirements.txt"}, " .py .pyi ", false, describePython},
	}
}

// folder is a listed one.
type folder struct {
	call  *tools.Call
	dir   string
	names []string
}

func list(call *tools.Call, dir string) folder {
	f := folder{call: call, dir: dir}
	if listed, err := call.ReadDir(dir); err == nil {
		defer listed.Close()
		for _, entry := range listed.Entries {
			f.names = append(f.names, entry.Name())
		}
	}
	slices.Sort(f.names)
	return f
}

// first returns the name that fits the earliest pattern, or "".
func (f folder) first(patterns ...string) string {
	for _, pattern := range patterns {
		for _, name := range f.names {
			if fits, _ := filepath.Match(pattern, name); fits {
				return name
			}
		}
	}
	return ""
}

func (f folder) project(k *kind) *Project {
	p := &Project{Kind: k.name, Dir: f.dir, kind: k, commands: map[Task][]string{}}
	k.describe(p, f)
	return p
}

// Around finds the projects that a path belongs to, looking no higher than the call's folder. A source file
// belongs to the nearest one in its language, and anything else to all those in the nearest folder that has any.
func Around(call *tools.Call, path string) (found []*Project) {
	dir, candidates := call.Locate(path), kinds()
	if info, err := call.Stat(dir); err != nil || !info.IsDir() {
		own := slices.DeleteFunc(kinds(), func(k *kind) bool { return !k.owns(dir) })
		if dir = filepath.Dir(dir); len(own) > 0 {
			candidates = own
		}
	}
	var above []folder
	for {
		above = append(above, list(call, dir))
		if rel, err := filepath.Rel(call.Dir, dir); err != nil || rel == "." || !filepath.IsLocal(rel) {
			break
		}
		dir = filepath.Dir(dir)
	}
	for i := 0; i < len(above) && found == nil; i++ {
		for _, k := range candidates {
			home := above[i]
			if home.first(k.markers...) == "" || k.name == "gradle" && home.first("pom.xml") != "" {
				continue
			}
			for _, outer := range above[i:] {
				if k.outermost && outer.first(k.markers...) != "" {
					home = outer
				}
			}
			found = append(found, home.project(k))
		}
	}
	// Python needs no file that says so.
	if last := candidates[len(candidates)-1]; found == nil && last.name == "python" {
		for _, f := range slices.Backward(above) {
			if f.hasPythonTests() {
				return []*Project{f.project(last)}
			}
		}
	}
	return found
}

// Under finds the projects around a folder, and in the folders below it.
func Under(call *tools.Call, dir string, sources []Source) []*Project {
	found, all := Around(call, dir), kinds()
	for _, source := range sources {
		f := folder{names: []string{filepath.Base(source.Path)}}
		if !strings.Contains(filepath.ToSlash(source.Path), "/testdata/") && slices.ContainsFunc(all, func(k *kind) bool { return f.first(k.markers...) != "" }) {
			found = Merge(found, Around(call, filepath.Dir(source.Path)))
		}
	}
	return found
}

// Merge adds the projects that a list does not have yet.
func Merge(known, more []*Project) []*Project {
	for _, p := range more {
		if !slices.ContainsFunc(known, func(q *Project) bool { return q.Dir == p.Dir && q.Kind == p.Kind }) {
			known = append(known, p)
		}
	}
	return known
}

func (k *kind) owns(path string) bool {
	return strings.Contains(k.extensions, " "+strings.ToLower(filepath.Ext(path))+" ")
}

// Owns reports whether a file is a source in the project's language.
func (p *Project) Owns(path string) bool { return p.kind.owns(path) }

// Command is the one that does a task, if the project has one. filter narrows the tests.
func (p *Project) Command(task Task, filter string) (command program.Command, ok bool) {
	args := p.commands[task]
	if args != nil && task == Test && filter != "" {
		args = slices.Concat(args, p.filter(filter))
	}
	return program.Command{
		Args: args, Dir: p.Dir, Merge: true, Java: p.Kind == "maven" || p.Kind == "gradle",
		Env: append([]string{"CI=true", "NO_COLOR=1"}, p.env...),
	}, args != nil
}

// IsOutput reports whether a folder of this name is usually made by a build.
func IsOutput(name string) bool {
	return slices.Contains([]string{"target", "build", "dist", "bin", "obj", "coverage", ".next", ".gradle", "__pycache__", ".pytest_cache", ".ruff_cache", ".mypy_cache"}, name)
}

// IsDependencies reports whether a folder of this name usually holds installed packages.
func IsDependencies(name string) bool {
	return name == "node_modules" || name == ".venv" || name == "venv"
}

// IsTest goes by a file's path, with forward slashes.
func IsTest(path string) bool {
	name := filepath.Base(path)
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	return strings.HasPrefix(name, "test_") ||
		slices.ContainsFunc([]string{"_test", ".test", ".spec", "_spec", "Test", "Tests"}, func(end string) bool { return strings.HasSuffix(stem, end) }) ||
		slices.ContainsFunc([]string{"/test/", "/tests/", "/__tests__/", "/testdata/"}, func(part string) bool { return strings.Contains("/"+path, part) })
}
