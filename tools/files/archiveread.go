package files

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"ax/internal/ctxio"
	"ax/internal/office"
)

// packedEntry is something in an archive.
type packedEntry struct {
	name   string
	legacy bool // the name is in no stated encoding
	kind   entryKind
	info   fs.FileInfo
	open   func() (io.ReadCloser, error) // in a tar, only until the next entry
}

// archive can be walked more than once.
type archive struct {
	size     int64
	parallel bool // entries can be opened at any time
	each     func(visit func(packedEntry) error) error
}

func openArchive(ctx context.Context, file *os.File) (*archive, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	head := make([]byte, 512)
	_, _ = file.ReadAt(head, 0) // a short file is no archive either way
	a, isGzip := &archive{size: info.Size()}, bytes.HasPrefix(head, []byte("\x1F\x8B"))
	if isGzip || string(head[257:262]) == "ustar" {
		a.each = func(visit func(packedEntry) error) error {
			return eachInTar(bufio.NewReaderSize(ctxio.Reader(ctx, io.NewSectionReader(file, 0, a.size)), blockSize), isGzip, visit)
		}
		return a, nil
	}
	if err := office.Locked(head); err != nil {
		return nil, err
	}
	zipped, err := zip.NewReader(file, a.size)
	if zipped == nil && office.IsZip(head) {
		return nil, damagedArchive(err)
	} else if zipped == nil {
		return nil, errors.New("it is not a zip or tar.gz archive; 7z, RAR, ALZ and EGG cannot be read")
	}
	a.parallel, a.each = true, func(visit func(packedEntry) error) error { return eachInZip(zipped, visit) }
	return a, nil
}

func damagedArchive(cause error) error {
	return fmt.Errorf("the archive is damaged or cut short (%w)", cause)
}

func kindOfPacked(mode fs.FileMode) entryKind {
	switch {
	case mode.IsDir():
		return folderEntry
	case mode.IsRegular():
		return fileEntry
	}
	return otherEntry
}

func eachInZip(zipped *zip.Reader, visit func(packedEntry) error) error {
	for _, f := range zipped.File {
		switch {
		case f.Flags&1 != 0:
			return errors.New("the archive is password-protected")
		case f.Method != zip.Store && f.Method != zip.Deflate:
			return fmt.Errorf("it is packed with method %d, such as Deflate64 or LZMA, and only plain Deflate can be read", f.Method)
		}
		if err := visit(packedEntry{f.Name, f.NonUTF8, kindOfPacked(f.Mode()), f.FileInfo(), f.Open}); err != nil {
			return err
		}
	}
	return nil
}

func eachInTar(r io.Reader, isGzip bool, visit func(packedEntry) error) (err error) {
	if isGzip {
		if r, err = gzip.NewReader(r); err != nil {
			return damagedArchive(err)
		}
	}
	for entries := tar.NewReader(r); ; {
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			// The checksum follows the padding.
			if _, err := io.CopyN(io.Discard, r, 1<<20); err != nil && !errors.Is(err, io.EOF) {
				return damagedArchive(err)
			}
			return nil
		case errors.Is(err, tar.ErrHeader):
			return errors.New("it holds no tar archive, or a damaged one")
		case header == nil:
			return damagedArchive(err)
		}
		entry := packedEntry{header.Name, true, kindOfPacked(header.FileInfo().Mode()), header.FileInfo(), func() (io.ReadCloser, error) {
			return io.NopCloser(entries), nil
		}}
		switch header.Typeflag {
		case tar.TypeXGlobalHeader:
			entry.name, entry.kind = ".", folderEntry
		case tar.TypeLink:
			entry.kind = otherEntry
		}
		if err := visit(entry); err != nil {
			return err
		}
	}
}
