package pasteboard

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"image/png"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/image/bmp"
	"golang.org/x/sys/windows"

	"ax/internal/desktop"
	"ax/internal/launcher/clips"
)

const (
	bitmapFormat   = 8 // CF_DIB: a BMP file without its first header
	fileHeaderSize = 14
)

func format(name string) uintptr {
	id, _ := desktop.Call("user32.dll", "RegisterClipboardFormatW", uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(name))))
	return id
}

// watch reads a counter, which needs no window and does not open the clipboard.
func watch(ctx context.Context, changed func()) error {
	counter := windows.NewLazySystemDLL("user32.dll").NewProc("GetClipboardSequenceNumber")
	for seen, _, _ := counter.Call(); ctx.Err() == nil; time.Sleep(250 * time.Millisecond) {
		if now, _, _ := counter.Call(); now != seen {
			seen = now
			changed()
		}
	}
	return nil
}

func isConcealed() bool {
	if desktop.HasFormat(format("ExcludeClipboardContentFromMonitorProcessing")) || desktop.HasFormat(format("Clipboard Viewer Ignore")) {
		return true
	}
	permission, allowed := format("CanIncludeInClipboardHistory"), false
	if !desktop.HasFormat(permission) {
		return false
	}
	_ = desktop.ReadFormat(permission, func(data []byte) { allowed = len(data) > 0 && data[0] != 0 })
	return !allowed
}

func read(ctx context.Context) (content clips.Content, err error) {
	var bitmap []byte
	err = desktop.WithClipboard(ctx, func() error {
		within := func(id uintptr, limit int, use func([]byte)) error {
			return desktop.ReadFormat(id, func(data []byte) {
				if len(data) <= limit {
					use(data)
				}
			})
		}
		switch {
		case isConcealed():
		case desktop.HasFormat(desktop.UnicodeText):
			return within(desktop.UnicodeText, 4*clips.LargestText, func(data []byte) { content.Text = desktop.DecodeText(data) })
		case desktop.HasFormat(format("PNG")):
			return within(format("PNG"), clips.LargestImage, func(data []byte) { content.PNG = slices.Clone(data) })
		case desktop.HasFormat(bitmapFormat):
			return within(bitmapFormat, 4*clips.MostPixels, func(data []byte) { bitmap = slices.Clone(data) })
		}
		return nil
	})
	if err == nil && bitmap != nil { // with the clipboard closed, as others wait for it
		content.PNG, err = bitmapToPNG(bitmap)
	}
	return content, err
}

func bitmapToPNG(bitmap []byte) ([]byte, error) {
	const plainHeader, masks, withMasks = 40, 12, 3
	order := binary.LittleEndian
	if len(bitmap) < plainHeader+4 {
		return nil, errors.New("the copied image is cut short")
	}
	header, depth := order.Uint32(bitmap), order.Uint16(bitmap[14:])
	// A screenshot spells out the usual masks, which the decoder takes only unsaid.
	if header == plainHeader && depth == 32 && order.Uint32(bitmap[16:]) == withMasks && len(bitmap) > plainHeader+masks {
		order.PutUint32(bitmap[16:], 0)
		bitmap = slices.Delete(bitmap, plainHeader, plainHeader+masks)
	}
	colours := order.Uint32(bitmap[32:])
	if colours == 0 && depth <= 8 {
		colours = 1 << depth
	}
	file := slices.Concat([]byte("BM"), make([]byte, 8), order.AppendUint32(nil, fileHeaderSize+header+4*colours), bitmap)
	if size, err := bmp.DecodeConfig(bytes.NewReader(file)); err == nil && size.Width*size.Height > clips.MostPixels {
		return nil, clips.ErrTooLarge
	}
	picture, err := bmp.Decode(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture)
	return encoded.Bytes(), err
}

func writeImage(ctx context.Context, data []byte) error {
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := bmp.Encode(&file, picture); err != nil {
		return err
	}
	return desktop.WriteFormats(ctx, map[uintptr][]byte{format("PNG"): data, bitmapFormat: file.Bytes()[fileHeaderSize:]})
}
