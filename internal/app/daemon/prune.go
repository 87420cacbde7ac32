package daemon

import (
	"context"
	"slices"
	"time"

	"ax/internal/app"
	"ax/internal/app/chat"
)

// Prune removes the runs that stopped longer ago than age. It keeps those that a stored chat names, and each schedule's last.
func Prune(ctx context.Context, a *app.App, age time.Duration, dryRun bool) (app.Pruned, error) {
	before, keep := time.Now().Add(-age), map[string]bool{}
	for _, c := range chat.List(a) {
		for _, run := range slices.Concat(c.Runs, []string{c.Holder}) {
			keep[run] = true
		}
		if c.Turn != nil {
			keep[c.Turn.Run], keep[c.Turn.Holder] = true, true
		}
	}
	return a.Prune(ctx, before, keep, dryRun)
}

// retain applies the retention period, if the user has set one.
func (d *Daemon) retain() error {
	settings, _ := d.Hub.App.Config() // a run reports a configuration that is broken
	if settings.Retention <= 0 {
		return nil
	}
	pruned, err := Prune(d.leaving, d.Hub.App, settings.Retention, false)
	if pruned.Runs > 0 {
		d.logf("pruned %d runs that were past the retention period", pruned.Runs)
	}
	return err
}
