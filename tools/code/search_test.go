package code_test

import (
	"fmt"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/internal/git"
	"ax/internal/project/outline"
)

func TestSearchRanks(t *testing.T) {
	b := newBench(t,
		"a.md", "Call ParseConfig.\n",
		"a_test.go", "package a\nfunc TestParseConfig() {}\n",
		"b.go", "package a\nfunc main() {\n\tParseConfig()\n\t// parse the config\n}\n",
		"y.py", "def parse_config(): pass\n",
		"z.go", "package a\n\nfunc ParseConfig() {}\n",
		".gitignore", "out/\n", "out/z.go", "package a\nfunc ParseConfig() {}\n")
	b.says(`^z.go:3: [^\n]*definition\]\ny.py:1[^\n]*\na_test.go:2[^\n]*\nb.go:3[^\n]*\na.md:1[^\n]*\nb.go:4[^\n]*$`, "code_search", "query", "func ParseConfig")
	b.says(`^y.py:1[^\n]*\nand 5 more$`, "code_search", "query", "parse_config", "limit", 1)
	b.refuses("needs a name", "code_search", "query", "()")
}

func TestOutline(t *testing.T) {
	b := newBench(t)
	for name, test := range map[string][2]string{
		"a.go":   {"package a\nconst (\n\tA = 1\n)\nfunc (s *S) F() {\n\tvar x int\n}\ntype S int\n", "A 3-3, F 5-7, S 8-8"},
		"a.py":   {"N = 1\nclass 계산:\n    \"\"\"\n    def no(): pass\n    \"\"\"\n    async def f(\n        a,\n    ):\n        x = 1\n", "N 1-1, 계산 2-9, f 6-9"},
		"a.ts":   {"export const f = async (a) => {\n  if (a) {\n  }\n}\nexport class C {\n  private m(a: string): void {\n    g(a)\n  }\n}\ntype T = 1\n", "f 1-4, C 5-9, m 6-8, T 10-10"},
		"a.rs":   {"pub struct S;\nimpl<T> Tr for S {\n    pub const fn new() {\n    }\n}\nconst N: u8 = 1;\n", "S 1-1, S 2-5, new 3-4, N 6-6"},
		"a.java": {"public class A {\n  private int n = f();\n  public List<String> f(int a) throws E {\n    return g(a,\n      b);\n  }\n}\n", "A 1-7, n 2-2, f 3-6"},
		"a.cs":   {"class A\n{\n    public int N { get; set; }\n    static void F()\n    {\n        var x = new B(\n            1);\n    }\n}\n", "A 1-9, N 3-3, F 4-8"},
		"cr.py":  {"def f():\r  pass\r", "f 1-2"},
		"a.c":    {"#define N 1\nstatic struct s *f(void)\n{\n\tstruct s x;\n}\n", "N 1-1, f 2-5"},
	} {
		b.write(name, test[0])
		var got []string
		for _, s := range value.Field[[]any](b.says("", "code_outline", "path", name), "symbols") {
			symbol := s.(value.Map)
			got = append(got, fmt.Sprint(symbol.Get("name"), " ", symbol.Get("line"), "-", symbol.Get("end")))
		}
		if strings.Join(got, ", ") != test[1] {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func FuzzReaders(f *testing.F) {
	f.Add("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1 +1,2 @@\n-a\n+b\n\n")
	f.Add("package a\nfunc (\nclass A {\n def f(): \"\"\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		if patch := git.Parse(text); len(patch.Files) > strings.Count(text, "\n")+1 {
			t.Error("more files than lines")
		}
		for _, name := range []string{"a.go", "a.py", "a.java"} {
			for _, s := range outline.Of(name, text) {
				if s.Line < 1 || s.End < s.Line {
					t.Errorf("%s: %+v", name, s)
				}
			}
		}
	})
}
