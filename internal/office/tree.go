package office

import (
	"errors"
	"fmt"
	"html"
	"iter"
	"slices"
	"strings"

	"ax/engine/failure"
)

// Limits on a part that is held as a tree. A hundred pages of text have about 50,000 elements.
const (
	maxElements = 4_000_000
	maxNesting  = 256
)

// Node is an XML element that remembers its spelling, so that a tree is written back byte for byte
// except where it was changed, which encoding/xml cannot do. Names are matched without their prefix.
// The methods that only read accept a nil Node.
type Node struct {
	Name     string
	Parent   *Node
	Children []*Node

	lead  string // what stands between the previous tag and this one
	open  string
	inner string // what follows the last child
	close string // empty for <a/>
}

// Tree parses a part. Elements called shallow keep their content as text until [Node.Expand].
func (p *Package) Tree(part, shallow string) (*Node, error) {
	content, err := p.Read(part)
	if err != nil {
		return nil, err
	}
	root, err := ParseTree(content, shallow)
	if err != nil && failure.Of(err).Kind != failure.Limit {
		err = damaged(part, err)
	}
	return root, err
}

// ParseTree is [Package.Tree] for text.
func ParseTree(content, shallow string) (*Node, error) {
	var spare []Node
	var open *Node
	s := scanner{rest: content}
	for from, count, depth := 0, 0, 0; s.next(); {
		end := len(content) - len(s.rest)
		start := from + strings.LastIndexByte(content[from:end], '<')
		if strings.HasPrefix(s.name, "?") {
			continue
		}
		if s.open {
			if count, depth = count+1, depth+1; count > maxElements || depth > maxNesting {
				return nil, failure.New(failure.Limit, "a part of the file passes the limit of %d elements, or of %d levels", maxElements, maxNesting)
			}
			if len(spare) == 0 {
				spare = make([]Node, min(count, 1024))
			}
			spare[0] = Node{Name: s.name, Parent: open, lead: content[from:start], open: content[start:end]}
			if open != nil {
				open.Children = append(open.Children, &spare[0])
			}
			open, spare = &spare[0], spare[1:]
			if open.Name == shallow && !s.close {
				s.rest = s.rest[max(0, strings.Index(s.rest, "</"+open.tag()+">")):]
			}
		} else {
			if open == nil || open.Name != s.name {
				return nil, fmt.Errorf("XML syntax error: </%s> closes nothing", s.name)
			}
			open.inner, open.close = content[from:start], content[start:end]
		}
		if from = end; s.close {
			if open.Parent == nil {
				if open.close != "" {
					open.close += s.rest
				}
				return open, nil
			}
			open, depth = open.Parent, depth-1
		}
	}
	return nil, errors.New("XML syntax error: it is cut short")
}

// Expand parses the content of a shallow element.
func (n *Node) Expand() error {
	if len(n.Children) > 0 || !strings.Contains(n.inner, "<") {
		return nil
	}
	whole, err := ParseTree(n.open+n.inner+n.close, "")
	if err != nil {
		return fmt.Errorf("the file is damaged: %w", err)
	}
	n.inner = whole.inner
	n.Insert(0, whole.Children...)
	return nil
}

// Collapse is the reverse of [Node.Expand]. It frees the memory of the children.
func (n *Node) Collapse() { n.inner, n.Children = n.InnerXML(), nil }

func (n *Node) String() string {
	var out strings.Builder
	n.write(&out)
	return out.String()
}

// InnerXML is the element's content as it is stored.
func (n *Node) InnerXML() string {
	if len(n.Children) == 0 {
		return n.inner
	}
	var out strings.Builder
	for _, child := range n.Children {
		child.write(&out)
	}
	return out.String() + n.inner
}

func (n *Node) write(out *strings.Builder) {
	out.WriteString(n.lead)
	out.WriteString(n.open)
	for _, child := range n.Children {
		child.write(out)
	}
	out.WriteString(n.inner)
	out.WriteString(n.close)
}

// tag is the name with its prefix.
func (n *Node) tag() string {
	end := 1
	for n.open[end] > ' ' && n.open[end] != '>' && n.open[end] != '/' {
		end++
	}
	return n.open[1:end]
}

// Prefix is the namespace prefix with its colon, or "".
func (n *Node) Prefix() string { return strings.TrimSuffix(n.tag(), n.Name) }

// Attributes yields the names, with their prefixes, and the values, still escaped.
func (n *Node) Attributes(yield func(name, value string) bool) {
	if n != nil {
		(&scanner{attrs: n.open[1+len(n.tag()):]}).attributes(yield)
	}
}

// Attr is an attribute's value, whatever its prefix. A name that starts with a colon must have one.
func (n *Node) Attr(name string) string {
	for key, value := range n.Attributes {
		if rest, ok := strings.CutSuffix(key, name); ok && (rest == "" || name[0] == ':' || strings.HasSuffix(rest, ":")) {
			return html.UnescapeString(value)
		}
	}
	return ""
}

// Text is the text of an element that has no children, or what follows the last.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return plainText(n.inner)
}

// TextBefore is the text between the previous tag and the element.
func (n *Node) TextBefore() string { return plainText(n.lead) }

func plainText(stored string) string {
	if strings.Contains(stored, "<") { // a comment or CDATA
		s := scanner{rest: stored + "<a>"}
		s.next()
		stored = s.text
	}
	return html.UnescapeString(stored)
}

// Child follows a path of names, taking the first of each.
func (n *Node) Child(path ...string) *Node {
	for _, name := range path {
		if n == nil {
			break
		}
		index := slices.IndexFunc(n.Children, func(c *Node) bool { return c.Name == name })
		if index < 0 {
			return nil
		}
		n = n.Children[index]
	}
	return n
}

// All yields the outermost descendants that have one of the names.
func (n *Node) All(names ...string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { _ = n == nil || n.each(names, yield) }
}

func (n *Node) each(names []string, yield func(*Node) bool) bool {
	for _, child := range n.Children {
		if found := slices.Contains(names, child.Name); found && !yield(child) || !found && !child.each(names, yield) {
			return false
		}
	}
	return true
}

// First is the first descendant that has one of the names.
func (n *Node) First(names ...string) *Node {
	for found := range n.All(names...) {
		return found
	}
	return nil
}

// Within is the nearest ancestor called name.
func (n *Node) Within(name string) *Node {
	for n != nil {
		if n = n.Parent; n != nil && n.Name == name {
			break
		}
	}
	return n
}
