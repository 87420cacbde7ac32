package channel

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"
)

// Desktop shows what is asked for. The context of a call ends if the asker goes.
type Desktop struct {
	Pick      func(ctx context.Context, pick Pick) (index int, err error) // one at a time
	LargeType func(ctx context.Context, text string) error
}

// Serve answers requests until ctx ends.
func Serve(ctx context.Context, home string, desktop Desktop) error {
	folder := folderOf(home)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	lock := flock.New(desktopLock(home))
	defer lock.Close()
	patience, cancel := context.WithTimeout(ctx, time.Second) // an asker holds it for a moment, to look
	defer cancel()
	if _, err := lock.TryLockContext(patience, glance); ctx.Err() != nil {
		return nil
	} else if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another desktop is running on %s", home)
	} else if err != nil {
		return err
	}
	if err := watcher.Add(folder); err != nil {
		return err
	}
	var answering sync.WaitGroup
	defer answering.Wait()
	turn, taken := make(chan struct{}, 1), map[string]bool{}
	for {
		entries, _ := os.ReadDir(folder)
		waiting := map[string]bool{}
		for _, entry := range entries {
			if id, isRequest := strings.CutSuffix(entry.Name(), requestSuffix); isRequest {
				if waiting[id] = true; !taken[id] {
					answering.Go(func() { desktop.answer(ctx, filepath.Join(folder, id), turn) })
				}
			}
		}
		taken = waiting
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Events:
		case <-watcher.Errors: // some were lost, and the listing finds them
		}
	}
}

func (d Desktop) answer(serving context.Context, exchange string, turn chan struct{}) {
	ctx, cancel := context.WithCancel(serving)
	defer cancel()
	if !isHeld(exchange + lockSuffix) {
		discard(exchange)
		return
	}
	go func() {
		for ctx.Err() == nil && isHeld(exchange+lockSuffix) {
			time.Sleep(4 * glance)
		}
		cancel()
	}()
	index, err := d.show(ctx, exchange, turn)
	answer := reply{Index: index}
	if err != nil {
		answer.Error = err.Error()
	}
	if ctx.Err() == nil {
		_ = write(exchange+replySuffix, answer)
	}
	if !isHeld(exchange + lockSuffix) {
		discard(exchange)
	}
}

func (d Desktop) show(ctx context.Context, exchange string, turn chan struct{}) (int, error) {
	var message request
	if err := read(exchange+requestSuffix, &message); err != nil {
		return 0, err
	}
	if message.Pick == nil {
		return 0, d.LargeType(ctx, message.LargeType)
	}
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
		return d.Pick(ctx, *message.Pick)
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}
