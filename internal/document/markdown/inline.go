package markdown

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	extast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/document"
)

// inline gathers the spans of one block or cell.
type inline struct {
	*builder
	figure  func(image *document.Image, caption string) // nil where no image can stand
	spans   []document.Span
	current document.Span // the style of pending
	pending []byte
}

func (l *inline) add(like document.Span, text string) {
	if like != l.current {
		l.endSpan()
		l.current = like
	}
	l.pending = append(l.pending, text...)
}

func (l *inline) endSpan() {
	span := l.current
	span.Text, l.pending = strings.ReplaceAll(string(l.pending), "\t", " "), l.pending[:0]
	// The one tag that is honoured: a table's cell has no other way to break a line.
	if span.Style&document.Mono == 0 && strings.Contains(span.Text, "<br") {
		span.Text = strings.NewReplacer("<br>\n", "\n", "<br>", "\n", "<br/>", "\n", "<br />", "\n").Replace(span.Text)
	}
	if span.Text != "" {
		l.spans = append(l.spans, span)
	}
}

// take returns the spans so far, without space around them.
func (l *inline) take() []document.Span {
	l.endSpan()
	spans := l.spans
	if l.spans = nil; len(spans) > 0 {
		spans[0].Text = strings.TrimLeft(spans[0].Text, " \n")
		spans[len(spans)-1].Text = strings.TrimRight(spans[len(spans)-1].Text, " \n")
	}
	return slices.DeleteFunc(spans, func(span document.Span) bool { return span.Text == "" })
}

func (l *inline) addChildren(parent ast.Node, like document.Span, nesting int) {
	if nesting > maxNesting {
		l.fail(parent.Pos(), failure.New(failure.Limit, "emphasis and links nest deeper than the limit of %d", maxNesting))
		return
	}
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		inner := like
		switch node := node.(type) {
		case *ast.Text:
			l.addWords(node, like)
		case *ast.CodeSpan:
			inner.Style |= document.Mono
			l.add(inner, strings.ReplaceAll(node.Value.Value(l.bytes), "\n", " "))
		case *ast.Strong:
			inner.Style |= document.Bold
		case *ast.Emphasis:
			inner.Style |= document.Italic
		case *extast.Strikethrough:
			inner.Style |= document.Struck
		case *ast.AutoLink:
			l.addAddress(node, like)
		case *ast.Link:
			l.addLink(node, node.Destination, like, nesting)
			continue
		case *ast.Image:
			l.addImage(node, like, nesting)
			continue
		}
		if node.HasChildren() {
			l.addChildren(node, inner, nesting+1)
		}
	}
}

func (l *inline) addWords(node *ast.Text, like document.Span) {
	words := node.Value.Value(l.bytes)
	if !node.Value.IsOwned() {
		index := node.Value.Index()
		l.escapeTags(index.Start, index.Stop)
		if strings.Contains(l.source[index.Start:index.Stop], "&") {
			words = document.Clean(words) // an entity can stand for any character
		}
	}
	l.add(like, words)
	// An address or a memo's head is written line by line, and a model does not wrap its prose.
	if node.SoftLineBreak() || node.HardLineBreak() {
		l.add(like, "\n")
	}
}

// addAddress adds a URL that stands in the text. Hangul that hangs on its last word is a particle, as in example.com/a에서.
func (l *inline) addAddress(node *ast.AutoLink, like document.Span) {
	label, linked := document.Clean(node.Label.Value(l.bytes)), like
	address := strings.TrimRightFunc(label, isEastAsian)
	if strings.TrimRight(address, "/=_-#+") != address || document.HasHangul(address) {
		address = label
	}
	particle := label[len(address):]
	if linked.Link = safeLink(strings.TrimSuffix(node.Destination.Value(l.bytes), particle)); linked.Link == "" {
		l.escapeAt(node.Pos())
	}
	l.add(linked, address)
	l.add(like, particle)
}

func (l *inline) addLink(node ast.Node, destination text.SingleLineValue, like document.Span, nesting int) {
	target, linked := destination.Value(l.bytes), like
	if linked.Link = safeLink(target); linked.Link == "" {
		l.escapeAt(node.Pos())
	}
	l.addChildren(node, linked, nesting+1)
	if !node.HasChildren() {
		l.add(linked, document.Clean(target))
	} else if linked.Link == "" && target != "" {
		l.add(like, " ("+document.Clean(target)+")")
	}
}

// safeLink is the URL to follow, or "" if following it could run something or reach for a file share.
func safeLink(target string) string {
	if strings.HasPrefix(target, "#") {
		return target
	}
	escaped := escapeURL(target)
	address, err := url.Parse(escaped)
	switch {
	case err != nil || strings.Contains(target, `\`):
		return ""
	case address.Scheme == "http" || address.Scheme == "https":
		if address.Host == "" {
			return ""
		}
	case address.Scheme == "":
		if strings.HasPrefix(address.Path, "/") || address.Host != "" {
			return ""
		}
		if strings.HasPrefix(target, "www.") {
			return "https://" + escaped
		}
	case address.Scheme != "mailto" && address.Scheme != "tel":
		return ""
	}
	return escaped
}

// escapeURL encodes what a URI may not hold: for one such link, Office calls the whole file damaged.
func escapeURL(target string) string {
	var b strings.Builder
	for i, c := range []byte(target) {
		_, notAnEscape := url.PathUnescape(target[i:min(i+3, len(target))])
		if c <= ' ' || c >= 0x7F || strings.IndexByte("\"<>[]^`{|}", c) >= 0 || c == '%' && notAnEscape != nil {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

func (l *inline) addImage(node *ast.Image, like document.Span, nesting int) {
	path := node.Destination.Value(l.bytes)
	lower := strings.ToLower(path)
	switch {
	case strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://"):
		l.Notes = append(l.Notes, fmt.Sprintf("the image %s is shown as a link: only local images are embedded", value.Shorten(path, 80)))
		l.edits = append(l.edits, edit{start: node.Pos(), end: node.Pos() + 1})
		l.addLink(node, node.Destination, like, nesting)
		return
	case path == "" || strings.HasPrefix(lower, "data:") || strings.HasPrefix(strings.ReplaceAll(node.Destination.Str(l.bytes), `\`, "/"), "//"):
		l.fail(node.Pos(), failure.New(failure.Input, "an image must be a local file, not %q", value.Shorten(path, 40)))
	case l.figure == nil:
		l.fail(node.Pos(), failure.New(failure.Input, "an image cannot stand in a table or in a caption: put it on a line of its own"))
	}
	if l.err != nil {
		return
	}
	image, err := l.images(path)
	if err != nil {
		l.fail(node.Pos(), err)
		return
	}
	if !node.Destination.IsOwned() {
		index := node.Destination.Index()
		l.edits = append(l.edits, edit{start: index.Start, end: index.Stop, image: path})
	}
	caption := inline{builder: l.builder}
	caption.addChildren(node, document.Span{}, nesting+1)
	l.figure(image, document.OneLine(document.Text(caption.take())))
}
