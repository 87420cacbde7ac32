package files

import (
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"ax/internal/ctxio"
	"ax/tools"
)

// Files of one size mostly differ this early, and then need no more reading.
const headBytes = 16 << 10

type duplicatesArgs struct {
	Path    string `json:"path" path:"read" default:"."`
	Ignored bool   `json:"ignored,omitempty" doc:"include git-ignored files"`
}

type duplicatesResult struct {
	Count  int         `json:"count" doc:"of groups"`
	Wasted int64       `json:"wasted" doc:"bytes in the extra copies"`
	Unread string      `json:"unread,omitempty" doc:"what could not be read"`
	Groups []sameFiles `json:"groups" doc:"the most wasteful first"`
}

type sameFiles struct {
	Bytes int64    `json:"bytes" doc:"of each"`
	Paths []string `json:"paths"`
}

func (s sameFiles) wasted() int64 { return s.Bytes * int64(len(s.Paths)-1) }

// likeness is all that is known of a file's content so far.
type likeness struct {
	size   int64
	digest [sha256.Size]byte
}

func findDuplicates(ctx context.Context, call *tools.Call, args duplicatesArgs) (*duplicatesResult, error) {
	var mutex sync.Mutex
	alike := map[likeness][]member{}
	w := &walker{call: call, includeIgnored: args.Ignored}
	visit := func(e entry) bool {
		if e.kind != fileEntry || e.in == nil { // a link is no copy
			return true
		}
		info, err := call.Stat(e.abs)
		if err != nil {
			w.fail(err)
		} else if size := (likeness{size: info.Size()}); size.size > 0 {
			mutex.Lock()
			defer mutex.Unlock()
			alike[size] = append(alike[size], member{abs: e.abs, info: info})
		}
		return true
	}
	w.newVisitor = func() func(entry) bool { return visit }
	if err := w.walk(ctx, args.Path); err != nil {
		return nil, err
	}
	alike = refine(ctx, w, refine(ctx, w, alike, false), true)
	result := &duplicatesResult{Unread: w.unread()}
	for key, members := range alike {
		slices.SortFunc(members, func(a, b member) int { return cmp.Compare(a.abs, b.abs) })
		group := sameFiles{Bytes: key.size}
		for i, m := range members {
			if i == 0 || !os.SameFile(m.info, members[0].info) {
				group.Paths = append(group.Paths, call.Rel(m.abs))
			}
		}
		if len(group.Paths) > 1 {
			result.Groups, result.Count, result.Wasted = append(result.Groups, group), result.Count+1, result.Wasted+group.wasted()
		}
	}
	slices.SortFunc(result.Groups, func(a, b sameFiles) int {
		return cmp.Or(cmp.Compare(b.wasted(), a.wasted()), cmp.Compare(a.Paths[0], b.Paths[0]))
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return result, nil
}

// refine splits the groups by their files' heads, or by the whole of them.
func refine(ctx context.Context, w *walker, alike map[likeness][]member, whole bool) map[likeness][]member {
	var mutex sync.Mutex
	var group errgroup.Group
	group.SetLimit(filesAtOnce)
	refined := map[likeness][]member{}
	for key, members := range alike {
		for i := 0; len(members) > 1 && i < len(members) && ctx.Err() == nil; i++ {
			group.Go(func() (err error) {
				known := key
				if !whole {
					known.digest, err = digestOf(ctx, w.call, members[i].abs, headBytes)
				} else if key.size > headBytes {
					known.digest, err = digestOf(ctx, w.call, members[i].abs, key.size)
				}
				if err != nil {
					w.fail(err)
					return nil
				}
				mutex.Lock()
				defer mutex.Unlock()
				refined[known] = append(refined[known], members[i])
				return nil
			})
		}
	}
	_ = group.Wait() // the walker has the failures
	return refined
}

func digestOf(ctx context.Context, call *tools.Call, path string, length int64) (digest [sha256.Size]byte, err error) {
	file, err := call.Open(path)
	if err != nil {
		return digest, err
	}
	defer file.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, io.LimitReader(ctxio.Reader(ctx, file), length))
	return [sha256.Size]byte(sum.Sum(nil)), err
}
