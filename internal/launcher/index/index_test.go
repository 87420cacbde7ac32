package index

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ax/internal/launcher/fuzzy"
)

func create(t *testing.T, root string, names ...string) {
	for _, name := range names {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func search(x *Index, root, query string, limit int) (names []string) {
	for _, hit := range x.Search(fuzzy.Parse(query), limit, nil) {
		names = append(names, filepath.ToSlash(strings.TrimPrefix(hit.Path, root)))
	}
	return names
}

func TestSearchAndWhatIsLeftOut(t *testing.T) {
	root := t.TempDir()
	create(t, root, "영업/2027/보고서.docx", "인사/보고서.docx", ".git/보고서", "node_modules/보고서", "~$보고서.docx", "보고서.BAK")
	x, err := Scan(t.Context(), Scope{[]string{root, filepath.Join(root, "인사")}, []string{"*.bak"}})
	if err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]string{"ㅂㄱㅅ": "/인사/보고서.docx /영업/2027/보고서.docx", "영업 보고": "/영업/2027/보고서.docx", "영업": "/영업", "영업/2027": "/영업/2027"} {
		if got := strings.Join(search(x, root, query, 9), " "); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

func TestAStoredIndexFollowsChanges(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		home, root := t.TempDir(), t.TempDir()
		scope := Scope{Folders: []string{root}}
		path := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"zq", "zq1", "b zq"}), 1, 3), func(parts []string) string { return filepath.Join(root, filepath.Join(parts...)) })
		x := Open(home, scope)
		for range 8 {
			switch at := path.Draw(r, "path"); rapid.IntRange(0, 5).Draw(r, "change") {
			case 0:
				_ = os.RemoveAll(at)
			case 1:
				_ = os.Rename(at, path.Draw(r, "to"))
			case 2:
				_ = os.WriteFile(at, nil, 0o600)
			case 3:
				if err := x.save(); err != nil {
					r.Fatal(err)
				}
				x.Close()
				x = Open(home, scope)
			default:
				_ = os.MkdirAll(at, 0o700)
			}
			_ = x.sweep(t.Context(), changedFolders, func() {})
			var want []string
			_ = filepath.WalkDir(root, func(path string, _ os.DirEntry, _ error) error {
				want = append(want, filepath.ToSlash(strings.TrimPrefix(path, root)))
				return nil
			})
			got := search(x, root, "zq", 100)
			if best := search(x, root, "zq", 2); !slices.Equal(best, got[:min(2, len(got))]) {
				r.Fatalf("the best two are %q, of %q", best, got)
			}
			slices.Sort(got)
			if slices.Sort(want); !slices.Equal(got, want[1:]) {
				r.Fatalf("got %q, want %q", got, want[1:])
			}
		}
		x.Close()
	})
}

func TestADamagedFileIsMadeAgain(t *testing.T) {
	home, root := t.TempDir(), t.TempDir()
	create(t, root, "a/plan.txt")
	scope := Scope{Folders: []string{root}}
	x, _ := Current(t.Context(), home, scope)
	if got := search(Open(home, scope), root, "plan", 9); len(got) != 1 {
		t.Fatalf("the stored index gives %q", got)
	}
	if got := search(Open(home, Scope{Folders: []string{home}}), root, "plan", 9); got != nil {
		t.Errorf("another scope gives %q", got)
	}
	whole, _ := os.ReadFile(x.file)
	for at := range whole {
		if x.decode(slices.Clone(whole[:at])) != nil {
			t.Fatalf("%d bytes of %d load", at, len(whole))
		}
		damaged := slices.Clone(whole)
		damaged[at] ^= 0xff
		if loaded := x.decode(damaged); loaded != nil {
			search(&Index{table: loaded}, root, "a plan", 9) // it must not panic
		}
	}
}

func TestAFullIndexKeepsTheShallowest(t *testing.T) {
	root := t.TempDir()
	create(t, root, "a/b/zq1", "a/zq2", "zq3")
	x := newIndex(Scope{Folders: []string{root}})
	x.most = 5
	_ = x.sweep(t.Context(), changedFolders, func() {})
	if size, full := x.Size(); size != 5 || !full || fmt.Sprint(search(x, root, "zq", 9)) != "[/zq3 /a/zq2]" {
		t.Errorf("%d entries: %q", size, search(x, root, "zq", 9))
	}
}

func TestWakingFindsANewFileAndEndingSavesIt(t *testing.T) {
	home, root := t.TempDir(), t.TempDir()
	create(t, root, "old.txt")
	x := Open(home, Scope{Folders: []string{root}})
	ctx, stop := context.WithCancel(t.Context())
	notices, ended := make(chan error, 100), make(chan struct{})
	go func() { defer close(ended); x.Keep(ctx, func(err error) { notices <- err }) }()
	<-notices
	create(t, root, "sub/fresh.txt")
	for x.Wake(); search(x, root, "fresh.txt", 1) == nil; {
		select {
		case <-notices:
		case <-time.After(time.Minute):
			t.Fatal("the new file was not noticed")
		}
	}
	stop()
	if <-ended; search(Open(home, Scope{Folders: []string{root}}), root, "fresh.txt", 1) == nil {
		t.Error("it was not saved")
	}
}
