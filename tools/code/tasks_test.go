package code_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"ax/dsl/value"
	"ax/internal/project"
)

const (
	goModule = "module m\n\ngo 1.22\n"
	goTests  = "package m\n\nimport \"testing\"\n\nfunc TestOld(t *testing.T) { t.Run(\"a\", func(t *testing.T) { t.Error(\"always\") }) }\n" +
		"func TestOne(t *testing.T) { _ = 1 / One() }\n"
)

func TestGoProject(t *testing.T) {
	b := newRepo(t, "m/go.mod", goModule, "m/m.go", "package m\n\nfunc One() int { return 1 }\n", "m/m_test.go", goTests, "m/cmd/main.go", "package main\n\nfunc main() {}\n")
	b.needs("go")
	b.says(`go project in m\n  build: go build.*3 \.go`, "project_info")
	b.refuses("one of: m", "build_run")
	b.refuses("not an option", "test_loop", "path", "m", "filter", "-exec=x")
	b.equal(b.says("^Passed", "build_run", "path", "m/cmd").Get("passed"), true)
	b.says("^1 test passed", "test_loop", "path", "m", "filter", "TestOne")
	b.equal(b.says("^No tests", "test_loop", "path", "m", "filter", "Missing").Get("passed"), false)
	b.equal(b.git("status", "--porcelain"), "")

	b.started = time.Now().Add(-20 * time.Millisecond) // a file system's clock lags
	b.write("m/m.go", "package m\nfunc One() int { return 0 }\n")
	b.says(`m/m_test.go:5: TestOld/a: always \(it failed before this run too\)\nm/m_test.go:6: TestOne: panic: [^(]*$`, "test_loop", "path", "m", "compare", true)
	b.says(`^Not formatted:\nm/m.go$`, "format_run", "path", "m", "check", true)
	var preserved []string
	b.Preserve = func(path string) error {
		preserved = append(preserved, b.read(path))
		return nil
	}
	b.says(`^Formatted:\nm/m.go$`, "format_run", "path", "m")
	b.equal(b.read("m/m.go"), "package m\n\nfunc One() int { return 0 }\n")
	b.equal(slices.Equal(preserved, []string{"package m\nfunc One() int { return 0 }\n"}), true)

	b.write("m/cmd/main.go", "package main\n\nfunc main() {\n\treturn\n\tprintln()\n}\n")
	b.says(`\nm/cmd/main.go:5: unreachable code$`, "lint_run", "path", "m")
	b.write("m/cmd/main.go", "package main\n\nvar _ = x\n")
	b.says(`\nm/cmd/main.go:3: undefined: x$`, "build_run", "path", "m")
}

func TestOtherToolchains(t *testing.T) {
	for _, test := range []struct {
		program, tool, want string
		files               []string
	}{
		{"python3", "test_loop", `\ntests/test_a.py:4: (A\.)?test_a: [^\n]*한글$`, []string{
			"tests/test_a.py", "import unittest\nclass A(unittest.TestCase):\n  def test_a(self):\n    self.fail('한글')\n"}},
		{"npm", "test_loop", `\na.test.js:2: fails: [^\n]*boom'?$`, []string{
			"package.json", `{"scripts": {"test": "node --test"}}`, "a.test.js", "\nrequire('node:test')('fails', () => { throw Error('boom') })"}},
		{"cargo", "test_loop", `\nsrc/lib.rs:2: fails: boom$`, []string{
			"Cargo.toml", "[package]\nname = \"a\"\nversion = \"0.1.0\"\n[lib]\ndoctest = false\n", "src/lib.rs", "#[test]\nfn fails() { panic!(\"boom\") }"}},
	} {
		t.Run(test.program, func(t *testing.T) {
			b := newBench(t, test.files...)
			b.needs(test.program)
			b.asModel()
			b.says("^1 failure[^\n]*"+test.want, test.tool)
		})
	}
}

