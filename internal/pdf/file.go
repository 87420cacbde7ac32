// Package pdf reads the text of PDF files, and copies their pages into new ones.
//
// It is ours because the libraries that were tried either add many megabytes to the program, take
// seconds to start, or give garbage for a font that they do not know. Here a glyph without a
// known meaning is counted, so that the caller can refuse the page, and all work is bounded.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"

	"ax/engine/failure"
)

// Readers look for a PDF's header and trailer this near to its ends.
const margin = 1024

const maxObjects = 5_000_000

// Is reports whether data starts as a PDF does.
func Is(data []byte) bool { return bytes.Contains(data[:min(len(data), margin)], []byte("%PDF-")) }

// IsWhole reports whether data ends as a PDF does.
func IsWhole(data []byte) bool {
	data = bytes.TrimRight(data, "\x00 \r\n")
	tail := data[max(0, len(data)-margin):]
	return bytes.Contains(tail, []byte("startxref")) && bytes.Contains(tail, []byte("%%EOF"))
}

// place is where an object is: at an offset, or in a stream of objects. The zero place is a deleted object.
type place struct{ offset, container int }

// File is an open PDF. It is not safe for concurrent use.
type File struct {
	ctx     context.Context
	data    []byte
	places  map[int]place
	objects map[int]any
	opened  map[int]bool // streams of objects
	trailer dict
	cipher  *decrypter
	pages   []page
	fonts   map[ref]*font
	depth   int
	budget  int   // bytes that may still be unpacked or interpreted
	err     error // the first fault; work stops at it
}

// Open reads a file's list of pages.
func Open(ctx context.Context, data []byte) (*File, error) {
	if !Is(data) {
		return nil, errors.New("the file is not a PDF: it does not start with %PDF-")
	}
	data = data[bytes.Index(data, []byte("%PDF-")):]
	// Like other readers, it looks for the objects itself when their table is wrong.
	for _, index := range []func(*File) bool{(*File).readIndex, (*File).scanIndex} {
		f := &File{ctx: ctx, data: data, places: map[int]place{}, objects: map[int]any{}, opened: map[int]bool{}, trailer: dict{}, fonts: map[ref]*font{}}
		f.budget = min(max(leastBudget, maxRatio*len(data)), mostBudget)
		if index(f) {
			f.unlock()
			f.listPages(f.catalog()["Pages"], dict{}, map[ref]bool{}, 0)
		}
		if f.err == nil && len(f.pages) > 0 || f.err != nil && !errors.Is(f.err, errDamaged) {
			return f, f.err
		}
		if !IsWhole(data) {
			return nil, errors.New("the PDF is cut short: its trailer is missing")
		}
	}
	return nil, errors.New("the PDF is damaged, or has no pages")
}

var errDamaged = errors.New("the PDF is damaged")

func (f *File) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

func (f *File) catalog() dict { return f.dict(f.trailer["Root"]) }

// readIndex reads the tables of objects, from the newest revision back.
func (f *File) readIndex() bool {
	last := bytes.LastIndex(f.data, []byte("startxref"))
	if last < 0 {
		return false
	}
	seen := map[int]bool{}
	for offsets := (array{f.parserAt(last + len("startxref")).next()}); len(offsets) > 0; offsets = offsets[1:] {
		offset, ok := offsets[0].(int)
		if !ok || seen[offset] {
			continue
		}
		seen[offset] = true
		var trailer dict
		if p := f.parserAt(offset); p.accept("xref") {
			trailer = f.readTable(p)
		} else if s, ok := f.objectAt(offset, -1).(*stream); ok {
			trailer = f.readPackedTable(s)
		}
		if trailer == nil || f.err != nil {
			return false
		}
		offsets = append(offsets, trailer["XRefStm"], trailer["Prev"])
		maps.Copy(trailer, f.trailer)
		f.trailer = trailer
	}
	for number, at := range f.places {
		if at.offset > 0 && f.parserAt(at.offset).next() != number {
			return false
		}
	}
	return true
}

