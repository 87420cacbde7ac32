package fileops

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"
)

func TestAMoveBetweenDrivesLeavesWhatWasWrittenMeanwhile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.CopyFS("from", fstest.MapFS{"still/a": {}, "open/draft": {}, "inbox/old": {}}); err != nil {
		t.Fatal(err)
	}
	copied, err := copyWhole("from", "to")
	for _, path := range []string{"from/open/draft", "from/inbox/new"} {
		if err != nil || os.WriteFile(path, []byte("saved during the copy"), 0o600) != nil {
			t.Fatal(path, err)
		}
	}
	if copied.remove() == nil {
		t.Error("nothing tells of what was left")
	}
	left, _ := fs.Glob(os.DirFS("."), "*/*/*")
	if want := []string{"from/inbox/new", "from/open/draft", "to/inbox/old", "to/open/draft", "to/still/a"}; !slices.Equal(left, want) {
		t.Errorf("the files are %q, and not %q", left, want)
	}
	if _, err := os.Stat(filepath.Join("from", "still")); err == nil {
		t.Error("a folder that was moved whole is still there")
	}
}
