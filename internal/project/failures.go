package project

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ax/tools"
)

const mostFailures = 1000

// patterns are the ways in which toolchains print. Some have the named groups file, line, test and message.
var patterns = sync.OnceValue(func() (p struct {
	escapes, noTests, someTests, unavailable, passed, place, lintLine, varying *regexp.Regexp
	diagnostics                                                                []*regexp.Regexp
}) {
	const file = `(?P<file>(?:/?[A-Za-z]:)?[^\s:][^:]*?\.[A-Za-z]\w*)`
	p.escapes = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	p.noTests = regexp.MustCompile(`no test files|no tests to run|no tests ran|deselected|Ran 0 tests|No tests? (found|files found|to run|matches)|running 0 tests|(?m:^. pass 0$)| 0 passing|:test NO-SOURCE`)
	p.someTests = regexp.MustCompile(`(?m)Tests run: [1-9]|^> Task \S*:test( UP-TO-DATE| FROM-CACHE)?$|^Passed!|Test summary: total: [1-9]`)
	p.unavailable = regexp.MustCompile(`(?i)no such command: |is not installed for the toolchain|is not recognized as an internal|could not transfer artifact|` +
		`could not resolve host|failed to download|network is unreachable|dial tcp|error NU1301|could not initialize native services`)
	p.passed = regexp.MustCompile(`(?m)(?:^|^Tests: .*?|^ +Tests .*?|^test result: .*?|^\d+ failed, |^ +)(\d+) pass(?:ed|ing)|^. pass (\d+)$|, Passed: +(\d+)|^Ran (\d+) tests? in .*\n\nOK|^\[INFO\] Tests run: (\d+), .*Skipped: 0$`)
	p.place = regexp.MustCompile(`File "([^"]+)", line (\d+)| in (.+):line (\d+)|((?:file://)?(?:[A-Za-z]:[\\/])?[^\s:()'"]+\.[A-Za-z]\w*):(\d+)`)
	p.lintLine = regexp.MustCompile(`^\s+(?P<line>\d+):\d+\s+error\s+(?P<message>.*)`)
	p.varying = regexp.MustCompile(`[\d.]+`)
	for _, pattern := range []string{
		`^\[ERROR\] ` + file + `:\[(?P<line>\d+)(?:,\d+)?\]:? (?P<message>.*)`,                                    // Maven
		`^\s*` + file + `\((?P<line>\d+),\d+(?:,\d+,\d+)?\): (?P<message>error .*?)(?: \[[^\]]*(?:proj|sln)\])?$`, // .NET, tsc
		`^(?:vet: |e: (?:file://)?|\[ERROR\] )?` + file + `:(?P<line>\d+)(?::\d+)?:? (?:- )?(?P<message>\S.*)`,
	} {
		p.diagnostics = append(p.diagnostics, regexp.MustCompile(pattern))
	}
	return p
})

// reader gathers the failures in what one command printed.
type reader struct {
	ctx      context.Context
	call     *tools.Call
	project  *Project
	sources  []Source // nil until a file is named without its folder
	failures []Failure
	passed   int
}

// read returns the output as a person would see it.
func (r *reader) read(printed string) string {
	if r.project.Kind == "go" {
		printed = r.readGoTests(printed)
	} else {
		for _, counts := range patterns().passed.FindAllStringSubmatch(printed, -1) {
			count, _ := strconv.Atoi(cmp.Or(counts[1:]...))
			r.passed += count
		}
		r.readTests(strings.Split(printed, "\n"))
	}
	if len(r.failures) == 0 || r.project.Kind == "go" {
		r.readDiagnostics(strings.Split(printed, "\n"))
	}
	return printed
}

func (r *reader) add(f Failure) {
	f.Message = shorten(strings.ReplaceAll(f.Message, r.call.Dir+string(filepath.Separator), ""), 500)
	if len(r.failures) < mostFailures && !slices.Contains(r.failures, f) {
		r.failures = append(r.failures, f)
	}
}

func group(pattern *regexp.Regexp, match []string, name string) string {
	if at := pattern.SubexpIndex(name); at > 0 {
		return match[at]
	}
	return ""
}

// readDiagnostics reads what compilers and linters say.
func (r *reader) readDiagnostics(lines []string) {
	heading := "" // ESLint names a file once
	for _, line := range lines {
		if len(line) > 2000 || len(r.failures) == mostFailures {
			continue
		}
		if filepath.IsAbs(line) && !strings.Contains(line, ": ") {
			heading = line
		}
		for _, pattern := range append(slices.Clip(patterns().diagnostics), patterns().lintLine) {
			match := pattern.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			number, _ := strconv.Atoi(group(pattern, match, "line"))
			message := strings.Join(strings.Fields(group(pattern, match, "message")), " ")
			if file := r.resolve(cmp.Or(group(pattern, match, "file"), heading)); file != "" && !strings.HasPrefix(message, "warning") && !strings.HasPrefix(message, "note") {
				r.add(Failure{File: file, Line: number, Message: message})
			}
			break
		}
	}
}

// resolve names a file of the user's as results do, and is "" for any other.
func (r *reader) resolve(name string) string {
	name = filepath.ToSlash(strings.TrimPrefix(name, "file://"))
	if len(name) > 2 && name[0] == '/' && name[2] == ':' { // as Java and URLs write a drive
		name = name[1:]
	}
	if name == "" || slices.ContainsFunc(strings.Split(name, "/"), IsDependencies) {
		return ""
	}
	if filepath.IsAbs(name) {
		for _, root := range []string{r.call.Dir, tools.Follow(r.call.Dir), r.project.Dir} {
			if rel, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(rel) {
				if root == r.project.Dir {
					return r.call.Rel(name)
				}
				return filepath.ToSlash(rel)
			}
		}
		return ""
	}
	// Cargo names files from the top of its workspace.
	for dir := r.project.Dir; len(dir) >= min(len(r.call.Dir), len(r.project.Dir)) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && !info.IsDir() {
			return r.call.Rel(filepath.Join(dir, name))
		}
	}
	if path.Base(name) != name || !r.project.Owns(name) {
		return ""
	}
	if r.sources == nil {
		r.sources, _, _ = Walk(r.ctx, r.call, r.project.Dir)
	}
	if at := slices.IndexFunc(r.sources, func(s Source) bool { return s.Name() == name }); at >= 0 {
		return r.call.Rel(r.sources[at].Path)
	}
	return ""
}

// locate finds the first line that points into the user's files.
func (r *reader) locate(lines []string) (file string, number int) {
	for _, line := range lines {
		for _, match := range patterns().place.FindAllStringSubmatch(shorten(line, 2000), -1) {
			if file = r.resolve(cmp.Or(match[1], match[3], match[5])); file != "" {
				number, _ = strconv.Atoi(cmp.Or(match[2], match[4], match[6]))
				return file, number
			}
		}
	}
	return "", 0
}
