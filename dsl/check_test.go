package dsl_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"ax/dsl"
	"ax/dsl/source"
	"ax/dsl/value"
	"ax/tools"
	"ax/tools/data"
	"ax/tools/files"
)

// catalog serves playbooks from memory, and real tools.
type catalog map[string]string

var registry = tools.NewRegistry(files.Tools(), data.Tools())

func (c catalog) Playbook(ref, _ string) (dsl.Source, error) {
	text, found := c[ref]
	if isBuiltin := ref == "llm" || ref == "tabs/code" || strings.HasPrefix(ref, "gates/"); isBuiltin {
		text, found = "states: {nothing: }", true
	}
	if !found {
		return dsl.Source{}, fmt.Errorf("no playbook is called %q", ref)
	}
	return dsl.Source{ID: ref, Name: ref, Text: text}, nil
}

func (catalog) Tool(name string) (args, result *value.Type, err error) {
	tool, err := registry.Find(name)
	if err != nil {
		return nil, nil, err
	}
	return tool.Args(), tool.Result(), nil
}

type expectation struct {
	source.Pos
	message, fix string
}

// expectations takes the marks out of a playbook. Under a faulty line, "^ TEXT"
// gives the column and a part of the message, and "fix:LINE" the corrected line.
func expectations(marked string) (text string, wanted []expectation) {
	lines := 0
	for line := range strings.Lines(marked) {
		content := strings.TrimSpace(line)
		if message, isMark := strings.CutPrefix(content, "^ "); isMark {
			wanted = append(wanted, expectation{source.Pos{Line: lines, Column: utf8.RuneCountInString(line[:strings.Index(line, "^")]) + 1}, message, ""})
		} else if fix, isFix := strings.CutPrefix(content, "fix:"); isFix {
			wanted[len(wanted)-1].fix = strings.TrimSpace(fix)
		} else {
			text, lines = text+line, lines+1
		}
	}
	return text, wanted
}

func archives(t testing.TB) []*txtar.Archive {
	paths, _ := filepath.Glob("testdata/*.txtar")
	var all []*txtar.Archive
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, txtar.Parse(content))
	}
	if len(all) == 0 {
		t.Fatal("no test data")
	}
	return all
}

// TestFaults requires exactly the marked faults of each playbook in testdata, and so none of an unmarked one.
func TestFaults(t *testing.T) {
	for _, archive := range archives(t) {
		books, wanted := catalog{}, map[string][]expectation{}
		for _, file := range archive.Files {
			books[file.Name], wanted[file.Name] = expectations(string(file.Data))
		}
		for name, wanted := range wanted {
			t.Run(name, func(t *testing.T) {
				_, err := dsl.NewLibrary(books).Load(name, "")
				faults, _ := errors.AsType[source.Faults](err)
				if len(faults) != len(wanted) {
					t.Fatalf("got %d faults, want %d:\n%v", len(faults), len(wanted), err)
				}
				for i, want := range wanted {
					got := faults[i]
					if got.Pos != want.Pos || !strings.Contains(got.Message, want.message) || want.fix != "" && strings.TrimSpace(got.Fix) != want.fix {
						t.Errorf("want %+v, got\n%v", want, got)
					}
				}
			})
		}
	}
}

func TestLineEndsDoNotMoveFaults(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		text := strings.Join([]string{"states:", "  합계:", "    run: |", "      echo 한글 ${{ nope }}", ""}, end)
		_, err := dsl.NewLibrary(catalog{"p": text}).Load("p", "")
		if err == nil || !strings.HasPrefix(err.Error(), `p:4:19: unknown name "nope"`) {
			t.Errorf("%q: %v", end, err)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, archive := range archives(f) {
		for _, file := range archive.Files {
			text, _ := expectations(string(file.Data))
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		book, err := dsl.NewLibrary(catalog{"p": text}).Load("p", "")
		if err == nil && book.Mermaid() == "" {
			t.Error("no chart")
		}
		if faults, _ := errors.AsType[source.Faults](err); err != nil && (len(faults) == 0 || faults[0].Line < 1 || faults.Error() == "") {
			t.Errorf("an error without a place: %v", err)
		}
	})
}

func BenchmarkLoadLongPlaybook(b *testing.B) {
	for _, states := range []int{1000, 10_000} {
		var text strings.Builder
		text.WriteString("states:\n  s0: {run: echo}\n")
		for i := 1; i < states; i++ {
			fmt.Fprintf(&text, "  s%d:\n    run: echo ${{ states.s0.stdout }} ${{ states.s%d.stdout }}\n", i, i-1)
		}
		b.Run(fmt.Sprint(states), func(b *testing.B) {
			for b.Loop() {
				if _, err := dsl.NewLibrary(catalog{"p": text.String()}).Load("p", ""); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
