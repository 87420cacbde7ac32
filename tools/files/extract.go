package files

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/unicode/norm"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/ctxio"
	"ax/internal/text"
	"ax/tools"
)

// Limits on an archive. Both formats hold each entry to the size that it declares.
const (
	mostPackedEntries = 200_000
	mostUnpacked      = 20 << 30
	mostPackingRatio  = 200
	ratioFreeBytes    = 256 << 20
)

type extractArgs struct {
	Path      string `json:"path" path:"read"`
	To        string `json:"to,omitempty" path:"write" doc:"a folder; by default, named after the archive"`
	List      bool   `json:"list,omitempty" doc:"only list the files"`
	Overwrite bool   `json:"overwrite,omitempty"`
	Encoding  string `json:"encoding,omitempty" doc:"of the names"`
}

type extractResult struct {
	transferResult
	Paths []string `json:"paths" doc:"of the files; for list, within the archive"`
}

func extractionFolder(archive, to string) string {
	stem := strings.TrimSuffix(archive, filepath.Ext(archive))
	if stem == archive {
		stem += "_files"
	}
	return cmp.Or(to, strings.TrimSuffix(stem, ".tar"))
}

func extractEffect(args value.Map) tools.Effect {
	if value.Field[bool](args, "list") {
		return tools.Read
	}
	return tools.Write
}

func extractedFolder(args value.Map) []tools.PathUse {
	if extractEffect(args) == tools.Read || value.Field[string](args, "to") != "" {
		return nil
	}
	return []tools.PathUse{{Path: extractionFolder(value.Field[string](args, "path"), ""), Access: tools.Writing}}
}

