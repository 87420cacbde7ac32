package finder_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ax/internal/launcher/finder"
	"ax/internal/launcher/index"
	"ax/internal/store"
)

func TestUseAndFavouritesRankAndLast(t *testing.T) {
	must := func(errs ...error) {
		if t.Helper(); errors.Join(errs...) != nil {
			t.Fatal(errs)
		}
	}
	want := func(items []finder.Item, titles string) {
		var got []string
		for _, item := range items {
			got = append(got, item.Title)
		}
		if t.Helper(); strings.Join(got, ", ") != titles {
			t.Errorf("got %q, want %s", got, titles)
		}
	}
	root, now := t.TempDir(), time.Now()
	long := finder.PathItem(filepath.Join(root, "my quiz of last year.txt"), false)
	must(os.WriteFile(long.Target, nil, 0o600), os.WriteFile(filepath.Join(root, "quiz one.txt"), nil, 0o600))
	db, err := store.Open(filepath.Join(t.TempDir(), "ax.db"))
	must(err)
	defer db.Close()
	files, err := index.Scan(t.Context(), index.Scope{Folders: []string{root}})
	must(err)
	open := func() *finder.Finder {
		f, err := finder.New(db, files)
		must(err)
		f.Now = func() time.Time { return now }
		f.Offer(finder.App, []finder.Item{{Title: "Quiz Two", Target: "two"}, {Title: "계산기", Target: "calc", Aliases: []string{"Calculator"}}})
		return f
	}
	f := open()
	want(f.Search("quiz", 9), "Quiz Two, quiz one.txt, my quiz of last year.txt")
	want(f.Search("calcu", 9), "계산기")
	must(f.Used(long), f.Used(long), f.Used(long), f.Used(long))
	now = now.Add(time.Second)
	must(f.Used(finder.Item{Kind: finder.App, Target: "calc"}), f.SetFavourite(finder.Item{Kind: finder.App, Target: "calc"}, true))
	f = open()
	want(f.Search("quiz", 1), "my quiz of last year.txt")
	want(f.Recent(8), "계산기, my quiz of last year.txt")
	now = now.AddDate(1, 0, 0)
	want(f.Search("quiz", 1), "Quiz Two")
	f.Pin([]string{"quiz two", "no such app", long.Target})
	want(f.Favourites(), "Quiz Two, my quiz of last year.txt, 계산기")
	if f.SetFavourite(long, false) == nil {
		t.Error("a favourite of the configuration was said to be removed")
	}
	must(os.Remove(long.Target), f.Forget(finder.Item{Kind: finder.App, Target: "calc"}))
	want(f.Search("my quiz", 9), "")
	want(open().Recent(8), "")
}
