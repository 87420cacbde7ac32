package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/tools"
)

const mostResults = 1_000_000

type globArgs struct {
	Pattern string `json:"pattern" doc:"such as *.csv, or **/*.csv for subfolders too"`
	Path    string `json:"path" path:"read" default:"."`
	Ignored bool   `json:"ignored,omitempty" doc:"include git-ignored files"`
}

type globResult struct {
	Paths  []string `json:"paths"`
	Unread string   `json:"unread,omitempty" doc:"what could not be read"`
}

func glob(ctx context.Context, call *tools.Call, args globArgs) (*globResult, error) {
	folder, err := call.Open(args.Path)
	if err != nil {
		return nil, err
	}
	_ = folder.Close()
	root, rest, wantsFolders := splitGlob(args.Path, args.Pattern)
	pattern, err := newNamePattern(rest)
	if err != nil {
		return nil, err
	}
	if _, err := call.Stat(root); errors.Is(err, fs.ErrNotExist) {
		return &globResult{}, nil
	}
	wanted := fileEntry
	if wantsFolders {
		wanted = folderEntry
	}
	deepest := strings.Count(rest, "/") + 1
	anyDepth := strings.Contains(rest, "**")

	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var (
		mutex sync.Mutex
		found []entry
	)
	visit := func(e entry) bool {
		if e.kind == wanted && pattern.matches(e.rel) {
			mutex.Lock()
			defer mutex.Unlock()
			if found = append(found, e); len(found) > mostResults {
				stop(failure.New(failure.Limit, "more than %d files match: narrow the pattern", mostResults))
			}
		}
		return anyDepth || e.depth < deepest
	}
	w := walker{call: call, includeIgnored: args.Ignored || !hasWildcard(rest), newVisitor: func() func(entry) bool { return visit }}
	if err := w.walk(ctx, root); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	slices.SortFunc(found, compareEntries)
	result := &globResult{Paths: make([]string, len(found)), Unread: w.unread()}
	for i, e := range found {
		result.Paths[i] = call.Rel(e.abs)
	}
	return result, nil
}

// splitGlob finds where the walk starts: the folders before the first wildcard are named explicitly.
func splitGlob(path, pattern string) (root, rest string, wantsFolders bool) {
	typed, wantsFolders := strings.CutSuffix(filepath.ToSlash(pattern), "/")
	root, rest = doublestar.SplitPattern(typed)
	if root += "/"; !filepath.IsAbs(root) { // "C:" alone is not absolute
		root = filepath.Join(path, root)
	}
	return root, rest, wantsFolders
}

func globRoot(args value.Map) []tools.PathUse {
	root, _, _ := splitGlob(value.Field[string](args, "path"), value.Field[string](args, "pattern"))
	return []tools.PathUse{{Path: root, Access: tools.Reading}}
}

func compareEntries(a, b entry) int {
	if a.rel == b.rel { // one name in two Unicode forms
		return strings.Compare(a.abs, b.abs)
	}
	return strings.Compare(a.rel, b.rel)
}

func hasWildcard(pattern string) bool { return strings.ContainsAny(pattern, "*?[{") }

// namePattern matches the NFC paths of entries.
type namePattern struct {
	pattern    string
	ignoreCase bool
}

func newNamePattern(pattern string) (namePattern, error) {
	if pattern == "" || !doublestar.ValidatePattern(pattern) {
		return namePattern{}, failure.New(failure.Input, "%q is not a file pattern such as *.csv or src/**/*.{go,md}", pattern)
	}
	pattern = norm.NFC.String(pattern)
	if lower := strings.ToLower(pattern); lower == pattern || runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return namePattern{lower, true}, nil
	}
	return namePattern{pattern, false}, nil
}

func (p namePattern) matches(path string) bool {
	if p.ignoreCase {
		path = strings.ToLower(path)
	}
	// A name such as "[final] plan.txt" matches itself, though it reads as a pattern.
	return path == p.pattern || doublestar.MatchUnvalidated(p.pattern, path)
}
