package markdown

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	extast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"ax/internal/lazy"
)

// newParser is GitHub's Markdown without raw HTML, and without the readings that would spoil an office's text.
func newParser(allows bounded) parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(unless(isSeparator, parser.NewSetextHeadingParser()), 100),
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(unless(isDateOrTooDeep, parser.NewListParser()), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(unless(isTooDeep, parser.NewBlockquoteParser()), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized[parser.InlineParser](typedImages{}, 150),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewEmphasisParser(parser.WithParseDelimiterFunc(parseDelimiter)), 500),
			util.Prioritized[parser.InlineParser](tildes{}, 500),
		),
		parser.WithParagraphTransformers(
			util.Prioritized[parser.ParagraphTransformer](webReferences{}, 100),
			util.Prioritized[parser.ParagraphTransformer](allows, 1000), // after tables are taken out
		),
		parser.WithExtensions(extension.NewTableParser(), extension.NewTaskListItemParser(), extension.NewLinkifyParser()),
	)
}

// guarded is a block parser that leaves some lines alone.
type guarded struct {
	parser.BlockParser
	skips func(parent ast.Node, line []byte) bool
}

func unless(skips func(ast.Node, []byte) bool, p parser.BlockParser) parser.BlockParser {
	return guarded{p, skips}
}

func (g guarded) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); g.skips(parent, bytes.TrimSpace(line)) {
		return nil, parser.NoChildren
	}
	return g.BlockParser.Open(parent, reader, pc)
}

// Under a line of text, --- is meant to end a slide, not to make that line a heading.
func isSeparator(_ ast.Node, line []byte) bool { return string(line) == "---" }

// "2026. 3. 1." is a date, not three lists.
func isDateOrTooDeep(parent ast.Node, line []byte) bool {
	return bytes.IndexByte(line[:min(len(line), 5)], '.') == 4 && line[0] >= '1' && line[0] <= '9' && line[3] >= '0' && line[3] <= '9' || isTooDeep(parent, line)
}

// The parser stops nesting just past the point where the builder refuses.
func isTooDeep(parent ast.Node, _ []byte) bool {
	depth := 0
	for ; parent != nil; parent = parent.Parent() {
		depth++
	}
	return depth > maxNesting+2
}

// bounded drops a paragraph that it refuses, before its text is parsed.
type bounded func(start, end int) bool

func (allows bounded) Transform(node *ast.Paragraph, _ text.Reader, _ parser.Context) {
	if lines := node.Source(); len(lines) > 0 && node.Parent() != nil && !allows(lines[0].Start, lines[len(lines)-1].Stop) {
		node.Parent().RemoveChild(node)
	}
}

// webReferences takes "[name]: value" for a link's definition, which is not shown, only if the value is a URL.
type webReferences struct{}

func (webReferences) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	for _, line := range node.Source() {
		if line := line.Bytes(reader.Source()); bytes.HasPrefix(line, []byte("[^")) || !bytes.Contains(line, []byte("]: http")) {
			return
		}
	}
	parser.LinkReferenceParagraphTransformer.Transform(node, reader, pc)
}

// typedImages reads an image whose path is as Explorer shows it, with spaces or backslashes.
type typedImages struct{}

func (typedImages) Trigger() []byte { return []byte{'!'} }

var typedImage = lazy.Regexp(`^!\[([^\[\]]*)\]\(([^<>"\[\]]+?\.(?i:png|jpe?g|gif|bmp|tiff?|webp|svg))\)`)

func (typedImages) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	at := typedImage().FindSubmatchIndex(line[:min(len(line), 1000)])
	if at == nil || !bytes.ContainsAny(line[at[4]:at[5]], ` \`) {
		return nil
	}
	part := func(group int, decoder text.Decoder) text.SingleLineValue {
		return text.NewSingleLineValueFromIndex(text.NewIndex(segment.Start+at[2*group], segment.Start+at[2*group+1]), decoder)
	}
	image := ast.NewImage(part(2, text.IdentityDecoder))
	image.AppendChild(ast.NewText(part(1, block.Decoder())))
	block.Advance(at[1])
	return image
}

// tildes strikes text between ~~ only: Korean writes a range as 1~3월.
type tildes struct{}

func (tildes) Trigger() []byte                                     { return []byte{'~'} }
func (tildes) IsDelimiter(b byte) bool                             { return b == '~' }
func (tildes) CanOpenCloser(opener, closer *parser.Delimiter) bool { return opener.Char == closer.Char }
func (tildes) OnMatch(int) ast.Node                                { return extast.NewStrikethrough() }

func (t tildes) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	return parseDelimiter(block, 2, t, pc)
}

// parseDelimiter departs from CommonMark for Korean, where a particle follows emphasis
// without a space, as in **12%**를, and where stars mask names, as in 홍*동 and 010-****-1234.
func parseDelimiter(block text.Reader, minimum int, processor parser.DelimiterProcessor, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	mark, before := line[0], block.PrecedingCharacter()
	if mark == '_' {
		return parser.ParseDelimiter(block, minimum, processor, pc)
	}
	rest := bytes.TrimLeft(line, string(mark))
	length, after := len(line)-len(rest), ' '
	if len(rest) > 0 {
		after, _ = utf8.DecodeRune(rest)
	}
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	opens := parser.IsLeftFlankingDelimiterRun(before, after) ||
		isEastAsian(before) && (unicode.In(after, unicode.Ps, unicode.Pi, unicode.Sc) || strings.ContainsRune("\"'`+", after))
	closes := parser.IsRightFlankingDelimiterRun(before, after) || isEastAsian(after) && !unicode.IsSpace(before)
	if length == 1 && (isWord(before) || before == ')') && (isWord(after) || after == '(') {
		opens = false
	}
	value := text.NewSingleLineValueFromSegment(segment.WithStop(segment.Start+length), block.Decoder())
	block.Advance(length)
	if length < minimum || length > 3 || !opens && !closes {
		return ast.NewText(value)
	}
	delimiter := parser.NewDelimiter(opens, closes, length, mark, processor)
	delimiter.Value = value
	pc.PushDelimiter(delimiter)
	return delimiter
}

func isEastAsian(r rune) bool {
	return unicode.In(r, unicode.Hangul, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
