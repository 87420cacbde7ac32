package source

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestOddButValidYAMLHasNoFaults(t *testing.T) {
	for _, text := range []string{
		"- Kim's: 3", "- Kim's team: Lee's", `- 27" wide: 3`, "- size (cm: 3", "- a[: 1", "- ${{: 1",
		"a: 'x\u2028  y'\nb: 1\nc: '!x'\nd:  !!str 2", "a: |\n  x\u0085  y\nb: c\n---\n",
	} {
		if faults := Parse("f", text).Faults(); len(faults) > 0 {
			t.Errorf("%q: %v", text, faults)
		}
	}
}

func TestCodeThatAColonCutsIsReported(t *testing.T) {
	for _, text := range []string{`- a == "x: y"`, `- a == 'it: is'`, "- f(a ? b: c) # why", "- ${{ a ? b: c }}", "x: 'a\u2028  b'\ny:\n- a == \"x: y\""} {
		if faults := Parse("f", text).Faults(); len(faults) != 1 || faults[0].Message != colonMessage {
			t.Errorf("%q: %v", text, faults)
		}
	}
}

// TestWhatALibraryWritesIsReadUnchanged leaves out the one form that is truly ambiguous, a key in a list that its value closes.
func TestWhatALibraryWritesIsReadUnchanged(t *testing.T) {
	pieces := []string{"a", "한글", " ", "\n", "\t", "#", " #", ": ", "- ", "${{ x", "'", `"`, `C:\temp`, "*", "!", "&", "(", "[", "{", ",", "\u2028", "\u0085", "\u3000", "\u00a0", "|", "?"}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (s string) {
		for range 1 + random.IntN(3) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 3000 {
		written, err := yaml.Marshal(map[string]any{"k" + text(): text(), "list": []any{text(), map[string]any{"k" + text(): 1}}})
		var want, got any
		if err != nil || yaml.Unmarshal(written, &want) != nil {
			continue
		}
		file := Parse("f", string(written))
		if len(file.Faults()) > 0 || file.Root.Decode(&got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q\nwas read as %q\n%v", written, got, file.Faults())
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a:\n\t- b: c: d\n  e: !x y", "a: {b: ${{ c }}, d: e?}\nf: \"C:\\new\"", "a: &x [1]\nb: {<<: *x}", "a: 'b\u2028 c'\nllm: d #e"} {
		f.Add(seed, 5)
	}
	f.Fuzz(func(t *testing.T, text string, offset int) {
		if joined := joinLines(splitLines(text)); joined != text {
			t.Fatalf("its lines add up to %q", joined)
		}
		for _, fault := range Parse("f", text).Faults() {
			if fault.Line < 1 || !strings.Contains(fault.String(), fault.Message) {
				t.Fatalf("a fault has no place: %+v", fault)
			}
		}
		if offset >= 0 && offset <= len(text) {
			CaretAt(text, offset)
		}
	})
}
