package pdf

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"
)

// Choice is a page for a new file.
type Choice struct {
	File   *File // not [File.Encrypted]
	Page   int   // from 0
	Rotate int   // further degrees clockwise, a multiple of 90
}

// Assemble writes pages as a new file, with their links, bookmarks, form fields and layers.
// Nothing that only other pages use is copied.
func Assemble(w io.Writer, choices []Choice) error {
	out := &output{}
	tree, kids := out.add(nil), array{}
	var sources []*copier
	byFile := map[*File]*copier{}
	for i, choice := range choices {
		if byFile[choice.File] == nil {
			byFile[choice.File] = newCopier(choice.File, out)
			sources = append(sources, byFile[choice.File])
		}
		kids = append(kids, out.add(nil))
		byFile[choice.File].keep(choice.Page, kids[i].(ref))
	}
	for i, choice := range choices {
		page := byFile[choice.File].copyPage(choice)
		page["Parent"] = tree
		out.set(kids[i].(ref), page)
	}
	out.set(tree, dict{"Type": name("Pages"), "Kids": kids, "Count": len(kids)})
	catalog, fieldNames := dict{"Type": name("Catalog"), "Pages": tree}, map[string]bool{}
	trailer := dict{"Root": out.add(catalog), "Info": sources[0].copy(sources[0].trailer["Info"])}
	var bookmarks []Bookmark
	for _, c := range sources {
		c.copyForm(catalog, fieldNames)
		c.copyLayers(catalog)
		for _, mark := range c.Bookmarks() {
			if target := c.moved[c.pages[mark.Page].ref.number]; target != nil {
				mark.view = append(array{target}, c.copy(mark.view).(array)...)
				bookmarks = append(bookmarks, mark)
			}
		}
		if c.finish(); c.err != nil {
			return c.err
		}
	}
	if len(bookmarks) > 0 {
		root := dict{}
		catalog["Outlines"] = out.add(root)
		out.outline(root, catalog["Outlines"], bookmarks)
	}
	return out.write(w, trailer)
}

// copier copies objects from one file.
type copier struct {
	*File
	out     *output
	moved   map[int]any // new references by old number; nil for what must stay behind
	pending []ref
	named   dict
	fields  map[ref]bool // the annotations of the chosen pages, and the fields that they belong to
}

func newCopier(f *File, out *output) *copier {
	c := &copier{File: f, out: out, moved: map[int]any{}, named: f.destinations(), fields: map[ref]bool{}}
	for _, p := range f.pages {
		c.moved[p.ref.number] = nil
		for _, note := range f.array(p.dict["Annots"]) {
			if r, ok := note.(ref); ok {
				c.moved[r.number] = nil
			}
		}
	}
	return c
}

func (c *copier) keep(number int, as ref) {
	p := c.pages[number]
	if c.moved[p.ref.number] == nil {
		c.moved[p.ref.number] = as
	}
	for _, note := range c.array(p.dict["Annots"]) {
		for r, ok := note.(ref); ok && !c.fields[r]; r, ok = c.dict(r)["Parent"].(ref) {
			c.fields[r] = true
			delete(c.moved, r.number)
		}
	}
}

func (c *copier) copyPage(choice Choice) dict {
	p := c.pages[choice.Page]
	page := maps.Clone(p.dict)
	for _, key := range []name{"Parent", "B", "StructParents", "PieceInfo"} {
		delete(page, key)
	}
	page["Type"], page["Rotate"] = name("Page"), ((int(c.number(page["Rotate"]))+choice.Rotate)%360+360)%360
	page["Resources"] = c.usedResources(page["Resources"], c.contentOf(p))
	return c.copy(page).(dict)
}

// usedResources leaves out the pictures that content does not draw: many programs give all pages one list.
func (c *copier) usedResources(v any, content []byte) dict {
	resources, used := dict{}, map[name]bool{}
	maps.Copy(resources, c.dict(v))
	for contents := [][]byte{content}; len(contents) > 0 && c.err == nil; contents = contents[1:] {
		for p := (&parser{data: contents[0]}); p.at < len(p.data); {
			if p.at++; p.data[p.at-1] != '/' {
				continue
			}
			key := unescapeName(p.word())
			form := c.dict(resources["XObject"])[key]
			if !used[key] && c.name(c.dict(form)["Subtype"]) == "Form" && c.dict(form)["Resources"] == nil {
				contents = append(contents, c.unpack(form))
			}
			used[key] = true
		}
	}
	for _, kind := range []name{"XObject", "Pattern", "Font", "ExtGState"} {
		if all := c.dict(resources[kind]); all != nil {
			kept := dict{}
			for key := range used {
				kept[key] = all[key]
			}
			resources[kind] = kept
		}
	}
	return resources
}

