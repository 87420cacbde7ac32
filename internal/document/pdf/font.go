package pdf

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/image/font/sfnt"

	"ax/internal/document/fonts"
)

const maxGlyphs = 0xFFFE

// subset is the document's one font: the glyphs that it uses, from whichever fonts have them.
type subset struct {
	glyphs []*fonts.Glyph // the first has the code 1
	codes  map[*fonts.Glyph]int
}

func (s *subset) code(glyph *fonts.Glyph) int {
	if s.codes[glyph] == 0 {
		s.glyphs = append(s.glyphs, glyph)
		s.codes[glyph] = len(s.glyphs)
	}
	return s.codes[glyph]
}

// embed adds the font, with the map that lets its text be copied and searched.
func (s *subset) embed(f *file) ref {
	const name = "/AXSUBS+Text"
	var widths, unicode strings.Builder
	unicode.WriteString("/CIDInit /ProcSet findresource begin\n12 dict begin\nbegincmap\n/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n" +
		"/CMapName /Adobe-Identity-UCS def\n/CMapType 2 def\n1 begincodespacerange\n<0000> <FFFF>\nendcodespacerange\n")
	for chunk := range slices.Chunk(s.glyphs, 100) {
		fmt.Fprintf(&unicode, "%d beginbfchar\n", len(chunk))
		for _, glyph := range chunk {
			fmt.Fprintf(&unicode, "<%04X> <%s>\n", s.codes[glyph], hexUTF16(string(glyph.Rune)))
			fmt.Fprintf(&widths, "%.2f ", float64(glyph.Advance)*1000/fonts.Em)
		}
		unicode.WriteString("endbfchar\n")
	}
	unicode.WriteString("endcmap\nCMapName currentdict /CMap defineresource pop\nend\nend")
	program := s.trueType()
	descriptor := f.add("<</Type/FontDescriptor/FontName%s/Flags 4/FontBBox[-500 -300 1500 1100]/ItalicAngle 0/Ascent 880/Descent -220/CapHeight 720/StemV 80/FontFile2 %v>>",
		name, f.addStream(fmt.Sprint("/Length1 ", len(program)), program))
	descendant := f.add("<</Type/Font/Subtype/CIDFontType2/BaseFont%s/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>/FontDescriptor %v/CIDToGIDMap/Identity/W[1[%s]]>>",
		name, descriptor, widths.String())
	return f.add("<</Type/Font/Subtype/Type0/BaseFont%s/Encoding/Identity-H/DescendantFonts[%v]/ToUnicode %v>>", name, descendant, f.addStream("", []byte(unicode.String())))
}

type point struct {
	x, y    int
	onCurve bool
}

// contours turns an outline into TrueType's, with y upwards. A cubic curve of a CFF font becomes four quadratic ones.
func contours(outline sfnt.Segments) (points []point, ends []int) {
	for i, segment := range outline {
		var args [3]point
		for n, arg := range segment.Args {
			args[n] = point{int(arg.X), -int(arg.Y), true}
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo, sfnt.SegmentOpLineTo:
			points = append(points, args[0])
		case sfnt.SegmentOpQuadTo:
			points = append(points, point{args[0].x, args[0].y, false}, args[1])
		case sfnt.SegmentOpCubeTo:
			start := points[len(points)-1]
			at := func(eighths int) (x, y int) {
				t, u := eighths, 8-eighths
				return u*u*u*start.x + 3*u*u*t*args[0].x + 3*u*t*t*args[1].x + t*t*t*args[2].x, u*u*u*start.y + 3*u*u*t*args[0].y + 3*u*t*t*args[1].y + t*t*t*args[2].y
			}
			for from := 0; from < 8; from += 2 {
				x0, y0 := at(from)
				x1, y1 := at(from + 1)
				x2, y2 := at(from + 2)
				// The control point that takes the curve through its middle. at gives 512ths.
				points = append(points, point{(4*x1 - x0 - x2) / 1024, (4*y1 - y0 - y2) / 1024, false}, point{x2 / 512, y2 / 512, true})
			}
		}
		if i == len(outline)-1 || outline[i+1].Op == sfnt.SegmentOpMoveTo {
			ends = append(ends, len(points)-1)
		}
	}
	return points, ends
}

func appendWords(data []byte, words ...int) []byte {
	for _, word := range words {
		data = binary.BigEndian.AppendUint16(data, uint16(word))
	}
	return data
}

func padded(data []byte) []byte { return append(data, make([]byte, -len(data)&3)...) }

// appendGlyph adds an entry of the glyf table, and gives its left edge.
func appendGlyph(data []byte, points []point, ends []int) (_ []byte, left int) {
	if len(points) == 0 {
		return data, 0
	}
	low, high := points[0], points[0]
	var flags, xs, ys []byte
	var previous point
	for _, p := range points {
		low.x, low.y, high.x, high.y = min(low.x, p.x), min(low.y, p.y), max(high.x, p.x), max(high.y, p.y)
		flag := byte(0)
		if p.onCurve {
			flag = 1
		}
		flags, xs, ys, previous = append(flags, flag), appendWords(xs, p.x-previous.x), appendWords(ys, p.y-previous.y), p
	}
	data = appendWords(appendWords(appendWords(data, len(ends), low.x, low.y, high.x, high.y), ends...), 0)
	return padded(append(data, slices.Concat(flags, xs, ys)...)), low.x
}

// trueType builds a font with the tables that PDF asks of one that is addressed by glyph number.
func (s *subset) trueType() []byte {
	const em = fonts.Em
	var glyf, hmtx []byte
	loca, mostPoints, mostContours := make([]byte, 4), 0, 0
	for _, glyph := range append([]*fonts.Glyph{{}}, s.glyphs...) {
		points, ends := contours(glyph.Outline)
		var left int
		glyf, left = appendGlyph(glyf, points, ends)
		loca, hmtx = binary.BigEndian.AppendUint32(loca, uint32(len(glyf))), appendWords(hmtx, glyph.Advance, left)
		mostPoints, mostContours = max(mostPoints, len(points)), max(mostContours, len(ends))
	}
	count := len(s.glyphs) + 1
	tables := []struct {
		tag  string
		data []byte
	}{
		{"glyf", append(glyf, 0, 0, 0, 0)},
		{"head", appendWords(nil, 1, 0, 1, 0, 0, 0, 0x5F0F, 0x3CF5, 3, em, 0, 0, 0, 0, 0, 0, 0, 0, -em/2, -em/2, 2*em, 2*em, 0, 8, 2, 1, 0)},
		{"hhea", appendWords(nil, 1, 0, em*88/100, -em*22/100, 0, 2*em, -em/2, -em/2, 2*em, 1, 0, 0, 0, 0, 0, 0, 0, count)},
		{"hmtx", hmtx},
		{"loca", loca},
		{"maxp", appendWords(nil, 1, 0, count, mostPoints, mostContours, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0)},
	}
	directory := appendWords(nil, 1, 0, len(tables), 64, 2, 16*len(tables)-64)
	var body bytes.Buffer
	for _, table := range tables {
		data, sum := padded(table.data), uint32(0)
		for word := range slices.Chunk(data, 4) {
			sum += binary.BigEndian.Uint32(word)
		}
		directory = append(directory, table.tag...)
		for _, field := range []uint32{sum, uint32(12 + 16*len(tables) + body.Len()), uint32(len(table.data))} {
			directory = binary.BigEndian.AppendUint32(directory, field)
		}
		body.Write(data)
	}
	return append(directory, body.Bytes()...)
}