func extract(ctx context.Context, call *tools.Call, args extractArgs) (*extractResult, error) {
	file, err := call.Open(args.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	a, err := openArchive(ctx, file)
	var entries []packedEntry
	if err == nil {
		entries, err = a.inspect(args.Encoding)
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("%s: %w", call.Rel(args.Path), err))
	}
	to := extractionFolder(args.Path, args.To)
	result := &extractResult{transferResult: transferResult{Path: call.Rel(to)}}
	if args.List {
		result.Path = call.Rel(args.Path)
	}
	for i, e := range entries {
		switch {
		case e.name == "":
		case e.kind == otherEntry:
			result.Skipped, entries[i].name = append(result.Skipped, e.name), ""
		case e.kind == fileEntry:
			if result.Files, result.Bytes = result.Files+1, result.Bytes+e.info.Size(); !args.List {
				e.name = call.Rel(filepath.Join(to, e.name))
			}
			result.Paths = append(result.Paths, e.name)
		}
	}
	if !args.List {
		if err := a.unpack(ctx, call, entries, to, args.Overwrite); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// inspect lists the entries under safe names, "" for those to pass over, or refuses the archive.
func (a *archive) inspect(encoding string) (entries []packedEntry, err error) {
	var size int64
	var legacy []string
	if err := a.each(func(e packedEntry) error {
		entries, size = append(entries, e), size+int64(min(uint64(e.info.Size()), mostUnpacked+1))
		switch {
		case len(entries) > mostPackedEntries, size > mostUnpacked:
			return failure.New(failure.Limit, "it unpacks to more than the limit of %d files or %d GB", mostPackedEntries, mostUnpacked>>30)
		case size > ratioFreeBytes && size > mostPackingRatio*a.size:
			return failure.New(failure.Limit, "it unpacks to more than %d times its size, as a zip bomb does", mostPackingRatio)
		case strings.ContainsAny(e.name, "\x00\r\n"):
			return invalid("%q is not a file name", e.name)
		case e.legacy:
			legacy = append(legacy, e.name)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	// Together, the names tell their encoding better than each alone.
	decoded, _, err := text.DecodeAs([]byte(strings.Join(legacy, "\n")), encoding)
	names := strings.Split(decoded, "\n")
	if err != nil || len(names) < len(legacy) {
		return nil, invalid("the names in it cannot be read: give their encoding, such as cp949 or shift_jis")
	}
	kinds := map[string]entryKind{}
	for i := range entries {
		if e := &entries[i]; e.legacy {
			e.name, names = names[0], names[1:]
		}
		if err := entries[i].settleName(kinds); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// settleName cleans the name, and checks it against those before it.
func (e *packedEntry) settleName(kinds map[string]entryKind) error {
	name := strings.ReplaceAll(norm.NFC.String(e.name), `\`, "/")
	if strings.HasSuffix(name, "/") && e.kind == fileEntry {
		e.kind = folderEntry
	}
	if e.name = path.Clean(name); e.name == "." || strings.HasPrefix(e.name+"/", "__MACOSX/") {
		e.name = ""
		return nil
	}
	if !filepath.IsLocal(e.name) || strings.IndexByte(e.name, ':') == 1 || !utf8.ValidString(e.name) {
		return invalid("nothing was extracted, as %q leads out of the folder or is not a name that this system takes", name)
	}
	key := e.name
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		key = nameKey(key)
	}
	for kind := e.kind; key != "."; key, kind = path.Dir(key), folderEntry {
		if earlier, seen := kinds[key]; seen && (earlier != folderEntry || kind != folderEntry) {
			return invalid("nothing was extracted, as it has two things called %q", key)
		}
		kinds[key] = kind
	}
	return nil
}

// unpack checks every place first. If an entry then proves damaged, it removes the files that it made.
func (a *archive) unpack(ctx context.Context, call *tools.Call, entries []packedEntry, to string, overwrite bool) error {
	var made []string
	for _, e := range entries {
		if e.name == "" {
			continue
		}
		target := filepath.Join(to, e.name)
		isNew, err := requireRoom(call, target, e.kind, overwrite)
		if err == nil && !isWithin(call, to, target) {
			err = invalid("%s leads out of the folder through a link", call.Rel(target))
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if isNew {
			made = append(made, target)
		}
	}
	if err := call.Mkdir(to); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(filesAtOnce)
	err := a.each(func(met packedEntry) error {
		if len(entries) == 0 || entries[0].info.Size() != met.info.Size() {
			return errors.New("the archive changed while it was being read")
		}
		e := entries[0]
		switch entries, e.open = entries[1:], met.open; {
		case e.name == "":
		case e.kind == folderEntry:
			return call.Mkdir(filepath.Join(to, e.name))
		case !a.parallel:
			return e.save(ctx, call, to)
		default:
			group.Go(func() error { return e.save(ctx, call, to) })
		}
		return ctx.Err()
	})
	if err = cmp.Or(group.Wait(), err); err != nil {
		for _, target := range slices.Backward(made) {
			if _, missing := lstat(call, target); missing == nil {
				_ = call.Remove(target) // the first error is the one to tell
			}
		}
	}
	return err
}

func (e packedEntry) save(ctx context.Context, call *tools.Call, to string) error {
	// An archive's own modes are often 0 or 777, so only "runs" and "private" are taken from them.
	mode := func(usual fs.FileMode) fs.FileMode {
		if e.info.Mode()&0o100 != 0 {
			usual |= usual & 0o444 >> 2
		}
		if e.info.Mode()&0o477 == 0o400 {
			usual &= 0o700
		}
		return usual
	}
	return writeDated(call, filepath.Join(to, e.name), e.modified(), mode, func(w io.Writer) error {
		content, err := e.open()
		if err == nil {
			defer content.Close()
			_, err = io.Copy(w, ctxio.Reader(ctx, content))
		}
		if _, isDisk := errors.AsType[*fs.PathError](err); err != nil && !isDisk && ctx.Err() == nil {
			return fmt.Errorf("%s: %w", e.name, damagedArchive(err))
		}
		return err
	})
}

// modified takes a zip's time without a zone, as Windows writes it, for local time.
func (e packedEntry) modified() time.Time {
	t := e.info.ModTime()
	if header, ok := e.info.Sys().(*zip.FileHeader); ok && header.Modified.Location() == time.UTC {
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, time.Local)
	}
	return t
}
