package markdown

import "github.com/yuin/goldmark/v2/ast"

// Tree reads Markdown by the same rules as [Parse], for showing it elsewhere. It gives nil if a paragraph is too long to read quickly.
func Tree(source []byte) ast.Node {
	whole := true
	tree := newParser(func(start, end int) bool {
		whole = whole && end-start <= maxParagraph
		return whole
	}).Parse(source)
	if !whole {
		return nil
	}
	return tree
}
