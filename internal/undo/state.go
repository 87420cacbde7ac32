package undo

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"ax/internal/atomicfile"
	"ax/tools"
)

type kind string

const (
	absent  kind = ""
	file    kind = "file"
	folder  kind = "folder"
	link    kind = "link"
	special kind = "special" // a pipe or a device, or something that cannot be looked at
	unknown kind = "unknown" // the run crashed, and what it left was not seen in time
)

const modeBits = fs.ModePerm | fs.ModeSetuid | fs.ModeSetgid | fs.ModeSticky

// state is what was at a path at one moment.
type state struct {
	Kind   kind        `json:"kind,omitempty"`
	Mode   fs.FileMode `json:"mode,omitempty"`
	Size   int64       `json:"size,omitempty"`
	Time   int64       `json:"time,omitempty"`
	Hash   string      `json:"hash,omitempty"`   // empty if the file was not read
	Target string      `json:"target,omitempty"` // of a link
}

// same goes by content where both were read, and otherwise by size and time.
func same(a, b state) bool {
	switch {
	case a.Kind != b.Kind, a.Kind == unknown, a.Mode != b.Mode, a.Target != b.Target:
		return false
	case a.Kind != file:
		return true
	case a.Hash != "" && b.Hash != "":
		return a.Hash == b.Hash
	}
	return a.Size == b.Size && a.Time == b.Time
}

// timeGrain is the coarsest step of a file system's clock. A file this fresh could change again and keep its time.
const timeGrain = 2 * time.Second

func (s state) isFresh() bool { return time.Since(time.Unix(0, s.Time)) < timeGrain }

// glance describes a path without reading it. Paths are kept without links, so one that now leads through a link is absent.
func glance(path string) state {
	if s := describe(path); s.Kind != absent && !behindLink(path) {
		return s
	}
	return state{}
}

func behindLink(path string) bool {
	return keyOf(tools.Follow(filepath.Dir(path))) != keyOf(filepath.Dir(path))
}

func describe(path string) state {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return state{}
	} else if err != nil || atomicfile.Special(info.Mode()) {
		return state{Kind: special}
	}
	s := state{Kind: file, Mode: info.Mode() & modeBits, Time: info.ModTime().UnixNano()}
	// On Windows an irregular entry is a OneDrive file, or a junction.
	if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		if target, err := os.Readlink(path); err == nil {
			return state{Kind: link, Target: target, Time: s.Time}
		}
	}
	if info.IsDir() {
		s.Kind = folder
	} else {
		s.Size = info.Size()
	}
	return s
}

// hashed adds the hash to the state of a file of at most limit bytes, if it can be read.
func hashed(path string, s state, limit int64) state {
	if s.Kind == file && s.Hash == "" && s.Size <= limit {
		s.Hash, _ = digest(path, s.Size, io.Discard)
	}
	return s
}

// digest reads a file of about this size into w, and returns its hash.
func digest(path string, size int64, w io.Writer) (string, error) {
	source, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer source.Close()
	sum := sha256.New()
	_, err = io.CopyBuffer(io.MultiWriter(sum, w), io.LimitReader(source, size+1), make([]byte, min(size+1, chunkSize)))
	if err != nil {
		return "", err
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

// keyOf is the same for all spellings of a path.
func keyOf(path string) string {
	if runtime.GOOS == "windows" {
		return strings.ToLower(path)
	}
	return path
}

// within reports whether path is root, or lies under it.
func within(root, path string) bool {
	rest, found := strings.CutPrefix(keyOf(path), keyOf(root))
	return found && (rest == "" || rest[0] == filepath.Separator || os.IsPathSeparator(root[len(root)-1]))
}
