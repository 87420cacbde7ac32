package pdf

import (
	"bytes"
	"math"
	"strings"

	"ax/engine/failure"
)

// Content is what a page shows, in the order in which it is drawn.
type Content struct {
	Spans           []Span
	Fields          []string // the filled-in fields of a form, and comments
	Glyphs, Unknown int      // how many glyphs there are, and how many of them have no known meaning
	Scan            bool     // an image covers most of the page
}

type matrix [6]float64

func (m matrix) times(n matrix) matrix {
	return matrix{m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3], m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3],
		m[4]*n[0] + m[5]*n[2] + n[4], m[4]*n[1] + m[5]*n[3] + n[5]}
}

func shift(x, y float64) matrix { return matrix{1, 0, 0, 1, x, y} }

type graphics struct {
	transform                                    matrix
	font                                         *font
	size, charSpace, wordSpace, stretch, leading float64
}

// interpreter runs a page's operators, as far as they place text.
type interpreter struct {
	*File
	typesetter
	graphics
	text, line matrix
	actual     *string // what the glyphs being drawn stand for
	imageArea  float64
}

// Content reads a page, counted from 0.
func (f *File) Content(number int) (Content, error) {
	p := f.pages[number]
	in := &interpreter{File: f, graphics: graphics{transform: shift(0, 0), stretch: 1}}
	in.run(f.contentOf(p), f.dict(p.dict["Resources"]), 0)
	in.endLine()
	box := append(f.numbers(p.dict["MediaBox"]), 0, 0, 0, 0)
	in.Scan = in.imageArea > math.Abs((box[2]-box[0])*(box[3]-box[1]))/2
	for _, v := range f.array(p.dict["Annots"]) {
		note := f.dict(v)
		if note["T"] == nil && note["Parent"] != nil {
			note = f.dict(note["Parent"])
		}
		text := ""
		switch f.name(f.dict(v)["Subtype"]) {
		case "Widget":
			if given := f.text(note["V"]) + string(f.name(note["V"])); given != "" && given != "Off" {
				text = f.text(note["T"]) + ": " + given
			}
		case "Text", "FreeText":
			text = f.text(note["Contents"])
		}
		if f.spend(64+len(text)) && text != "" {
			in.Fields = append(in.Fields, strings.ToValidUTF8(text, unknown))
		}
	}
	return in.typesetter.Content, f.err
}

func (in *interpreter) run(content []byte, resources dict, depth int) {
	var operands array
	var saved []graphics
	marks, actualAt := 0, 0
	for p := (&parser{data: content}); in.err == nil; {
		token := p.next()
		operator, ok := token.(keyword)
		if !ok {
			if len(operands) < 64 {
				operands = append(operands, token)
			}
			continue
		}
		for len(operands) < 6 {
			operands = append(operands, nil)
		}
		switch operator {
		case end:
			return
		case "q":
			if in.spend(16) && len(saved) < 1<<12 {
				saved = append(saved, in.graphics)
			}
		case "Q":
			if n := len(saved); n > 0 {
				in.graphics, saved = saved[n-1], saved[:n-1]
			}
		case "cm":
			in.transform = in.matrixOf(operands).times(in.transform)
		case "Tf":
			in.graphics.font, in.size = in.File.font(in.dict(resources["Font"])[in.name(operands[0])]), in.number(operands[1])
		case "Do":
			in.draw(in.dict(resources["XObject"])[in.name(operands[0])], resources, depth)
		case "ID":
			p.at = endOfImage(content, p.at)
			in.image()
		case "f", "F", "f*", "S", "s", "B", "B*", "b", "b*", "sh":
			in.paths++
		case "BMC", "BDC":
			// Marked content may say what its glyphs stand for.
			if marks++; in.dict(operands[1])["ActualText"] != nil && in.actual == nil {
				in.actual, actualAt = new(tidy(in.File.text(in.dict(operands[1])["ActualText"]))), marks
			}
		case "EMC":
			if marks == actualAt {
				in.actual, actualAt = nil, 0
			}
			marks--
		default:
			in.textOperator(operator, operands)
		}
		operands = operands[:0]
	}
}

