// Package pasteboard watches the system's clipboard, and writes to it.
package pasteboard

import (
	"context"
	"time"

	"ax/internal/desktop"
	"ax/internal/launcher/clips"
)

// settling lets a program finish a copy, which may take it several writes.
const settling = 100 * time.Millisecond

// Watch calls copied with each new text or image until ctx ends. What a password manager marks as concealed is never read.
func Watch(ctx context.Context, copied func(clips.Content)) error {
	changes, failed := make(chan struct{}, 1), make(chan error, 1)
	go func() {
		failed <- watch(ctx, func() {
			select {
			case changes <- struct{}{}:
			default:
			}
		})
	}()
	for {
		select {
		case err := <-failed:
			if ctx.Err() != nil {
				return nil
			}
			return err
		case <-changes:
			time.Sleep(settling)
			if len(changes) > 0 {
				continue
			}
			// A read fails when the owner has just gone, or hangs. If there is a newer copy, this one's marks may have been another's.
			if content, err := read(ctx); err == nil && len(changes) == 0 && (content.Text != "" || len(content.PNG) > 0) {
				copied(content)
			}
		}
	}
}

// Write replaces what the clipboard holds.
func Write(ctx context.Context, content clips.Content) error {
	if len(content.PNG) > 0 {
		return writeImage(ctx, content.PNG)
	}
	return desktop.WriteText(ctx, content.Text)
}
