package project

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

// runner is how a test runner reports one failure: a heading, and lines up to the next or to an end.
type runner struct {
	kind    string
	heading *regexp.Regexp // with the group test, and perhaps file
	end     *regexp.Regexp
	message *regexp.Regexp // picks the lines that say what is wrong, and of each its first group
	noise   *regexp.Regexp // or else, the lines that do not
}

var runners = sync.OnceValue(func() []runner {
	re := regexp.MustCompile
	frame := re(`^\s*(at |❯ |>? *\d+ ?\||\| |test at |note: |thread '.*panicked at|Error Message:|Stack Trace:|[-+] (Expected|Received|expected|actual)|\+ actual|\^+$)`)
	return []runner{
		{"python", re(`^_{2,} (?:ERROR (?:collecting|at \w+ of) )?(?P<test>.+?) _{2,}$`), re(`^={3,}|^-{3,} Captured`), re(`^E\s+(.*)`), nil}, // pytest
		{"python", re(`^(?:FAIL|ERROR): (?P<test>\S+) \(`), re(`^={20,}|^Ran \d+ test`), re(`^([\w.]+(?:Error|Exception)\b.*)`), nil},         // unittest
		{"rust", re(`^---- (?P<test>.+) stdout ----$`), re(`^failures:$`), nil, frame},
		{"dotnet", re(`^\s+Failed (?P<test>.+) \[[^\]]*s\]$`), re(`^(Failed|Passed)!|^\s+(Passed|Skipped) `), nil, frame},
		{"maven", re(`^\[ERROR\] (?P<test>[\w.$]+).*Time elapsed: [\d.,]+ ?s(?:ec)? +<<< (?:FAILURE|ERROR)!$`), re(`^\[(INFO|ERROR|WARNING)\]`), nil, frame},
		{"gradle", re(`^(?P<test>\S.* > .+) FAILED$`), re(`^$`), nil, frame},
		{"node", re(`^\s*not ok \d+ - (?P<test>[^#]+)$`), re(`^\s*\.\.\.$`), re(`^\s*(?:error: ([^|].*)|((?:expected|actual): .*))`), nil}, // TAP
		{"node", re(`^✖ (?P<test>.+) \([\d.]+ms\)$`), re(`^test at |^[✔ℹ▶]|^\s*generatedMessage`), nil, frame},                             // node --test
		{"node", re(`^\s+● (?P<test>.+)`), re(`^(FAIL|PASS|Test Suites:)`), nil, frame},                                                    // Jest
		{"node", re(`^ FAIL  (?P<file>\S+)(?: > (?P<test>.+)| \[.*)`), re(`^⎯`), nil, frame},                                               // Vitest
		{"node", re(`^  \d+\) (?P<test>.+)`), re(`^\s+\d+ passing`), nil, frame},                                                           // Mocha
	}
})

func (r *reader) readTests(lines []string) {
	// Before its count, Mocha numbers the failures in the same way, without their messages.
	if count := slices.IndexFunc(lines, regexp.MustCompile(`^  \d+ failing$`).MatchString); count >= 0 {
		lines = lines[count:]
	}
	for _, style := range runners() {
		for i := 0; i < len(lines) && style.kind == r.project.Kind && len(r.failures) < mostFailures; i++ {
			match := style.heading.FindStringSubmatch(lines[i])
			if match == nil {
				continue
			}
			body := lines[i+1:]
			if end := slices.IndexFunc(body, func(line string) bool { return style.heading.MatchString(line) || style.end.MatchString(line) }); end >= 0 {
				body = body[:end]
			}
			r.readTest(style, match, body)
		}
		if len(r.failures) > 0 {
			return
		}
	}
}

