//go:build linux

package session

import (
	"errors"
	"image"
	"io"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

const leftAlt = 0xffe9

// Screen presses keys and reads pixels, with no program in between. It must be closed.
type Screen struct {
	*xgb.Conn
	root    xproto.Window
	keys    *xproto.GetKeyboardMappingReply
	lowCode xproto.Keycode
}

// Screen connects to the desktop's display.
func (s *Session) Screen() (*Screen, error) {
	xgb.Logger.SetOutput(io.Discard) // it remarks that there is no .Xauthority
	conn, err := xgb.NewConnDisplay(s.Display)
	if err != nil {
		return nil, err
	}
	setup := xproto.Setup(conn)
	keys, err := xproto.GetKeyboardMapping(conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	return &Screen{conn, setup.DefaultScreen(conn).Root, keys, setup.MinKeycode}, errors.Join(err, xtest.Init(conn))
}

// PressAlt presses a key with Alt.
func (s *Screen) PressAlt(key rune) {
	for _, stroke := range [][2]rune{{xproto.KeyPress, leftAlt}, {xproto.KeyPress, key}, {xproto.KeyRelease, key}, {xproto.KeyRelease, leftAlt}} {
		code := slices.Index(s.keys.Keysyms, xproto.Keysym(stroke[1]))/int(s.keys.KeysymsPerKeycode) + int(s.lowCode)
		xtest.FakeInput(s.Conn, byte(stroke[0]), byte(code), 0, s.root, 0, 0, 0)
	}
}

// Pixels gives an area as blue, green, red and a spare byte, or nil if the display has gone.
func (s *Screen) Pixels(area image.Rectangle) []byte {
	reply, err := xproto.GetImage(s.Conn, xproto.ImageFormatZPixmap, xproto.Drawable(s.root), int16(area.Min.X), int16(area.Min.Y), uint16(area.Dx()), uint16(area.Dy()), ^uint32(0)).Reply()
	if err != nil {
		return nil
	}
	return reply.Data
}

// Picture gives the whole screen.
func (s *Screen) Picture() image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, Width, Height))
	copy(picture.Pix, s.Pixels(picture.Rect))
	for pixel := range slices.Chunk(picture.Pix, 4) {
		pixel[0], pixel[2], pixel[3] = pixel[2], pixel[0], 0xff
	}
	return picture
}
