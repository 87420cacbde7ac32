package launcher

import (
	"context"
	"strings"

	"ax/dsl/value"
	"ax/internal/document"
	"ax/internal/document/markdown"
)

// longestProse is how much of one reply is shown. The workspace has it all.
const longestProse = 50_000

// Node is an element for the page to make, so that no text is ever parsed as HTML there.
type Node struct {
	Tag      string `json:"tag,omitempty"` // a span if empty
	Class    string `json:"class,omitempty"`
	Text     string `json:"text,omitempty"`
	Children []Node `json:"children,omitempty"`
}

// prose formats Markdown. Links are only text, and pictures are left out: nothing that a model wrote is fetched or followed.
func prose(ctx context.Context, text string) (nodes []Node) {
	if text = value.Shorten(text, longestProse); strings.TrimSpace(text) == "" {
		return nil
	}
	parsed, err := markdown.Parse(ctx, text, func(string) (*document.Image, error) { return new(document.Image), nil })
	if err != nil {
		return []Node{{Tag: "p", Text: text}}
	}
	if parsed.Title != "" {
		nodes = append(nodes, Node{Tag: "h3", Text: parsed.Title})
	}
	if parsed.Subtitle != nil {
		nodes = append(nodes, Node{Tag: "p", Children: spanNodes(parsed.Subtitle)})
	}
	for _, block := range parsed.Blocks {
		nodes = append(nodes, blockNode(block))
	}
	return nodes
}

func blockNode(block document.Block) Node {
	node := Node{Tag: "p", Children: spanNodes(block.Spans)}
	switch {
	case block.Kind == document.Heading:
		node.Tag = "h3"
	case block.Kind == document.Code:
		return Node{Tag: "pre", Text: document.Text(block.Spans)}
	case block.Kind == document.Rule:
		node.Tag = "hr"
	case block.Kind == document.Grid:
		return tableNode(block.Table)
	case block.Kind == document.Item:
		if node.Class = "item"; block.Depth > 1 {
			node.Class = "item nested"
		}
		node.Children = append([]Node{{Class: "marker", Text: block.Marker()}}, node.Children...)
	case block.Quoted:
		node.Class = "quoted"
	}
	return node
}

func tableNode(table *document.Table) Node {
	node, cellTag := Node{Tag: "table"}, "th"
	for _, cells := range table.Rows {
		row := Node{Tag: "tr"}
		for _, cell := range cells {
			row.Children = append(row.Children, Node{Tag: cellTag, Children: spanNodes(cell)})
		}
		node.Children, cellTag = append(node.Children, row), "td"
	}
	return node
}

func spanNodes(spans []document.Span) (nodes []Node) {
	for _, span := range spans {
		var classes []string
		for bit, name := range []string{"bold", "italic", "struck", "mono"} { // in the order of document's styles
			if span.Style&(1<<bit) != 0 {
				classes = append(classes, name)
			}
		}
		nodes = append(nodes, Node{Class: strings.Join(classes, " "), Text: span.Text})
	}
	return nodes
}
