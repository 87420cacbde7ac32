package distil

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ax/dsl/value"
	"ax/internal/lazy"
	"ax/internal/secret"
)

// reserved words cannot follow a dot in an expression, or name a state.
const reserved = " in not and or let if else matches contains startsWith endsWith nil true false end "

var spellable = lazy.Regexp(`^[\pL_][\pL\d_]*$`)

func hole(expression string) string { return "${{ " + expression + " }}" }

// escape keeps a text from being read as a template.
func escape(text string) string { return strings.ReplaceAll(text, "${{", "$${{") }

func literal(v any) any { return secret.Rewrite(v, escape) }

// field is the expression for an entry of a map. An empty owner is the element at hand in map, sum or sortBy.
func field(owner, name string) string {
	if spellable().MatchString(name) && !among(reserved, name) {
		return owner + "." + name
	}
	return cmp.Or(owner, "#") + "[" + strconv.Quote(name) + "]"
}

// span is a part of a text, and the expression that gives it.
type span struct {
	start, end int
	expression string
}

// fill makes a template of a text, and returns what no span covers. Of two spans that overlap, the longer counts.
func fill(text string, spans []span) (template, rest string) {
	slices.SortStableFunc(spans, func(a, b span) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	at := 0
	for _, s := range spans {
		if s.start < at {
			continue
		}
		before, expression := text[at:s.start], s.expression
		rest += before + " "
		for strings.HasSuffix(before, "$") { // it would escape the hole
			before, expression = before[:len(before)-1], `"$" + string(`+expression+")"
		}
		template += escape(before) + hole(expression)
		at = s.end
	}
	return template + escape(text[at:]), rest + text[at:]
}

// A mark stands for a state's name until it is known which states are kept.
const markOpen, markClose = "\U000F0A00", "\U000F0A01"

func markOf(n int) string { return markOpen + strconv.Itoa(n) + markClose }

// holds reports whether any text in a value contains part.
func holds(v any, part string) (found bool) {
	eachLeaf("", v, func(_ string, leaf any) {
		text, _ := leaf.(string)
		found = found || strings.Contains(text, part)
	})
	return found
}

// node is a value inside a result, and the expression for it.
type node struct {
	expression string
	name       string
	value      any
	call       *call
}

// incidental fields describe a call, and not what it found.
const incidental = " path notes exit_code encoding page pages truncated status bytes unread stderr headers columns sheets "

// nodes lists what a call's result holds, down to its lists.
func (c *call) nodes() (found []node) {
	var walk func(expression, name string, v any)
	walk = func(expression, name string, v any) {
		found = append(found, node{expression, name, v, c})
		switch v := v.(type) {
		case value.Map:
			for key, inner := range v.All() {
				if expression != c.ref || !among(incidental, key) {
					walk(field(expression, key), key, inner)
				}
			}
		case string:
			if parsed, err := value.ParseJSON([]byte(v)); err == nil && strings.ContainsAny(v, "{[") {
				walk("fromJSON("+expression+")", name, parsed)
			}
		}
	}
	if _, wasCut := c.data.(string); c.each == "" && (!wasCut || c.name == given) {
		walk(c.ref, "", c.data)
	}
	var rows []any
	for _, member := range c.members {
		result, _ := member.data.(value.Map)
		rows = append(rows, value.Field[[]any](result, "rows")...)
	}
	if len(rows) > 0 {
		found = append(found, node{"flatten(map(" + c.ref + ", .rows))", "rows", rows, c})
	}
	return found
}
