package edit

import (
	"slices"
	"strings"

	"ax/internal/office"
)

// paragraph is the text of a paragraph or a cell, joined from the runs into which programs split it at will.
type paragraph struct {
	node   *office.Node
	text   string
	pieces []piece
}

// piece is a t element, or a tab or a break, and where its text ends in the paragraph's.
type piece struct {
	node *office.Node
	end  int
}

// change puts text in the place of a paragraph's text[from:to].
type change struct {
	from, to int
	text     string
}

// paragraphsIn lists all the paragraphs under a node, those in text boxes too.
func paragraphsIn(n *office.Node) []*office.Node {
	var all []*office.Node
	for p := range n.All("p") {
		all = append(append(all, p), paragraphsIn(p)...)
	}
	return all
}

func readParagraph(n *office.Node) paragraph {
	p := paragraph{node: n}
	var text strings.Builder
	for part := range n.All("t", "tab", "br", "cr", "noBreakHyphen", "p", "pPr", "del", "moveFrom", "rPh") {
		switch part.Name {
		case "t":
			if p.inWord() {
				text.WriteString(part.Text())
			} else {
				text.WriteString(part.CellText())
			}
		case "tab":
			text.WriteByte('\t')
		case "br", "cr":
			text.WriteByte('\n')
		case "noBreakHyphen":
			text.WriteByte('-')
		default:
			continue
		}
		p.pieces = append(p.pieces, piece{part, text.Len()})
	}
	p.text = text.String()
	return p
}

func (p paragraph) inCell() bool { return p.node.Name != "p" }

// inShape reports whether the paragraph is DrawingML's, as on slides and in charts.
func (p paragraph) inShape() bool {
	return !p.inCell() && slices.Contains([]string{"txBody", "rich", "txPr", "t"}, p.node.Parent.Name)
}

func (p paragraph) inWord() bool { return !p.inCell() && !p.inShape() }

// apply makes changes that are in order and apart. New text takes the look of the first character that it replaces.
func (p paragraph) apply(changes []change) {
	start := 0
	for _, piece := range p.pieces {
		var text strings.Builder
		at := start
		for len(changes) > 0 && changes[0].from < piece.end {
			c := changes[0]
			if c.from >= start {
				text.WriteString(p.text[at:c.from] + c.text)
			}
			if at = min(c.to, piece.end); c.to > piece.end {
				break
			}
			changes = changes[1:]
		}
		if text.WriteString(p.text[at:piece.end]); text.String() != p.text[start:piece.end] {
			p.write(piece.node, text.String())
		}
		start = piece.end
	}
}

// write puts text in the place of a piece.
func (p paragraph) write(piece *office.Node, text string) {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n").Replace(text)
	switch {
	case p.inCell():
		piece.SetAttr("xml:space", "preserve")
		piece.SetCellText(text)
	case p.inShape():
		p.writeInShape(piece, text)
	default:
		writeInWord(piece, text)
	}
}

func writeInWord(piece *office.Node, text string) {
	var nodes []*office.Node
	for text != "" {
		length := strings.IndexAny(text+"\n", "\t\n")
		switch {
		case length > 0:
			t := piece.New("t", "xml:space", "preserve")
			t.SetText(text[:length])
			nodes = append(nodes, t)
		case text[0] == '\t':
			nodes = append(nodes, piece.New("tab"))
		default:
			nodes = append(nodes, piece.New("br"))
		}
		text = text[max(1, length):]
	}
	// Word would refill a content control from the data that it is bound to, or go on treating its text as a prompt.
	control := piece.Within("sdt").Child("sdtPr")
	control.Child("dataBinding").Replace()
	control.Child("showingPlcHdr").Replace()
	piece.Replace(nodes...)
}

// writeInShape makes a run of each line, as a run of DrawingML holds one text and no break.
func (p paragraph) writeInShape(piece *office.Node, text string) {
	old, model := piece.Parent, piece.Parent
	if piece.Name == "br" {
		old, model = piece, p.node.First("r")
	}
	var nodes []*office.Node
	for i, line := range strings.Split(text, "\n") {
		if i > 0 {
			nodes = append(nodes, piece.New("br"))
		}
		if line != "" {
			run := piece.New("r")
			if look := model.Child("rPr"); look != nil {
				run.Insert(0, look.Clone())
			}
			run.Add("t").SetCellText(line)
			nodes = append(nodes, run)
		}
	}
	if old == p.node { // its text is in no run
		old = piece
	}
	old.Replace(nodes...)
}

// copyOf is a second paragraph or row, without the marks that must be unique in a file.
func copyOf(n *office.Node) *office.Node {
	clone := n.Clone()
	for _, mark := range slices.Collect(clone.All("bookmarkStart", "bookmarkEnd", "commentRangeStart", "commentRangeEnd", "commentReference", "sectPr")) {
		mark.Replace()
	}
	clone.Child("extLst").Replace()
	for control := range clone.All("sdtPr") {
		control.Child("id").Replace()
	}
	for _, each := range append(paragraphsIn(clone), clone) {
		for name := range each.Attributes {
			if strings.HasSuffix(name, ":paraId") || strings.HasSuffix(name, ":textId") {
				each.SetAttr(name, "")
			}
		}
	}
	return clone
}
