package distil

import (
	"slices"
)

// path traces the name of a file.
func (b *binder) path(name string) (template, why string) {
	for _, n := range b.item {
		if n.value == any(name) {
			return hole(n.expression), ""
		}
	}
	if in := b.inputs.find(name); in != nil {
		return hole(in.ref()), ""
	} else if mentions(b.request, name) {
		return escape(name), ""
	}
	for _, t := range b.tables {
		if t.call.name != "glob" || !slices.ContainsFunc(t.rows, func(row []any) bool { return row[0] == any(name) }) || b.call.replaces() {
			continue
		}
		if len(t.rows) == 1 && b.item == nil {
			t.call.verify = []any{"len(result.paths) == 1"}
			return hole(t.expression + "[0]"), ""
		}
		// One of several, which the request may only have named loosely.
		if stem := fileStem(name); b.call.role == acting || newest().MatchString(b.request) || digits().MatchString(name) || !b.isNamed(stem) {
			return name, "the model chose " + name + " from among several files"
		}
		return b.pathInput(name, false), ""
	}
	template, rest := fill(name, append(b.plainSpans(name), b.textSpans(name)...))
	if why = b.isFreeOfData(rest); why != "" || template != escape(name) || b.call.role == listing {
		return template, why
	}
	return b.pathInput(name, slices.Contains(b.call.files, name)), ""
}

func (b *binder) isNamed(stem string) bool {
	return stem != "" && !slices.ContainsFunc(stems(stem), func(word string) bool { return !mentions(b.request, word) && !mentions(b.request, word+"s") })
}

// pathInput lets the user change a path that the model chose.
func (b *binder) pathInput(name string, written bool) string {
	if b.item != nil || isScript(name) {
		return escape(name)
	}
	if in := b.inputs.addPath(name, written); in != nil {
		return hole(in.ref())
	}
	return escape(name)
}
