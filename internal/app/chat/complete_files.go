package chat

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"ax/tools"
	"ax/tools/files"
)

const (
	mostIndexed = 200_000
	// mostUnindexed is how much is read of a folder that the index leaves out.
	mostUnindexed = 5_000
	indexLife     = 10 * time.Second
	// indexWait is how long a key waits for a new index. After that it gets what there is.
	indexWait = 40 * time.Millisecond
)

// indexed is a path from the workspace, with a slash at the end if it is a folder's.
type indexed struct {
	path, key string
	name      int // where the last name starts in key
}

func index(folder string, entry fs.DirEntry) indexed {
	item := indexed{path: folder + norm.NFC.String(entry.Name())}
	item.key = searchKey(item.path)
	if item.name = strings.LastIndexByte(item.key, '/') + 1; entry.IsDir() {
		item.path, item.key = item.path+"/", item.key+"/"
	}
	return item
}

// fileIndex lists a workspace in the background, the shallowest paths first.
type fileIndex struct {
	mutex   sync.Mutex
	items   []indexed
	expires time.Time
	walking bool
}

// expire has the next look list the workspace again.
func (x *fileIndex) expire() {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	x.expires = time.Time{}
}

func (x *fileIndex) current(workspace string) []indexed {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if !x.walking && time.Now().After(x.expires) {
		done := make(chan struct{})
		x.walking = true
		go func() {
			defer close(done)
			x.walk(workspace)
		}()
		x.mutex.Unlock()
		select {
		case <-done:
		case <-time.After(indexWait):
		}
		x.mutex.Lock()
	}
	return x.items
}

func (x *fileIndex) walk(workspace string) {
	type folder struct {
		dir, label string
		ignorer    files.Ignorer
	}
	var items []indexed
	publish := func(isWhole bool) {
		x.mutex.Lock()
		defer x.mutex.Unlock()
		if isWhole || len(items) > len(x.items) {
			x.items = items
		}
		x.walking, x.expires = !isWhole, time.Now().Add(indexLife)
	}
	defer publish(true)
	for queue := []folder{{workspace, "", files.IgnorerAt(workspace, workspace)}}; len(queue) > 0 && len(items) < mostIndexed; queue = queue[1:] {
		at := queue[0]
		if at.label != "" {
			at.ignorer = at.ignorer.In(at.dir)
		}
		readFolder(at.dir, mostIndexed-len(items), func(entries []fs.DirEntry) {
			for _, entry := range entries {
				item := index(at.label, entry)
				if items = append(items, item); !entry.IsDir() || entry.Name()[0] == '.' || entry.Name() == "node_modules" {
					continue
				}
				if dir := filepath.Join(at.dir, entry.Name()); !at.ignorer.Ignores(dir, true) {
					queue = append(queue, folder{dir, item.path, at.ignorer})
				}
			}
			publish(false)
		})
	}
}

// readFolder gives a folder's entries in batches, each in order. One that cannot be read has none.
func readFolder(dir string, most int, take func([]fs.DirEntry)) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() { // opening a pipe would block
		return
	}
	folder, err := os.Open(dir)
	if err != nil {
		return
	}
	defer folder.Close()
	for most > 0 && err == nil {
		var entries []fs.DirEntry
		entries, err = folder.ReadDir(min(most, 2000))
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
		take(entries)
		most -= len(entries)
	}
}

func (c *Chat) folder() *tools.Call { return &tools.Call{Dir: c.State().Workspace} }

// filesLike offers the paths that start as typed, then the names that do, then those that only hold it.
func (c *Chat) filesLike(typed string, extensions ...string) (choices []Completion) {
	typed = filepath.ToSlash(typed)
	if strings.HasPrefix(typed, "//") {
		return nil // a half-typed name of a host must not be contacted
	}
	items, key := c.files.current(c.State().Workspace), searchKey(typed)
	if dir, _ := path.Split(typed); dir != "" {
		dirKey := searchKey(dir)
		if !slices.ContainsFunc(items, func(item indexed) bool { return item.key[:item.name] == dirKey }) {
			items = nil
			readFolder(c.folder().Locate(dir), mostUnindexed, func(entries []fs.DirEntry) {
				for _, entry := range entries {
					items = append(items, index(dir, entry))
				}
			})
		}
	}
	typedName := strings.LastIndexByte(key, '/') + 1
	var ranks [3][]Completion
	for _, item := range items {
		rank := 2
		switch name := item.key[item.name:]; {
		case !strings.Contains(item.key, key), name[0] == '.' && !strings.HasPrefix(key[typedName:], "."):
			continue
		case item.name == typedName && strings.HasPrefix(item.key, key):
			rank = 0
		case typedName == len(key): // a folder shows only what is directly in it
			continue
		case strings.HasPrefix(name, key):
			rank = 1
		}
		if len(ranks[rank]) < mostCompletions && (len(extensions) == 0 || slices.Contains(extensions, path.Ext(item.key))) {
			ranks[rank] = append(ranks[rank], Completion{Label: item.path})
		}
	}
	choices = slices.Concat(ranks[:]...)
	return choices[:min(len(choices), mostCompletions)]
}
