package model

import (
	"context"
	"slices"
	"sync"
)

// Installed lists, as PROVIDER/MODEL, the configured model and those of the servers that answer.
func (m *Models) Installed(ctx context.Context) []string {
	providers := m.providerNames()
	if usual, _, err := m.split(""); err == nil && !slices.Contains(providers, usual) {
		providers = append(providers, usual)
	}
	found := make([][]string, len(providers))
	var asking sync.WaitGroup
	for i, name := range providers {
		provider, err := m.open(name)
		lister, lists := provider.(interface {
			Installed(context.Context) ([]string, error)
		})
		if err != nil || !lists {
			continue
		}
		asking.Go(func() {
			models, _ := lister.Installed(ctx) // Diagnose says why one does not answer
			for _, model := range models {
				found[i] = append(found[i], name+"/"+model)
			}
		})
	}
	asking.Wait()
	if m.settings.Model != "" {
		found = append(found, []string{m.settings.Model})
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(found...))))
}
