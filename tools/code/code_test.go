package code_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"ax/dsl/value"
	"ax/tools"
	"ax/tools/code"
)

// bench is a workspace, and the call that tools get in it.
type bench struct {
	*testing.T
	tools.Call
	started time.Time
}

func newBench(t *testing.T, namesAndContents ...string) *bench {
	t.Parallel()
	b := &bench{T: t, Call: tools.Call{Dir: tools.Follow(t.TempDir())}}
	b.write(namesAndContents...)
	return b
}

func (b *bench) needs(programs ...string) {
	for _, name := range programs {
		if _, err := exec.LookPath(name); err != nil {
			b.Skip(name, "is not installed")
		}
	}
}

// asModel confines the calls that follow.
func (b *bench) asModel() {
	b.Confine = &tools.Confinement{Workspace: b.Dir, Home: b.TempDir(), Offline: true}
}

func (b *bench) write(namesAndContents ...string) {
	for i := 0; i < len(namesAndContents); i += 2 {
		path := b.Abs(namesAndContents[i])
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(namesAndContents[i+1]), 0o777); err != nil {
			b.Fatal(err)
		}
	}
}

func (b *bench) read(name string) string {
	data, _ := os.ReadFile(b.Abs(name))
	return string(data)
}

func (b *bench) try(name string, args ...any) (value.Map, error) {
	session := code.Session{Internal: func() bool { return true }, Started: func() time.Time { return b.started }}
	call := b.Call
	result, err := tools.NewRegistry(code.Tools(session))[name].Run(b.Context(), &call, value.From(pairs(args)).(value.Map))
	fields, _ := result.(value.Map)
	return fields, err
}

func pairs(args []any) map[string]any {
	all := map[string]any{}
	for i := 0; i < len(args); i += 2 {
		all[args[i].(string)] = args[i+1]
	}
	return all
}

// says calls a tool whose text must match a pattern.
func (b *bench) says(pattern, name string, args ...any) value.Map {
	b.Helper()
	result, err := b.try(name, args...)
	if text := value.Field[string](result, "text"); err != nil || !regexp.MustCompile("(?s)"+pattern).MatchString(text) {
		b.Fatalf("%s %v: want %s, got %v\n%s", name, args, pattern, err, text)
	}
	return result
}

func (b *bench) refuses(part, name string, args ...any) {
	b.Helper()
	if result, err := b.try(name, args...); err == nil || !strings.Contains(err.Error(), part) {
		b.Fatalf("%s %v: want the error %q, got %v\n%s", name, args, part, err, result.Get("text"))
	}
}

func (b *bench) equal(got, want any) {
	b.Helper()
	if got != want {
		b.Fatalf("got %q, want %q", got, want)
	}
}

func TestSyntax(t *testing.T) {
	for _, test := range []struct{ name, program, good, bad string }{
		{"a.go", "", "package a\n", "package a\nfunc {\n"},
		{"a.json", "", "{}", "{\n,}"},
		{"a.toml", "", "a = 1", "a = 1\nb = \n"},
		{"a.sh", "", "echo >ran", "echo\nfi\n"},
		{"a.bat", "", "goto End\r\n:end\r\necho goto bed\r\n", "echo\nif x==y goto away\n"},
		{"a.py", "python3", "open('ran', 'w')\nprint('한글')\n", "x = 1\ndef f(:\n"},
		{"a.js", "node", "require('fs').writeFileSync('ran', '')\nreturn", "import a from 'b'\nlet = = 1\n"},
		{"a.rs", "rustfmt", "mod missing;\nfn f() {}", "fn f() {\nlet x = ;\n}"},
		{"a.ps1", "pwsh", "New-Item ran", "1\nif ($a { }"},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := newBench(t, "good/"+test.name, test.good, "bad/"+test.name, test.bad)
			if test.program != "" {
				b.needs(test.program)
			}
			b.says(`^bad/a\.\w+:2: not [^\n]*$`, "syntax_check", "paths", []string{"good/" + test.name, "bad/" + test.name})
			if _, err := os.Stat(b.Abs("ran")); err == nil {
				t.Error("the file was run")
			}
		})
	}
}

func TestSyntaxSaysWhatItCouldNotCheck(t *testing.T) {
	b := newBench(t, "a.pl", "}", "a.py", "def")
	b.Env = []string{"PATH=" + b.Dir}
	result := b.says(`^a.pl: not checked.*a.py: not checked: python3 is not installed.*b.go: not checked: it does not exist$`, "syntax_check", "paths", []string{"a.pl", "a.py", "b.go"})
	b.equal(result.Get("passed"), false)
}

func TestScripts(t *testing.T) {
	b := newBench(t)
	b.says("Wrote", "script_create", "path", "a.bat", "content", "echo 한글\necho b")
	b.equal(b.read("a.bat"), "@chcp 65001 >nul\r\necho 한글\r\necho b\r\n")
	b.says("Wrote", "script_create", "path", "a.ps1", "content", "'한글'\r\n")
	b.equal(b.read("a.ps1"), "\uFEFF'한글'\r\n")
	b.says("Wrote", "script_create", "path", "bin/a.sh", "content", "echo one\r\n")
	b.refuses("line 2", "script_create", "path", "bin/a.sh", "content", "echo\nfi")
	b.refuses("must end in", "script_create", "path", "a.txt", "content", "x")
	if runtime.GOOS != "windows" {
		b.needs("bash")
		output, _ := exec.Command(b.Abs("bin/a.sh")).Output()
		b.equal(string(output), "one\n")
	}
}
