// Package fonts gives the outlines of characters from the fonts of this machine, for PDF and PNG.
// It reads TrueType and CFF, alone or in collections, and only the parts of a file that it needs.
package fonts

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"

	"ax/engine/failure"
	"ax/internal/document"
)

// Em is the number of units in an em.
const Em = 2048

// Face is a kind of letter.
type Face struct {
	Class Class
	Bold  bool
}

// Glyph is a character's shape, in units of [Em] with y downwards.
type Glyph struct {
	Rune    rune
	Advance int
	Outline sfnt.Segments
	Thin    bool // bold was wanted, but the font has none
}

type key struct {
	r    rune
	face Face
}

// Set loads fonts as characters need them. It is for one goroutine, which must close it.
type Set struct {
	korean    bool
	installed map[string]string
	loaded    map[string]*sfnt.Font
	files     []*os.File
	glyphs    map[key]*Glyph
	buffer    sfnt.Buffer
	err       error
}

// Open starts a set. For Korean text, Latin letters come from the Korean font too, so that they match.
func Open(korean bool) *Set {
	return &Set{korean: korean, installed: installed(), loaded: map[string]*sfnt.Font{}, glyphs: map[key]*Glyph{}}
}

// Close releases the files.
func (s *Set) Close() {
	for _, file := range s.files {
		_ = file.Close()
	}
}

// Err names the first character that could not be drawn.
func (s *Set) Err() error { return s.err }

// FaceOf is the face for a style of text in a typeface.
func FaceOf(typeface document.Typeface, style document.Style) Face {
	face := Face{Class: Sans, Bold: style&document.Bold != 0}
	if style&document.Mono != 0 {
		face.Class = Mono
	} else if typeface.Serif {
		face.Class = Serif
	}
	return face
}

// Measure measures text in a typeface.
func (s *Set) Measure(typeface document.Typeface) document.Measure {
	return func(r rune, style document.Style) float64 {
		return float64(s.Glyph(r, FaceOf(typeface, style)).Advance) / Em
	}
}

// Glyph is the same for the same arguments. If no font has the character it is blank, and [Set.Err] says so.
func (s *Set) Glyph(r rune, face Face) *Glyph {
	glyph := s.glyphs[key{r, face}]
	if glyph == nil {
		glyph = s.find(r, face)
		s.glyphs[key{r, face}] = glyph
	}
	return glyph
}

func (s *Set) find(r rune, face Face) *Glyph {
	if s.err != nil || unicode.In(r, unicode.Cf, unicode.Cc, unicode.Variation_Selector) {
		return &Glyph{Rune: r}
	}
	if unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Thai, unicode.Devanagari, unicode.Bengali, unicode.Tamil, unicode.Khmer, unicode.Myanmar) {
		s.err = failure.New(failure.Input, "%s is in a script whose letters ax cannot join or order: make DOCX, HTML or SVG instead", describe(r))
		return &Glyph{Rune: r}
	}
	for _, family := range s.families(face.Class) {
		regular, bold := family.regular, family.bold
		if face.Bold {
			if glyph := s.load(bold, r); glyph != nil {
				return glyph
			}
		}
		if glyph := s.load(regular, r); glyph != nil {
			glyph.Thin = face.Bold
			return glyph
		}
	}
	advice := "remove it"
	if unicode.IsLetter(r) {
		advice = "install one, such as Nanum Gothic or Noto Sans CJK"
	}
	if s.err == nil {
		s.err = failure.New(failure.Input, "no font on this machine has %s: %s, or name a font's file in %s", describe(r), advice, variable)
	}
	return &Glyph{Rune: r}
}

func describe(r rune) string { return fmt.Sprintf("%q (%U)", string(r), r) }

// load is nil unless the font is installed and has an outline for r.
func (s *Set) load(name string, r rune) *Glyph {
	f := s.font(name)
	if f == nil {
		return nil
	}
	index, err := f.GlyphIndex(&s.buffer, r)
	if err != nil || index == 0 {
		return nil
	}
	// A size of Em sixty-fourths gives whole units.
	advance, err := f.GlyphAdvance(&s.buffer, index, Em, font.HintingNone)
	if err != nil {
		return nil
	}
	// Some Korean fonts map rare syllables and Hanja to blanks.
	outline, err := f.LoadGlyph(&s.buffer, index, Em, nil)
	if err != nil || len(outline) == 0 && !unicode.IsSpace(r) && r != '\u3164' {
		return nil
	}
	return &Glyph{Rune: r, Advance: int(advance), Outline: slices.Clone(outline)}
}

func (s *Set) font(name string) *sfnt.Font {
	f, known := s.loaded[name]
	if known {
		return f
	}
	base, member, _ := strings.Cut(name, "#")
	if path, ok := s.installed[base]; ok {
		var err error
		// A system's font that cannot be read is passed over, but not one that the user asked for.
		if f, err = s.read(path, member); err != nil && s.err == nil && slices.Contains(chosen(), name) {
			s.err = failure.New(failure.Input, "%s: %s cannot be read as a font: %v", variable, path, err)
		}
	}
	s.loaded[name] = f
	return f
}

// read gives the member of a collection that has a PostScript name, or else the first.
func (s *Set) read(path, member string) (*sfnt.Font, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s.files = append(s.files, file)
	collection, err := sfnt.ParseCollectionReaderAt(file)
	if err != nil {
		return nil, err
	}
	for i := 0; member != "" && i < collection.NumFonts(); i++ {
		if f, err := collection.Font(i); err == nil {
			if name, _ := f.Name(&s.buffer, sfnt.NameIDPostScript); name == member {
				return f, nil
			}
		}
	}
	return collection.Font(0)
}
