package project

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/git/layout"
	"ax/internal/project/program"
	"ax/internal/text"
)

func words(line string, more ...string) []string { return append(strings.Fields(line), more...) }

func option(prefix string) func(string) []string {
	return func(name string) []string { return []string{prefix + name} }
}

func (f folder) read(name string) string {
	data, _ := f.call.ReadFile(filepath.Join(f.dir, name), 8<<20)
	content, _, _ := text.Decode(data)
	return content
}

// installed finds something that a package manager put in the folder or above it. A worktree uses the checkout's.
func (f folder) installed(names ...string) string {
	starts := []string{f.dir}
	if place, ok := layout.Split(f.dir); ok {
		starts = append(starts, place.Original())
	}
	for _, dir := range starts {
		for top := cmp.Or(layout.Top(dir), f.call.Dir); ; dir = filepath.Dir(dir) {
			for _, name := range names {
				if _, err := os.Stat(filepath.Join(dir, name)); err == nil {
					return filepath.Join(dir, name)
				}
			}
			if len(dir) <= len(top) || dir == filepath.Dir(dir) {
				break
			}
		}
	}
	return ""
}

// wrapper is the script that a project brings for its build tool, or else that tool.
func (f folder) wrapper(script, windowsExtension, tool string) string {
	if runtime.GOOS == "windows" {
		script += windowsExtension
	}
	if program.Installed(f.call, filepath.Join(f.dir, script)) {
		return "./" + script
	}
	return tool
}

func describeGo(p *Project, f folder) {
	p.commands = map[Task][]string{
		Build: words("go build -buildvcs=false -o", os.DevNull, "./..."), Test: words("go test -json -fullpath ./..."), Lint: words("go vet ./..."),
		Format: words("gofmt -w"), FormatCheck: words("gofmt -l"),
	}
	if f.first(".golangci.*") != "" && program.Installed(f.call, "golangci-lint") {
		p.commands[Lint] = words("golangci-lint run")
	}
	p.filter = option("-run=")
}

func describeRust(p *Project, _ folder) {
	const everything = " --workspace --message-format=short"
	p.commands = map[Task][]string{
		Build: words("cargo build" + everything), Test: words("cargo test --no-fail-fast" + everything),
		Lint:   words("cargo clippy --all-targets" + everything + " -- -D warnings"),
		Format: words("cargo fmt"), FormatCheck: words("cargo fmt --check -- -l"),
	}
	p.env, p.filter = []string{"RUST_BACKTRACE=0"}, option("")
}

func describeDotnet(p *Project, f folder) {
	// Servers that stay would be ended with the call anyway.
	const quiet = " --nologo -nodeReuse:false -p:UseSharedCompilation=false"
	file := "./" + f.first(p.kind.markers...)
	p.commands = map[Task][]string{
		Build: words("dotnet build"+quiet, file), Test: words("dotnet test"+quiet, file),
		Lint:   words("dotnet build --no-incremental -warnaserror"+quiet, file),
		Format: words("dotnet format whitespace . --folder"), FormatCheck: words("dotnet format whitespace . --folder --verify-no-changes"),
	}
	p.env, p.filter = []string{"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "DOTNET_CLI_UI_LANGUAGE=en"}, option("--filter=")
}

func describeMaven(p *Project, f folder) {
	mvn, pom := f.wrapper("mvnw", ".cmd", "mvn")+" -B -ntp ", f.read("pom.xml")
	p.commands = map[Task][]string{Build: words(mvn + "compile"), Test: words(mvn + "test -fae")}
	if strings.Contains(pom, "maven-checkstyle-plugin") {
		p.commands[Lint] = words(mvn + "checkstyle:check")
	}
	if strings.Contains(pom, "spotless-maven-plugin") {
		p.commands[Format], p.commands[FormatCheck] = words(mvn+"spotless:apply"), words(mvn+"spotless:check")
	}
	p.filter = func(name string) []string { return words("-Dsurefire.failIfNoSpecifiedTests=false", "-Dtest="+name) }
}

func describeGradle(p *Project, f folder) {
	gradle := f.wrapper("gradlew", ".bat", "gradle") + " --no-daemon --console=plain "
	p.commands = map[Task][]string{Build: words(gradle + "assemble"), Test: words(gradle + "--continue test"), Lint: words(gradle + "check -x test")}
	if strings.Contains(f.read(f.first("build.gradle*")), "spotless") {
		p.commands[Format], p.commands[FormatCheck] = words(gradle+"spotlessApply"), words(gradle+"spotlessCheck")
	}
	p.filter = option("--tests=")
}

func describeNode(p *Project, f folder) {
	parsed, _ := value.ParseJSON([]byte(f.read("package.json")))
	manifest, _ := parsed.(value.Map)
	scripts := value.Field[value.Map](manifest, "scripts")
	manager := cmp.Or(map[string]string{"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}[filepath.Base(
		f.installed("package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"))], "npm")
	bin := func(name string) string {
		if runtime.GOOS == "windows" {
			name += ".cmd"
		}
		return f.installed(filepath.Join("node_modules", ".bin", name))
	}
	if tsc := bin("tsc"); tsc != "" && f.first("tsconfig.json") != "" {
		p.commands[Build] = []string{tsc, "--noEmit"}
	}
	if eslint := bin("eslint"); eslint != "" {
		p.commands[Lint] = []string{eslint, "."}
	}
	if prettier := bin("prettier"); prettier != "" {
		p.commands[Format], p.commands[FormatCheck] = []string{prettier, "--write"}, []string{prettier, "--list-different"}
	}
	for _, task := range []Task{Build, Test, Lint} {
		if script := value.Field[string](scripts, string(task)); script != "" && !strings.Contains(script, "no test specified") {
			p.commands[task] = []string{manager, "run", string(task)}
		}
	}
	p.env = []string{"npm_config_update_notifier=false"}
	p.filter = func(name string) []string {
		flag := "--testNamePattern=" // Jest and Vitest
		switch script := value.Field[string](scripts, "test"); {
		case strings.Contains(script, "mocha"):
			flag = "--grep="
		case strings.Contains(script, "--test"):
			flag = "--test-name-pattern="
		}
		if manager == "npm" {
			return []string{"--", flag + name}
		}
		return []string{flag + name}
	}
}

