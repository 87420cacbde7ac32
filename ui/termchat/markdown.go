package termchat

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	extast "github.com/yuin/goldmark/v2/extension/ast"

	"ax/internal/document/markdown"
	"ax/internal/lazy"
	"ax/ui/term"
)

// page is a Markdown text on its way to lines.
type page struct {
	painter
	source []byte
}

func (p painter) markdown(text string) []string {
	source := []byte(strings.ReplaceAll(text, "\r\n", "\n"))
	tree := markdown.Tree(source)
	if tree == nil {
		return p.wrap(clean(text))
	}
	return page{p, source}.blocks(tree, true)
}

// settled is the length of the start of a growing text that no later word can change: its blocks but the last.
func settled(text string) (length int) {
	text = text[:strings.LastIndexByte(text, '\n')+1]
	if !strings.Contains(text, "\n\n") {
		return 0
	}
	if tree := markdown.Tree([]byte(text)); tree != nil {
		for block := range tree.Children() {
			start := strings.LastIndexByte(text[:min(max(block.Pos(), 0), len(text))], '\n') + 1
			if block.PreviousSibling() != nil && strings.HasSuffix(text[:start], "\n\n") {
				length = start
			}
		}
	}
	return length
}

func (p page) inset(by int) page { return page{p.narrower(by), p.source} }

func (p page) blocks(parent ast.Node, spaced bool) (lines []string) {
	for node := range parent.Children() {
		block := p.block(node)
		if spaced && len(lines) > 0 && len(block) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, block...)
	}
	return lines
}

func (p page) block(node ast.Node) []string {
	switch node := node.(type) {
	case *ast.Paragraph:
		return p.wrap(p.inline(node, plain))
	case *ast.Heading:
		if node.Level <= 2 {
			return p.wrap(p.inline(node, mixed(term.Bold, p.accent)))
		}
		return p.wrap(p.inline(node, term.Bold))
	case *ast.Blockquote:
		lines := p.inset(2).blocks(node, true)
		for i := range lines {
			lines[i] = p.paint(grey, "│ ") + lines[i]
		}
		return lines
	case *ast.List:
		return p.list(node)
	case *ast.CodeBlock:
		language, _, _ := strings.Cut(node.Info.Value(p.source), " ")
		return p.code(strings.ToLower(language), node.Value.Str(p.source))
	case *extast.Table:
		return p.table(node)
	case *ast.ThematicBreak:
		return []string{p.paint(grey, strings.Repeat("─", min(p.width, 40)))}
	}
	return nil
}

func (p page) list(list *ast.List) (lines []string) {
	number := list.Start
	for item := range list.Children() {
		mark := "• "
		if list.IsOrdered() {
			mark = fmt.Sprintf("%d. ", number)
		}
		if status, isTask := extension.TaskStatusOf(item); isTask && status == extension.TaskStatusCompleted {
			mark = "[x] "
		} else if isTask {
			mark = "[ ] "
		}
		body := p.inset(ansi.StringWidth(mark)).blocks(item, false)
		if len(body) == 0 {
			body = []string{""}
		}
		lines = append(lines, hang(p.paint(p.accent, mark), body)...)
		number++
	}
	return lines
}

var lineBreaks = sync.OnceValue(func() *strings.Replacer { return strings.NewReplacer("<br>", "\n", "<br/>", "\n", "<br />", "\n") })

// inline cleans each piece after parsing, as an entity such as &#27; can stand for any character.
func (p page) inline(parent ast.Node, colour term.Colour) string {
	var b strings.Builder
	link := func(node ast.Node, target string) {
		label := p.styled(node, colour, underlined)
		if b.WriteString(label); ansi.Strip(label) != target { // a label must not hide where it leads
			b.WriteString(p.paint(grey, " ("+oneLine(target)+")"))
		}
	}
	for node := range parent.Children() {
		switch node := node.(type) {
		case *ast.Text:
			b.WriteString(p.paint(colour, clean(node.Value.Value(p.source))))
			if node.SoftLineBreak() || node.HardLineBreak() {
				b.WriteByte('\n')
			}
		case *ast.CodeSpan:
			b.WriteString(p.paint(mixed(colour, term.Cyan), clean(strings.ReplaceAll(node.Value.Value(p.source), "\n", " "))))
		case *ast.Strong:
			b.WriteString(p.styled(node, colour, term.Bold))
		case *ast.Emphasis:
			b.WriteString(p.styled(node, colour, italic))
		case *extast.Strikethrough:
			b.WriteString(p.styled(node, colour, struck))
		case *ast.AutoLink:
			b.WriteString(p.paint(mixed(colour, underlined), clean(node.Label.Value(p.source))))
		case *ast.Link:
			link(node, node.Destination.Value(p.source))
		case *ast.Image:
			link(node, node.Destination.Value(p.source))
		}
	}
	return b.String()
}

func (p page) styled(node ast.Node, colour, added term.Colour) string {
	if !slices.Contains(strings.Split(string(colour), ";"), string(added)) {
		colour = mixed(colour, added)
	}
	return p.inline(node, colour)
}

// tokens are what most languages share: comments, strings, keys, keywords and numbers.
var tokens = lazy.Regexp(`((?:^|\s)(?:#|//|--)(?:\s.*|$))|("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|(^[\s-]*[\pL_][\pL\d_-]*:(?:\s|$))|` +
	`\b(if|else|elif|then|fi|for|while|do|done|in|switch|case|break|continue|return|func|function|def|fn|class|struct|interface|type|` +
	`import|from|package|export|const|let|var|new|try|catch|except|with|async|await|public|private|static|SELECT|FROM|WHERE|JOIN|GROUP|ORDER|BY)\b|` +
	`\b(\d[\d.]*|true|false|True|False|nil|null|None)\b`)

// code leaves long lines for the terminal to wrap, so that they are copied whole.
func (p painter) code(language, text string) []string {
	lines := linesOf(text)
	if language == "diff" || language == "patch" {
		return p.diff(lines)
	}
	if language == "" || language == "text" || language == "markdown" {
		return lines
	}
	colours := []term.Colour{grey, term.Green, term.Cyan, p.accent, term.Yellow}
	for i, line := range lines {
		var b strings.Builder
		done := 0
		for _, at := range tokens().FindAllStringSubmatchIndex(line, -1) {
			group := slices.IndexFunc(at[2:], func(offset int) bool { return offset >= 0 }) / 2
			b.WriteString(line[done:at[0]] + p.paint(colours[group], line[at[0]:at[1]]))
			done = at[1]
		}
		lines[i] = b.String() + line[done:]
	}
	return lines
}

// diff colours clean lines that are, or end in, a unified diff.
func (p painter) diff(lines []string) (rows []string) {
	inside := !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "@@") })
	for i, line := range lines {
		colour := plain
		switch {
		case strings.HasPrefix(line, "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ "),
			strings.HasPrefix(line, "+++ ") && i > 0 && strings.HasPrefix(lines[i-1], "--- "):
			colour = term.Bold
		case strings.HasPrefix(line, "@@"):
			colour, inside = term.Cyan, true
		case inside && strings.HasPrefix(line, "+"):
			colour = term.Green
		case inside && strings.HasPrefix(line, "-"):
			colour = term.Red
		}
		rows = append(rows, p.exact(colour, line)...)
	}
	return rows
}
