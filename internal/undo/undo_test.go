package undo

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"ax/internal/journal"
	"ax/tools"
)

// bench is a workspace, and a home for its runs.
type bench struct {
	*testing.T
	dir, home string
	key       cipher.AEAD
	runs      int
}

func newBench(t *testing.T) *bench {
	return &bench{T: t, dir: tools.Follow(t.TempDir()), home: t.TempDir()}
}

func (b *bench) must(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		b.Helper()
		b.Fatal(err)
	}
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) write(name, content string) {
	b.must(os.MkdirAll(filepath.Dir(b.path(name)), 0o777), os.WriteFile(b.path(name), []byte(content), 0o666))
}

func (b *bench) start() *Recorder {
	b.runs++
	writer, err := journal.Create(filepath.Join(b.home, fmt.Sprint(b.runs)))
	b.must(err)
	r := NewRecorder(Options{Journal: writer, Home: b.home, Seal: func() cipher.AEAD { return b.key }, Key: func() (cipher.AEAD, error) { return b.key, nil }})
	b.Cleanup(func() { _, _ = r.Close(), writer.Close() })
	return r
}

func begin(r *Recorder) *Step { return r.Step(func() error { return nil }) }

// crash leaves the journal as it is.
func crash(r *Recorder) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.closed, r.err = true, errors.New("crashed")
}

func (b *bench) undo(r *Recorder) (Summary, *Recorder) {
	_ = r.Close()
	dir := r.options.Journal.Dir()
	records, err := journal.Read(dir)
	b.must(err)
	ledger, err := Read(dir, records, r.options.Key)
	b.must(err)
	ledger.Recover(b.home)
	plan, err := ledger.Plan("", false)
	b.must(err)
	own := b.start()
	step := begin(own)
	b.must(plan.Apply(b.Context(), step))
	step.End()
	return plan.Summary(b.dir), own
}

func (b *bench) picture() map[string]string {
	all := map[string]string{}
	b.must(filepath.Walk(b.dir, func(path string, info fs.FileInfo, err error) error {
		content, _ := os.ReadFile(path)
		if target, err := os.Readlink(path); err == nil {
			content = []byte(target)
		}
		all[path] = fmt.Sprint(info.Mode(), " ", journal.Hash(content)[:8])
		return err
	}))
	return all
}

func TestUndoAndRedoGiveBackTheSameTree(t *testing.T) {
	names := rapid.SampledFrom([]string{"a", "b", "a/a", "a/b", "b/a", "a/a/가"})
	kinds := []string{"write", "write", "remove", "move", "mkdir"}
	if runtime.GOOS != "windows" {
		kinds = append(kinds, "chmod", "link")
	}
	rapid.Check(t, func(rt *rapid.T) {
		b := newBench(t)
		// A change that the OS refuses is part of the test.
		change := func(announce func(paths ...string)) {
			path, other := b.path(names.Draw(rt, "path")), b.path(names.Draw(rt, "other"))
			switch rapid.SampledFrom(kinds).Draw(rt, "kind") {
			case "write":
				announce(path)
				_, _ = os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(rapid.StringN(0, 2, 8).Draw(rt, "content")), 0o666)
			case "remove":
				announce(path + string(filepath.Separator))
				_ = os.RemoveAll(path)
			case "move":
				announce(path+string(filepath.Separator), other)
				_ = os.Rename(path, other)
			case "mkdir":
				announce(path)
				_ = os.MkdirAll(path, 0o777)
			case "chmod":
				announce(path)
				_ = os.Chmod(path, rapid.SampledFrom([]fs.FileMode{0o700, 0o755}).Draw(rt, "mode"))
			case "link":
				announce(path)
				_ = os.Symlink(b.path("target"), path)
			}
		}
		b.write("target", "linked to")
		for range rapid.IntRange(0, 5).Draw(rt, "before") {
			change(func(...string) {})
		}
		before, r, isWatched := b.picture(), b.start(), rapid.Bool().Draw(rt, "checkpoint")
		if isWatched {
			_, err := r.Checkpoint("start", b.dir, b.dir)
			b.must(err)
		}
		for range rapid.IntRange(1, 6).Draw(rt, "steps") {
			step := begin(r)
			change(func(paths ...string) {
				if isWatched && rapid.Bool().Draw(rt, "unannounced") {
					b.must(step.Command())
					return
				}
				for _, path := range paths {
					b.must(step.Preserve(path))
				}
			})
			step.End()
		}
		for _, want := range []map[string]string{before, b.picture()} {
			var summary Summary
			summary, r = b.undo(r)
			if diff := cmp.Diff(want, b.picture()); diff != "" || len(summary.Spared)+len(summary.Failed) > 0 {
				rt.Fatalf("%+v\n%s", summary, diff)
			}
		}
	})
}

