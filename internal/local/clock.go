package local

import (
	"context"
	"sync"
	"time"
)

// clock measures a session's running time, which stands still while a person is being asked.
type clock struct {
	opened time.Time

	mutex   sync.Mutex
	prompts int
	since   time.Time     // when the prompts began
	idle    time.Duration // of earlier prompts
}

func (c *clock) pause() (resume func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.prompts++; c.prompts == 1 {
		c.since = time.Now()
	}
	return func() {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if c.prompts--; c.prompts == 0 {
			c.idle += time.Since(c.since)
		}
	}
}

func (c *clock) elapsed() time.Duration {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.prompts > 0 {
		return c.since.Sub(c.opened) - c.idle
	}
	return time.Since(c.opened) - c.idle
}

// timeLimited marks a context that has a limit on its running time.
type timeLimited struct{}

// WithTimeout implements [engine.Host].
func (h *Host) WithTimeout(ctx context.Context, d time.Duration, cause error) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.WithValue(ctx, timeLimited{}, true))
	if d <= 0 {
		cancel(cause)
	}
	deadline := h.clock.elapsed() + d
	go func() {
		for left := d; left > 0; left = deadline - h.clock.elapsed() {
			select {
			case <-time.After(max(left, time.Millisecond)):
			case <-ctx.Done():
				return
			}
		}
		cancel(cause)
	}()
	return ctx, func() { cancel(nil) }
}

// Shield implements [engine.Host].
func (h *Host) Shield(context.Context) context.Context { return h.Abort }
