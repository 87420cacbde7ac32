package files

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/text/unicode/norm"

	"ax/internal/atomicfile"
	"ax/tools"
)

const (
	mostWalkers = 12
	batchSize   = 64 // entries a task, so that one huge folder is shared too
)

type entryKind int

const (
	fileEntry   entryKind = iota // a plain file, or a link to one inside the root
	folderEntry                  // a folder
	otherEntry                   // any other link, a pipe or a device: never opened
)

// entry is something found under the root of a walk.
type entry struct {
	abs   string // as stored
	rel   string // from the root, in NFC, with forward slashes
	depth int    // 1 directly in the root
	kind  entryKind
	in    *tools.Folder // open during the visit; nil at depth 0 and for a link
}

func (e entry) open(call *tools.Call) (io.ReadCloser, error) {
	if e.in == nil {
		return call.Open(e.abs)
	}
	return e.in.Open(filepath.Base(e.abs))
}

func (e entry) readDir(call *tools.Call) (*tools.Folder, error) {
	if e.in == nil {
		return call.ReadDir(e.abs)
	}
	return e.in.ReadDir(filepath.Base(e.abs))
}

// walker visits a tree in parallel, in no order, without what git ignores.
type walker struct {
	call           *tools.Call
	includeIgnored bool
	// newVisitor is called once a goroutine. The visitor says whether to enter a folder.
	newVisitor func() func(entry) bool

	root    string
	mutex   sync.Mutex
	changed sync.Cond
	tasks   []walkTask
	busy    int
	failed  []string
}

// walkTask is a folder to list or, with entries, a part of one to visit.
type walkTask struct {
	folder  entry
	ignores *ignoreFile
	entries []fs.DirEntry
	listing *listing // holds the entries or, without any, the folder
}

// listing is a folder that stays open until its last part is visited and its last subfolder opened.
type listing struct {
	*tools.Folder
	parts atomic.Int64
}

// walk visits all under path, or path itself, at depth 0, if it is a file.
func (w *walker) walk(ctx context.Context, path string) error {
	file, err := w.call.Open(path)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	_ = file.Close()
	if err != nil {
		return err
	}
	w.root = w.call.Locate(path)
	if !info.IsDir() {
		w.newVisitor()(entry{abs: w.root, rel: norm.NFC.String(filepath.Base(w.root))})
		return ctx.Err()
	}
	top := walkTask{folder: entry{abs: w.root}}
	if !w.includeIgnored {
		top.ignores = ignoresAt(w.call, w.root)
	}
	w.changed.L, w.tasks = &w.mutex, []walkTask{top}
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostWalkers) {
		group.Go(func() { w.work(ctx) })
	}
	group.Wait()
	return ctx.Err()
}

func (w *walker) work(ctx context.Context) {
	visit := w.newVisitor()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for len(w.tasks) > 0 || w.busy > 0 {
		if len(w.tasks) == 0 {
			w.changed.Wait()
			continue
		}
		task := w.tasks[len(w.tasks)-1]
		w.tasks = w.tasks[:len(w.tasks)-1]
		w.busy++
		w.mutex.Unlock()
		var more []walkTask
		switch {
		case ctx.Err() != nil:
		case task.entries == nil:
			more = w.list(task)
		default:
			more = w.visitAll(task, visit)
		}
		if task.listing != nil && task.listing.parts.Add(-1) == 0 {
			_ = task.listing.Close()
		}
		w.mutex.Lock()
		w.busy--
		// Reversed, so that early names come first and a search with a limit can stop soon.
		slices.Reverse(more)
		w.tasks = append(w.tasks, more...)
		w.changed.Broadcast()
	}
}

func (w *walker) list(task walkTask) (batches []walkTask) {
	folder, err := task.folder.readDir(w.call)
	if err != nil {
		w.fail(err)
		return nil
	}
	entries, shared := folder.Entries, &listing{Folder: folder}
	isIgnoreFile := func(e fs.DirEntry) bool { return e.Name() == ".gitignore" && e.Type()&fs.ModeSymlink == 0 }
	if !w.includeIgnored && task.folder.depth > 0 && slices.ContainsFunc(entries, isIgnoreFile) {
		task.ignores = task.ignores.with(w.call, task.folder.abs)
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	for batch := range slices.Chunk(entries, batchSize) {
		batches = append(batches, walkTask{task.folder, task.ignores, batch, shared})
	}
	if shared.parts.Add(int64(len(batches))) == 0 {
		_ = folder.Close()
	}
	return batches
}

func (w *walker) visitAll(task walkTask, visit func(entry) bool) (folders []walkTask) {
	const separator = string(filepath.Separator)
	dir := strings.TrimSuffix(task.folder.abs, separator)
	for _, listed := range task.entries {
		name := listed.Name()
		if name == ".git" || strings.HasPrefix(name, "~$") {
			continue
		}
		e := entry{abs: dir + separator + name, rel: norm.NFC.String(name), depth: task.folder.depth + 1, in: task.listing.Folder}
		if task.ignores != nil && task.ignores.ignores(keyOf(e.abs), listed.IsDir()) {
			continue
		}
		if e.depth > 1 {
			e.rel = task.folder.rel + "/" + e.rel
		}
		if e.kind = w.kindOf(e.abs, listed.Type()); listed.Type()&fs.ModeSymlink != 0 {
			e.in = nil
		}
		if visit(e) && e.kind == folderEntry {
			task.listing.parts.Add(1)
			folders = append(folders, walkTask{folder: e, ignores: task.ignores, listing: task.listing})
		}
	}
	return folders
}

func (w *walker) kindOf(abs string, mode fs.FileMode) entryKind {
	switch {
	case mode.IsRegular():
		return fileEntry
	case mode.IsDir():
		return folderEntry
	}
	// On Windows an irregular entry is a OneDrive file, or a junction to a folder.
	if info, err := w.call.Stat(abs); err != nil || info.IsDir() || atomicfile.Special(info.Mode()) {
		return otherEntry
	}
	if mode&fs.ModeSymlink != 0 {
		root, rootErr := w.call.RealPath(w.root)
		target, targetErr := w.call.RealPath(abs)
		if rel, err := filepath.Rel(root, target); rootErr != nil || targetErr != nil || err != nil || !filepath.IsLocal(rel) {
			return otherEntry
		}
	}
	return fileEntry
}

// fail notes something that could not be read. The walk goes on.
func (w *walker) fail(err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.failed = append(w.failed, err.Error())
}

// unread says what a finished walk had to leave out, or "".
func (w *walker) unread() string {
	switch len(w.failed) {
	case 0:
		return ""
	case 1:
		return w.failed[0]
	}
	return fmt.Sprintf("%s (and %d more)", slices.Min(w.failed), len(w.failed)-1)
}
