package document

import (
	"cmp"
	_ "embed"
	"fmt"
	"image/color"
	"strconv"
	"sync"

	"go.yaml.in/yaml/v3"
)

//go:embed moods.yaml
var moodsFile []byte

// Mood is a look. moods.yaml explains the fields.
type Mood struct {
	Colors                  `yaml:",inline"`
	Paper                   *Colors
	Headings, Body          Typeface
	Cover, Heading          string
	Table, Layout           string
	TitleSize, CornerRadius float64
}

// Colors are a mood's colours, by their use.
type Colors struct {
	Page, Surface, Text, Muted, Line, Primary, Accent, Band Color
	Series                                                  [6]Color
}

// Typeface names the fonts for one use.
type Typeface struct {
	Latin, Korean string
	Serif         bool
}

// The values of a mood's Cover, Heading, Table and Layout that writers tell from the rest.
const (
	Banded    = "band"
	Centered  = "centered"
	Underline = "underline"
	Overline  = "overline"
	SideBar   = "bar"
	Tinted    = "tint"
	Ruled     = "ruled"
	Striped   = "striped"
	Boxed     = "grid"
	Cards     = "cards"
)

var moods = sync.OnceValue(func() map[string]*Mood {
	var file struct{ Moods map[string]*Mood }
	if err := yaml.Unmarshal(moodsFile, &file); err != nil {
		panic(err)
	}
	return file.Moods
})

// MoodNamed is nil if there is no such mood. The name "" gives the default.
func MoodNamed(name string) *Mood { return moods()[cmp.Or(name, "professional")] }

// OnPaper is the mood for Word and Excel, which print no page colour.
func (m *Mood) OnPaper() *Mood {
	paper := *m
	if m.Paper != nil {
		paper.Colors = *m.Paper
	}
	paper.Page = White
	return &paper
}

// SeriesColor is the colour of a chart's series or slice. The second six are paler.
func (c *Colors) SeriesColor(index int) Color {
	base := c.Series[index%len(c.Series)]
	if index >= len(c.Series) {
		return base.Mix(c.Page, 0.5)
	}
	return base
}

// HeaderColors are the fill and the text of a table's header.
func (m *Mood) HeaderColors() (fill, text Color) {
	if m.Table == Ruled {
		return m.Surface, m.Primary
	}
	return m.Band, White
}

// Color is RRGGBB in hexadecimal.
type Color string

// White is the text on a mood's Band.
const White Color = "FFFFFF"

// NRGBA is the colour for package image.
func (c Color) NRGBA() color.NRGBA {
	n, _ := strconv.ParseUint(string(c), 16, 32)
	return color.NRGBA{R: uint8(n >> 16), G: uint8(n >> 8), B: uint8(n), A: 255}
}

// Mix moves a share of the way to another colour.
func (c Color) Mix(other Color, share float64) Color {
	from, to := c.NRGBA(), other.NRGBA()
	mix := func(a, b uint8) uint8 { return uint8(float64(a)*(1-share) + float64(b)*share) }
	return Color(fmt.Sprintf("%02X%02X%02X", mix(from.R, to.R), mix(from.G, to.G), mix(from.B, to.B)))
}

// IsDark reports whether white text reads better on the colour than black.
func (c Color) IsDark() bool { return color.GrayModel.Convert(c.NRGBA()).(color.Gray).Y < 135 }

// Ink is the colour for text on c.
func (c Color) Ink() Color {
	if c.IsDark() {
		return White
	}
	return "1A1A1A"
}
