package project

import (
	"testing"

	"ax/tools"
)

func FuzzFailures(f *testing.F) {
	for _, seed := range []string{
		`{"Action":"output","Package":"p","Test":"T","Output":"    a_test.go:3: no\n"}` + "\n" + `{"Action":"fail","Package":"p","Test":"T"}`,
		"FAIL: test_a (t.T)\n---\n  File \"a.py\", line 3\nAssertionError\nRan 1 test in 0s\n\nOK",
		"____ test_a ____\nE  no\na.py:3: Error\n1 failed, 2 passed", "  ● a › b\n\n    no\n    at (a.js:3:1)\nTests: 1 passed",
		"---- a stdout ----\nthread 'a' panicked at a.rs:3:1:\nno", "[ERROR] A.java:[3,1] no\na.cs(3,1): error CS1: no [a.csproj]",
	} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, printed string) {
		for _, name := range []string{"go", "node"} {
			r := reader{ctx: t.Context(), call: &tools.Call{Dir: dir}, project: &Project{Kind: name, Dir: dir, kind: &kind{name: name}}}
			if r.read(printed); len(r.failures) > mostFailures {
				t.Fatalf("%d failures", len(r.failures))
			}
			for _, failure := range r.failures {
				if failure.Line < 0 {
					t.Fatalf("%+v", failure)
				}
			}
		}
	})
}
