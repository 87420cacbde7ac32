package pdf

import (
	"bytes"
	"compress/zlib"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/disintegration/imaging"

	"ax/internal/document"
)

// file is a PDF's numbered objects.
type file struct {
	bytes.Buffer
	offsets    []int
	compressor *zlib.Writer
}

func newFile() *file {
	f := &file{}
	f.compressor, _ = zlib.NewWriterLevel(nil, zlib.BestSpeed)
	f.WriteString("%PDF-1.7\n%\xE2\xE3\xCF\xD3\n")
	return f
}

// ref is an object's number.
type ref int

func (r ref) String() string { return fmt.Sprintf("%d 0 R", int(r)) }

// reserve numbers an object that others name before it is set.
func (f *file) reserve() ref {
	f.offsets = append(f.offsets, 0)
	return ref(len(f.offsets))
}

func (f *file) set(object ref, format string, args ...any) {
	f.offsets[object-1] = f.Len()
	fmt.Fprintf(f, "%d 0 obj\n", int(object))
	fmt.Fprintf(f, format, args...)
	f.WriteString("\nendobj\n")
}

func (f *file) add(format string, args ...any) ref {
	object := f.reserve()
	f.set(object, format, args...)
	return object
}

func (f *file) addEncoded(entries, filter string, data []byte) ref {
	return f.add("<<%s/Filter/%s/Length %d>>\nstream\n%s\nendstream", entries, filter, len(data), data)
}

func (f *file) addStream(entries string, data []byte) ref {
	var packed bytes.Buffer
	f.compressor.Reset(&packed)
	_, _ = f.compressor.Write(data) // a Buffer never fails
	_ = f.compressor.Close()
	return f.addEncoded(entries, "FlateDecode", packed.Bytes())
}

func (f *file) addImage(image *document.Image) (ref, error) {
	entries := fmt.Sprintf("/Type/XObject/Subtype/Image/Width %d/Height %d/BitsPerComponent 8/ColorSpace", image.Width, image.Height)
	if image.Format == "jpeg" {
		return f.addEncoded(entries+"/DeviceRGB", "DCTDecode", image.Data), nil
	}
	decoded, err := imaging.Decode(bytes.NewReader(image.Data))
	if err != nil {
		return 0, err
	}
	pixels := imaging.Clone(decoded)
	colors, alpha := make([]byte, 0, len(pixels.Pix)/4*3), make([]byte, 0, len(pixels.Pix)/4)
	for at := 0; at < len(pixels.Pix); at += 4 {
		colors, alpha = append(colors, pixels.Pix[at:at+3]...), append(alpha, pixels.Pix[at+3])
	}
	mask := ""
	if !pixels.Opaque() {
		mask = "/SMask " + f.addStream(entries+"/DeviceGray", alpha).String()
	}
	return f.addStream(entries+"/DeviceRGB"+mask, colors), nil
}

func (f *file) finish(catalog, info ref) {
	start := f.Len()
	fmt.Fprintf(f, "xref\n0 %d\n0000000000 65535 f \n", len(f.offsets)+1)
	for _, offset := range f.offsets {
		fmt.Fprintf(f, "%010d 00000 n \n", offset)
	}
	fmt.Fprintf(f, "trailer\n<</Size %d/Root %v/Info %v>>\nstartxref\n%d\n%%%%EOF\n", len(f.offsets)+1, catalog, info, start)
}

// hexUTF16 is the inside of a hexadecimal string, which needs no escapes.
func hexUTF16(text string) string {
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		fmt.Fprintf(&b, "%04X", unit)
	}
	return b.String()
}
