package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ax/internal/app"
)

// editor is the client's end of a server.
type editor struct {
	testing.TB
	home, dir string
	in        *bufio.Reader
	out       io.Writer
}

func newEditor(t testing.TB, offered ...string) editor {
	e := editor{TB: t, home: t.TempDir(), dir: t.TempDir()}
	t.Setenv("AX_HOME", e.home)
	a, err := app.New()
	if err != nil {
		t.Fatal(err)
	}
	serverIn, out := io.Pipe()
	in, serverOut := io.Pipe()
	go func() { serverOut.CloseWithError(Serve(t.Context(), a, e.dir, "test", serverIn, serverOut)) }()
	e.in, e.out = bufio.NewReader(in), out
	e.call(object{"id": 1, "method": "initialize", "params": object{"capabilities": object{"general": object{"positionEncodings": offered}}}})
	return e
}

// call sends a message, and returns the next that comes.
func (e editor) call(fields object) string {
	if err := writeFrame(e.out, fields); err != nil {
		e.Fatal(err)
	}
	frame, err := readFrame(e.in)
	if err != nil {
		e.Fatal(err)
	}
	return string(frame)
}

func (e editor) uri() string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(e.dir), "/") + "/주간 보고.yaml"}).String()
}

func (e editor) open(text string) string {
	return e.call(object{"method": "textDocument/didOpen", "params": object{"textDocument": object{"uri": e.uri(), "text": text}}})
}

func (e editor) ask(method string, line, character int) string {
	at := position{line, character}
	return e.call(object{"id": "a", "method": "textDocument/" + method, "params": object{"textDocument": object{"uri": e.uri()}, "position": at, "range": extent{at, at}}})
}

func (e editor) write(path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		e.Fatal(err)
	} else if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		e.Fatal(err)
	}
}

func (e editor) holds(got string, wanted ...string) {
	e.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			e.Errorf("no %s in %s", want, got)
		}
	}
}

func on(line, from, to int) string {
	data, _ := json.Marshal(extent{position{line, from}, position{line, to}})
	return string(data)
}

func TestColumnsCountWhatWasAgreed(t *testing.T) {
	for offered, column := range map[string]int{"": 29, "utf-16": 29, "utf-8": 35, "utf-32": 28} {
		e := newEditor(t, offered)
		e.holds(e.open("inputs: {month: int}\r\nstates:\r\n  인사:\r\n    run: echo 안녕😀 ${{inputs.mnth}}\r\n"), on(3, column, column+4), `did you mean`)
		e.holds(e.ask("completion", 3, column+2), `"label":"month"`, on(3, column, column+2))
	}
}

func TestAByteOrderMarkIsCounted(t *testing.T) {
	e := newEditor(t)
	e.holds(e.open("\ufeffstates: {합: {tool: data_pivt}}\n"), on(0, 20, 29))
	e.open("\ufeffstates:\r\n  a:\r\n    tool: \r\n")
	e.holds(e.ask("completion", 2, 10), `"label":"data_pivot"`, on(2, 10, 10))
}

func TestHoverAndFixes(t *testing.T) {
	e := newEditor(t)
	e.holds(e.open("states:\n  a:\n    tool: file_read\n    with: {path: x}\n  b:\n    if: !states.a.text\n"), "Write: if: ")
	e.holds(e.ask("hover", 2, 13), "file\\\\_read", "`path`", on(2, 10, 19))
	e.holds(e.ask("hover", 3, 12), "required", on(3, 11, 15))
	e.holds(e.ask("hover", 5, 20), "text", on(5, 18, 22))
	e.holds(e.ask("codeAction", 5, 0), "quickfix", "!states.a.text")
	e.holds(e.ask("rename", 0, 0), fmt.Sprint(methodNotFound))
}

func TestAChildsFaultStandsWhereItIsCalled(t *testing.T) {
	e := newEditor(t)
	e.write(filepath.Join(e.dir, "child.yaml"), "states:\n  a:\n    rnu: x\n")
	e.holds(e.open("states:\n  a:\n    playbook: child.yaml\n"), "child.yaml:3:5: ", on(2, 14, 19))
}

func TestNothingIsStartedOrTrusted(t *testing.T) {
	e := newEditor(t)
	e.write(filepath.Join(e.home, "config.yaml"), "mcpServers:\n  files: {command: no-such-program}\n")
	e.write(filepath.Join(e.dir, ".ax", "playbooks", "own.yaml"), "states: {a: {value: 1}}\n")
	got := e.open("states:\n  a:\n    tool: mcp_files_read\n    with: {path: x}\n  b:\n    playbook: own\n")
	if e.holds(got, `no playbook is called \"own\"`); strings.Count(got, `"message"`) != 1 {
		t.Errorf("the MCP tool has a fault, so its server was tried: %s", got)
	}
}

func TestOtherYAMLIsLeftAlone(t *testing.T) {
	e := newEditor(t)
	if err := writeFrame(e.out, object{"method": "textDocument/didOpen", "params": object{"textDocument": object{"uri": e.uri(), "text": "services:\n  db: {}\n"}}}); err != nil {
		t.Fatal(err)
	}
	e.holds(e.ask("completion", 2, 0), `"result":[]`)
}

func TestWindowsURIs(t *testing.T) {
	for uri, want := range map[string]string{
		"file:///c%3A/Users/%EA%B9%80/a%20b.yaml": "C:/Users/김/a b.yaml", "file:///D:/a.yaml": "D:/a.yaml",
		"file://server/share/a.yaml": "//server/share/a.yaml", "untitled:Untitled-1": "",
	} {
		if got := slashPath(uri, true); got != want {
			t.Errorf("%s gives %q, want %q", uri, got, want)
		}
	}
}

func BenchmarkKeystroke(b *testing.B) {
	e, text := newEditor(b), "states:\n  a:\n    agent: Write a report\n"
	for i := range 100 {
		text += fmt.Sprintf("  s%d:\n    run: echo ${{ states.a.text }}\n", i)
	}
	for b.Loop() {
		e.open(text)
		e.ask("completion", 4, 27)
	}
}
