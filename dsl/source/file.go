// Package source reads YAML as people type it, and collects a file's faults.
//
// The YAML parser stops at its first error, and silently accepts several
// things that nobody means. So [Parse] works in rounds: it finds a line that
// fell into a known trap, reports it with the corrected line, applies that
// correction and parses again. Later stages then check what the author meant,
// and every fault is reported at once.
package source

import (
	"errors"
	"io"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Limits of a file. They are far above any playbook written by hand or by a model.
const (
	MaxSize       = 16 << 20
	maxDepth      = 100
	maxAliasNodes = 200_000
	maxFaults     = 200
	// maxReparsed bounds the rounds of correction, in bytes parsed.
	maxReparsed      = 32 << 20
	maxLinesSearched = 20_000
)

// File is a parsed YAML file.
type File struct {
	Name string
	Root *yaml.Node // with aliases and merges resolved; nil if the file is empty or could not be read

	written []string // the lines as typed
	lines   []string // the lines with corrections applied
	parsed  int
	faults  Faults
}

// Parse reads text. Whatever is wrong with it is in the result's Faults.
func Parse(name, text string) *File {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	f := &File{Name: name, written: splitLines(text)}
	f.lines = slices.Clone(f.written)
	root, err := f.parse(f.lines)
	for err != nil || root != nil && f.correctSilentTraps(root) {
		if index := f.failingLine(err); err != nil && !f.correctSyntaxError(index) {
			_, message := splitError(err)
			f.Report(f.firstCharacter(index+1), "not valid YAML: %s%s", message, syntaxHint(message))
			return f
		}
		root, err = f.parse(f.lines)
	}
	if root != nil && root.Tag != "!!null" {
		f.Root = f.resolve(root)
	}
	return f
}

// rareBreaks end a line for the YAML parser too. They come with text that is pasted from a PDF or a word processor.
const rareBreaks = "\u0085\u2028\u2029"

// splitLines numbers lines as the parser does. A rare break stays at the end of its line.
func splitLines(text string) (lines []string) {
	if !slices.ContainsFunc([]rune(rareBreaks), func(r rune) bool { return strings.ContainsRune(text, r) }) {
		return strings.Split(text, "\n")
	}
	start := 0
	for at, r := range text {
		if r == '\n' || strings.ContainsRune(rareBreaks, r) {
			end := at + utf8.RuneLen(r)
			lines, start = append(lines, strings.TrimSuffix(text[start:end], "\n")), end
		}
	}
	return append(lines, text[start:])
}

func joinLines(lines []string) string {
	var text strings.Builder
	for i, line := range lines {
		text.WriteString(line)
		if last, _ := utf8.DecodeLastRuneInString(line); i < len(lines)-1 && !strings.ContainsRune(rareBreaks, last) {
			text.WriteByte('\n')
		}
	}
	return text.String()
}

// failingLine is the index of the first line with which the file gives err.
// The parser's own number is often that of the enclosing map, or missing.
func (f *File) failingLine(err error) int {
	if err == nil {
		return 0
	}
	if named, _ := splitError(err); !f.mayCorrect() || len(f.lines) > maxLinesSearched {
		return max(named-1, 0)
	}
	return sort.Search(len(f.lines)-1, func(index int) bool {
		_, shorter := f.parse(append(slices.Clip(f.lines[:index+1]), ""))
		return shorter != nil && shorter.Error() == err.Error()
	})
}

func (f *File) parse(lines []string) (*yaml.Node, error) {
	text := joinLines(lines)
	f.parsed += len(text)
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var first, second yaml.Node
	if err := decoder.Decode(&first); errors.Is(err, io.EOF) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); err == nil && second.Content[0].Tag != "!!null" {
		return nil, errors.New("line " + strconv.Itoa(second.Line) + ": a second document starts here; a file holds only one")
	} else if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return first.Content[0], nil
}

// splitError returns the line that a parser error names, or 0, and the rest of its text.
func splitError(err error) (int, string) {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if rest, ok := strings.CutPrefix(message, "line "); ok {
		number, rest, _ := strings.Cut(rest, ": ")
		if line, err := strconv.Atoi(number); err == nil {
			return line, rest
		}
	}
	return 0, message
}

func syntaxHint(message string) string {
	switch {
	case strings.Contains(message, "expected key"), strings.Contains(message, "mapping values"), strings.Contains(message, "'-' indicator"):
		return "; check the indentation"
	case strings.Contains(message, "expected ':'"):
		return "; a key needs a colon and then a space"
	case strings.Contains(message, "end of stream"):
		return "; a quote is not closed"
	}
	return ""
}

func (f *File) firstCharacter(line int) Pos {
	line = min(line, len(f.lines))
	text := f.lines[line-1]
	return Pos{line, len(text) - len(strings.TrimLeft(text, " \t")) + 1}
}

// At is where a node starts.
func At(node *yaml.Node) Pos { return Pos{node.Line, node.Column} }

// Within is where the byte at offset in a scalar's value stands in the file.
// It matches the value's visible characters against the source, which passes
// over quotes, escapes and folded lines alike.
func (f *File) Within(node *yaml.Node, offset int) Pos {
	at := At(node)
	line, column := node.Line-1, node.Column-1
	switch {
	case node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		line, column = line+1, 0
	case node.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		column++
	}
	var runes []rune
	for i, want := range node.Value {
		if unicode.IsSpace(want) {
			continue
		}
		for {
			if line < 0 || line >= len(f.lines) {
				return At(node)
			}
			if runes == nil {
				runes = []rune(f.lines[line])
			}
			if found := slices.Index(runes[min(column, len(runes)):], want); found >= 0 {
				column += found + 1
				break
			}
			line, column, runes = line+1, 0, nil
		}
		if at = (Pos{line + 1, column}); i >= offset {
			break
		}
	}
	return at
}