func (f folder) hasPythonTests() bool {
	if f.first("test_*.py", "*_test.py") != "" {
		return true
	}
	tests := f.first("tests", "test")
	return tests != "" && list(f.call, filepath.Join(f.dir, tests)).first("*.py") != ""
}

func describePython(p *Project, f folder) {
	scripts, suffix, python := "bin", "", "python3"
	if runtime.GOOS == "windows" {
		scripts, suffix, python = "Scripts", ".exe", "python"
	}
	find := func(name string) string {
		if own := f.installed(filepath.Join(".venv", scripts, name+suffix), filepath.Join("venv", scripts, name+suffix)); own != "" || !program.Installed(f.call, name) {
			return own
		}
		return name
	}
	// A stale .pyc would hide an edit of the same second, and an editable install would test another copy.
	p.env = []string{"PYTHONDONTWRITEBYTECODE=1", "PYTHONIOENCODING=utf-8", "RUFF_NO_CACHE=true", "COLUMNS=300"}
	path := "."
	if f.first("src") != "" {
		path = "src" + string(os.PathListSeparator) + path
	}
	for _, pair := range slices.Concat(os.Environ(), f.call.Env) {
		if more, ok := strings.CutPrefix(pair, "PYTHONPATH="); ok {
			path += string(os.PathListSeparator) + more
		}
	}
	p.env = append(p.env, "PYTHONPATH="+path)
	python = cmp.Or(find(python), "python")
	p.commands[Test] = []string{python, "-m", "unittest", "discover"}
	if pytest := find("pytest"); pytest != "" && filepath.Dir(pytest) == filepath.Dir(python) {
		p.commands[Test] = append([]string{pytest}, words("-q -rfE --tb=short -p no:cacheprovider")...)
	} else if tests := f.first("tests", "test"); tests != "" && list(f.call, filepath.Join(f.dir, tests)).first("__init__.py") == "" {
		p.commands[Test] = append(p.commands[Test], "-s", tests)
	}
	p.filter = func(name string) []string { return []string{"-k", name} }
	ruff, black := find("ruff"), find("black")
	if flake8 := find("flake8"); flake8 != "" && (ruff == "" || f.first(".flake8") != "") {
		p.commands[Lint] = []string{flake8}
	} else if ruff != "" {
		p.commands[Lint] = []string{ruff, "check", "--no-fix", "--output-format=concise"}
	}
	if black != "" && (ruff == "" || strings.Contains(f.read("pyproject.toml"), "[tool.black]")) {
		p.commands[Format], p.commands[FormatCheck] = []string{black}, []string{black, "--check"}
	} else if ruff != "" {
		p.commands[Format], p.commands[FormatCheck] = []string{ruff, "format"}, []string{ruff, "format", "--check"}
	}
}
