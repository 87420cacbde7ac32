package model

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"ax/engine/failure"
	"ax/internal/llm"
)

// localProvider is there without being configured.
const localProvider = "ollama"

// Models are all the models that the settings reach. It is safe for concurrent use.
type Models struct {
	// ResolveKey, if set, turns an api_key as it is written into the key.
	ResolveKey func(written string) (string, error)

	settings Settings
	client   *http.Client
	targets  sync.Map // PROVIDER/MODEL → *slot
}

// target is a model that is ready for turns.
type target struct {
	name     string // PROVIDER/MODEL
	provider llm.Provider
	model    *llm.Model
	price    Price

	refusedTools atomic.Bool // its server has said that it takes none
}

// slot is filled once, by the first look-up that succeeds.
type slot struct {
	lock   chan struct{} // not a mutex, so that a cancelled turn stops waiting
	target *target
}

// New does no I/O. Every request goes through client, which should have no
// overall timeout: a reply may stream for a long time.
func New(settings Settings, client *http.Client) *Models {
	return &Models{settings: settings, client: client}
}

func (m *Models) provider(name string) (Provider, bool) {
	if p, ok := m.settings.Providers[name]; ok {
		return p, true
	}
	return Provider{Kind: "ollama"}, name == localProvider
}

func (m *Models) open(name string) (provider llm.Provider, err error) {
	settings, _ := m.provider(name)
	if m.ResolveKey != nil {
		settings.APIKey, err = m.ResolveKey(settings.APIKey)
	}
	if err == nil {
		provider, err = settings.open(m.client, m.settings)
	}
	if err != nil {
		return nil, fmt.Errorf("provider %s: %w", name, err)
	}
	return provider, nil
}

func (m *Models) providerNames() []string { return slices.Sorted(maps.Keys(m.settings.Providers)) }

// split returns the provider and the model that name means. The model is "" if the provider is to choose.
func (m *Models) split(name string) (provider, model string, err error) {
	usual := strings.TrimSpace(m.settings.Model)
	name = cmp.Or(strings.TrimSpace(name), usual)
	provider, model, _ = strings.Cut(name, "/")
	if _, ok := m.provider(provider); ok {
		return provider, model, nil
	}
	provider, _, _ = strings.Cut(usual, "/")
	if _, ok := m.provider(provider); ok {
		return provider, name, nil
	}
	switch names := m.providerNames(); {
	case len(names) == 0, slices.Contains(names, localProvider):
		return localProvider, name, nil
	case len(names) == 1:
		return names[0], name, nil
	default:
		return "", "", failure.New(failure.Model, "it is not clear which provider to use: set `model: PROVIDER/MODEL` in config.yaml, or pass --model. The providers are: %s", llm.List(names))
	}
}

// find asks the server about a model the first time that it is used, and never again.
func (m *Models) find(ctx context.Context, name string) (*target, error) {
	provider, model, err := m.split(name)
	if err != nil {
		return nil, err
	}
	key := provider + "/" + model
	entry, ok := m.targets.Load(key)
	if !ok {
		entry, _ = m.targets.LoadOrStore(key, &slot{lock: make(chan struct{}, 1)})
	}
	s := entry.(*slot)
	select {
	case s.lock <- struct{}{}:
		defer func() { <-s.lock }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if s.target == nil {
		s.target, err = m.lookUp(ctx, provider, model)
	}
	return s.target, err
}

func (m *Models) lookUp(ctx context.Context, providerName, modelName string) (*target, error) {
	provider, err := m.open(providerName)
	if err != nil {
		return nil, err
	}
	if modelName == "" {
		if modelName, err = provider.Choose(ctx); err != nil {
			return nil, err
		}
		return m.find(ctx, providerName+"/"+modelName)
	}
	model, err := provider.Describe(ctx, modelName)
	if err != nil {
		return nil, err
	}
	settings, _ := m.provider(providerName)
	model.NoTools = model.NoTools || settings.Constrain
	return &target{name: providerName + "/" + modelName, provider: provider, model: model, price: settings.prices()}, nil
}

// Diagnosis is one line of `ax doctor`.
type Diagnosis struct {
	Subject string `json:"subject"`
	Detail  string `json:"detail"`
	OK      bool   `json:"ok"`
}

const diagnosisTimeout = 10 * time.Second

// Diagnose checks each provider, and the model that turns get by default. It runs no model.
func (m *Models) Diagnose(ctx context.Context) []Diagnosis {
	ctx, cancel := context.WithTimeoutCause(ctx, diagnosisTimeout, fmt.Errorf("no answer within %s", diagnosisTimeout))
	defer cancel()
	names := m.providerNames()
	usual, _, err := m.split("")
	if err == nil && !slices.Contains(names, usual) {
		names = append(names, usual)
	}
	report := make([]Diagnosis, len(names)+1)
	var checks sync.WaitGroup
	check := func(i int, subject string, status func() (string, error)) {
		checks.Go(func() {
			detail, err := status()
			if err != nil {
				detail = err.Error()
			}
			report[i] = Diagnosis{subject, detail, err == nil}
		})
	}
	for i, name := range names {
		check(i, "provider "+name, func() (string, error) {
			provider, err := m.open(name)
			if err != nil {
				return "", err
			}
			return provider.Status(ctx)
		})
	}
	check(len(names), "model", func() (string, error) { return m.defaultStatus(ctx) })
	checks.Wait()
	if i := slices.Index(names, usual); i >= 0 && !report[i].OK {
		return report[:len(names)] // the model's line would only repeat its provider's
	}
	return report
}

func (m *Models) defaultStatus(ctx context.Context) (string, error) {
	t, err := m.find(ctx, "")
	if err != nil {
		return "", err
	}
	status := fmt.Sprintf("%s, with a window of %d tokens", t.name, t.model.Window)
	switch {
	case t.model.Unlisted:
		return "", fmt.Errorf("%s is not among the models that its server lists", t.name)
	case t.model.Window == 0:
		status = t.name + ", whose server does not tell its window (set the provider's context)"
	}
	if !t.callsTools() {
		status += "; it calls tools through constrained JSON"
	}
	return status, nil
}
