package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// Pos is a place in a file. Both numbers start at 1, and columns count characters.
type Pos struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Fault is one thing wrong with a file.
type Fault struct {
	File string `json:"file"`
	Pos
	Message string `json:"message"`
	Excerpt string `json:"excerpt"`       // the line as written
	Fix     string `json:"fix,omitempty"` // the line as it should be, when that is certain
}

const excerptWidth = 160

// String is the fault as a compiler prints it, with the line and a caret.
func (f Fault) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message)
	if line := []rune(strings.ReplaceAll(f.Excerpt, "\t", "→")); strings.TrimSpace(f.Excerpt) != "" {
		caret := min(max(f.Column-1, 0), len(line))
		from := max(0, min(caret-excerptWidth/2, len(line)-excerptWidth))
		fmt.Fprintf(&b, "\n%5d | %s", f.Line, string(line[from:min(len(line), from+excerptWidth)]))
		fmt.Fprintf(&b, "\n      | %*s^", uniseg.StringWidth(string(line[from:caret])), "")
	}
	if f.Fix != "" {
		fmt.Fprintf(&b, "\n  fix | %s", f.Fix)
	}
	return b.String()
}

// Faults is every fault that was found, as one error.
type Faults []Fault

func (faults Faults) Error() string {
	lines := make([]string, len(faults))
	for i, f := range faults {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}

// Faults returns what has been reported, in the order of the file.
func (f *File) Faults() Faults {
	slices.SortStableFunc(f.faults, func(a, b Fault) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, strings.Compare(a.Message, b.Message))
	})
	f.faults = slices.Compact(f.faults) // an alias repeats the faults of its anchor
	return f.faults
}

// Report adds a fault.
func (f *File) Report(at Pos, format string, args ...any) {
	f.ReportFix(at, "", fmt.Sprintf(format, args...))
}

// ReportFix adds a fault with its corrected line.
func (f *File) ReportFix(at Pos, fix, message string) {
	if len(f.faults) >= maxFaults {
		return
	}
	fault := Fault{File: f.Name, Pos: at, Message: message, Fix: fix}
	if at.Line >= 1 && at.Line <= len(f.written) {
		fault.Excerpt = f.written[at.Line-1]
	}
	f.faults = append(f.faults, fault)
}
