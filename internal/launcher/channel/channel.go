// Package channel lets any process of the user's ask the running desktop to show something.
//
// It is files in the home folder, and no socket, so whatever keeps a model's commands out of that folder keeps them out of this.
// The desktop holds the lock "desktop". An asker holds ID.lock, writes ID.request, and waits for ID.reply.
package channel

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"ax/internal/atomicfile"
)

// ErrNoDesktop means that the desktop is not running, or ended before it answered.
var ErrNoDesktop = errors.New("the desktop is not running: start ax-desktop")

// Dismissed is the index of a pick in which the user chose nothing.
const Dismissed = -1

const (
	lockSuffix, requestSuffix, replySuffix = ".lock", ".request", ".reply"
	glance                                 = 30 * time.Millisecond
)

// Pick is a list to choose from.
type Pick struct {
	Prompt  string   `json:"prompt"`
	Options []string `json:"options"`
}

type request struct {
	Pick      *Pick  `json:"pick,omitempty"`
	LargeType string `json:"large_type,omitempty"`
}

type reply struct {
	Index int    `json:"index"`
	Error string `json:"error,omitempty"`
}

func folderOf(home string) string    { return filepath.Join(home, "launcher", "channel") }
func desktopLock(home string) string { return filepath.Join(folderOf(home), "desktop") }

// isHeld reports whether a live process has a lock.
func isHeld(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

func write(path string, message any) error {
	return atomicfile.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(message) })
}

func read(path string, message any) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, message)
}

func discard(exchange string) {
	for _, suffix := range []string{requestSuffix, replySuffix, lockSuffix} {
		_ = os.Remove(exchange + suffix)
	}
}

// Ask waits for the user to choose, and returns the index or [Dismissed].
func Ask(ctx context.Context, home string, pick Pick) (int, error) {
	return send(ctx, home, request{Pick: &pick})
}

// ShowLarge returns once the text is on the screen.
func ShowLarge(ctx context.Context, home, text string) error {
	_, err := send(ctx, home, request{LargeType: text})
	return err
}

func send(ctx context.Context, home string, message request) (int, error) {
	if !isHeld(desktopLock(home)) {
		return 0, ErrNoDesktop
	}
	exchange := filepath.Join(folderOf(home), rand.Text())
	defer discard(exchange)
	alive := flock.New(exchange + lockSuffix)
	defer alive.Close()
	if err := alive.Lock(); err != nil {
		return 0, err
	}
	if err := write(exchange+requestSuffix, message); err != nil {
		return 0, err
	}
	for {
		running := isHeld(desktopLock(home))
		var answer reply
		switch err := read(exchange+replySuffix, &answer); {
		case err == nil && answer.Error != "":
			return 0, errors.New(answer.Error)
		case err == nil:
			return answer.Index, nil
		case !running:
			return 0, ErrNoDesktop
		}
		select {
		case <-ctx.Done():
			return 0, context.Cause(ctx)
		case <-time.After(glance):
		}
	}
}