func (r *reader) readTest(style runner, heading, body []string) {
	f := Failure{Test: group(style.heading, heading, "test")}
	// Mocha goes on with the name, indented, up to a colon.
	if end := slices.IndexFunc(body, func(line string) bool { return strings.HasSuffix(line, ":") }); strings.Contains(heading[0], ") "+f.Test) && end >= 0 &&
		!strings.HasSuffix(f.Test, ":") && strings.HasPrefix(body[0], "       ") {
		f.Test, body = strings.Join(strings.Fields(f.Test+strings.Join(body[:end+1], " ")), " "), body[end+1:]
	}
	f.Test = strings.TrimSuffix(f.Test, ":")
	var said []string
	for i, line := range body {
		if strings.Contains(line, "subtestsFailed") {
			return
		} else if strings.HasSuffix(line, "error: |-") && i+1 < len(body) {
			said = append(said, body[i+1])
		} else if style.message == nil && strings.TrimSpace(line) != "" && !style.noise.MatchString(line) {
			said = append(said, line)
		} else if style.message != nil {
			if match := style.message.FindStringSubmatch(line); match != nil {
				said = append(said, cmp.Or(match[1:]...))
			}
		}
	}
	if f.Message = oneLine(said); f.Test == "Console" || f.Message == "" && style.kind == "node" {
		return // a log, or a line of progress
	}
	f.File, f.Line = r.locate(body)
	f.File = cmp.Or(f.File, r.resolve(group(style.heading, heading, "file")))
	if f.File == "" && style.kind == "python" {
		f.File = r.resolve(f.Test)
	}
	r.add(f)
}

func oneLine(said []string) string {
	const most = 5
	for i := range said {
		said[i] = strings.TrimSpace(said[i])
	}
	return strings.Join(said[:min(most, len(said))], " ")
}

// readGoTests reads the events of go test -json, and returns all that belongs to no test.
func (r *reader) readGoTests(printed string) string {
	type subject struct{ pkg, test string }
	var rest strings.Builder
	var running, failed []subject
	said := map[subject][]string{}
	for line := range strings.Lines(printed) {
		var event struct{ Action, Package, Test, Output, FailedBuild string }
		if !strings.HasPrefix(line, "{") || json.Unmarshal([]byte(line), &event) != nil {
			rest.WriteString(line)
			continue
		}
		s := subject{event.Package, event.Test}
		switch {
		case event.Action == "build-output" || event.Action == "output" && s.test == "":
			rest.WriteString(event.Output)
			said[s] = append(said[s], event.Output)
		case event.Action == "output" && len(said[s]) < 200:
			if text := strings.TrimSpace(event.Output); text != "" && !strings.HasPrefix(text, "=== ") && !strings.HasPrefix(text, "--- ") {
				said[s] = append(said[s], text)
			}
		case event.Action == "run":
			running = append(running, s)
		case event.Action == "fail" && s.test == "" && event.FailedBuild == "":
			// A package that dies leaves its test unfinished, or fails outside any.
			failed = append(failed, slices.DeleteFunc(slices.Clone(running), func(t subject) bool { return t.pkg != s.pkg })...)
			if !slices.ContainsFunc(failed, func(t subject) bool { return t.pkg == s.pkg }) && !strings.Contains(strings.Join(said[s], ""), " failed]") {
				failed = append(failed, s)
			}
		case event.Action == "fail" && s.test != "":
			failed = append(failed, s)
		case event.Action == "pass" && s.test != "":
			r.passed++
		}
		if event.Action == "pass" || event.Action == "fail" || event.Action == "skip" {
			running = slices.DeleteFunc(running, func(t subject) bool { return t == s })
		}
	}
	for _, s := range failed[:min(len(failed), mostFailures)] {
		lines := said[s]
		if len(lines) == 0 && slices.ContainsFunc(failed, func(t subject) bool { return t.pkg == s.pkg && strings.HasPrefix(t.test, s.test+"/") }) {
			continue
		}
		f := Failure{Test: cmp.Or(s.test, s.pkg)}
		f.File, f.Line = r.locate(lines)
		if stack := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "goroutine ") }); stack >= 0 {
			lines = lines[:stack]
		}
		if f.Message = cmp.Or(oneLine(lines), "failed"); f.File != "" {
			if _, after, found := strings.Cut(f.Message, ".go:"); found && !strings.HasPrefix(f.Message, "panic") {
				_, f.Message, _ = strings.Cut(after, ": ")
			}
		}
		r.add(f)
	}
	return rest.String()
}
