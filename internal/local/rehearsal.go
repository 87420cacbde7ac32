package local

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ax/engine"
	"ax/internal/secret"
)

// rehearsed is what a rehearsal was asked to do: the hash of each request, by key.
type rehearsed struct {
	mutex    sync.Mutex
	requests map[string]string
}

func (r *rehearsed) note(effect engine.Effect, hash string) {
	if effect.Name == engine.Shell || !strings.HasPrefix(effect.Name, "$") { // the clock and the like are no work
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.requests[effect.Key] = hash
	}
}

// Rehearse replays edited playbooks as far as the record goes, and writes nothing.
// It fails if a finished step has changed, or would be done again under another name.
func Rehearse(ctx context.Context, history *History, secrets *secret.Redactor, loader engine.Loader, job engine.Job) error {
	h := New(nil, history, Options{Secrets: secrets})
	asked := map[string]string{}
	h.rehearsed.requests = asked
	if _, err := engine.Run(ctx, h, loader, job); err != nil {
		return err
	}
	ahead := map[string]string{} // the steps that would run next, by their request
	for key, hash := range asked {
		if history.results[key] == nil {
			ahead[hash] = key
		}
	}
	counters := regexp.MustCompile(`[#~]\d+|\[\d+\]|![^/]*`)
	for _, key := range slices.Sorted(maps.Keys(history.results)) {
		if _, replayed := asked[key]; replayed {
			continue
		}
		var r result
		if err := history.results[key].Into(&r); err != nil {
			return err
		}
		before, now := counters.ReplaceAllString(key, ""), counters.ReplaceAllString(ahead[r.Request], "")
		if now != "" && now != before {
			return fmt.Errorf("the step %q has already finished, and would be done again as %q: undo that edit, or play the playbook anew", before, now)
		}
	}
	return nil
}
