package files

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ax/internal/text"
	"ax/tools"
)

type writeArgs struct {
	Path    string `json:"path" path:"write"`
	Content string `json:"content"`
	Append  bool   `json:"append,omitempty"`
}

type writeResult struct {
	Path     string `json:"path"`
	Bytes    int    `json:"bytes"`
	Encoding string `json:"encoding"`
}

// style is how an existing file stores its text.
type style struct {
	encoding text.Encoding
	lineEnd  string
}

func write(ctx context.Context, call *tools.Call, args writeArgs) (*writeResult, error) {
	defer lock(call, args.Path)()
	path := call.Rel(args.Path)
	old, err := styleOf(ctx, call, args.Path, !isASCII(args.Content))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	content := withLineEnd(args.Content, old.lineEnd)
	if args.Append {
		if err != nil {
			return nil, fmt.Errorf("cannot append: %w", err)
		}
		data, err := old.encoding.EncodeMore(content)
		if err != nil {
			return nil, fmt.Errorf("cannot append to %s: %w", path, err)
		}
		return written(path, data, old.encoding, call.AppendFile(args.Path, data))
	}
	// A file that is not readable as text has no style to keep, so err does not matter here.
	if old.encoding != (text.Encoding{}) {
		content = strings.TrimPrefix(content, "\uFEFF")
	}
	data, err := old.encoding.Encode(content)
	if err != nil {
		// Excel and Windows PowerShell go on reading the old code page unless there is a BOM.
		if slices.Contains([]string{".csv", ".tsv", ".ps1"}, strings.ToLower(filepath.Ext(path))) {
			content = "\uFEFF" + content
		}
		data, old.encoding = []byte(content), text.Encoding{}
	}
	return written(path, data, old.encoding, call.WriteFile(args.Path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}))
}

func previewWrite(_ context.Context, call *tools.Call, args writeArgs) (tools.Preview, error) {
	change := tools.Change{Path: args.Path}
	data, err := call.ReadFile(args.Path, mostRead)
	if err == nil {
		change.Before, _, err = decode(call.Rel(args.Path), data, "")
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return tools.Preview{}, nil // it can be replaced all the same, and the arguments say by what
	}
	if change.After = withLineEnd(args.Content, lineEnd(change.Before)); args.Append {
		change.After = change.Before + change.After
	}
	return tools.Preview{Changes: []tools.Change{change}}, nil
}

func written(path string, data []byte, encoding text.Encoding, err error) (*writeResult, error) {
	if err != nil {
		return nil, err
	}
	return &writeResult{path, len(data), encoding.String()}, nil
}

// styleOf reads only as far as it must, so that appending to a long log stays
// quick: past the first block only if beyondASCII, and no further than the
// first block that shows the encoding. A new file has the zero style.
func styleOf(ctx context.Context, call *tools.Call, path string, beyondASCII bool) (style, error) {
	if info, err := call.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return style{}, nil
	}
	file, err := call.Open(path)
	if err != nil {
		return style{}, err
	}
	defer file.Close()
	var (
		reader blockReader
		found  style
	)
	for block, err := range reader.blocks(ctx, file, "") {
		if err != nil {
			return style{}, unreadable(call.Rel(path), reader.buffer, err)
		}
		content, encoding, err := decode(call.Rel(path), block, "")
		if found.lineEnd == "" {
			found.lineEnd = lineEnd(string(block))
		}
		if found.encoding = encoding; reader.wide != nil {
			found.encoding = *reader.wide
		}
		if err != nil && beyondASCII || errors.Is(err, text.ErrBinary) {
			return style{lineEnd: found.lineEnd}, err
		}
		if !beyondASCII || found.encoding != (text.Encoding{}) || !isASCII(content) {
			break
		}
	}
	return found, nil
}

func isASCII(s string) bool { return utf8.RuneCountInString(s) == len(s) && utf8.ValidString(s) }

// pathLocks keep concurrent steps from losing each other's changes to one file.
var pathLocks [64]sync.Mutex

func lock(call *tools.Call, path string) (unlock func()) {
	if resolved, err := call.RealPath(path); err == nil {
		path = resolved
	}
	// Only the last name, which is the same before and after the file exists.
	name := strings.ToLower(norm.NFC.String(filepath.Base(path)))
	mutex := &pathLocks[crc32.ChecksumIEEE([]byte(name))%uint32(len(pathLocks))]
	mutex.Lock()
	return mutex.Unlock
}
