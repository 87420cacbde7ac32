package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ax/internal/text"
	"ax/tools"
)

// Patch is a unified diff.
type Patch struct {
	Preamble  string
	Files     []File
	Untracked []string // new files, of which git shows nothing
	Hidden    int      // files that the call may not read
}

// File is one file's part of a patch.
type File struct {
	Path, OldPath string
	Status        string // as in [Change]
	Hunks         [][]Line
	raw           []string
}

// Line is one of a hunk. A removed one has the number of the line that now follows it.
type Line struct {
	Kind   byte // '+', '-' or ' '
	Number int
	Text   string
}

// Diff compares the files, or what is staged, with ref or HEAD. A range compares its two ends.
func (r *Repo) Diff(ctx context.Context, ref string, staged bool, paths []string) (*Patch, error) {
	if err := checkRef(ref); err != nil {
		return nil, err
	}
	// Only commits: two blobs would show a file without its name, and so past the rules.
	revision, isRange := cmp.Or(ref, "HEAD")+"^{commit}", false
	for _, dots := range []string{"..", "..."} {
		if from, to, found := strings.Cut(ref, dots); found {
			revision, isRange = cmp.Or(from, "HEAD")+"^{commit}"+dots+cmp.Or(to, "HEAD")+"^{commit}", true
		}
	}
	args := []string{revision}
	if staged {
		args = []string{"--cached", revision}
	}
	patch, err := r.patch(ctx, "diff", args, paths)
	if err != nil && ref == "" && !r.has(ctx, "HEAD") {
		patch, err = r.patch(ctx, "diff", []string{"--cached"}, paths)
	}
	if err != nil || staged || isRange {
		return patch, err
	}
	listed, err := r.read(ctx, append([]string{"ls-files", "--others", "--exclude-standard"}, r.pathspecs(paths)...)...)
	for _, line := range lines(listed) {
		if path := unquoted(line); !strings.HasSuffix(path, "/") && r.mayRead(path) {
			patch.Untracked = append(patch.Untracked, path)
		}
	}
	return patch, err
}

func (r *Repo) patch(ctx context.Context, command string, args, paths []string) (*Patch, error) {
	printed, err := r.read(ctx, slices.Concat([]string{
		command, "--patch", "--no-color", "--no-ext-diff", "--no-textconv", "--relative", "--find-renames",
		"--src-prefix=a/", "--dst-prefix=b/", "--submodule=short", "--ignore-submodules=dirty",
	}, args, r.pathspecs(paths))...)
	if err != nil {
		return nil, err
	}
	patch := Parse(printed)
	all := len(patch.Files)
	patch.Files = slices.DeleteFunc(patch.Files, func(f File) bool { return !r.mayRead(f.Path) || !r.mayRead(cmp.Or(f.OldPath, f.Path)) })
	patch.Hidden = all - len(patch.Files)
	return patch, nil
}

func (r *Repo) mayRead(path string) bool {
	return r.call.Guard == nil || r.call.Guard.Allow(r.call.Abs(path), tools.Reading) == nil
}

// Parse reads a unified diff, with or without git's headers.
func Parse(diff string) *Patch {
	patch := &Patch{}
	var file *File
	var number, old, added int // the next line, and how many of each side the hunk still has
	for line := range strings.SplitSeq(readable(diff), "\n") {
		inHunk := (old > 0 || added > 0) && (line == "" || strings.IndexByte("+- \r", line[0]) >= 0)
		if !inHunk && (strings.HasPrefix(line, "diff --git ") || strings.HasPrefix(line, "--- ") && (file == nil || len(file.Hunks) > 0)) {
			patch.Files = append(patch.Files, File{Status: "modified"})
			file, old, added = &patch.Files[len(patch.Files)-1], 0, 0
		}
		if file == nil {
			patch.Preamble += line + "\n"
			continue
		}
		file.raw = append(file.raw, line)
		switch line = cmp.Or(strings.TrimSuffix(line, "\r"), " "); {
		case inHunk:
			last := &file.Hunks[len(file.Hunks)-1]
			if *last = append(*last, Line{line[0], number, line[1:]}); line[0] != '+' {
				old--
			}
			if line[0] != '-' {
				number, added = number+1, added-1
			}
		case strings.HasPrefix(line, "@@ -"):
			fields := append(strings.Fields(line), "")
			_, old = span(fields[1])
			number, added = span(fields[2])
			file.Hunks, number = append(file.Hunks, nil), max(number, 1)
		default:
			file.readHeader(line)
		}
	}
	return patch
}

// span reads "+12,3".
func span(field string) (start, count int) {
	first, rest, _ := strings.Cut(strings.TrimLeft(field, "+-"), ",")
	start, _ = strconv.Atoi(first)
	count, _ = strconv.Atoi(cmp.Or(rest, "1"))
	return start, count
}

func (f *File) readHeader(line string) {
	name := func(field, prefix string) string {
		field, _, _ = strings.Cut(field, "\t")
		return strings.TrimPrefix(unquoted(field), prefix)
	}
	if both, ok := strings.CutPrefix(line, "diff --git "); ok {
		f.Path = name(both[:len(both)/2], "a/") // the halves are alike, but for a rename, which has lines of its own
	} else if from, ok := strings.CutPrefix(line, "rename from "); ok {
		f.OldPath, f.Status = unquoted(from), "renamed"
	} else if to, ok := strings.CutPrefix(line, "rename to "); ok {
		f.Path = unquoted(to)
	} else if strings.HasPrefix(line, "new file") || strings.HasPrefix(line, "--- /dev/null") {
		f.Status = "added"
	} else if strings.HasPrefix(line, "deleted file") || strings.HasPrefix(line, "+++ /dev/null") {
		f.Status = "deleted"
	} else if from, ok := strings.CutPrefix(line, "--- "); ok {
		f.Path = name(from, "a/")
	} else if to, ok := strings.CutPrefix(line, "+++ "); ok {
		f.Path = name(to, "b/")
	}
}

// NewFile is the patch that would add a text.
func NewFile(path, content string) File {
	var hunk []Line
	for line := range strings.Lines(content) {
		hunk = append(hunk, Line{'+', len(hunk) + 1, strings.TrimRight(line, "\r\n")})
	}
	return File{Path: path, Status: "added", Hunks: [][]Line{hunk}}
}

func (p *Patch) String() string {
	parts := []string{strings.TrimSpace(p.Preamble)}
	for _, file := range p.Files {
		parts = append(parts, file.raw...)
	}
	for _, path := range p.Untracked {
		parts = append(parts, "untracked: "+path)
	}
	if p.Hidden > 0 {
		parts = append(parts, fmt.Sprintf("(%d more left out: the permissions keep them from being read)", p.Hidden))
	}
	return strings.TrimPrefix(strings.Join(parts, "\n"), "\n")
}

func (p *Patch) changes(staged bool) (changes []Change) {
	for _, file := range p.Files {
		changes = append(changes, Change{file.Path, file.Status, staged})
	}
	for _, path := range p.Untracked {
		changes = append(changes, Change{path, "untracked", false})
	}
	return changes
}

// readable decodes by the line, as git prints each file in the encoding that it has.
func readable(printed string) string {
	if utf8.ValidString(printed) {
		return printed
	}
	var all strings.Builder
	for line := range strings.Lines(printed) {
		if decoded, _, err := text.Decode([]byte(line)); err == nil {
			line = decoded
		}
		all.WriteString(strings.ToValidUTF8(line, "\uFFFD"))
	}
	return all.String()
}
