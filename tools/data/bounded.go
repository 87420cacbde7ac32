package data

import (
	"context"
	"time"

	"ax/engine/failure"
)

// A query is a program, which need not end. Tests shorten the time.
var longestQuery = 2 * time.Minute

const mostMemory = 3 << 30

// bounded runs a query until it ends, or takes too much time or memory. SQLite's
// memory is not Go's, so it is the size of the process that is watched.
func bounded(ctx context.Context, work func(context.Context) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	late, ceiling := time.After(longestQuery), max(mostMemory, peakMemory())
	tooLong := failure.New(failure.Limit, "the query ran past the limit of %v", longestQuery)
	go func() {
		for tick := time.Tick(50 * time.Millisecond); ; {
			select {
			case <-ctx.Done():
				return
			case <-late:
				stop(tooLong)
			case <-tick:
				if peakMemory() > ceiling {
					stop(failure.New(failure.Limit, "the query needs more than the limit of %d GB of memory", mostMemory>>30))
				}
			}
		}
	}()
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
