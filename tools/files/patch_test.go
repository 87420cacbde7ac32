package files_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"ax/dsl/value"
)

func TestPatchAsModelsWriteIt(t *testing.T) {
	const before, after = "a\n\nb\nc \nb\n", "a\n\nB\nc \nb\n"
	for name, patch := range map[string]string{
		"git":           "diff --git a/t b/t\nindex 1..2 100644\n--- a/t\n+++ b/t\n@@ -2,3 +2,3 @@\n \n-b\n+B\n c \n",
		"wrong numbers": "--- t\t2026-01-01\n+++ t\n@@ -40,9 +40,1 @@\n a\n\n-b\n+B\n\n\n",
		"chatty":        "Here it is:\n```diff\n--- a/t\n+++ b/t\n@@ ... @@\n-b\n+B\n c\n```\n- made it a capital\n",
		"by number":     "--- t.orig\r\n+++ t\r\n@@ -3 +3 @@\r\n-b\r\n+B\r\n",
		"begin patch":   "*** Begin Patch\n*** Update File: t\n@@ top\n a\n \n-b\n+B\n*** End Patch",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, "t", before)
			w.run("file_patch", "patch", patch)
			w.contains(".", "t="+after)
		})
	}
}

func TestPatchKeepsEncodingAndLineEnds(t *testing.T) {
	inEachEncoding(t, func(t *testing.T, stored func(string) string) {
		w := newWorkspace(t, "t", stored("하나\r\n둘\n셋\r\n넷"))
		w.run("file_patch", "path", "t", "patch", "@@\n 둘\n-셋\n+삼\n 넷\n+다섯\n")
		w.holds("t", stored("하나\r\n둘\n삼\r\n넷\r\n다섯"))
	})
}

func TestPatchIsAllOrNothing(t *testing.T) {
	w := newWorkspace(t, "a", "1\n", "b", "x\nx\n", "k", cp949("한글\n"))
	const first = "--- a/a\n+++ b/a\n@@\n-1\n+2\n"
	for patch, want := range map[string]string{
		"--- b\n+++ b\n@@\n-y\n+z\n":         "b: hunk 1: its lines are not in the file",
		"--- b\n+++ b\n@@\n-x\n+z\n":         "fits 2 places",
		"--- b\n+++ b\n@@\n+z\n":             "only + lines",
		"--- b\n+++ b\n@@\n x\nx\n+z\n":      `"x" must start with`,
		"--- /dev/null\n+++ b\n@@\n+z\n":     "b already exists",
		"--- b\n+++ /dev/null\n@@ -1\n-x\n":  "does not remove",
		"--- k\n+++ k\n@@\n-한글\n+😀\n":        "cannot hold",
		"--- gone\n+++ gone\n@@\n-x\n+y\n":   "gone: ",
		"--- a\n+++ a\n@@\n-2\n+3\n@@\n-2\n": "two hunks change line 1",
	} {
		w.refuses(want, "file_patch", "patch", first+patch)
	}
	w.holds("a", "1\n")
	w.run("file_patch", "patch", "--- /dev/null\n+++ \"b/\\355\\225\\234/n\"\n@@ -0,0 +1 @@\n+new\n\\ No newline at end of file\n"+
		"--- a/k\n+++ /dev/null\n@@ -1 +0,0 @@\n-한글\ndiff --git a/a b/c\nrename from a\nrename to c\n--- a/a\n+++ b/c\n@@\n-1\n+2\n")
	w.contains(".", "b=x\nx\n c=2\n 한/n=new")
}

func TestPatchUndoesDiff(t *testing.T) {
	random, w := rand.New(rand.NewPCG(1, 2)), newWorkspace(t)
	text := func() string {
		var lines []string
		for range 1 + random.IntN(25) {
			lines = append(lines, []string{"a", "b", "", " c", "-- d", "+e", "@@"}[random.IntN(7)])
		}
		return strings.Join(lines, "\n")
	}
	for range 150 {
		after := text()
		w.put("before", text())
		w.put("after", after)
		if diff := w.run("file_diff", "before", "before", "after", "after"); diff.Get("same") == false {
			w.run("file_patch", "path", "before", "patch", value.Field[string](diff, "text"))
			w.holds("before", after)
		}
	}
}

func FuzzPatch(f *testing.F) {
	f.Add("a\nb", "@@ -1,2 +1 @@\n a\n-b\n\\ No newline\n+c\n@@ -0,0 +1 @@\n+d\n")
	f.Fuzz(func(t *testing.T, content, patch string) {
		w := newWorkspace(t, "t", content)
		if _, err := w.try(t.Context(), "file_patch", "path", "t", "patch", patch); err != nil {
			if w.holds("t", content); strings.Contains(err.Error(), "internal error") {
				t.Error(err)
			}
		}
	})
}
