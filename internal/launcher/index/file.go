package index

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"
	"unsafe"

	"ax/internal/atomicfile"
)

// format changes with the layout of the table, and with how names are folded. A file of another format is made again.
const format = 1

// header starts the file. The columns follow as they lie in memory, the widest first, so that each is aligned.
type header struct {
	scope                         [sha256.Size]byte
	entries, folders, keys, names uint32
}

func (x *Index) scopeDigest() [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%d %s %q %q", format, runtime.GOARCH, x.scope.Folders, x.scope.Exclude))
}

func bytesOf[T any](column []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(column))), len(column)*int(unsafe.Sizeof(*new(T))))
}

// take cuts a column from the start of data. Appending to the column copies it.
func take[S ~[]T, T any](data *[]byte, column *S, count uint32) bool {
	size := uint64(count) * uint64(unsafe.Sizeof(*new(T)))
	if size > uint64(len(*data)) {
		return false
	}
	if count > 0 {
		*column, *data = unsafe.Slice((*T)(unsafe.Pointer(&(*data)[0])), count), (*data)[size:]
	}
	return true
}

func (x *Index) save() error {
	if x.unsaved {
		if err := x.write(); err != nil {
			return fmt.Errorf("the index of files was not saved: %w", err)
		}
		x.unsaved = false
	}
	current := cmp.Or(x.swept, time.Unix(0, 0))
	_ = os.Chtimes(x.file, current, current) // the file's time says how current it is
	return nil
}

func (x *Index) write() error {
	t := x.table
	if t.live < len(t.kinds)*3/4 {
		t = t.compacted()
		x.mutex.Lock()
		x.table, x.children = t, nil
		x.mutex.Unlock()
	}
	if err := os.MkdirAll(filepath.Dir(x.file), 0o700); err != nil {
		return err
	}
	head := []header{{x.scopeDigest(), uint32(len(t.kinds)), uint32(len(t.folders)), uint32(len(t.keys)), uint32(len(t.names))}}
	return atomicfile.Write(x.file, func(w io.Writer) error {
		for _, column := range [][]byte{bytesOf(head), bytesOf(t.signs), bytesOf(t.folders), bytesOf(t.parents), bytesOf(t.nameEnds), bytesOf(t.keyEnds), bytesOf(t.keys), t.names, t.kinds} {
			if _, err := w.Write(column); err != nil {
				return err
			}
		}
		return nil
	})
}

// load leaves the index as it is if the file is missing, damaged, or of another scope.
func (x *Index) load() {
	file, err := os.Open(x.file)
	if err != nil {
		return
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return
	}
	data, unmap, err := mapFile(file, int(info.Size()))
	if err != nil {
		return
	}
	if t := x.decode(data); t != nil {
		x.table, x.unmap, x.swept = t, unmap, info.ModTime()
	} else {
		unmap()
	}
}

func (x *Index) decode(data []byte) *table {
	var head []header
	if !take(&data, &head, 1) || head[0].scope != x.scopeDigest() {
		return nil
	}
	t, h := &table{}, head[0]
	isWhole := take(&data, &t.signs, h.entries) && take(&data, &t.folders, h.folders) && take(&data, &t.parents, h.entries) &&
		take(&data, &t.nameEnds, h.entries) && take(&data, &t.keyEnds, h.entries) && take(&data, &t.keys, h.keys) &&
		take(&data, &t.names, h.names) && take(&data, &t.kinds, h.entries)
	if !isWhole || !t.isSound() {
		return nil
	}
	t.live = len(t.kinds) - bytes.Count(t.kinds, []byte{removed})
	return t
}

// isSound checks all that is used as an index.
func (t *table) isSound() bool {
	var nameEnd, keyEnd, folders uint32
	for entry, parent := range t.parents {
		isListed := int(folders) < len(t.folders) && int(t.folders[folders].entry) == entry
		if t.nameEnds[entry] <= nameEnd || t.keyEnds[entry] < keyEnd || parent >= folders && parent != noParent || t.kinds[entry] == isFolder && !isListed {
			return false
		}
		if nameEnd, keyEnd = t.nameEnds[entry], t.keyEnds[entry]; isListed {
			folders++
		}
	}
	return int(nameEnd) == len(t.names) && int(keyEnd) == len(t.keys) && int(folders) == len(t.folders)
}
