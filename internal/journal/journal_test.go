package journal

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"ax/dsl/value"
)

type fataler interface {
	Helper()
	Fatal(...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func describe(kind Kind, key string, v any) string { return fmt.Sprintf("%s %q %q", kind, key, v) }

func described(t fataler, records []Record) (all []string) {
	for _, r := range records {
		v, err := r.Value()
		must(t, err)
		all = append(all, describe(r.Kind, r.Key, v))
	}
	return all
}

func create(t *testing.T) *Writer {
	w, err := Create(filepath.Join(t.TempDir(), "run"))
	must(t, err)
	return w
}

func add(t fataler, w *Writer, kind Kind, key, text string) string {
	_, err := w.Append(kind, key, value.Encode(nil, text))
	must(t, err)
	return describe(kind, key, text)
}

func TestEveryCutIsAPrefix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var data []byte
		var written []string
		for range rapid.IntRange(1, 4).Draw(t, "records") {
			kind := rapid.SampledFrom([]Kind{Start, Result, Event, End}).Draw(t, "kind")
			key, text := rapid.String().Draw(t, "key"), rapid.String().Draw(t, "text")
			data, written = appendLine(data, kind, key, value.Encode(nil, text)), append(written, describe(kind, key, text))
		}
		for cut := range len(data) + 1 {
			records, sound, ok := parse(data[:cut], "")
			want := written[:bytes.Count(data[:cut], []byte("\n"))]
			if got := described(t, records); !ok || !slices.Equal(got, want) || sound != bytes.LastIndexByte(data[:cut], '\n')+1 {
				t.Fatalf("cut at %d: ok is %v, %d bytes are sound, and the records are %q", cut, ok, sound, got)
			}
		}
	})
}

func TestOpenAppendsAfterATornTail(t *testing.T) {
	// A power cut may leave zeros, or later blocks without the earlier ones.
	for _, tail := range []string{"0a1b2c3d\tresu", strings.Repeat("\x00", 4096), "\x00\x00\n" + string(appendLine(nil, Result, "later", []byte("1")))} {
		w := create(t)
		want := []string{add(t, w, Header, "", "first")}
		must(t, w.Flush())
		_, err := w.file.WriteString(tail)
		must(t, errors.Join(err, w.Close()))

		w, _, err = Open(w.Dir())
		must(t, err)
		want = append(want, add(t, w, Start, "next", "second"))
		must(t, w.Close())
		records, err := Read(w.Dir())
		if must(t, err); !slices.Equal(described(t, records), want) {
			t.Errorf("after %.20q the records are %q", tail, described(t, records))
		}
	}
}

func TestDamageIsRefusedAndLeftAlone(t *testing.T) {
	w := create(t)
	add(t, w, Header, "", "first")
	add(t, w, Result, "a", "second")
	add(t, w, Start, "b", "third")
	must(t, w.Close())
	path := filepath.Join(w.Dir(), fileName)
	whole, err := os.ReadFile(path)
	must(t, err)
	for at := range bytes.LastIndexByte(whole[:len(whole)-1], '\n') {
		damaged := slices.Clone(whole)
		damaged[at] ^= 4
		must(t, os.WriteFile(path, damaged, 0o600))
		if _, _, err := Open(w.Dir()); err == nil || !strings.Contains(err.Error(), "is damaged at line") {
			t.Fatalf("with byte %d changed: %v", at, err)
		}
		if after, _ := os.ReadFile(path); !bytes.Equal(after, damaged) {
			t.Fatalf("with byte %d changed, Open altered the file", at)
		}
	}
}

func TestLargeValuesGoToBlobs(t *testing.T) {
	w := create(t)
	large := strings.Repeat("가", blobSize)
	want := []string{add(t, w, Result, "a", large), add(t, w, Result, "b", large)}
	must(t, w.Close())
	records, err := Read(w.Dir())
	must(t, err)
	blobs, _ := filepath.Glob(filepath.Join(w.Dir(), blobFolder, "*"))
	if len(blobs) != 1 || !slices.Equal(described(t, records), want) {
		t.Fatalf("the values did not come back from one blob: %v", blobs)
	}
	must(t, os.WriteFile(blobs[0], []byte(`"other"`), 0o600))
	if _, err := records[0].Value(); err == nil {
		t.Error("a changed blob was taken for the value")
	}
}

func TestOneWriterAtATime(t *testing.T) {
	w := create(t)
	isHeld := func() (held bool) {
		must(t, Inspect(w.Dir(), func(found bool) error { held = found; return nil }))
		return held
	}
	if _, _, err := Open(w.Dir()); !errors.Is(err, ErrHeld) || !isHeld() {
		t.Errorf("a second Open gave %v", err)
	}
	if must(t, w.Close()); isHeld() {
		t.Error("it is still held")
	}
}

func TestSyncCoversTheCallersRecord(t *testing.T) {
	w := create(t)
	var writers sync.WaitGroup
	for i := range 32 {
		writers.Go(func() {
			key := fmt.Sprint(i)
			_, _ = w.Append(Start, key, []byte("1"))
			syncErr := w.Sync()
			records, err := Read(w.Dir())
			if errors.Join(syncErr, err) != nil || !slices.ContainsFunc(records, func(r Record) bool { return r.Key == key }) {
				t.Errorf("record %s is not in the file: %v, %v", key, syncErr, err)
			}
		})
	}
	writers.Wait()
	must(t, w.Close())
}

// FuzzParse also gives each line a right checksum, to get past that check.
func FuzzParse(f *testing.F) {
	f.Add(appendLine(appendLine(nil, Header, "", []byte(`{"format":1}`)), Start, "a\t[1]", []byte(`"x"`)))
	f.Add([]byte("00000000\tresult\t1\t\"k\"\t[1,2.5,null]\ntorn\n00000000\tend\t2\t\"\"\t{}\n"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		signed := slices.Clone(raw)
		for line := range bytes.SplitSeq(signed, []byte("\n")) {
			if len(line) > checksumWidth {
				writeChecksum(line[:checksumWidth], line[checksumWidth:])
			}
		}
		for _, data := range [][]byte{raw, signed} {
			records, sound, _ := parse(data, "")
			again, length, ok := parse(appendLine(slices.Clone(data[:sound]), End, "", []byte("1")), "")
			if !ok || length <= sound || len(again) != len(records)+1 || len(records) != bytes.Count(data[:sound], []byte("\n")) {
				t.Fatalf("the sound part of %q cannot be continued", data)
			}
			for _, r := range records {
				if !bytes.HasPrefix(r.payload, []byte("@")) {
					_, _ = r.Value() // it may refuse, but not panic
				}
			}
		}
	})
}