func (f *File) parserAt(offset int) *parser {
	return &parser{data: f.data, at: min(max(offset, 0), len(f.data))}
}

func (f *File) note(number int, at place) {
	if _, known := f.places[number]; !known {
		f.places[number] = at
	}
	if len(f.places) > maxObjects {
		f.fail(failure.New(failure.Limit, "the PDF passes the limit of %d objects", maxObjects))
	}
}

func (f *File) readTable(p *parser) dict {
	var deleted []int
	for !p.accept("trailer") {
		first, _ := p.next().(int)
		count, ok := p.next().(int)
		for i := 0; ok && i < count && f.spend(20); i++ {
			var offset int
			offset, ok = p.next().(int)
			if p.next(); p.next() == keyword("n") {
				f.note(first+i, place{offset: offset})
			} else {
				deleted = append(deleted, first+i)
			}
		}
		if !ok || f.err != nil {
			return nil
		}
	}
	p.refs = true
	trailer, _ := p.next().(dict)
	// Word lists as deleted the objects that only its second, packed table has.
	for i := 0; i < len(deleted) && trailer["XRefStm"] == nil; i++ {
		f.note(deleted[i], place{})
	}
	return trailer
}

func (f *File) readPackedTable(s *stream) dict {
	widths, sections := f.numbers(s.dict["W"]), f.numbers(s.dict["Index"])
	if len(widths) != 3 || slices.Min(widths) < 0 || slices.Max(widths) > 8 || widths[1] < 1 {
		return nil
	}
	if len(sections) == 0 {
		sections = []float64{0, f.number(s.dict["Size"])}
	}
	data, size := f.unpack(s), int(widths[0])+int(widths[1])+int(widths[2])
	for ; len(sections) >= 2; sections = sections[2:] {
		for i := 0; i < int(sections[1]) && len(data) >= size && f.err == nil; i++ {
			kind := codeOf(string(data[:int(widths[0])]))
			at := codeOf(string(data[int(widths[0]):][:int(widths[1])]))
			switch number := int(sections[0]) + i; {
			case kind == 1 || widths[0] == 0:
				f.note(number, place{offset: at})
			case kind == 2:
				f.note(number, place{container: at})
			default:
				f.note(number, place{})
			}
			data = data[size:]
		}
	}
	return s.dict
}

// codeOf reads bytes as one big-endian number.
func codeOf(bytes string) int {
	n := 0
	for i := range len(bytes) {
		n = n<<8 | int(bytes[i])
	}
	return n
}

// scanIndex finds the objects by their headers. The last of a number counts.
func (f *File) scanIndex() bool {
	offset := 0
	var order []int
	for line := range bytes.FieldsFuncSeq(f.data, func(r rune) bool { return r == '\n' || r == '\r' }) {
		offset += bytes.Index(f.data[offset:], line)
		if head := bytes.Fields(line[:min(len(line), 24)]); len(head) >= 3 && bytes.HasPrefix(head[2], []byte("obj")) {
			if number, err := strconv.Atoi(string(head[0])); err == nil && f.spend(64) {
				f.places[number], order = place{offset: offset}, append(order, number)
			}
		} else if bytes.HasPrefix(line, []byte("trailer")) && f.err == nil {
			p := &parser{data: f.data, at: offset + len("trailer"), refs: true}
			trailer, _ := p.next().(dict)
			maps.Copy(f.trailer, trailer)
			f.spend(p.at - offset)
		}
		offset += len(line)
	}
	var containers []int
	for _, number := range order {
		if s, ok := f.resolve(ref{number: number}).(*stream); ok && s.dict["Type"] == name("XRef") {
			maps.Copy(f.trailer, s.dict)
		} else if ok && s.dict["Type"] == name("ObjStm") {
			containers = append(containers, number)
		}
	}
	f.unlock()
	for _, container := range slices.Backward(containers) {
		f.openContainer(container, func(number int) { f.note(number, place{container: container}) })
	}
	return true
}
