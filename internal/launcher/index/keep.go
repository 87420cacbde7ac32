package index

import (
	"context"
	"time"
)

// The index watches nothing: watches run out on Linux, hold files open on macOS, and miss changes on shares.
// It compares the folders' times instead, when the launcher opens and now and then between.
const (
	shortestRest = 5 * time.Minute
	restPerWork  = 250 // so that sweeping and saving take under 0.4% of a core
	wakeRest     = 20  // the same for whole sweeps while the launcher is in use
	wakeDelay    = 50 * time.Millisecond
	thoroughRest = 12 * time.Hour
	saveRest     = 15 * time.Minute
	noticeRest   = 300 * time.Millisecond
)

// Wake has [Index.Keep] look for changes now.
func (x *Index) Wake() {
	select {
	case x.wake <- struct{}{}:
	default:
	}
}

// Keep keeps the index current until ctx ends, and then saves and closes it.
// It calls notice with nil when entries have changed, and with an error if they could not be saved.
func (x *Index) Keep(ctx context.Context, notice func(error)) {
	defer x.Close()
	var thorough, saved, noticed time.Time
	var took time.Duration
	var pending bool
	tell := func(after time.Duration) {
		if pending && time.Since(noticed) >= after {
			pending, noticed = false, time.Now()
			notice(nil)
		}
	}
	rest := time.NewTimer(shortestRest)
	defer rest.Stop()
	for how := changedFolders; ; {
		began := time.Now()
		ended := x.sweep(ctx, how, func() { pending = true; tell(noticeRest) }) != nil || ctx.Err() != nil
		tell(0)
		if how == changedFolders {
			took = time.Since(began)
		}
		if ended || time.Since(saved) > saveRest {
			if err := x.save(); err != nil {
				notice(err)
			}
			saved = time.Now()
		}
		if ended {
			return
		}
		if how != activeFolders {
			rest.Reset(min(max(shortestRest, restPerWork*time.Since(began)), thoroughRest))
		}
		select {
		case <-ctx.Done(): // the next sweep ends at once
		case <-x.wake:
			time.Sleep(wakeDelay) // the window is being painted
			if how = activeFolders; time.Since(x.swept) > wakeRest*min(took, 3*time.Second) {
				how = changedFolders
			}
		case <-rest.C:
			if how = changedFolders; time.Since(thorough) > thoroughRest {
				how, thorough = everyFolder, time.Now()
			}
		}
	}
}
