// Package finder is the launcher's one search, over apps, files and whatever else it is offered, ranked by use.
package finder

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"ax/internal/launcher/fuzzy"
	"ax/internal/launcher/index"
	"ax/internal/store"
)

// What is added to the score of each word, which is at most 1,000.
const (
	offeredBonus   = 60 // an app or a playbook comes before a file of the same name
	aliasCost      = 160
	favouriteBonus = 150
	mostUseBonus   = 400
)

type identity struct{ kind, target string }

func (i Item) identity() identity { return identity{i.Kind, i.Target} }

// candidate is an item that is ready to be matched.
type candidate struct {
	Item
	name             fuzzy.Name
	aliases, folders []fuzzy.Name
}

func newCandidate(item Item) candidate {
	c := candidate{Item: item, name: fuzzy.NewName(item.Title)}
	for _, alias := range item.Aliases {
		c.aliases = append(c.aliases, fuzzy.NewName(alias))
	}
	if isPath(item.Kind) {
		for folder := range strings.SplitSeq(item.Detail, string(filepath.Separator)) {
			c.folders = append(c.folders, fuzzy.NewName(folder))
		}
	}
	return c
}

func (c *candidate) score(q fuzzy.Query) int {
	best := q.Match(c.name, c.folders...)
	for _, alias := range c.aliases {
		best = max(best, q.Match(alias)-aliasCost*q.Len())
	}
	if best > 0 && !isPath(c.Kind) {
		return best + offeredBonus*q.Len()
	}
	return best
}

// Finder is safe for concurrent use.
type Finder struct {
	Now func() time.Time

	store *store.Store
	mutex sync.Mutex
	files *index.Index
	known map[identity]*candidate // what was offered, and the paths that were used or pinned
	uses  map[identity]store.Use
	pins  []string
	// pinned is what pins name, in their order.
	pinned []identity
}

// New reads what has been used. With no store, nothing has, and nothing may be.
func New(db *store.Store, files *index.Index) (*Finder, error) {
	f := &Finder{Now: time.Now, store: db, files: files, known: map[identity]*candidate{}, uses: map[identity]store.Use{}}
	if db == nil {
		return f, nil
	}
	uses, err := db.Uses()
	for _, use := range uses {
		f.remember(use)
	}
	return f, err
}

// SetFiles changes the index.
func (f *Finder) SetFiles(files *index.Index) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.files = files
}

// Offer replaces all the items of a kind.
func (f *Finder) Offer(kind string, items []Item) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	maps.DeleteFunc(f.known, func(id identity, _ *candidate) bool { return id.kind == kind })
	for _, item := range items {
		item.Kind = kind
		f.know(item)
	}
	f.findPins()
}

func (f *Finder) know(item Item) {
	c := newCandidate(item)
	f.known[item.identity()] = &c
}

// Named finds the item of a kind by its target, title or alias, in any case.
func (f *Finder) Named(kind, name string) (Item, bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.named(kind, name)
}

func (f *Finder) named(kind, name string) (item Item, found bool) {
	isName := func(text string) bool { return strings.EqualFold(text, name) }
	for _, c := range f.known {
		switch {
		case c.Kind != kind:
		case c.Target == name || isName(c.Title):
			return c.Item, true
		case slices.ContainsFunc(c.Aliases, isName) && (!found || c.Target < item.Target):
			item, found = c.Item, true
		}
	}
	return item, found
}

// Search returns the best items, best first.
func (f *Finder) Search(query string, limit int) []Item { return f.SearchAmong(query, limit, nil) }

// SearchAmong is [Finder.Search] of the items that accept, which may be nil, takes.
func (f *Finder) SearchAmong(query string, limit int, accept func(Item) bool) []Item {
	type match struct {
		Item
		score int
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	q, now := fuzzy.Parse(query), f.Now()
	var matches []match
	for id, c := range f.known {
		if score := c.score(q); score > 0 {
			matches = append(matches, match{c.Item, score + q.Len()*f.bonus(id, now)})
		}
	}
	if f.files != nil {
		hits := f.files.Search(q, limit, func(hit index.Hit) bool {
			item := PathItem(hit.Path, hit.IsFolder)
			return f.known[item.identity()] == nil && (accept == nil || accept(item))
		})
		for _, hit := range hits {
			matches = append(matches, match{PathItem(hit.Path, hit.IsFolder), hit.Score})
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(b.score-a.score, strings.Compare(a.Target, b.Target)) })
	items := []Item{}
	for _, m := range matches {
		if len(items) >= limit {
			break
		}
		if f.known[m.identity()] == nil || (accept == nil || accept(m.Item)) && m.Exists() {
			m.Favourite = f.isFavourite(m.identity())
			items = append(items, m.Item)
		}
	}
	return items
}
