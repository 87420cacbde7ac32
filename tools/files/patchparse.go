package files

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ax/internal/lazy"
)

const noFile = "/dev/null"

// filePatch is the changes to one file. from is noFile for a new file, and to for a deleted one.
type filePatch struct {
	from, to string
	hunks    []*hunk
	blind    bool // it is deleted whatever it holds
	renames  bool // otherwise two names, such as a.orig and a, mean one file
}

type hunk struct {
	line        int // in the old file, as claimed; -1 if it is not given
	lines       []hunkLine
	oldLines    int  // as claimed
	marksEnd    bool // it says how the file ends
	endsUnended bool // the new file's last line has no line end
}

type hunkLine struct {
	mark byte // ' ', '-' or '+'
	text string
}

var hunkHeader = lazy.Regexp(`^@@+\s*-(\d{1,9})(?:,(\d+))?`)

// patchParser reads diffs as models write them: it does not trust the counts in
// a hunk's header, and passes over code fences and words around the diff.
type patchParser struct {
	files []*filePatch
	file  *filePatch
	hunk  *hunk
	blank int // empty lines, which are context only if more of the hunk follows
}

func parsePatch(patch, path string) ([]*filePatch, error) {
	p := &patchParser{}
	lines := strings.Split(withLineEnd(patch, "\n"), "\n")
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ ") &&
			(p.hunk == nil || i+2 < len(lines) && strings.HasPrefix(lines[i+2], "@@")) {
			p.start(headerPaths(line[4:], lines[i+1][4:]))
			i++
		} else if err := p.read(line, lines[i+1:]); err != nil {
			return nil, invalid("line %d of the patch: %v", i+1, err)
		}
	}
	if len(p.files) == 0 || path != "" && len(p.files) > 1 {
		return nil, invalid("expected a unified diff (--- a/file, +++ b/file, @@, and lines that start with a space, - or +); with path, of one file")
	}
	for _, f := range p.files {
		if f.hunks = slices.DeleteFunc(f.hunks, func(h *hunk) bool { return len(h.lines) == 0 }); path != "" && f.from != noFile {
			f.from = path
		}
		if path != "" && f.to != noFile {
			f.to = path
		}
		if f.from == "" || f.to == "" || f.from == f.to && (len(f.hunks) == 0 || f.to == noFile) {
			return nil, invalid("the patch must name its file, with --- and +++ or in path, and change it")
		}
	}
	return p.files, nil
}

func (p *patchParser) start(from, to string) {
	// git names a renamed file twice.
	if last := p.file; last == nil || len(last.hunks) > 0 || last.from != from || last.to != to {
		p.file = &filePatch{from: from, to: to}
		p.files = append(p.files, p.file)
	}
	p.hunk, p.blank = nil, 0
}

func (p *patchParser) open(header string) {
	if p.file == nil {
		p.start("", "")
	}
	p.hunk, p.blank = &hunk{line: -1}, 0
	p.file.hunks = append(p.file.hunks, p.hunk)
	if found := hunkHeader().FindStringSubmatch(header); found != nil {
		p.hunk.line, _ = strconv.Atoi(found[1])
		p.hunk.oldLines, _ = strconv.Atoi(cmp.Or(found[2], "1"))
	}
}

func isChange(line string) bool { return strings.IndexAny(line, "+-") == 0 }

func (p *patchParser) read(line string, rest []string) error {
	switch {
	case p.directive(line):
	case strings.HasPrefix(line, "@@"):
		p.open(line)
	case strings.HasPrefix(line, "Binary files "), line == "GIT binary patch", strings.HasPrefix(line, "copy from "):
		return invalid("binary changes and copies cannot be applied")
	case line == "":
		p.blank++
	case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "Index: "), line == "*** End Patch":
		p.file, p.hunk = nil, nil
	case line[0] == '\\' && p.hunk != nil && len(p.hunk.lines) > 0:
		p.hunk.marksEnd, p.hunk.endsUnended = true, p.hunk.lines[len(p.hunk.lines)-1].mark != '-'
	case (line[0] == ' ' || isChange(line)) && p.file != nil:
		if p.hunk == nil {
			p.open("")
		}
		empty := hunkLine{mark: ' '}
		if p.file.from == noFile {
			empty.mark = '+'
		}
		p.hunk.lines, p.blank = append(append(p.hunk.lines, slices.Repeat([]hunkLine{empty}, p.blank)...), hunkLine{line[0], line[1:]}), 0
	case p.hunk != nil && line != "*** End of File":
		// Taking it for the hunk's end would silently drop the changes after it.
		for _, next := range rest {
			if strings.HasPrefix(next, "--- ") || strings.HasPrefix(next, "@@") || strings.HasPrefix(next, "```") {
				break
			}
			if isChange(next) {
				return invalid("%q must start with a space, - or +", line)
			}
		}
		if p.file.from == noFile && p.blank == 0 {
			return invalid("%q must start with +", line)
		}
		p.hunk = &hunk{} // words after the diff
	}
	return nil
}

// directive reads git's renames, and the headers of the "*** Begin Patch" form.
func (p *patchParser) directive(line string) bool {
	for _, prefix := range []string{"*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: ", "rename from ", "rename to "} {
		name, found := strings.CutPrefix(line, prefix)
		switch name = unquoted(name); {
		case !found:
			continue
		case prefix == "*** Add File: ":
			p.start(noFile, name)
		case prefix == "*** Delete File: ":
			p.start(name, noFile)
			p.file.blind = true
		case !strings.Contains(prefix, " to"):
			p.start(name, name)
		case p.file != nil:
			p.file.to, p.file.renames = name, true
		}
		return true
	}
	return false
}

// unquoted takes off a date after a tab, and undoes git's octal spelling of Hangul.
func unquoted(name string) string {
	name, _, _ = strings.Cut(name, "\t")
	name = strings.TrimSpace(name)
	if plain, err := strconv.Unquote(name); err == nil {
		return plain
	}
	return name
}

func headerPaths(from, to string) (string, string) {
	from, to = unquoted(from), unquoted(to)
	if (strings.HasPrefix(from, "a/") || from == noFile) && (strings.HasPrefix(to, "b/") || to == noFile) {
		from, to = strings.TrimPrefix(from, "a/"), strings.TrimPrefix(to, "b/")
	}
	return from, to
}
