package edit

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/lazy"
	"ax/internal/office"
	"ax/internal/suggest"
)

var placeholderPattern = lazy.Regexp(`\{\{([^{}\n]{1,200})\}\}`)

const maxRepeats = 200_000

// filler fills one template. It looks at each paragraph once, so a value is never taken for a placeholder.
type filler struct {
	values   value.Map
	items    map[string]any // the item that each repeating list stands at; nil for an empty list
	filled   int
	repeats  int
	problems []string
}

// Fill replaces every {{placeholder}}, and says how many there were.
func (f *File) Fill(values value.Map) (int, error) {
	t := &filler{values: values, items: map[string]any{}}
	var parts []string
	var err error
	if f.Kind == "workbook" {
		parts, err = t.fillWorkbook(f)
	} else if parts, err = f.textParts(0); err == nil && f.Kind == "presentation" {
		var masters []string
		masters, err = f.linked(parts, "slideLayout", "slideMaster")
		parts = append(parts, masters...)
	}
	if err != nil {
		return 0, err
	}
	for _, part := range parts {
		root, err := f.tree(part)
		if err != nil {
			return 0, err
		}
		t.fillChildren(root)
	}
	switch {
	case t.repeats > maxRepeats:
		return 0, failure.New(failure.Limit, "the lists would fill more than %d rows and paragraphs", maxRepeats)
	case len(t.problems) > 0:
		return 0, invalid("%s", strings.Join(t.problems, "; "))
	case t.filled == 0:
		return 0, invalid("it has no {{placeholder}} to fill")
	}
	return t.filled, nil
}

func (t *filler) report(problem string) {
	if len(t.problems) < 20 && !slices.Contains(t.problems, problem) {
		t.problems = append(t.problems, problem)
	}
}

// entry finds a key, whatever its Unicode form or, failing that, its letter case, which Word changes unasked.
func entry(m value.Map, key string) (any, bool) {
	if v, ok := m.Lookup(key); ok {
		return v, true
	}
	for name, v := range m.All() {
		if strings.EqualFold(norm.NFC.String(name), key) {
			return v, true
		}
	}
	return nil, false
}

// outcome is where a placeholder's name leads.
type outcome struct {
	value   any
	list    string // the path of a list on the way that is not repeating yet; value is that list
	within  bool   // the name goes on into the list's items
	missing bool
	choices []string
}

func (t *filler) look(name string) outcome {
	rest, path := norm.NFC.String(strings.TrimSpace(name)), ""
	var v any = t.values
	for {
		if list, ok := v.([]any); ok {
			item, repeating := t.items[path]
			step, after, _ := strings.Cut(rest, ".")
			switch index, err := strconv.Atoi(step); {
			case err == nil && index >= 1 && index <= len(list):
				v, rest, path = list[index-1], after, path+"."+step
			case err == nil:
				return outcome{missing: true}
			case !repeating:
				return outcome{value: list, list: path, within: rest != ""}
			case item == nil:
				return outcome{}
			default:
				v = item
			}
		}
		if rest == "" {
			return outcome{value: v}
		}
		m, _ := v.(value.Map)
		step, after := rest, ""
		if _, whole := entry(m, rest); !whole { // a column's name may have a dot in it
			step, after, _ = strings.Cut(rest, ".")
		}
		var ok bool
		if v, ok = entry(m, step); !ok {
			return outcome{missing: true, value: step, choices: m.Keys()}
		}
		rest, path = after, path+"."+strings.ToLower(step)
	}
}

// resolve is a placeholder's value: anything but a list or a map.
func (t *filler) resolve(name string) any {
	t.filled++
	found, shown := t.look(name), "{{"+strings.TrimSpace(name)+"}}"
	if found.missing {
		step, _ := found.value.(string)
		if nearest := suggest.Nearest(step, found.choices); nearest != "" {
			shown += " (there is one for " + strconv.Quote(nearest) + ")"
		}
		t.report("no value for " + shown)
		return nil
	}
	list, isList := found.value.([]any)
	if !isList {
		list = []any{found.value}
	}
	texts := make([]string, len(list))
	for i, v := range list {
		var err error
		if m, ok := v.(value.Map); ok {
			t.report(shown + " stands for entries, not text: name one of " + strings.Join(m.Keys(), ", ") + " after a dot, in a table row or a paragraph")
		} else if texts[i], err = value.Text(v); err != nil {
			t.report(shown + ": " + err.Error())
		} else if found.within {
			t.report("no value for " + shown)
		}
	}
	if isList {
		return strings.Join(texts, ", ")
	}
	return found.value
}

func (t *filler) changes(text string) []change {
	if !strings.Contains(text, "{{") {
		return nil
	}
	var changes []change
	for _, at := range placeholderPattern().FindAllStringSubmatchIndex(text, -1) {
		filled, _ := value.Text(t.resolve(text[at[2]:at[3]])) // resolve has reported what has no text
		changes = append(changes, change{at[0], at[1], filled})
	}
	return changes
}

// listIn finds the list over which a row or a paragraph with these texts repeats:
// one whose items' entries it names, or one that is all it holds.
func (t *filler) listIn(texts []string) outcome {
	all := strings.TrimSpace(strings.Join(texts, "\n"))
	if !strings.Contains(all, "{{") {
		return outcome{}
	}
	for _, match := range placeholderPattern().FindAllStringSubmatch(all, -1) {
		if found := t.look(match[1]); found.list != "" && (found.within || match[0] == all) {
			return found
		}
	}
	return outcome{}
}

// repeat calls fill at each item of a list, or once with blanks if it is empty.
func (t *filler) repeat(list outcome, fill func(index int)) {
	items := list.value.([]any)
	if len(items) == 0 {
		items = []any{nil}
	}
	if t.repeats += len(items); t.repeats > maxRepeats {
		return
	}
	for i, item := range items {
		t.items[list.list] = item
		fill(i)
	}
	delete(t.items, list.list)
}

func (t *filler) fillChildren(parent *office.Node) {
	children := parent.Children
	filled := make([]*office.Node, 0, len(children))
	for _, child := range children {
		filled = append(filled, t.fill(child)...)
	}
	if len(filled) != len(children) || !slices.Equal(filled, children) {
		parent.Children = nil
		parent.Insert(0, filled...)
	}
}

// fill returns what takes an element's place.
func (t *filler) fill(n *office.Node) []*office.Node {
	var own paragraph
	var texts []string
	switch n.Name {
	case "p":
		own = readParagraph(n)
		texts = []string{own.text}
	case "tr":
		for p := range n.All("p", "tbl") { // a table in a cell repeats its own rows
			if p.Name == "p" {
				texts = append(texts, readParagraph(p).text)
			}
		}
	}
	list := t.listIn(texts)
	if list.list == "" {
		t.fillChildren(n)
		own.apply(t.changes(own.text))
		return []*office.Node{n}
	}
	if len(list.value.([]any)) == 0 && n.Name == "tr" && n.Parent.Child("tr") != n {
		t.filled++
		return nil
	}
	var copies []*office.Node
	t.repeat(list, func(i int) {
		if i == 0 {
			copies = t.fill(n.Clone())
		} else {
			copies = append(copies, t.fill(copyOf(n))...)
		}
	})
	return copies
}
