package lsp

import (
	"net/url"
	"path/filepath"
	"runtime"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"ax/internal/lazy"
)

type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type extent struct {
	Start position `json:"start"`
	End   position `json:"end"`
}

// encoding is what the characters of a position count.
type encoding string

var encodings = []encoding{"utf-16", "utf-8", "utf-32"}

func (e encoding) units(text string) (count int) {
	switch e {
	case "utf-8":
		return len(text)
	case "utf-32":
		return utf8.RuneCountInString(text)
	}
	for _, r := range text {
		count += utf16.RuneLen(r)
	}
	return count
}

// bytes is the length of the start of a line that has so many units.
func (e encoding) bytes(line string, units int) int {
	for at, r := range line {
		if units -= e.units(string(r)); units < 0 {
			return at
		}
	}
	return len(line)
}

// document is a text that is open in the editor.
type document struct {
	uri, path  string
	version    int
	mark       string   // a byte order mark, which the editor counts and the checker does not
	text       string   // after it, with \n for every line end
	lines      []string // with the mark
	isPlaybook bool
}

var machineKey = lazy.Regexp(`(?m)^["']?states["']?\s*:`)

// set takes a new text. An editor sends all its YAML, so only one that has had states counts as a playbook.
func (d *document) set(text string) {
	d.text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	d.lines = strings.Split(d.text, "\n")
	whole := d.text
	d.text = strings.TrimPrefix(whole, "\ufeff")
	d.mark = whole[:len(whole)-len(d.text)]
	d.isPlaybook = d.isPlaybook || machineKey().MatchString(d.text)
}

func (d *document) line(index int) string {
	if index < 0 || index >= len(d.lines) {
		return ""
	}
	return d.lines[index]
}

func (d *document) offset(at position, e encoding) (offset int) {
	for _, line := range d.lines[:min(max(at.Line, 0), len(d.lines))] {
		offset += len(line) + 1
	}
	return min(max(0, offset+e.bytes(d.line(at.Line), at.Character)-len(d.mark)), len(d.text))
}

func (d *document) position(offset int, e encoding) position {
	before := d.mark + d.text[:offset]
	return position{strings.Count(before, "\n"), e.units(before[strings.LastIndexByte(before, '\n')+1:])}
}

// pathOf is the file that a URI names, or "" if it names none.
func pathOf(uri string) string { return filepath.FromSlash(slashPath(uri, runtime.GOOS == "windows")) }

func slashPath(uri string, onWindows bool) string {
	address, err := url.Parse(uri)
	switch {
	case err != nil || address.Scheme != "file":
		return ""
	case address.Host != "" && address.Host != "localhost":
		return "//" + address.Host + address.Path
	case onWindows && len(address.Path) > 2 && address.Path[2] == ':': // VS Code writes C: as /c%3A
		return strings.ToUpper(address.Path[1:2]) + address.Path[2:]
	}
	return address.Path
}
