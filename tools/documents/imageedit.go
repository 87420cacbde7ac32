package documents

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/disintegration/imaging"
	"golang.org/x/image/bmp"
	"golang.org/x/image/tiff"

	"ax/engine/failure"
	"ax/tools"
)

type imageEditArgs struct {
	Path    string `json:"path" path:"read"`
	Output  string `json:"output" path:"write" doc:"its extension is the format"`
	Crop    []int  `json:"crop,omitempty" doc:"[left, top, width, height]"`
	Rotate  int    `json:"rotate,omitempty" doc:"degrees clockwise"`
	Width   int    `json:"width,omitempty" doc:"to fit in; proportions are kept"`
	Height  int    `json:"height,omitempty"`
	Quality int    `json:"quality,omitempty" default:"90"`
}

func editImage(ctx context.Context, call *tools.Call, args imageEditArgs) (*imageFacts, error) {
	format := strings.ToLower(strings.TrimPrefix(filepath.Ext(args.Output), "."))
	format = cmp.Or(map[string]string{"jpg": "jpeg", "tif": "tiff"}[format], format)
	encode := map[string]func(io.Writer, image.Image) error{
		"png": png.Encode,
		"bmp": func(w io.Writer, m image.Image) error { return bmp.Encode(w, onWhite(m)) },
		"gif": func(w io.Writer, m image.Image) error { return gif.Encode(w, onWhite(m), nil) },
		"jpeg": func(w io.Writer, m image.Image) error {
			return jpeg.Encode(w, onWhite(m), &jpeg.Options{Quality: args.Quality})
		},
		"tiff": func(w io.Writer, m image.Image) error {
			return tiff.Encode(w, m, &tiff.Options{Compression: tiff.Deflate})
		},
	}[format]
	switch {
	case encode == nil:
		return nil, invalid("output: %q must end in .png, .jpg, .gif, .bmp or .tif", args.Output)
	case args.Rotate%90 != 0:
		return nil, invalid("rotate: give 90, 180 or 270")
	case args.Width < 0 || args.Height < 0 || args.Quality < 1 || args.Quality > 100:
		return nil, invalid("width and height must be above 0, and quality from 1 to 100")
	}
	stored, err := loadImage(call, args.Path)
	if err != nil {
		return nil, err
	}
	picture, err := stored.decode()
	if err == nil {
		picture, err = args.apply(turned(picture, stored.turns, stored.mirrored))
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, aboutFile(call, args.Path, err)
	}
	if err := call.WriteFile(args.Output, func(w io.Writer) error { return encode(w, picture) }); err != nil {
		return nil, err
	}
	return &imageFacts{call.Rel(args.Output), format, picture.Bounds().Dx(), picture.Bounds().Dy()}, nil
}

func (s *storedImage) decode() (image.Image, error) {
	// The decoders would give the first frame or page, and drop the others without a word.
	if s.Format == "gif" && bytes.Contains(s.data, []byte("NETSCAPE2.0")) || s.Format == "tiff" && hasMorePages(s.data) {
		return nil, invalid("the image is animated or has several pages, of which only the first would be kept")
	}
	picture, _, err := image.Decode(bytes.NewReader(s.data))
	if err != nil {
		return nil, fmt.Errorf("the image is damaged, or of a kind that cannot be read: %w", err)
	}
	return picture, nil
}

func (args imageEditArgs) apply(picture image.Image) (image.Image, error) {
	if c, size := args.Crop, picture.Bounds().Size(); len(c) > 0 {
		if len(c) != 4 || min(c[0], c[1]) < 0 || min(c[2], c[3]) < 1 || c[2] > size.X-c[0] || c[3] > size.Y-c[1] {
			return nil, invalid("crop: give [left, top, width, height] within the image's %d×%d pixels", size.X, size.Y)
		}
		picture = imaging.Crop(picture, image.Rect(c[0], c[1], c[0]+c[2], c[1]+c[3]).Add(picture.Bounds().Min))
	}
	picture = turned(picture, (args.Rotate/90%4+4)%4, false)
	width, height, scale := float64(picture.Bounds().Dx()), float64(picture.Bounds().Dy()), math.Inf(1)
	if args.Width > 0 {
		scale = float64(args.Width) / width
	}
	if args.Height > 0 {
		scale = min(scale, float64(args.Height)/height)
	}
	if math.IsInf(scale, 1) || scale == 1 {
		return picture, nil
	}
	if width*scale*height*max(scale, 1) > maxPixels {
		return nil, failure.New(failure.Limit, "the image would pass the limit of %d pixels", maxPixels)
	}
	return imaging.Resize(picture, max(1, int(math.Round(width*scale))), max(1, int(math.Round(height*scale))), imaging.CatmullRom), nil
}

// turned mirrors a picture, if asked, and then turns it by quarters clockwise.
func turned(picture image.Image, turns int, mirror bool) image.Image {
	if mirror {
		picture = imaging.FlipH(picture)
	}
	if turns != 0 {
		picture = imaging.Rotate(picture, float64(-90*turns), color.Transparent)
	}
	return picture
}

// onWhite is for the formats in which what is transparent would turn black.
func onWhite(picture image.Image) image.Image {
	if known, ok := picture.(interface{ Opaque() bool }); ok && known.Opaque() {
		return picture
	}
	flat := image.NewRGBA(picture.Bounds())
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, picture, flat.Rect.Min, draw.Over)
	return flat
}
