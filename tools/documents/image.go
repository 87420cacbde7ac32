package documents

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // the formats that are read
	_ "image/jpeg"
	_ "image/png"
	"slices"

	_ "golang.org/x/image/bmp"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"ax/engine/failure"
	"ax/internal/office"
	"ax/tools"
)

type imageArgs struct {
	Path string `json:"path" path:"read"`
}

type imageFacts struct {
	Path   string `json:"path"`
	Format string `json:"format"`
	Width  int    `json:"width" doc:"in pixels, as it is shown"`
	Height int    `json:"height"`
}

type imageResult struct {
	imageFacts
	Bytes       int      `json:"bytes"`
	Orientation string   `json:"orientation" enum:"landscape,portrait,square"`
	Rotation    int      `json:"rotation,omitempty" doc:"degrees clockwise by which viewers turn it"`
	Mirrored    bool     `json:"mirrored,omitempty"`
	Images      []string `json:"images" doc:"to show a vision model"`
	Note        string   `json:"note,omitempty"`
}

const maxPixels = 200_000_000

// storedImage is a file's picture, not yet decoded. To be upright it is mirrored, if at all, and then turned.
type storedImage struct {
	imageFacts
	data     []byte
	turns    int // quarters, clockwise
	mirrored bool
}

func loadImage(call *tools.Call, path string) (*storedImage, error) {
	data, err := loadFile(call, path)
	if err != nil {
		return nil, err
	}
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case office.Locked(data) != nil:
		err = office.Locked(data)
	case errors.Is(err, image.ErrFormat):
		err = errors.New("the file is no PNG, JPEG, GIF, BMP, TIFF or WebP image")
	case err != nil:
		err = fmt.Errorf("the image is damaged, or of a kind that cannot be read: %w", err)
	case config.Width*config.Height > maxPixels || config.Width*config.Height <= 0:
		err = failure.New(failure.Limit, "the image is %d×%d; it must have 1 to %d pixels", config.Width, config.Height, maxPixels)
	}
	if err != nil {
		return nil, aboutFile(call, path, err)
	}
	orientation := exifOrientation(data, format)
	s := &storedImage{imageFacts{call.Rel(path), format, config.Width, config.Height}, data,
		[]int{0, 0, 2, 2, 3, 1, 1, 3}[orientation-1], slices.Contains([]int{2, 4, 5, 7}, orientation)}
	if s.turns%2 == 1 {
		s.Width, s.Height = s.Height, s.Width
	}
	return s, nil
}

const tiffEntrySize = 12

// tiffDirectory is the entries of the first image in TIFF data, which EXIF is too, and what follows them.
func tiffDirectory(data []byte) (order binary.ByteOrder, entries, rest []byte) {
	if order = binary.BigEndian; len(data) < 8 {
		return order, nil, nil
	}
	if data[0] == 'I' {
		order = binary.LittleEndian
	}
	data = data[min(uint64(order.Uint32(data[4:])), uint64(len(data)-2)):]
	end := min(len(data), 2+tiffEntrySize*int(order.Uint16(data)))
	return order, data[2:end], data[end:]
}

func hasMorePages(tiff []byte) bool {
	order, _, rest := tiffDirectory(tiff)
	return len(rest) >= 4 && order.Uint32(rest) != 0
}

// exifOrientation is how a camera says that it was held, from 1 to 8.
func exifOrientation(data []byte, format string) int {
	const orientationTag = 0x0112
	if format == "jpeg" {
		_, data, _ = bytes.Cut(data[:min(len(data), 1<<17)], []byte("Exif\x00\x00"))
	} else if format != "tiff" {
		return 1
	}
	for order, entries, _ := tiffDirectory(data); len(entries) >= tiffEntrySize; entries = entries[tiffEntrySize:] {
		if n := order.Uint16(entries[8:]); order.Uint16(entries) == orientationTag && n >= 1 && n <= 8 {
			return int(n)
		}
	}
	return 1
}

func readImage(_ context.Context, call *tools.Call, args imageArgs) (*imageResult, error) {
	s, err := loadImage(call, args.Path)
	if err != nil {
		return nil, err
	}
	result := &imageResult{imageFacts: s.imageFacts, Bytes: len(s.data), Orientation: "square", Rotation: 90 * s.turns, Mirrored: s.mirrored}
	if s.Width > s.Height {
		result.Orientation = "landscape"
	} else if s.Width < s.Height {
		result.Orientation = "portrait"
	}
	if s.Format == "bmp" || s.Format == "tiff" {
		result.Note = "models cannot see this format: convert it to PNG with image_edit"
	} else {
		result.Images = []string{s.Path}
	}
	return result, nil
}
