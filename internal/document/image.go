package document

import (
	"bytes"
	"fmt"
	"image"
	"image/color"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // imaging registers the other formats

	"ax/engine/failure"
)

// Image is a picture that every format can hold. Blocks that show the same file share one.
type Image struct {
	Data          []byte
	Format        string // png or jpeg; svg in HTML only
	Width, Height int    // in pixels
}

// Limits of an image.
const (
	MaxImageBytes  = 50 << 20
	maxImagePixels = 120_000_000
	maxImageSide   = 2400 // 360 dots an inch across a page
)

// NewImage reads a PNG, JPEG, GIF, BMP, TIFF or WebP file. A photo is turned upright
// and loses its EXIF data, which may say where it was taken. A huge image is scaled down.
func NewImage(data []byte) (*Image, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || config.Width == 0 || config.Height == 0 {
		return nil, failure.New(failure.Input, "the file is not a PNG, JPEG, GIF, BMP, TIFF or WebP image")
	}
	if config.Width*config.Height > maxImagePixels {
		return nil, failure.New(failure.Limit, "the image is %d×%d, above the limit of %d pixels", config.Width, config.Height, maxImagePixels)
	}
	pixels, err := imaging.Decode(bytes.NewReader(data), imaging.AutoOrientation(true))
	if err != nil {
		return nil, failure.New(failure.Input, "the image is damaged: %v", err)
	}
	// By area, so that a long screenshot stays legible.
	huge := config.Width*config.Height > maxImageSide*maxImageSide
	plainPhoto := format == "jpeg" && config.ColorModel == color.YCbCrModel && !bytes.Contains(data, []byte("Exif\x00"))
	if !huge && (format == "png" || plainPhoto) {
		return &Image{data, format, config.Width, config.Height}, nil
	}
	if huge {
		pixels = imaging.Fit(pixels, maxImageSide, 2*maxImageSide, imaging.Box)
	}
	encoding := imaging.JPEG
	if format != "jpeg" {
		format, encoding = "png", imaging.PNG
	} else if config.ColorModel == color.GrayModel {
		pixels = imaging.Clone(pixels) // a JPEG here always has three channels
	}
	var out bytes.Buffer
	if err := imaging.Encode(&out, pixels, encoding, imaging.JPEGQuality(88)); err != nil {
		return nil, fmt.Errorf("the image cannot be converted: %w", err)
	}
	return &Image{out.Bytes(), format, pixels.Bounds().Dx(), pixels.Bounds().Dy()}, nil
}

// Fit is the image's size at 96 dots an inch, made smaller if it would pass a width or a height.
func (i *Image) Fit(width, height float64) (w, h float64) {
	w, h = float64(i.Width)*0.75, float64(i.Height)*0.75
	scale := min(1, width/w, height/h)
	return w * scale, h * scale
}
