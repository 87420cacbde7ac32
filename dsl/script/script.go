// Package script parses a shell script that has holes for values.
//
// A value never meets the shell's parser. The script is parsed with a marker
// in each hole, and each marker in the tree then becomes a quoted reference to
// a variable whose name no script can spell. So one tree serves every run, and
// nothing in a value can change its shape. What is left are the places where
// a command would itself read its argument as code; those are faults.
package script

import (
	"cmp"
	"errors"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Fault is something wrong with a script.
type Fault struct {
	Part, Offset int  // a byte offset in parts[Part]
	Hole         bool // the fault is about hole number Part, which follows that part
	Message      string
}

// Script is a script with no faults.
type Script struct {
	// File reads its values from the variables that [Script.Bind] returns.
	File *syntax.File

	holes []form
}

// Check lists the faults of a script, given as the text around its holes.
func Check(parts []string) []Fault {
	script, faults := Parse(parts)
	if script != nil {
		checked.keep(parts, script)
	}
	return faults
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

// Parse returns either the script, which is the caller's to change, or its faults.
func Parse(parts []string) (*Script, []Fault) {
	if script := checked.take(parts); script != nil {
		return script, nil
	}
	source, parser := mark(parts), parsers.Get().(*syntax.Parser)
	defer parsers.Put(parser)
	var text io.Reader = strings.NewReader(source.text)
	if len(source.text) > alwaysShallow {
		text = shallow{text}
	}
	file, err := parser.Parse(text, "")
	if err != nil {
		return nil, []Fault{source.syntaxFault(err)}
	}
	if len(parts) <= 1 {
		return &Script{File: file}, nil
	}
	if faults := findCode(source, file); len(faults) > 0 {
		slices.SortFunc(faults, func(a, b Fault) int { return cmp.Compare(a.Part, b.Part) })
		return nil, faults
	}
	holes, faults := bindHoles(source, file)
	if len(faults) > 0 {
		return nil, faults
	}
	return &Script{File: file, holes: holes}, nil
}

// mostFrames is thousands of levels of brackets, and far from the end of the stack, which would end the process.
const mostFrames = 50_000

// alwaysShallow is a length of script that cannot nest so deep. Counting frames costs more than parsing a line.
const alwaysShallow = 1024

// shallow stops the parser, which has no limit of its own, when it comes for more text from too deep.
type shallow struct{ io.Reader }

func (s shallow) Read(p []byte) (int, error) {
	if runtime.Callers(mostFrames, make([]uintptr, 1)) > 0 {
		return 0, errors.New("it nests thousands of levels deep")
	}
	return s.Reader.Read(p)
}

// source is a script's text with each hole written as marker, number, marker.
type source struct {
	parts  []string
	starts []int // of each part, in text
	marker string
	text   string
}

func mark(parts []string) *source {
	s := &source{parts: parts}
	// The marker is a private-use character, since a letter would lengthen a $name before it.
	const firstMarker = 0xF0000
	taken := map[rune]bool{}
	for _, part := range parts {
		for _, r := range part {
			if r >= firstMarker {
				taken[r] = true
			}
		}
	}
	marker := rune(firstMarker)
	for taken[marker] {
		marker++
	}
	s.marker = string(marker)

	var text strings.Builder
	for i, part := range parts {
		if i > 0 {
			text.WriteString(s.marker + strconv.Itoa(i-1) + s.marker)
		}
		s.starts = append(s.starts, text.Len())
		text.WriteString(part)
	}
	s.text = text.String()
	return s
}

// split cuts a piece of the text at its holes; there is one more literal than holes.
func (s *source) split(text string) (literals []string, holes []int) {
	for {
		before, rest, found := strings.Cut(text, s.marker)
		number, after, closed := strings.Cut(rest, s.marker)
		hole, err := strconv.Atoi(number)
		if !found || !closed || err != nil || hole < 0 || hole >= len(s.parts)-1 {
			return append(literals, text), holes
		}
		literals, holes, text = append(literals, before), append(holes, hole), after
	}
}

// holesIn lists the holes that are still markers anywhere under node.
func (s *source) holesIn(node syntax.Node) (holes []int) {
	for node := range syntax.Preorder(node) {
		var found []int
		switch node := node.(type) {
		case *syntax.Lit:
			_, found = s.split(node.Value)
		case *syntax.SglQuoted:
			_, found = s.split(node.Value)
		}
		holes = append(holes, found...)
	}
	return holes
}

func (s *source) holeFault(hole int, message string) Fault {
	return Fault{Part: hole, Offset: len(s.parts[hole]), Hole: true, Message: message}
}

func (s *source) syntaxFault(err error) Fault {
	offset, message := 0, err.Error()
	if cause, ok := errors.AsType[syntax.ParseError](err); ok {
		offset, message = int(cause.Pos.Offset()), cause.Text
	} else if cause, ok := errors.AsType[syntax.LangError](err); ok {
		offset, message = int(cause.Pos.Offset()), "this shell does not have "+cause.Feature
	}
	part, exact := slices.BinarySearch(s.starts, offset)
	if !exact {
		part--
	}
	offset -= s.starts[part]
	if offset >= len(s.parts[part]) && part < len(s.parts)-1 {
		return s.holeFault(part, misplaced)
	}
	literals, _ := s.split(message)
	message = strings.ReplaceAll(strings.Join(literals, "${{ }}"), s.marker, "${{ }}")
	return Fault{Part: part, Offset: min(offset, len(s.parts[part])), Message: "shell syntax: " + message}
}

const (
	useEnv    = "pass it in env, and read the variable there"
	misplaced = "a value cannot stand here, where the shell would read it as code: " + useEnv
)
