package files

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"

	"ax/engine/failure"
	"ax/internal/text"
)

const (
	blockSize   = 64 << 10
	sniffSize   = 8 << 10 // a zero byte this early makes a file binary
	longestLine = 64 << 20
)

// blockReader streams files of any size as runs of whole lines. UTF-16 and
// UTF-32 come out as UTF-8; all else is left as it is stored.
type blockReader struct {
	buffer []byte
	wide   *text.Encoding // set if the current file is being converted
	last   bool           // whether the current block ends the file
}

// blocks yields the file's blocks, each valid until the next. With binary data it yields [text.ErrBinary].
func (b *blockReader) blocks(ctx context.Context, file io.Reader, encoding string) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		if len(b.buffer) != blockSize {
			b.buffer = make([]byte, blockSize)
		}
		b.wide = nil
		held, err := b.fill(file, 0)
		if e, ok := text.Wide(b.buffer[:held], encoding); ok && err == nil {
			b.wide = new(e)
			file = e.Reader(io.MultiReader(bytes.NewReader(bytes.Clone(b.buffer[:held])), file))
			held, err = b.fill(file, 0)
		} else if encoding == "" && bytes.IndexByte(b.buffer[:min(held, sniffSize)], 0) >= 0 {
			err = text.ErrBinary
		}
		for ; err == nil; held, err = b.fill(file, held) {
			if b.last {
				yield(b.buffer[:held], nil)
				return
			}
			if end := bytes.LastIndexByte(b.buffer, '\n') + 1; end > 0 {
				if !yield(b.buffer[:end], nil) {
					return
				}
				held = copy(b.buffer, b.buffer[end:])
			} else if held < longestLine {
				b.buffer = append(b.buffer, make([]byte, held)...)
			} else {
				err = failure.New(failure.Limit, "it has a line longer than the limit of %d MB", longestLine>>20)
				break
			}
			if err = ctx.Err(); err != nil {
				break
			}
		}
		yield(nil, err)
	}
}

// fill reads until the buffer is full or the file ends.
func (b *blockReader) fill(file io.Reader, held int) (int, error) {
	n, err := io.ReadFull(file, b.buffer[held:])
	if b.last = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF); b.last {
		err = nil
	}
	return held + n, err
}
