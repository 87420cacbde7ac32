package clips_test

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ax/internal/launcher/clips"
	"ax/internal/secret"
	"ax/internal/store"
)

func TestTheHistoryIsBoundedAndEncrypted(t *testing.T) {
	home, now := t.TempDir(), time.Now()
	db, err := store.Open(filepath.Join(home, "ax.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	open := func(key string) (*clips.History, error) {
		return clips.Open(db, secret.Vault{Home: home, Key: secret.GivenKey{Text: strings.Repeat(key, 64)}}, func() (clips.Bounds, error) { return clips.Bounds{Items: 3, Days: 2}, nil })
	}
	h, err := open("a")
	if err != nil {
		t.Fatal(err)
	}
	h.Now = func() time.Time { now = now.Add(time.Second); return now }
	want := func(query, previews string) []clips.Clip {
		t.Helper()
		listed, err := h.List(query, 10)
		var got []string
		for _, c := range listed {
			got = append(got, c.Preview)
		}
		if err != nil || strings.Join(got, "|") != previews {
			t.Fatalf("got %q, want %s: %v", got, previews, err)
		}
		return listed
	}
	var picture bytes.Buffer
	_ = png.Encode(&picture, image.NewGray(image.Rect(0, 0, 640, 480)))
	for _, content := range []clips.Content{{Text: "oldest"}, {Text: " 계좌 private-1234\n"}, {Text: "second"}, {PNG: picture.Bytes()}, {Text: " 계좌 private-1234\n"}, {Text: " "}} {
		if err := h.Add(content); err != nil {
			t.Fatal(err)
		}
	}
	if err := h.Add(clips.Content{Text: strings.Repeat("x", clips.LargestText+1)}); !errors.Is(err, clips.ErrTooLarge) {
		t.Errorf("a huge text: %v", err)
	}
	listed := want("", "계좌 private-1234|Image 640 × 480|second")
	want("ㄱㅈ", "계좌 private-1234")
	text, _ := h.Get(listed[0].ID)
	if copied, _ := h.Get(listed[1].ID); text.Text != " 계좌 private-1234\n" || !bytes.Equal(copied.PNG, picture.Bytes()) {
		t.Errorf("the copies came back changed: %q", text.Text)
	}
	files, _ := filepath.Glob(filepath.Join(home, "ax.db*"))
	for _, file := range files {
		if data, _ := os.ReadFile(file); bytes.Contains(data, []byte("private-1234")) {
			t.Errorf("%s holds a copy in the clear", file)
		}
	}
	if _, err := open("b"); err == nil {
		t.Error("another key opens the history")
	}
	_ = h.Remove(listed[2].ID)
	if _, err := h.Get(listed[2].ID); err == nil {
		t.Error("a removed copy is still stored")
	}
	want("", "계좌 private-1234|Image 640 × 480")
	now = now.AddDate(0, 0, 3)
	want("", "")
}