// The runners that take long to start, or need packages, are stood in for by a script that prints as they do.
func TestRunnersOutput(t *testing.T) {
	for _, test := range []struct{ marker, program, source, printed, want string }{
		{"pom.xml", "mvn", "src/ATest.java", "[ERROR] a.ATest.adds -- Time elapsed: 0.01 s <<< FAILURE!\njava.lang.AssertionError: no\n\tat org.junit.Assert.fail(Assert.java:89)\n\tat a.ATest.adds(ATest.java:4)\n\n[INFO]",
			"src/ATest.java:4: a.ATest.adds: java.lang.AssertionError: no"},
		{"pom.xml", "mvn", "src/A.java", "[ERROR] $PWD/src/A.java:[2,5] cannot find symbol\n[ERROR] $PWD/src/A.java:[2,5] cannot find symbol", "src/A.java:2: cannot find symbol"},
		{"build.gradle", "gradle", "src/ATest.java", "ATest > adds FAILED\n    java.lang.AssertionError at ATest.java:4\n\n1 test completed", "src/ATest.java:4: ATest > adds: java.lang.AssertionError at ATest.java:4"},
		{"a.csproj", "dotnet", "A.cs", "$PWD/A.cs(2,9): error CS0103: No x [$PWD/a.csproj]", "A.cs:2: error CS0103: No x"},
		{"a.csproj", "dotnet", "A.cs", "  Failed A.Adds [3 ms]\n  Error Message:\n   Values differ\n  Stack Trace:\n     at A.Adds() in $PWD/A.cs:line 7\n\nFailed!  - Failed: 1", "A.cs:7: A.Adds: Values differ"},
		{"package.json", "npm", "a.js", "FAIL ./a.js\n  ● sum › adds\n\n    Expected: 3\n\n    > 2 | expect\n      at Object.toBe (a.js:2:9)\n\nTest Suites: 1 failed", "a.js:2: sum › adds: Expected: 3"},
		{"package.json", "npm", "a.js", " FAIL  a.js > sum > adds\nAssertionError: no\n ❯ a.js:2:9\n⎯⎯[1/1]⎯", "a.js:2: sum > adds: AssertionError: no"},
		{"package.json", "npm", "a.js", "  1) top\n  sum\n    2) adds\n  0 passing\n  1 failing\n\n  1) sum\n       adds:\n     Error: no\n      at Context.x (a.js:2:9)", "a.js:2: sum adds: Error: no"},
		{"package.json", "npm", "a.js", "something else\nwent wrong", "something else\nwent wrong"},
	} {
		t.Run(test.program, func(t *testing.T) {
			b := newBench(t, test.marker, `{"scripts": {"test": "x"}}`, test.source, "", "fake/"+test.program, "#!/bin/sh\ncat <<END\n"+test.printed+"\nEND\nexit 1\n")
			b.needs("/bin/sh")
			b.Env = []string{"PATH=" + b.Abs("fake") + ":" + os.Getenv("PATH")}
			b.says("^1 failure[^\n]*\n"+test.want+"$", "test_loop")
		})
	}
}

func TestAHangIsAFailure(t *testing.T) {
	b := newBench(t, "pom.xml", "", "mvnw", "#!/bin/sh\nsleep 60\n")
	b.needs("/bin/sh")
	b.says("did not end within 100ms", "test_loop", "timeout", "100ms")
}

func TestOldFailuresAreFindingsOnlyIfTheTaskIsToMendThem(t *testing.T) {
	b := newBench(t)
	old := project.Failure{File: "a_test.go", Test: "TestOld/x", Old: true}
	for task, want := range map[string]int{
		"Add a flag": 0, "Fix the typo in the README and add a test": 0, "테스트를 추가해 줘": 0, "Fix the failing test TestMended": 0,
		"Fix the failing tests": 1, "make the tests pass": 1, "TestOld is wrong": 1, "TestOld를 봐 줘": 1, "fix a_test.go": 1, "빌드가 안 돼": 1,
	} {
		result, err := b.try("code_findings", "task", task, "failures", []project.Failure{old}, "earlier", []project.Failure{old, {Test: "TestMended"}})
		if got := len(value.Field[[]any](result, "findings")); err != nil || got != want {
			t.Errorf("%q: %d findings, %v", task, got, err)
		}
	}
}
