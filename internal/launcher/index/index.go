// Package index keeps the names of the user's files, and searches them. It never opens a file.
package index

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"ax/internal/launcher/fuzzy"
)

// The bounds. Shallow entries are listed first, so it is the deepest that a full index lacks.
const (
	MostEntries = 1_000_000
	mostDepth   = 40
)

// Scope is what to index.
type Scope struct {
	Folders []string // absolute; none means the user's usual ones
	Exclude []string // patterns of names
}

// Roots are the folders of the scope.
func (s Scope) Roots() []string {
	roots := slices.Clone(s.Folders)
	if len(roots) == 0 {
		roots = usualFolders()
	}
	for i := range roots {
		roots[i] = filepath.Clean(roots[i])
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// Index is the names under some folders. It may be searched while one goroutine keeps it current.
type Index struct {
	scope Scope // with its roots spelled out
	file  string
	most  int
	wake  chan struct{}
	unmap func()

	mutex sync.RWMutex // only the sweeping goroutine writes, so it reads without this
	table *table

	children [][]uint32 // by folder; made for the first change
	swept    time.Time  // when the last whole sweep began
	unsaved  bool
}

func newIndex(scope Scope) *Index {
	x := &Index{scope: Scope{scope.Roots(), scope.Exclude}, most: MostEntries, wake: make(chan struct{}, 1), unmap: func() {}, table: &table{}}
	for _, root := range x.scope.Folders {
		x.table.add(noParent, root, isFolder)
	}
	return x
}

// Open loads the index of a home. If none is stored for this scope, it starts empty.
func Open(home string, scope Scope) *Index {
	x := newIndex(scope)
	x.file = filepath.Join(home, "launcher", "files.index")
	x.load()
	return x
}

// Current is [Open] for a short process. The index that it returns is at most a minute old.
func Current(ctx context.Context, home string, scope Scope) (*Index, error) {
	x := Open(home, scope)
	if time.Since(x.swept).Abs() < time.Minute {
		return x, nil
	}
	if err := x.sweep(ctx, changedFolders, func() {}); err != nil {
		x.Close()
		return nil, err
	}
	_ = x.save() // the search is right without it
	return x, nil
}

// Scan lists folders as they are now, and stores nothing.
func Scan(ctx context.Context, scope Scope) (*Index, error) {
	x := newIndex(scope)
	return x, x.sweep(ctx, changedFolders, func() {})
}

// Close frees the index, which is then empty. [Index.Keep] does it by itself.
func (x *Index) Close() {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	x.unmap()
	x.table, x.unmap = &table{}, func() {}
}

// Size counts the entries. A full index leaves some out.
func (x *Index) Size() (entries int, full bool) {
	x.mutex.RLock()
	defer x.mutex.RUnlock()
	return x.table.live, x.table.live >= x.most
}

// Hit is an entry that matches.
type Hit struct {
	Path     string
	IsFolder bool
	Score    int
}

// Search returns the best entries, best first. accept, which may be nil, can turn one down.
func (x *Index) Search(q fuzzy.Query, limit int, accept func(Hit) bool) []Hit {
	if q.Len() == 0 || limit < 1 {
		return nil
	}
	x.mutex.RLock()
	defer x.mutex.RUnlock()
	t, floor := x.table, 0
	inFolders := t.wordsInFolders(q)
	var best []Hit
	for i := range t.signs {
		var above fuzzy.Words
		if inFolders != nil && t.parents[i] != noParent {
			above = inFolders[t.parents[i]]
		}
		if q.Bound(&t.signs[i], above) <= floor {
			continue
		}
		score := q.Score(t.key(uint32(i)), &t.signs[i], above)
		if score <= floor || t.kinds[i] == removed {
			continue
		}
		hit := Hit{t.path(uint32(i)), t.kinds[i] == isFolder, score}
		if accept != nil && !accept(hit) {
			continue
		}
		at := len(best)
		for at > 0 && best[at-1].Score < score {
			at--
		}
		if best = slices.Insert(best, at, hit); len(best) >= limit {
			best, floor = best[:limit], best[limit-1].Score
		}
	}
	return best
}

// wordsInFolders gives each folder the words that it or one above it answers. A single word must match the name itself.
func (t *table) wordsInFolders(q fuzzy.Query) []fuzzy.Words {
	if q.Len() == 1 {
		return nil
	}
	words := make([]fuzzy.Words, len(t.folders))
	for i, f := range t.folders {
		if words[i] = q.InFolder(t.key(f.entry), &t.signs[f.entry]); t.parents[f.entry] != noParent {
			words[i] |= words[t.parents[f.entry]]
		}
	}
	return words
}
