package journal

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
)

// Read returns the records of the run in dir. It needs no lock.
func Read(dir string) ([]Record, error) {
	records, _, err := read(dir)
	return records, err
}

// read also returns the length of the file's sound part.
func read(dir string) ([]Record, int64, error) {
	path := filepath.Join(dir, fileName)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, 0, err
	}
	records, sound, ok := parse(data, dir)
	if !ok {
		return nil, 0, fmt.Errorf("%s is damaged at line %d, so what the run has done cannot be known", path, len(records)+1)
	}
	return records, int64(sound), nil
}

// parse drops a torn tail. What a power cut tears was never synced, so no
// change to the world can follow it; if one does, the file is damaged instead.
func parse(data []byte, dir string) (records []Record, sound int, ok bool) {
	records = make([]Record, 0, bytes.Count(data, []byte("\n")))
	torn := false
	for line := range bytes.Lines(data) {
		content, whole := bytes.CutSuffix(line, []byte("\n"))
		record, valid := parseLine(content, dir)
		switch {
		case !torn && whole && valid:
			records, sound = append(records, record), sound+len(line)
		case torn && whole && wasSynced(content):
			return records, sound, false
		default:
			torn = true
		}
	}
	return records, sound, true
}

// wasSynced does not ask for a right checksum: an editor that changes the ends of lines spoils them all.
func wasSynced(line []byte) bool {
	kind, _, _ := bytes.Cut(line[min(len(line), checksumWidth+1):], []byte("\t"))
	return Kind(kind) == Start || Kind(kind) == End
}
