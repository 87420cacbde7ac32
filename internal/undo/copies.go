package undo

import (
	"cmp"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// chunkSize is how much of a file is in memory, and is encrypted, at a time.
const chunkSize = 256 << 10

// saved says where in the pack some content is. It is a row of chunks, each after its length in four bytes.
type saved struct {
	Hash   string `json:"hash"`
	Offset int64  `json:"offset"`
	Length int64  `json:"length"`
	Sealed bool   `json:"sealed,omitempty"`

	folder string // of the pack, in a merged ledger
}

// pack holds all the content that a run has saved. One file costs one sync, however many copies go into it.
type pack struct {
	path   string
	cipher cipher.AEAD // nil if new copies are not encrypted

	file     *os.File
	end      int64
	buffer   []byte
	unsynced bool
	err      error
}

func packPath(runFolder string) string { return filepath.Join(runFolder, "blobs", "copies") }

func (p *pack) open() (err error) {
	if err = os.MkdirAll(filepath.Dir(p.path), 0o700); err != nil {
		return err
	}
	if p.file, err = os.OpenFile(p.path, os.O_WRONLY|os.O_CREATE, 0o600); err != nil {
		return err
	}
	// The new names must be durable too. Windows neither needs nor allows this.
	for _, path := range []string{filepath.Dir(p.path), filepath.Dir(filepath.Dir(p.path))} {
		if folder, err := os.Open(path); err == nil {
			_, _ = folder.Sync(), folder.Close()
		}
	}
	p.end, err = p.file.Seek(0, io.SeekEnd)
	return err
}

// Write adds one chunk.
func (p *pack) Write(data []byte) (int, error) {
	chunk := append(p.buffer[:0], 0, 0, 0, 0)
	if p.cipher != nil {
		chunk = p.cipher.Seal(chunk, nil, data, nil)
	} else {
		chunk = append(chunk, data...)
	}
	binary.BigEndian.PutUint32(chunk, uint32(len(chunk)-4))
	_, p.err = p.file.WriteAt(chunk, p.end)
	p.buffer, p.end, p.unsynced = chunk, p.end+int64(len(chunk)), true
	return len(data), p.err
}

// add copies a file, unless has says that its content is there already. The hash is empty if the file cannot be read.
func (p *pack) add(path string, size int64, has func(hash string) bool) (saved, error) {
	if p.file == nil && p.err == nil {
		p.err = p.open()
	}
	if p.err != nil {
		return saved{}, p.err
	}
	start := p.end
	hash, _ := digest(path, size, p)
	if hash == "" || has(hash) {
		p.end, p.err = start, cmp.Or(p.err, p.file.Truncate(start))
	}
	return saved{Hash: hash, Offset: start, Length: p.end - start, Sealed: p.cipher != nil}, p.err
}

func (p *pack) sync() error {
	if p.unsynced && p.err == nil {
		p.err, p.unsynced = p.file.Sync(), false
	}
	return p.err
}

func (p *pack) close() error {
	if p.file == nil {
		return nil
	}
	return p.file.Close()
}

var errDamaged = errors.New("its saved copy is damaged")

// extract writes saved content to w, and fails unless it was whole.
func (l *Ledger) extract(place saved, w io.Writer) error {
	source, err := os.Open(packPath(cmp.Or(place.folder, l.runFolder)))
	if err != nil {
		return fmt.Errorf("its saved copy cannot be read: %w", err)
	}
	defer source.Close()
	sum := sha256.New()
	chunks, buffer := io.NewSectionReader(source, place.Offset, place.Length), make([]byte, min(place.Length, 2*chunkSize))
	for left := place.Length; left > 0; {
		var size uint32
		if err := binary.Read(chunks, binary.BigEndian, &size); err != nil || int64(size) > int64(len(buffer)) {
			return errDamaged
		}
		chunk := buffer[:size]
		if _, err := io.ReadFull(chunks, chunk); err != nil {
			return errDamaged
		}
		if left -= 4 + int64(size); place.Sealed {
			if chunk, err = l.unseal(chunk); err != nil {
				return err
			}
		}
		if _, err := io.MultiWriter(sum, w).Write(chunk); err != nil {
			return err
		}
	}
	if hex.EncodeToString(sum.Sum(nil)) != place.Hash {
		return errDamaged
	}
	return nil
}
