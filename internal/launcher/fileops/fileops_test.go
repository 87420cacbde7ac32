package fileops_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"ax/internal/launcher/fileops"
)

func inScratch(t *testing.T) string {
	root := t.TempDir()
	t.Chdir(root)
	if err := os.CopyFS(root, fstest.MapFS{"a/보고 1%.txt": {Data: []byte("mine")}, "a/sub/x": {Data: []byte("x")}, "b/보고 1%.txt": {Data: []byte("theirs")}}); err != nil {
		t.Fatal(err)
	}
	return root
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if data, err := os.ReadFile(path); err != nil || !strings.Contains(string(data), want) {
		t.Errorf("%s holds %q, not %q: %v", path, data, want, err)
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	root := inScratch(t)
	b := filepath.Join(root, "b")
	if _, err := fileops.Move("a/보고 1%.txt", b); err == nil || !strings.Contains(err.Error(), "already has") {
		t.Errorf("a move onto a file: %v", err)
	}
	if _, err := fileops.Copy("a", filepath.Join(root, "a", "sub")); err == nil || !strings.Contains(err.Error(), "inside itself") {
		t.Errorf("a copy into itself: %v", err)
	}
	_, _ = fileops.Copy("a/보고 1%.txt", b)
	_, _ = fileops.Copy("a", b)
	moved, _ := fileops.Move("a/sub", b)
	for path, want := range map[string]string{"a/보고 1%.txt": "mine", "b/보고 1%.txt": "theirs", "b/보고 1% (2).txt": "mine", "b/a/sub/x": "x", moved + "/x": "x"} {
		holds(t, path, want)
	}
	if left, _ := os.ReadDir("b"); len(left) != 4 {
		t.Errorf("b holds %v", left)
	}
	if _, err := os.Stat("a/sub"); err == nil {
		t.Error("the moved folder is still there")
	}
}

func TestTrashKeepsTwoOfOneName(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the trash is the user's own")
	}
	t.Setenv("XDG_DATA_HOME", inScratch(t))
	for _, path := range []string{"a/보고 1%.txt", "b/보고 1%.txt", "absent"} {
		if err := fileops.Trash(t.Context(), path); (err != nil) != (path == "absent") {
			t.Errorf("%s: %v", path, err)
		}
	}
	holds(t, "Trash/files/보고 1%.txt", "mine")
	holds(t, "Trash/files/보고 1% (2).txt", "theirs")
	holds(t, "Trash/info/보고 1% (2).txt.trashinfo", "/b/%EB%B3%B4%EA%B3%A0%201%25.txt\nDeletionDate=2")
	if records, _ := os.ReadDir("Trash/info"); len(records) != 2 {
		t.Errorf("the records are %v", records)
	}
}