func TestAfterACrashOnlyWhatChangedInTimeIsPutBack(t *testing.T) {
	b := newBench(t)
	for _, name := range []string{"torn", "edited", "untouched", "watched/gone"} {
		b.write(name, "original")
	}
	want, r := b.picture(), b.start()
	_, err := r.Checkpoint("start", b.dir, b.path("watched"))
	step := begin(r)
	b.must(err, step.Preserve(b.path("torn")), step.Preserve(b.path("edited")), step.Preserve(b.path("untouched")), step.Command())
	for _, name := range []string{"torn", "edited", ".ax-HALF.tmp", "watched/new"} {
		b.write(name, "half")
	}
	b.must(os.Remove(b.path("watched/gone")))
	crash(r)
	b.must(os.Chtimes(b.path("edited"), time.Time{}, time.Now().Add(time.Hour)))
	want[b.path("edited")] = b.picture()[b.path("edited")]

	summary, _ := b.undo(r)
	if diff := cmp.Diff(want, b.picture()) + cmp.Diff([]Spared{{"edited", ChangedSince}}, summary.Spared); diff != "" {
		t.Error(diff)
	}
}

func TestLargeCopiesAreEncryptedAndChecked(t *testing.T) {
	b := newBench(t)
	block, _ := aes.NewCipher(make([]byte, 32))
	b.key, _ = cipher.NewGCMWithRandomNonce(block)
	b.write("zebra", strings.Repeat("zebra", chunkSize))
	before, r := b.picture(), b.start()
	step := begin(r)
	b.must(step.Preserve(b.path("zebra")))
	b.write("zebra", strings.Repeat("horse", chunkSize))
	step.End()
	_, undone := b.undo(r)
	if diff := cmp.Diff(before, b.picture()); diff != "" {
		t.Fatal(diff)
	}
	b.must(filepath.WalkDir(b.home, func(path string, entry fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); bytes.Contains(content, []byte("zebra")) {
			t.Errorf("%s is not encrypted", path)
		}
		return err
	}))

	b.must(os.Truncate(packPath(undone.options.Journal.Dir()), 2*chunkSize))
	if summary, _ := b.undo(undone); !strings.Contains(fmt.Sprint(summary.Err()), "damaged") || !cmp.Equal(before, b.picture()) {
		t.Errorf("a damaged copy gave %+v", summary)
	}
}

func TestWhatIsTooLargeToSaveIsNeverRemoved(t *testing.T) {
	b := newBench(t)
	b.write("videos/huge", "")
	b.must(os.Truncate(b.path("videos/huge"), MostBytes+1))
	r := b.start()
	if _, err := r.Checkpoint("start", b.dir, b.dir); err == nil || !strings.Contains(err.Error(), "at most") {
		t.Errorf("got %v", err)
	}
	for _, move := range [][2]string{{"videos", "films"}, {"films/huge", "huge"}} {
		step := begin(r)
		b.must(step.Preserve(b.path(move[0])+string(filepath.Separator)), step.Preserve(b.path(move[1])), os.Rename(b.path(move[0]), b.path(move[1])))
		step.End()
	}
	if summary, _ := b.undo(r); len(summary.Removed) > 0 || len(summary.Spared) != 3 {
		t.Errorf("got %+v", summary)
	}
}

func TestEmptyFoldersThatAToolMakesOrMovesAreUndone(t *testing.T) {
	b := newBench(t)
	b.must(os.MkdirAll(b.path("old/empty"), 0o777))
	before, r := b.picture(), b.start()
	step := begin(r)
	call := &tools.Call{Dir: b.dir, Preserve: step.Preserve}
	b.must(call.Mkdir("new/deep"), call.Rename("old", "other/moved"))
	step.End()
	b.undo(r)
	if diff := cmp.Diff(before, b.picture()); diff != "" {
		t.Error(diff)
	}
}
