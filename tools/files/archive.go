package files

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ax/tools"
)

type packArgs struct {
	Paths     []string `json:"paths" path:"read" doc:"files and folders"`
	Output    string   `json:"output" path:"write" doc:"a .zip or .tar.gz"`
	Overwrite bool     `json:"overwrite,omitempty"`
}

func pack(ctx context.Context, call *tools.Call, args packArgs) (*transferResult, error) {
	write := packZip
	switch name := strings.ToLower(args.Output); {
	case strings.HasSuffix(name, ".tar.gz"), strings.HasSuffix(name, ".tgz"):
		write = packTar
	case !strings.HasSuffix(name, ".zip"):
		return nil, invalid("output must end in .zip or .tar.gz")
	}
	if _, err := requireRoom(call, args.Output, fileEntry, args.Overwrite); err != nil {
		return nil, err
	}
	result := &transferResult{Path: call.Rel(args.Output)}
	members, err := result.gather(ctx, call, args)
	if err != nil {
		return nil, err
	}
	if err := call.WriteFile(args.Output, func(file io.Writer) error {
		w := bufio.NewWriterSize(file, 256<<10)
		return errors.Join(write(ctx, call, w, members), w.Flush())
	}); err != nil {
		return nil, err
	}
	return result, nil
}

// gather lists what to pack, with rel as the name in the archive: each path under its last name, and "." without one.
func (r *transferResult) gather(ctx context.Context, call *tools.Call, args packArgs) (packed []member, err error) {
	output, _ := call.Stat(args.Output)
	holders := map[string]string{}
	for _, top := range args.Paths {
		members, err := membersOf(ctx, call, top)
		if err != nil {
			return nil, err
		}
		prefix := norm.NFC.String(filepath.Base(members[0].abs))
		if filepath.Clean(top) == "." {
			prefix = ""
		}
		for _, m := range members {
			// On some of Windows's file systems, a folder's listing does not identify its files.
			isOutput := output != nil && (m.abs == call.Abs(args.Output) || os.SameFile(output, m.info))
			switch m.rel = path.Join(prefix, m.name()); {
			case m.rel == "", holders[m.rel] == m.abs, isOutput, strings.HasPrefix(path.Base(m.rel), "~$"):
			case holders[m.rel] != "":
				return nil, invalid("%s and %s would have the same name in the archive: pack a folder that holds both", call.Rel(holders[m.rel]), call.Rel(m.abs))
			case m.kind == otherEntry:
				r.Skipped = append(r.Skipped, call.Rel(m.abs))
			default:
				if holders[m.rel] = m.abs; m.kind == folderEntry {
					m.rel += "/"
				} else {
					r.Files, r.Bytes = r.Files+1, r.Bytes+m.info.Size()
				}
				packed = append(packed, m)
			}
		}
	}
	if len(packed) == 0 {
		return nil, invalid("there is nothing to pack")
	}
	return packed, nil
}

func packZip(ctx context.Context, call *tools.Call, w io.Writer, members []member) error {
	packedAlready := []string{".zip", ".gz", ".7z", ".jpg", ".jpeg", ".png", ".mp3", ".mp4", ".docx", ".xlsx", ".pptx", ".hwpx"}
	archive := zip.NewWriter(w)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.rel, Modified: m.info.ModTime(), Method: zip.Deflate}
		if header.SetMode(m.info.Mode() & (os.ModeDir | os.ModePerm)); slices.Contains(packedAlready, strings.ToLower(path.Ext(m.rel))) {
			header.Method = zip.Store
		}
		content, err := archive.CreateHeader(header)
		if err == nil && m.kind == fileEntry {
			_, err = pour(ctx, call, content, m.abs)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func packTar(ctx context.Context, call *tools.Call, w io.Writer, members []member) error {
	squeezed := gzip.NewWriter(w)
	archive := tar.NewWriter(squeezed)
	for _, m := range members {
		header := &tar.Header{Name: m.rel, ModTime: m.info.ModTime(), Mode: int64(m.info.Mode().Perm()), Typeflag: tar.TypeDir}
		if m.kind == fileEntry {
			header.Typeflag, header.Size = tar.TypeReg, m.info.Size()
		}
		err := archive.WriteHeader(header)
		if err == nil && m.kind == fileEntry {
			_, err = pour(ctx, call, archive, m.abs)
		}
		if errors.Is(err, tar.ErrWriteTooLong) {
			return errors.New(call.Rel(m.abs) + " grew while it was being packed: try again, or make a .zip")
		} else if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), squeezed.Close())
}
