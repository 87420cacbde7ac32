package pdf

import (
	"fmt"
	"maps"
)

type page struct {
	dict // with what it inherits
	ref  ref
}

// PageCount is the number of pages.
func (f *File) PageCount() int { return len(f.pages) }

func (f *File) listPages(v any, inherited dict, seen map[ref]bool, depth int) {
	r, isRef := v.(ref)
	node := f.dict(v)
	if node == nil || depth > maxNesting || isRef && seen[r] && node["Kids"] != nil || !f.spend(256) {
		f.fail(fmt.Errorf("%w: a page is missing", errDamaged))
		return
	}
	seen[r] = true
	node = maps.Clone(node)
	for _, key := range []name{"Resources", "MediaBox", "CropBox", "Rotate"} {
		if node[key] == nil && inherited[key] != nil {
			node[key] = inherited[key]
		}
	}
	if node["Kids"] == nil {
		f.pages = append(f.pages, page{node, r})
	}
	for _, kid := range f.array(node["Kids"]) {
		if f.listPages(kid, node, seen, depth+1); f.err != nil {
			return
		}
	}
}

func (f *File) contentOf(p page) []byte {
	var content []byte
	for _, part := range f.list(p.dict["Contents"]) {
		if f.resolve(part) == nil {
			f.fail(fmt.Errorf("%w: a page's content is missing", errDamaged))
		}
		content = append(append(content, f.unpack(part)...), '\n')
	}
	return content
}

// Bookmark is an entry of the outline that viewers show beside the pages.
type Bookmark struct {
	Title string
	Level int // from 1
	Page  int // from 0
	view  array
}

// Bookmarks lists, in order, those that lead to a page of the file.
func (f *File) Bookmarks() []Bookmark {
	numbers, named, seen := map[ref]int{}, f.destinations(), map[ref]bool{}
	for i, p := range f.pages {
		numbers[p.ref] = i
	}
	var all []Bookmark
	var walk func(first any, level int)
	walk = func(first any, level int) {
		for r, ok := first.(ref); ok && !seen[r] && level < maxNesting; r, ok = f.dict(r)["Next"].(ref) {
			seen[r] = true
			if target, view := f.destination(f.dict(r), named); view != nil {
				if number, ok := numbers[target]; ok {
					all = append(all, Bookmark{f.text(f.dict(r)["Title"]), level, number, view})
				}
			}
			walk(f.dict(r)["First"], level+1)
		}
	}
	walk(f.dict(f.catalog()["Outlines"])["First"], 1)
	return all
}

// destinations lists the places that have names.
func (f *File) destinations() dict {
	named, seen := dict{}, map[ref]bool{}
	maps.Copy(named, f.dict(f.catalog()["Dests"]))
	for nodes := (array{f.dict(f.catalog()["Names"])["Dests"]}); len(nodes) > 0 && f.spend(64); nodes = nodes[1:] {
		if r, ok := nodes[0].(ref); ok {
			if seen[r] {
				continue
			}
			seen[r] = true
		}
		node := f.dict(nodes[0])
		for pairs := f.array(node["Names"]); len(pairs) >= 2 && f.spend(64); pairs = pairs[2:] {
			named[name(f.bytes(pairs[0]))] = pairs[1]
		}
		if f.spend(16 * len(f.array(node["Kids"]))) {
			nodes = append(nodes, f.array(node["Kids"])...)
		}
	}
	return named
}

// destination is the page that a link or a bookmark leads to, and how to show it. The view is nil if it leads elsewhere.
func (f *File) destination(link, named dict) (target ref, view array) {
	to := link["Dest"]
	if action := f.dict(link["A"]); f.name(action["S"]) == "GoTo" {
		to = action["D"]
	}
	if key := f.name(to) + name(f.bytes(to)); key != "" {
		to = named[key]
	}
	if wrapper := f.dict(to); wrapper != nil {
		to = wrapper["D"]
	}
	if list := f.array(to); len(list) > 1 {
		target, _ = list[0].(ref)
		return target, list[1:]
	}
	return ref{}, nil
}
