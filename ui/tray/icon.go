package tray

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
)

// Badge is what the icon says at a glance.
type Badge int

// The badges.
const (
	Resting Badge = iota
	Running
	Waiting // a run needs the user
)

type point struct{ x, y float64 }

// states are three nodes of a machine, which together make a play sign. The icon is one unit wide.
var states = [3]point{{0.34, 0.27}, {0.74, 0.5}, {0.34, 0.73}}

// Icon draws the icon as a PNG. As a stencil it is black without its tile, for macOS to colour.
func Icon(size int, badge Badge, stencil bool) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, size, size))
	// cover is how much of a pixel lies inside a shape whose edge is at this distance.
	cover := func(distance float64) float64 { return min(1, max(0, 0.5-distance*float64(size))) }
	for y := range size {
		for x := range size {
			p := point{(float64(x) + 0.5) / float64(size), (float64(y) + 0.5) / float64(size)}
			ink, alpha := mix(color.NRGBA{R: 0x7c, G: 0x7f, B: 0xf6}, color.NRGBA{R: 0x45, G: 0x42, B: 0xcf}, p.y), cover(toTile(p))
			ink = mix(ink, color.NRGBA{R: 0xff, G: 0xff, B: 0xff}, cover(toMark(p)))
			if stencil {
				alpha = cover(toMark(p))
			}
			if toDot := math.Hypot(p.x-0.8, p.y-0.8) - 0.19; badge != Resting && toDot < 0.06 {
				ink, alpha = color.NRGBA{R: 0x2f, G: 0xc1, B: 0x78}, cover(toDot)
				if badge == Waiting {
					ink = color.NRGBA{R: 0xff, G: 0xa9, B: 0x1f}
				}
			}
			if stencil {
				ink = color.NRGBA{}
			}
			ink.A = uint8(255 * alpha)
			picture.SetNRGBA(x, y, ink)
		}
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, picture) // memory does not refuse
	return encoded.Bytes()
}

func toTile(p point) float64 {
	const half, radius = 0.48, 0.23
	return math.Hypot(max(0, math.Abs(p.x-0.5)-half+radius), max(0, math.Abs(p.y-0.5)-half+radius)) - radius
}

func toMark(p point) float64 {
	const node, line = 0.105, 0.035
	nearest := 1.0
	for i, from := range states {
		to := states[(i+1)%len(states)]
		dx, dy := to.x-from.x, to.y-from.y
		along := min(1, max(0, ((p.x-from.x)*dx+(p.y-from.y)*dy)/(dx*dx+dy*dy)))
		nearest = min(nearest, math.Hypot(p.x-from.x, p.y-from.y)-node, math.Hypot(p.x-from.x-along*dx, p.y-from.y-along*dy)-line)
	}
	return nearest
}

func mix(a, b color.NRGBA, share float64) color.NRGBA {
	part := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share) }
	return color.NRGBA{R: part(a.R, b.R), G: part(a.G, b.G), B: part(a.B, b.B)}
}
