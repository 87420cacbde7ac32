package journal

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// Passing is an event that is no part of the timeline, kept for a reader in another process.
const Passing Kind = "passing"

// TailFrom reads what follows an offset that [Size] gave.
func TailFrom(dir string, offset int64) *Tail { return &Tail{Dir: dir, read: offset} }

// Size is the offset of the next record to be flushed.
func Size(dir string) (int64, error) {
	info, err := os.Stat(filepath.Join(dir, fileName))
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// Await is [Open] that waits for another process to let go.
func Await(ctx context.Context, dir string) (*Writer, []Record, error) {
	for {
		writer, records, err := Open(dir)
		if !errors.Is(err, ErrHeld) {
			return writer, records, err
		}
		if ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
	}
}
