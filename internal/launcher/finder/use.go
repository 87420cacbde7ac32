package finder

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ax/internal/store"
)

// halfLife is how long it takes for a use to count half.
const halfLife = 14 * 24 * time.Hour

func weightAt(use store.Use, now time.Time) float64 {
	return use.Weight * math.Exp2(-float64(max(now.Sub(use.Used), 0))/float64(halfLife))
}

func (f *Finder) bonus(id identity, now time.Time) int {
	weight := weightAt(f.uses[id], now)
	bonus := int(mostUseBonus * weight / (weight + 2))
	if f.isFavourite(id) {
		return bonus + favouriteBonus
	}
	return bonus
}

func (f *Finder) isFavourite(id identity) bool {
	return f.uses[id].Favourite || slices.Contains(f.pinned, id)
}

func (f *Finder) remember(use store.Use) {
	if f.uses[identity{use.Kind, use.Target}] = use; isPath(use.Kind) {
		f.know(PathItem(use.Target, use.Kind == Folder))
	}
}

func (f *Finder) change(item Item, edit func(*store.Use)) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	use, isKnown := f.uses[item.identity()]
	if !isKnown {
		use = store.Use{Kind: item.Kind, Target: item.Target, Used: f.Now()}
	}
	edit(&use)
	f.remember(use)
	return f.store.PutUse(use)
}

// Used counts a use of an item.
func (f *Finder) Used(item Item) error {
	return f.change(item, func(use *store.Use) { use.Weight, use.Used = weightAt(*use, f.Now())+1, f.Now() })
}

// SetFavourite makes an item a favourite, or no longer one.
func (f *Finder) SetFavourite(item Item, favourite bool) error {
	f.mutex.Lock()
	isPinned := slices.Contains(f.pinned, item.identity())
	f.mutex.Unlock()
	if isPinned && !favourite {
		return errors.New(item.Title + " is listed under launcher.favourites in config.yaml: remove it there")
	}
	return f.change(item, func(use *store.Use) { use.Favourite = favourite })
}

// Forget drops an item's uses, as when its file has been moved or deleted.
func (f *Finder) Forget(item Item) error {
	return f.change(item, func(use *store.Use) { use.Weight, use.Favourite = 0, false })
}

// Pin makes favourites of the playbooks, apps and full paths that the configuration names.
func (f *Finder) Pin(names []string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.pins = names
	f.findPins()
}

func (f *Finder) findPins() {
	f.pinned = nil
	for _, name := range f.pins {
		item, found := f.named(Playbook, name)
		if !found {
			item, found = f.named(App, name)
		}
		if !found && filepath.IsAbs(name) {
			info, err := os.Stat(name)
			item, found = PathItem(filepath.Clean(name), err == nil && info.IsDir()), true
			f.know(item)
		}
		if found {
			f.pinned = append(f.pinned, item.identity())
		}
	}
}

// Recent lists the items that were used last, and are still there.
func (f *Finder) Recent(limit int) []Item {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(f.uses)), func(id identity) bool { return f.uses[id].Weight == 0 })
	slices.SortFunc(ids, func(a, b identity) int { return f.uses[b].Used.Compare(f.uses[a].Used) })
	return f.present(ids, limit)
}

// Favourites lists the configuration's, and then the others.
func (f *Finder) Favourites() []Item {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	ids := slices.DeleteFunc(slices.Collect(maps.Keys(f.uses)), func(id identity) bool { return !f.uses[id].Favourite || slices.Contains(f.pinned, id) })
	slices.SortFunc(ids, func(a, b identity) int {
		return cmp.Or(strings.Compare(a.kind, b.kind), strings.Compare(a.target, b.target))
	})
	return f.present(slices.Concat(f.pinned, ids), math.MaxInt)
}

func (f *Finder) present(ids []identity, limit int) []Item {
	items := []Item{}
	for _, id := range ids {
		if c := f.known[id]; c != nil && len(items) < limit && c.Exists() {
			item := c.Item
			item.Favourite = f.isFavourite(id)
			items = append(items, item)
		}
	}
	return items
}
