package source

import (
	"strings"

	"ax/internal/lazy"
)

// Twig is a key or a list's item in the outline of a text. The outline goes by indentation
// and brackets alone, so that it can be had of a text that is half typed.
type Twig struct {
	Key      string // empty for an item, and for the root
	Value    string // as far as it stands on the key's line, without quotes
	Parent   *Twig
	Children []*Twig

	depth int // twice its column, and one more for an item, whose dash may stand right under its key
	from  int // where its value starts
}

func (t *Twig) add(key string, depth, from int) *Twig {
	child := &Twig{Key: key, Parent: t, depth: depth, from: from}
	t.Children = append(t.Children, child)
	return child
}

func (t *Twig) setValue(written string) {
	written, _, _ = strings.Cut(" "+written, " #")
	t.Value = strings.Trim(written, " \t\n\"'")
}

// Caret is where typing goes on.
type Caret struct {
	In    *Twig  // whose value is being typed
	Typed string // that value, up to the caret
	AtKey bool   // what is typed may as well be the start of a key within In
}

var keyPattern = lazy.Regexp(`^("[^"]*"|'[^']*'|[^\s#{}\[\]"'$,][^:{}\[\],\n]*?):(?:[ \t]+|$|\n)`)

func cutKey(text string) (key string, length int) {
	if found := keyPattern().FindStringSubmatch(text); found != nil {
		return strings.Trim(found[1], `"' `), len(found[0])
	}
	return "", 0
}

// CaretAt finds the place of a byte offset in a text whose lines end in \n. In a comment, In is nil.
func CaretAt(text string, offset int) (caret Caret) {
	top, next := &Twig{depth: -1}, 0
	for line := range strings.SplitSeq(text, "\n") {
		start := next
		next += len(line) + 1
		isHere := start <= offset && offset < next
		if isHere {
			line = line[:offset-start]
		}
		rest := strings.TrimLeft(line, " ")
		column := len(line) - len(rest)
		switch {
		case top.Value != "" && top.Value[0] != '&' && 2*column > top.depth: // the value goes on
			if isHere {
				caret = inValue(top, text[top.from:offset])
			}
			continue
		case strings.HasPrefix(rest, "#"), rest == "" && !isHere:
			continue
		}
		for ; strings.HasPrefix(rest, "- "); column = len(line) - len(rest) {
			rest = strings.TrimLeft(rest[1:], " ")
			top = top.above(2*column+1).add("", 2*column+1, start+len(line)-len(rest))
		}
		key, length := cutKey(rest)
		if top = top.above(2 * column); length > 0 {
			top = top.add(key, 2*column, start+column+length)
		}
		isFlow := strings.HasPrefix(rest, "{") || strings.HasPrefix(rest, "[")
		if length > 0 || top.from == start+column && start > 0 {
			top.setValue(rest[length:])
		}
		if isHere && length > 0 || isHere && isFlow {
			caret = inValue(top, rest[length:])
		} else if isHere {
			caret = Caret{top, rest, !strings.ContainsAny(rest, ` ."'$(`)}
		}
	}
	return caret
}

// above is the nearest twig that can hold one of this depth.
func (t *Twig) above(depth int) *Twig {
	for t.depth >= depth {
		t = t.Parent
	}
	return t
}

// inValue follows the { } and [ ] of a value to its end.
func inValue(owner *Twig, typed string) Caret {
	if !strings.HasPrefix(typed, "{") && !strings.HasPrefix(typed, "[") {
		return Caret{In: owner, Typed: typed}
	}
	type bracket struct {
		owner *Twig
		isMap bool
	}
	var open []bracket
	caret, from := Caret{In: owner}, 0
	for at := 0; at < len(typed); at++ {
		switch c := typed[at]; {
		case strings.HasPrefix(typed[at:], "${{"):
			at = skipTo(typed, at, "}}") + 1
		case (c == '"' || c == '\'') && strings.TrimSpace(typed[from:at]) == "":
			at = skipTo(typed, at+1, string(c))
		case c == ':' && caret.AtKey:
			caret, from = Caret{In: caret.In.add(strings.Trim(typed[from:at], " \n\"'"), 0, 0)}, at+1
		case c == '}' || c == ']':
			if open = open[:len(open)-1]; len(open) == 0 {
				return Caret{}
			}
		case c == '{' || c == '[' || c == ',':
			if c != ',' {
				open = append(open, bracket{caret.In, c == '{'})
			} else if !caret.AtKey {
				caret.In.setValue(typed[from:at])
			}
			inner := open[len(open)-1]
			if caret, from = (Caret{In: inner.owner, AtKey: inner.isMap}), at+1; !inner.isMap {
				caret.In = inner.owner.add("", 0, 0)
			}
		}
	}
	caret.Typed = strings.TrimLeft(typed[from:], " \n")
	return caret
}

func skipTo(text string, from int, end string) int {
	if found := strings.Index(text[from:], end); found >= 0 {
		return from + found
	}
	return len(text)
}
