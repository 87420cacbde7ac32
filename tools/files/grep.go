package files

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ax/engine/failure"
	"ax/internal/text"
	"ax/tools"
)

const mostContext = 100

type grepArgs struct {
	Pattern    string `json:"pattern" doc:"regular expression"`
	Path       string `json:"path" path:"read" default:"."`
	Glob       string `json:"glob,omitempty" doc:"only files such as *.go"`
	IgnoreCase bool   `json:"ignore_case,omitempty"`
	Literal    bool   `json:"literal,omitempty" doc:"pattern is plain text"`
	Context    int    `json:"context,omitempty" doc:"lines around each match"`
	Limit      int    `json:"limit" default:"200"`
	Ignored    bool   `json:"ignored,omitempty" doc:"include git-ignored files"`
}

type match struct {
	Path   string   `json:"path"`
	Line   int      `json:"line"`
	Text   string   `json:"text"`
	Before []string `json:"before,omitempty"`
	After  []string `json:"after,omitempty"`
}

type grepResult struct {
	Truncated bool    `json:"truncated" doc:"more lines match than limit"`
	Unread    string  `json:"unread,omitempty" doc:"what could not be read"`
	Matches   []match `json:"matches"`
}

func grep(ctx context.Context, call *tools.Call, args grepArgs) (*grepResult, error) {
	if args.Limit < 1 || args.Limit > mostResults || args.Context < 0 || args.Context > mostContext {
		return nil, failure.New(failure.Input, "limit must be from 1 to %d, and context from 0 to %d", mostResults, mostContext)
	}
	pattern, err := compile(args.Pattern, args.Literal, args.IgnoreCase)
	if err != nil {
		return nil, err
	}
	wanted, err := fileFilter(args.Glob)
	if err != nil {
		return nil, err
	}
	// One match more than the limit shows that there are more.
	found := firstMatches{most: args.Limit + 1}
	var namedFileErr error
	w := walker{call: call, includeIgnored: args.Ignored}
	w.newVisitor = func() func(entry) bool {
		s := searcher{pattern: pattern, context: args.Context, most: found.most}
		return func(e entry) bool {
			if found.tooLate(e) {
				return false
			}
			if e.kind != fileEntry || e.depth > 0 && !wanted(e.rel) {
				return true
			}
			matches, err := searchFile(ctx, call, &s, e)
			found.add(e, matches)
			if e.depth == 0 && len(matches) == 0 {
				namedFileErr = err
			} else if err != nil && (len(matches) > 0 || !errors.Is(err, text.ErrBinary)) {
				w.fail(err)
			}
			return true
		}
	}
	if err := cmp.Or(w.walk(ctx, args.Path), namedFileErr); err != nil {
		return nil, err
	}
	found.trim()
	matches := make([]match, 0, found.count)
	for _, file := range found.files {
		name := call.Rel(file.abs)
		for _, m := range file.matches {
			m.Path = name
			matches = append(matches, m)
		}
	}
	return &grepResult{len(matches) > args.Limit, w.unread(), matches[:min(len(matches), args.Limit)]}, nil
}

func searchFile(ctx context.Context, call *tools.Call, s *searcher, e entry) ([]match, error) {
	file, err := e.open(call)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	matches, err := s.search(ctx, file)
	if err != nil {
		err = unreadable(call.Rel(e.abs), s.reader.buffer, err)
	}
	return matches, err
}

// fileFilter reads the glob argument: without a slash it is matched with a file's name, and a leading ! negates it.
func fileFilter(glob string) (func(rel string) bool, error) {
	if glob == "" {
		return func(string) bool { return true }, nil
	}
	glob, negated := strings.CutPrefix(filepath.ToSlash(glob), "!")
	byName := !strings.Contains(glob, "/")
	pattern, err := newNamePattern(strings.TrimPrefix(glob, "./"))
	return func(rel string) bool {
		if byName {
			rel = path.Base(rel)
		}
		return pattern.matches(rel) != negated
	}, err
}

// firstMatches keeps the matches that come first by path, whatever the order in which files are searched.
type firstMatches struct {
	most int
	last atomic.Pointer[string] // once there are enough, the path after which no file matters

	mutex sync.Mutex
	files []fileMatches
	count int
}

type fileMatches struct {
	entry
	matches []match
}

func (f *firstMatches) tooLate(e entry) bool {
	last := f.last.Load()
	return last != nil && e.rel > *last
}

func (f *firstMatches) add(e entry, matches []match) {
	if len(matches) == 0 {
		return
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.files = append(f.files, fileMatches{e, matches})
	if f.count += len(matches); f.count >= 2*f.most {
		f.trim()
	}
}

func (f *firstMatches) trim() {
	slices.SortFunc(f.files, func(a, b fileMatches) int { return compareEntries(a.entry, b.entry) })
	f.count = 0
	for i, file := range f.files {
		if room := f.most - f.count; len(file.matches) >= room {
			f.files[i].matches = file.matches[:room]
			f.files, f.count = slices.Delete(f.files, i+1, len(f.files)), f.most
			f.last.Store(&file.rel)
			return
		}
		f.count += len(file.matches)
	}
}