func (c *copier) copy(v any) any {
	if !c.spend(4) {
		v = emptied(v)
	}
	switch v := v.(type) {
	case ref:
		if _, known := c.moved[v.number]; !known {
			if c.moved[v.number] = nil; !slices.Contains([]name{"Page", "Pages", "Catalog", "StructElem"}, c.name(c.dict(v)["Type"])) {
				c.moved[v.number], c.pending = c.out.add(nil), append(c.pending, v)
			}
		}
		return c.moved[v.number]
	case array:
		list := make(array, len(v))
		for i, element := range v {
			list[i] = c.copy(element)
		}
		return list
	case *stream:
		entries := maps.Clone(v.dict)
		if delete(entries, "Length"); entries["Resources"] != nil {
			entries["Resources"] = c.usedResources(entries["Resources"], c.unpack(v))
		}
		return &stream{c.copy(entries).(dict), v.packed}
	case dict:
		v = c.localised(v)
		entries := dict{}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			entries[key] = c.copy(v[key])
		}
		return entries
	}
	return v
}

// emptied ends the copying of a file that has passed its limits.
func emptied(v any) any {
	switch v.(type) {
	case dict:
		return dict{}
	case array:
		return array{}
	}
	return nil
}

// localised makes a link or a field refer only to the chosen pages.
func (c *copier) localised(d dict) dict {
	if target, view := c.destination(d, c.named); view != nil {
		d = maps.Clone(d)
		if d["A"], d["Dest"] = nil, nil; c.moved[target.number] != nil {
			d["Dest"] = append(array{target}, view...)
		}
	}
	if d["Kids"] != nil && (d["T"] != nil || d["FT"] != nil) {
		d = maps.Clone(d)
		d["Kids"] = c.keptFields(d["Kids"])
	}
	return d
}

func (c *copier) keptFields(v any) array {
	return slices.DeleteFunc(slices.Clone(c.array(v)), func(field any) bool {
		r, _ := field.(ref)
		return !c.fields[r]
	})
}

// finish copies the objects that the copies refer to.
func (c *copier) finish() {
	for ; len(c.pending) > 0; c.pending = c.pending[1:] {
		c.out.set(c.moved[c.pending[0].number].(ref), c.copy(c.resolve(c.pending[0])))
	}
}

func (c *copier) copyForm(catalog dict, taken map[string]bool) {
	form := c.dict(c.catalog()["AcroForm"])
	fields := c.copy(c.keptFields(form["Fields"])).(array)
	if c.finish(); len(fields) == 0 {
		return
	}
	if catalog["AcroForm"] == nil {
		catalog["AcroForm"] = c.copy(dict{"DA": form["DA"], "DR": form["DR"], "NeedAppearances": form["NeedAppearances"], "Fields": array{}})
	}
	// Fields of one name show one value, so those of a second copy of a form go under a name of their own.
	clash := false
	for _, field := range c.keptFields(form["Fields"]) {
		title := c.text(c.dict(field)["T"])
		clash, taken[title] = clash || taken[title], true
	}
	if clash {
		group := c.out.add(dict{"T": fmt.Sprint("copy", len(c.out.objects)), "Kids": fields})
		for _, field := range fields {
			if r, ok := field.(ref); ok {
				if entries, ok := c.out.objects[r.number-1].(dict); ok {
					entries["Parent"] = group
				}
			}
		}
		fields = array{group}
	}
	extend(catalog["AcroForm"].(dict), "Fields", fields)
}

// copyLayers keeps hidden layers hidden.
func (c *copier) copyLayers(catalog dict) {
	layers := c.dict(c.catalog()["OCProperties"])
	if layers == nil {
		return
	}
	if catalog["OCProperties"] == nil {
		catalog["OCProperties"] = dict{"D": dict{}}
	}
	merged := catalog["OCProperties"].(dict)
	extend(merged, "OCGs", c.copy(c.array(layers["OCGs"])).(array))
	for _, key := range []name{"OFF", "Order", "AS"} {
		extend(merged["D"].(dict), key, c.copy(c.array(c.dict(layers["D"])[key])).(array))
	}
}

func extend(d dict, key name, more array) {
	list, _ := d[key].(array)
	d[key] = append(list, more...)
}

// outline puts bookmarks under a parent, each with the deeper ones that follow it.
func (o *output) outline(parent dict, parentRef any, marks []Bookmark) {
	previous, count := parent, 0
	for link := name("First"); len(marks) > 0; link = "Next" {
		under := 1
		for under < len(marks) && marks[under].Level > marks[0].Level {
			under++
		}
		entry := dict{"Title": toUTF16(marks[0].Title), "Dest": marks[0].view, "Parent": parentRef, "Prev": parent["Last"]}
		r := o.add(entry)
		previous[link], parent["Last"] = r, r
		if under > 1 {
			o.outline(entry, r, marks[1:under])
		}
		previous, marks, count = entry, marks[under:], count+under
	}
	parent["Count"] = count
}

func toUTF16(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		out.Write([]byte{byte(unit >> 8), byte(unit)})
	}
	return out.String()
}
