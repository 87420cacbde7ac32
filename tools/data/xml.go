package data

import (
	"context"
	"errors"
	"io"
	"math"
	"strings"
	"unicode"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/ctxio"
	"ax/internal/lazy"
	"ax/internal/office"
	"ax/internal/text"
	"ax/tools"
)

type xmlArgs struct {
	XPath  string    `json:"xpath" doc:"such as //item/@id"`
	Path   string    `json:"path,omitempty" path:"read"`
	XML    string    `json:"xml,omitempty" doc:"text, instead of a file"`
	Fields value.Map `json:"fields,omitempty" doc:"{column: XPath from each match}"`
	delivery
}

func queryXML(ctx context.Context, call *tools.Call, args xmlArgs) (*listing, error) {
	content := args.XML
	if (args.Path == "") == (content == "") {
		return nil, invalid("give either path or xml")
	}
	if args.Path != "" {
		data, err := call.ReadFile(args.Path, mostTextBytes)
		if err != nil {
			return nil, err
		}
		if content, err = decodeXML(data); err != nil {
			return nil, inFile(call, args.Path, err)
		}
	}
	var found *frame
	if err := bounded(ctx, func(ctx context.Context) error {
		document, err := parseXML(ctx, content)
		if err != nil {
			return inFile(call, args.Path, err)
		}
		found, err = selectRows(&navigator{xmlquery.CreateXPathNavigator(document), ctx}, args)
		return err
	}); err != nil {
		return nil, err
	}
	result, err := args.deliver(ctx, call, found, args.Path)
	if err != nil {
		return nil, err
	}
	return &result, nil
}

var declaredEncoding = lazy.Regexp(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)

// decodeXML heeds the declaration, unless the file was saved again in another encoding and still has it.
func decodeXML(data []byte) (string, error) {
	if err := office.Locked(data); err != nil {
		return "", err
	}
	content, found, err := text.View(data, "")
	declared := declaredEncoding().FindSubmatch(data[:min(len(data), 200)])
	if declared == nil || found.String() == "UTF-8" && strings.ContainsFunc(content, func(r rune) bool { return r > unicode.MaxLatin1 }) {
		return content, err
	}
	if name := string(declared[1]); !strings.HasPrefix(strings.ToLower(name), "utf") {
		if asDeclared, _, err := text.View(data, name); err == nil {
			return asDeclared, nil
		}
	}
	return content, err
}

func parseXML(ctx context.Context, content string) (*xmlquery.Node, error) {
	decoded := func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	document, err := xmlquery.ParseWithOptions(ctxio.Reader(ctx, strings.NewReader(content)),
		xmlquery.ParserOptions{Decoder: &xmlquery.DecoderOptions{Strict: true, CharsetReader: decoded}})
	if err != nil && strings.Contains(err.Error(), "entity") && strings.Contains(content, "<!ENTITY") {
		return nil, invalid("%v: entities that a document defines are never expanded", err)
	}
	if err != nil {
		return nil, invalid("%s", strings.TrimPrefix(err.Error(), "xmlquery: "))
	}
	if isDeeper(document, deepestTree) {
		return nil, failure.New(failure.Limit, "it is nested past the limit of %d levels", deepestTree)
	}
	return document, nil
}

func isDeeper(node *xmlquery.Node, levels int) bool {
	for child := node.FirstChild; child != nil; child = child.NextSibling {
		if levels == 0 || isDeeper(child, levels-1) {
			return true
		}
	}
	return false
}

// navigator stops an XPath with its context, which the library cannot do.
type navigator struct {
	*xmlquery.NodeNavigator
	ctx context.Context
}

func (n *navigator) Copy() xpath.NodeNavigator {
	if err := n.ctx.Err(); err != nil {
		panic(err)
	}
	return &navigator{n.NodeNavigator.Copy().(*xmlquery.NodeNavigator), n.ctx}
}

func (n *navigator) MoveTo(other xpath.NodeNavigator) bool {
	return n.NodeNavigator.MoveTo(other.(*navigator).NodeNavigator)
}

// Value mends the library's, which is empty for CDATA.
func (n *navigator) Value() string {
	if node := n.Current(); node.Type == xmlquery.CharDataNode {
		return node.Data
	}
	return n.NodeNavigator.Value()
}

// content is a node's text, or its XML if it has elements inside.
func (n *navigator) content() string {
	for child := n.Current().FirstChild; child != nil && n.NodeType() != xpath.AttributeNode; child = child.NextSibling {
		if child.Type == xmlquery.ElementNode {
			return n.Current().OutputXML(true)
		}
	}
	return strings.TrimSpace(n.Value())
}

func selectRows(root *navigator, args xmlArgs) (found *frame, err error) {
	// The library also panics, for a function's wrong argument.
	defer func() {
		if cause := recover(); cause != nil {
			err = invalid("xpath: %v", cause)
		}
	}()
	found = &frame{names: args.Fields.Keys()}
	expressions := make([]*xpath.Expr, 1+args.Fields.Len())
	for i, written := range append([]any{args.XPath}, args.Fields.Values()...) {
		if expressions[i], err = xpath.Compile(cellText(written)); err != nil {
			return nil, invalid("%q is not an XPath: %v", written, err)
		}
	}
	result := expressions[0].Evaluate(root.Copy())
	matches, isNodes := result.(*xpath.NodeIterator)
	if len(found.names) == 0 {
		found.names = []string{"value"}
	} else if !isNodes {
		return nil, errors.New("with fields, xpath must select elements")
	}
	if !isNodes {
		return found, found.add([]any{valueOf(result)})
	}
	for err == nil && matches.MoveNext() {
		node := matches.Current().(*navigator)
		var row []any
		for _, field := range expressions[1:] {
			row = append(row, valueOf(field.Evaluate(node.Copy())))
		}
		if row == nil {
			row = []any{node.content()}
		}
		err = found.add(row)
	}
	return found, err
}

// valueOf gives nil for no node, the content of one, and a list for several.
func valueOf(result any) any {
	switch result := result.(type) {
	case float64:
		if math.IsNaN(result) || math.IsInf(result, 0) {
			return nil
		}
		return tidyNumber(result)
	case *xpath.NodeIterator:
		var contents []any
		for result.MoveNext() {
			contents = append(contents, result.Current().(*navigator).content())
		}
		if len(contents) > 1 {
			return contents
		}
		return append(contents, nil)[0]
	}
	return result
}
