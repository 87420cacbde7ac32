package pdf

import (
	"bytes"
	"compress/flate"
	"encoding/ascii85"
	"errors"
	"fmt"
	"io"

	"golang.org/x/image/tiff/lzw"

	"ax/engine/failure"
)

// A file may cost, in bytes unpacked and interpreted, this many times its size, within these bounds.
// Pictures are never unpacked.
const (
	maxRatio    = 200
	leastBudget = 64 << 20
	mostBudget  = 1 << 30
)

// spend counts work, and reports whether to go on.
func (f *File) spend(bytes int) bool {
	if f.budget -= max(bytes, 0); f.budget < 0 {
		f.fail(failure.New(failure.Limit, "the PDF unpacks to more than %d times its size or to more than 1 GB, as a bomb does", maxRatio))
	}
	f.fail(f.ctx.Err())
	return f.err == nil
}

// unpack undoes the filters of a stream.
func (f *File) unpack(v any) []byte {
	s, ok := f.resolve(v).(*stream)
	if !ok || !f.spend(len(s.packed)) {
		return nil
	}
	data, options := s.packed, f.list(s.dict["DecodeParms"])
	for i, filter := range f.list(s.dict["Filter"]) {
		var r io.Reader
		switch filter := f.name(filter); filter {
		case "FlateDecode", "Fl":
			r = flate.NewReader(bytes.NewReader(data[min(2, len(data)):])) // past zlib's header: its checksum is often wrong
		case "LZWDecode", "LZW":
			r = lzw.NewReader(bytes.NewReader(data), lzw.MSB, 8)
		case "ASCII85Decode", "A85":
			data, _, _ = bytes.Cut(bytes.TrimPrefix(data, []byte("<~")), []byte("~"))
			r = ascii85.NewDecoder(bytes.NewReader(data))
		case "ASCIIHexDecode", "AHx":
			r = bytes.NewReader(fromHex(data))
		case "Crypt":
			continue
		default:
			f.fail(fmt.Errorf("the PDF's text is packed with %s, which cannot be read: print it to a new PDF", filter))
			return nil
		}
		var err error
		data, err = io.ReadAll(io.LimitReader(r, int64(f.budget)+1))
		if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) {
			f.fail(fmt.Errorf("%w: %w", errDamaged, err))
		}
		if !f.spend(len(data)) {
			return nil
		}
		if i < len(options) && f.number(f.dict(options[i])["Predictor"]) >= 10 {
			data = unpredict(data, max(1, int(f.number(f.dict(options[i])["Columns"]))))
		}
	}
	return data
}

// unpredict undoes PNG's prediction of each row of bytes from its neighbours.
func unpredict(data []byte, width int) []byte {
	if width >= len(data) {
		return nil
	}
	out, above := make([]byte, 0, len(data)), make([]byte, width)
	distance := func(a, b int) int { return max(a-b, b-a) }
	for ; len(data) > width; data = data[width+1:] {
		left, corner := 0, 0
		for i, c := range data[1 : width+1] {
			up, guess := int(above[i]), 0
			switch sum := left + up - corner; {
			case data[0] == 1, data[0] == 4 && distance(sum, left) <= min(distance(sum, up), distance(sum, corner)):
				guess = left
			case data[0] == 2, data[0] == 4 && distance(sum, up) <= distance(sum, corner):
				guess = up
			case data[0] == 3:
				guess = (left + up) / 2
			case data[0] == 4:
				guess = corner
			}
			out = append(out, c+byte(guess))
			left, corner = int(c+byte(guess)), up
		}
		above = out[len(out)-width:]
	}
	return out
}