func (in *interpreter) matrixOf(operands array) (m matrix) {
	for i := range m {
		m[i] = in.number(operands[i])
	}
	return m
}

func (in *interpreter) textOperator(operator keyword, operands array) {
	x, y := in.number(operands[0]), in.number(operands[1])
	move := func(x, y float64) {
		in.line = shift(x, y).times(in.line)
		in.text = in.line
	}
	switch operator {
	case "BT":
		in.text, in.line = shift(0, 0), shift(0, 0)
	case "Tm":
		in.line = in.matrixOf(operands)
		in.text = in.line
	case "Tc":
		in.charSpace = x
	case "Tw":
		in.wordSpace = x
	case "Tz":
		in.stretch = x / 100
	case "TL":
		in.leading = x
	case "TD":
		in.leading = -y
		move(x, y)
	case "Td":
		move(x, y)
	case "T*", "'":
		move(0, -in.leading)
		in.show(in.bytes(operands[0]))
	case `"`:
		in.wordSpace, in.charSpace = x, y
		move(0, -in.leading)
		in.show(in.bytes(operands[2]))
	case "Tj":
		in.show(in.bytes(operands[0]))
	case "TJ":
		for _, piece := range in.array(operands[0]) {
			in.show(in.bytes(piece))
			in.text = shift(-in.number(piece)/1000*in.size*in.stretch, 0).times(in.text)
		}
	}
}

func endOfImage(content []byte, at int) int {
	for {
		i := bytes.Index(content[at:], []byte("EI"))
		if i < 0 {
			return len(content)
		}
		at += i + 2
		after := content[at:min(len(content), at+8)]
		binary := bytes.ContainsFunc(after, func(r rune) bool { return r > '~' || r < '\t' })
		if (isSpace(content[at-3]) || content[at-3] == '>') && !binary && (len(after) == 0 || isSpace(after[0])) {
			return at
		}
	}
}

func (in *interpreter) draw(v any, resources dict, depth int) {
	object := in.dict(v)
	if in.name(object["Subtype"]) != "Form" {
		in.image()
		return
	}
	// Unpacking even an empty form costs as much as this.
	if depth > 16 || !in.spend(2048) {
		return
	}
	before := in.graphics
	if m := in.array(object["Matrix"]); len(m) == 6 {
		in.transform = in.matrixOf(m).times(in.transform)
	}
	if own := in.dict(object["Resources"]); own != nil {
		resources = own
	}
	in.run(in.unpack(v), resources, depth+1)
	in.graphics = before
}

func (in *interpreter) image() {
	in.imageArea += math.Abs(in.transform[0]*in.transform[3] - in.transform[1]*in.transform[2])
	in.paths, in.imaged = mostRules+1, true
}

func (in *interpreter) show(s string) {
	if s == "" {
		return
	}
	if in.graphics.font == nil {
		in.graphics.font = in.File.font(nil)
	}
	for s != "" && in.err == nil {
		g, length := in.graphics.font.next(s)
		advance := g.width*in.size + in.charSpace
		if length == 1 && s[0] == ' ' {
			advance += in.wordSpace
		}
		advance *= in.stretch
		if s = s[length:]; in.actual != nil {
			g.text, *in.actual = *in.actual, ""
		}
		m := in.text.times(in.transform)
		if scale := math.Sqrt(m[0]*m[0] + m[1]*m[1]); scale > 0 {
			along := (m[4]*m[0] + m[5]*m[1]) / scale
			in.add(Span{Text: g.text, Left: along, Right: along + advance*scale, Y: (m[5]*m[0] - m[4]*m[1]) / scale,
				Size: math.Abs(in.size) * math.Sqrt(m[2]*m[2]+m[3]*m[3])})
		}
		in.text[4], in.text[5] = in.text[4]+advance*in.text[0], in.text[5]+advance*in.text[1]
		if in.budget -= 8 + len(g.text); in.budget < 0 {
			in.spend(0)
		}
		if len(in.Spans) > maxSpans {
			in.fail(failure.New(failure.Limit, "a page of the PDF passes the limit of %d pieces of text", maxSpans))
		}
	}
}
