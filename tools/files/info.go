package files

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"time"

	"ax/tools"
)

type infoArgs struct {
	Path string `json:"path" path:"read"`
}

type infoResult struct {
	Path     string     `json:"path"`
	Exists   bool       `json:"exists"`
	Kind     string     `json:"kind,omitempty" enum:"file,folder,link,device"`
	Bytes    int64      `json:"bytes" doc:"of all in a folder"`
	Modified *time.Time `json:"modified,omitempty"`
	ReadOnly bool       `json:"read_only"`
	Files    *int       `json:"files,omitempty" doc:"in a folder, at any depth"`
	Target   string     `json:"target,omitempty" doc:"of a link"`
	Format   string     `json:"format,omitempty" doc:"text, or what it is instead"`
	Encoding string     `json:"encoding,omitempty"`
	LineEnd  string     `json:"line_end,omitempty" enum:"LF,CRLF,CR"`
	Lines    *int       `json:"lines,omitempty"`
}

func describe(ctx context.Context, call *tools.Call, args infoArgs) (*infoResult, error) {
	result := &infoResult{Path: call.Rel(args.Path)}
	info, err := lstat(call, args.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return result, nil
	} else if err != nil {
		return nil, err
	}
	kind := kindOfEntry(call, args.Path, info.Mode())
	result.Exists, result.Kind, result.ReadOnly = true, kindName(kind), info.Mode()&0o200 == 0
	result.Modified = new(info.ModTime().Truncate(time.Second))
	switch {
	case kind == fileEntry:
		result.Bytes, err = info.Size(), result.sniff(ctx, call, args.Path)
	case kind == folderEntry:
		var members []member
		members, err = membersOf(ctx, call, args.Path)
		result.Files = new(countFiles(members))
		for _, m := range members {
			if m.kind == fileEntry {
				result.Bytes += m.info.Size()
			}
		}
	case info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0:
		result.Target = call.Rel(tools.Resolve(call.Dir, args.Path))
	default:
		result.Kind = "device"
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

// sniff streams the file, so that a log of any size has its lines counted.
func (r *infoResult) sniff(ctx context.Context, call *tools.Call, path string) error {
	file, err := call.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var head [64]byte
	n, _ := file.ReadAt(head[:], 0)
	if r.Format = formatOf(path, head[:n]); r.Format != "" {
		return nil
	}
	found, err := styleOf(ctx, call, path, true)
	if r.Format = "binary, or damaged text"; err != nil {
		return ctx.Err()
	}
	var reader blockReader
	lines, end := 0, []byte("\n")
	if found.lineEnd == "\r" {
		end = []byte("\r")
	}
	for block, err := range reader.blocks(ctx, file, "") {
		if err != nil {
			return ctx.Err()
		}
		if lines += bytes.Count(block, end); reader.last && len(block) > 0 && !bytes.HasSuffix(block, end) {
			lines++
		}
	}
	r.Format, r.Encoding, r.Lines = "text", found.encoding.String(), &lines
	r.LineEnd = map[string]string{"\n": "LF", "\r\n": "CRLF", "\r": "CR"}[found.lineEnd]
	return nil
}

type folderArgs struct {
	Path string `json:"path" path:"write"`
}

type folderResult struct {
	Path    string `json:"path"`
	Created bool   `json:"created" doc:"false if it was there"`
}

func createFolder(_ context.Context, call *tools.Call, args folderArgs) (*folderResult, error) {
	if info, err := call.Stat(args.Path); err == nil && info.IsDir() {
		return &folderResult{Path: call.Rel(args.Path)}, nil
	}
	_, err := requireRoom(call, args.Path, folderEntry, false)
	if err == nil {
		err = call.Mkdir(args.Path)
	}
	if err != nil {
		return nil, err
	}
	return &folderResult{call.Rel(args.Path), true}, nil
}
