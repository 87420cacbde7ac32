package local

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine"
	"ax/internal/journal"
	"ax/tools"
)

// world is one playbook and its tools. Each tool returns its key; the one called change changes the world.
type world struct {
	playbook string

	mutex     sync.Mutex
	performed []string
}

func (w *world) Playbook(ref, _ string) (dsl.Source, error) {
	return dsl.Source{ID: ref, Name: ref, Text: w.playbook}, nil
}

func (*world) Tool(string) (args, result *value.Type, err error) {
	return value.MapType(value.AnyType), value.StringType, nil
}

func (*world) Describe(effect engine.Effect) string { return effect.Name }

func (*world) Skipped(engine.Effect) any { return nil }

func (w *world) Perform(_ context.Context, effect engine.Effect, run tools.Run) engine.Outcome {
	if effect.Name == "change" && run.Touch() != nil {
		return engine.Outcome{}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.performed = append(w.performed, effect.Key)
	return engine.Outcome{Value: effect.Key}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// session goes on with the run in dir.
func (w *world) session(t *testing.T, dir string, doubts Doubts) (engine.Result, error) {
	writer, records, err := journal.Open(dir)
	must(t, err)
	defer writer.Close()
	history, err := NewHistory(records)
	must(t, err)
	library := dsl.NewLibrary(w)
	book, err := library.Load("main", "")
	must(t, err)
	w.performed = nil
	return engine.Run(t.Context(), New(writer, history, Options{Nodes: w, Doubts: doubts}), library, engine.Job{Playbook: book})
}

func newRun(t *testing.T) (dir string) {
	dir = filepath.Join(t.TempDir(), "run")
	writer, err := journal.Create(dir)
	must(t, err)
	must(t, writer.Close())
	return dir
}

func TestResumeFromEveryByte(t *testing.T) {
	w := &world{playbook: `states:
  읽기: {tool: look}
  both: {tool: change, for_each: '[1, 2]', concurrency: 2}
  last: {tool: look}
outputs: ${{ [states.읽기, states.both, states.last] }}
`}
	dir := newRun(t)
	unbroken, err := w.session(t, dir, Park)
	must(t, err)
	all := slices.Sorted(slices.Values(w.performed))
	if len(all) != 4 {
		t.Fatalf("the unbroken run performed %v", all)
	}
	path := filepath.Join(dir, "journal")
	whole, err := os.ReadFile(path)
	must(t, err)
	for cut := range len(whole) + 1 {
		kept := string(whole[:cut])
		var doubted, left []string
		for _, key := range all {
			if !hasLine(kept, journal.Result, key) {
				if left = append(left, key); hasLine(kept, journal.Start, key) {
					doubted = append(doubted, key)
				}
			}
		}
		must(t, os.WriteFile(path, whole[:cut], 0o600))
		result, err := w.session(t, dir, Park)
		performed := w.performed
		var parked []string
		for _, doubt := range result.Waits.Doubts {
			parked = append(parked, doubt.Key)
		}
		if err == nil && len(parked) > 0 {
			result, err = w.session(t, dir, Redo)
			performed = append(performed, w.performed...)
		}
		if slices.Sort(performed); err != nil || !slices.Equal(parked, doubted) || !slices.Equal(performed, left) || !value.Equal(result.Outputs, unbroken.Outputs) {
			t.Fatalf("cut at %d: in doubt %v, want %v; performed %v, want %v; outputs %v; error %v", cut, parked, doubted, performed, left, result.Outputs, err)
		}
	}
}

// hasLine reads a journal's text by other means than its parser.
func hasLine(text string, kind journal.Kind, key string) bool {
	for line := range strings.Lines(text) {
		if fields := strings.Split(line, "\t"); strings.HasSuffix(line, "\n") && fields[1] == string(kind) && fields[3] == `"`+key+`"` {
			return true
		}
	}
	return false
}

func TestReplayRefusesAnotherRequest(t *testing.T) {
	w, dir := &world{playbook: "states:\n  a: {tool: look, with: {at: 1}}\n"}, newRun(t)
	_, err := w.session(t, dir, Park)
	must(t, err)
	w.playbook = strings.Replace(w.playbook, "1", "2", 1)
	if _, err := w.session(t, dir, Park); !errors.Is(err, ErrChanged) || len(w.performed) > 0 {
		t.Fatalf("it performed %v, and gave %v", w.performed, err)
	}
}

// A model call costs money even though it changes nothing, so none may start once its result could not be kept.
func TestNothingStartsAfterAFailedWrite(t *testing.T) {
	dir := newRun(t)
	writer, _, err := journal.Open(dir)
	must(t, err)
	defer writer.Close()
	must(t, os.WriteFile(filepath.Join(dir, "blobs"), nil, 0o600)) // in the way of the folder
	if _, err := writer.Append(journal.Object, "large", make([]byte, 1<<20)); err == nil {
		t.Fatal("the write did not fail")
	}
	history, err := NewHistory(nil)
	must(t, err)
	w := &world{}
	if _, err := New(writer, history, Options{Nodes: w}).Do(t.Context(), engine.Effect{Key: "a", Name: "look"}); err == nil || len(w.performed) > 0 {
		t.Fatalf("it performed %v, and gave %v", w.performed, err)
	}
}
