package office

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

// New makes an element in n's namespace, from pairs of attribute names and values. It has no parent yet.
func (n *Node) New(name string, attributes ...string) *Node {
	made := &Node{Name: name, open: "<" + n.Prefix() + name + "/>"}
	for pair := range slices.Chunk(attributes, 2) {
		made.SetAttr(pair[0], pair[1])
	}
	return made
}

// Add appends a [Node.New] child, and returns it.
func (n *Node) Add(name string, attributes ...string) *Node {
	child := n.New(name, attributes...)
	n.Insert(len(n.Children), child)
	return child
}

// Insert puts children before the child at index.
func (n *Node) Insert(index int, children ...*Node) {
	n.makeRoom()
	n.Children = slices.Insert(n.Children, index, children...)
	for _, child := range children {
		child.Parent = n
	}
}

// Index is the element's place among its parent's children.
func (n *Node) Index() int { return slices.Index(n.Parent.Children, n) }

// Replace puts others, or nothing, in the element's place. It does nothing to a nil Node.
func (n *Node) Replace(others ...*Node) {
	if n != nil {
		index, parent := n.Index(), n.Parent
		parent.Children = slices.Delete(parent.Children, index, index+1)
		parent.Insert(index, others...)
	}
}

// Clone copies the element and all in it. The copy names the same parent, but is not among its children.
func (n *Node) Clone() *Node {
	clone := *n
	clone.Children = make([]*Node, len(n.Children))
	for i, child := range n.Children {
		clone.Children[i] = child.Clone()
		clone.Children[i].Parent = &clone
	}
	return &clone
}

// SetAttr sets the attribute of exactly this name. An empty value removes it.
func (n *Node) SetAttr(name, value string) {
	open, pair := "<"+n.tag(), ""
	if value != "" {
		pair = " " + name + `="` + escapeXML(value) + `"`
	}
	for key, stored := range n.Attributes {
		if key == name {
			open, pair = open+pair, ""
		} else {
			open += fmt.Sprintf(` %s="%s"`, key, strings.ReplaceAll(stored, `"`, "&quot;"))
		}
	}
	if n.open = open + pair + ">"; n.close == "" {
		n.open = open + pair + "/>"
	}
}

// SetText makes text the element's whole content. What XML cannot hold becomes U+FFFD.
func (n *Node) SetText(text string) { n.setInner(escapeXML(text)) }

// SetCellText is [Node.SetText] in a workbook, which has escapes of its own.
func (n *Node) SetCellText(text string) { n.setInner(escape(text)) }

// CellText is the reverse of [Node.SetCellText].
func (n *Node) CellText() string { return unescape(strings.ReplaceAll(n.Text(), "&", "&amp;")) }

func (n *Node) setInner(stored string) {
	n.makeRoom()
	n.Children, n.inner = nil, stored
}

// makeRoom turns <a/> into <a></a>.
func (n *Node) makeRoom() {
	if n.close == "" {
		n.open, n.close = strings.TrimSuffix(n.open, "/>")+">", "</"+n.tag()+">"
	}
}

func escapeXML(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder never fails
	return out.String()
}
