// Package model gives playbooks their models: it finds the one that a name
// means, keeps conversations, and provides the node model_turn.
package model

import (
	"net/http"
	"os"
	"strings"
	"time"

	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/llm/claude"
	"ax/internal/llm/gemini"
	"ax/internal/llm/ollama"
	"ax/internal/llm/openai"
)

// Settings are the model settings of the configuration. The zero Settings use the local Ollama.
type Settings struct {
	Model      string // PROVIDER/MODEL, for turns that name none
	Providers  map[string]Provider
	AllowCloud bool
	ModePinned bool // by an administrator, so that no refusal may suggest another mode
}

// Provider is an entry of `providers` in config.yaml.
type Provider struct {
	Kind              string        `json:"kind" enum:"ollama,vllm,openai,claude,gemini" doc:"vllm is any self-hosted OpenAI-compatible server"`
	URL               string        `json:"url,omitempty" doc:"The server's address, such as http://127.0.0.1:8000/v1"`
	APIKey            string        `json:"api_key,omitempty" doc:"Sent to this server only"`
	Context           int           `json:"context,omitempty" doc:"The window in tokens; else it is asked of the server"`
	Constrain         bool          `json:"constrain,omitempty" doc:"Call tools through constrained JSON, not the server's own tool calls"`
	KeepAlive         string        `json:"keep_alive,omitempty" doc:"How long Ollama keeps the model loaded, such as 30m; -1 is for ever"`
	FirstTokenTimeout time.Duration `json:"first_token_timeout,omitempty" doc:"The longest wait for a reply to start"`
	IdleTimeout       time.Duration `json:"idle_timeout,omitempty" doc:"The longest pause within a reply"`
	Price             Price         `json:"price,omitempty" doc:"The cost of a million tokens"`
}

// Price is the cost of a million tokens, in any currency.
type Price struct {
	Input      float64 `json:"input,omitempty"`
	Output     float64 `json:"output,omitempty"`
	CacheRead  float64 `json:"cache_read,omitempty"`
	CacheWrite float64 `json:"cache_write,omitempty"`
}

func (p Price) of(usage llm.Usage) float64 {
	uncached := max(0, usage.Input-usage.CacheRead-usage.CacheWrite)
	cached := p.CacheRead*float64(usage.CacheRead) + p.CacheWrite*float64(usage.CacheWrite)
	return (p.Input*float64(uncached) + cached + p.Output*float64(usage.Output)) / 1e6
}

// open does no I/O.
func (p Provider) open(client *http.Client, settings Settings) (provider llm.Provider, err error) {
	advice := ", or set `mode: external`"
	if settings.ModePinned {
		advice = ": the administrator has set internal mode"
	}
	if p.Context < 0 {
		return nil, failure.New(failure.Model, "context is %d, and must be a number of tokens", p.Context)
	}
	vendor := vendorOf(p.Kind)
	if !settings.AllowCloud && vendor != nil {
		return nil, failure.New(failure.Denied, "internal mode allows only the kinds ollama and vllm. Set `kind: vllm` if the server is your own%s", advice)
	}
	server := llm.Server{Client: client, APIKey: strings.TrimSpace(p.APIKey), FirstToken: p.FirstTokenTimeout, Idle: p.IdleTimeout}
	if vendor != nil {
		server.URL, server.APIKey, err = vendor.locate(p)
	}
	switch p.Kind {
	case "ollama":
		if p.URL == "" {
			p.URL = os.Getenv("OLLAMA_HOST")
		}
		server.URL, err = ollama.ParseHost(p.URL)
		return ollama.New(server, ollama.Options{Window: p.Context, KeepAlive: p.KeepAlive, AllowCloud: settings.AllowCloud, CloudAdvice: advice}), err
	case "vllm":
		server.URL, err = llm.ParseURL(p.URL, "/v1")
		return openai.New(server, openai.Options{Window: p.Context}), err
	case "openai":
		return openai.New(server, openai.Options{Hosted: true, Window: p.Context}), err
	case "claude":
		return claude.New(server, p.Context), err
	case "gemini":
		return gemini.New(server, p.Context), err
	}
	return nil, failure.New(failure.Model, "unknown kind %q (choose from: ollama, vllm, openai, claude, gemini)", p.Kind)
}
