package journal

import (
	"io"
	"math"
	"os"
	"path/filepath"
)

// Tail reads a journal as it grows. It needs no lock.
type Tail struct {
	Dir  string
	read int64
}

// Next returns the whole records that have been added since the last call.
func (t *Tail) Next() ([]Record, error) {
	file, err := os.Open(filepath.Join(t.Dir, fileName))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.NewSectionReader(file, t.read, math.MaxInt64-t.read))
	records, sound, _ := parse(data, t.Dir) // Read reports damage
	t.read += int64(sound)
	return records, err
}
