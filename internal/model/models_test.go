package model_test

import (
	"net/http"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/llm/llmtest"
	"ax/internal/model"
)

func TestNames(t *testing.T) {
	local, gpu := llmtest.New(t, echo), llmtest.New(t, echo)
	gpu.Models = []llmtest.Model{{Name: "Qwen/Qwen3-32B"}}
	t.Setenv("OLLAMA_HOST", strings.TrimPrefix(local.URL, "http://"))
	one := map[string]model.Provider{"gpu": {Kind: "vllm", URL: gpu.URL}}
	two := map[string]model.Provider{"gpu": one["gpu"], "pc": {Kind: "ollama", URL: local.URL}}
	for _, c := range []struct {
		settings    model.Settings
		asked, want string
	}{
		{model.Settings{}, "", "ollama/scripted"},
		{model.Settings{Model: "scripted"}, "", "ollama/scripted"},
		{model.Settings{Providers: one}, "", "gpu/Qwen/Qwen3-32B"},
		{model.Settings{Providers: one}, "Qwen/Qwen3-32B", "gpu/Qwen/Qwen3-32B"},
		{model.Settings{Providers: one}, "ollama/scripted", "ollama/scripted"},
		{model.Settings{Providers: two, Model: "pc/other"}, "scripted", "pc/scripted"},
		{model.Settings{Providers: two, Model: "pc/other"}, "gpu", "gpu/Qwen/Qwen3-32B"},
	} {
		s := newSession(t, c.settings)
		s.equal(s.turn("say", "x", "model", c.asked).Get("model"), c.want)
	}
	newSession(t, model.Settings{Providers: two}).fails(hello, failure.Model, "gpu, pc")
}

func TestSettingsAsConfigured(t *testing.T) {
	s := connect(t, "ollama", echo)
	configured, err := value.TypeFor[model.Provider]().Coerce(value.MapOf(
		"kind", "ollama", "url", s.server.URL, "context", 4096, "keep_alive", -1, "idle_timeout", "5m", "price", value.MapOf("input", 3)))
	s.equal(err, nil)
	s.configure(func(p *model.Provider) { s.equal(value.Into(configured, p), nil) })
	s.has(s.turn(hello...), `{"window":4096}`)
	s.has(s.sent().Body, `{"keep_alive":-1}`)

	s.client.Transport = refuseAll{t}
	s.configure(func(p *model.Provider) { p.Kind, p.URL = "openai", "" })
	s.fails(hello, failure.Denied, "provider p", "mode: external")
	s.configure(func(p *model.Provider) { p.Kind = "vllm" })
	s.fails(hello, failure.Model, "provider p", "url")
}

type refuseAll struct{ *testing.T }

func (t refuseAll) RoundTrip(r *http.Request) (*http.Response, error) {
	t.Errorf("a request was made to %s", r.URL)
	return nil, http.ErrNotSupported
}

func TestDiagnose(t *testing.T) {
	s, stopped := connect(t, "ollama", echo), llmtest.Start(echo)
	stopped.Close()
	s.server.Pages = map[string]string{"/api/status": `{"cloud":{"disabled":true}}`}
	s.settings.Providers["gpu"] = model.Provider{Kind: "vllm", URL: stopped.URL}
	diagnose := func(want ...bool) []model.Diagnosis {
		t.Helper()
		report := model.New(s.settings, s.client).Diagnose(t.Context())
		var got []bool
		for _, d := range report {
			got = append(got, d.OK)
		}
		s.equal(got, want)
		return report
	}
	report := diagnose(false, true, true)
	s.contains(report[0].Subject+report[0].Detail, "provider gpu", stopped.URL)
	s.contains(report[1].Detail, "Ollama 0.24.0", "installed: scripted", "cloud models turned off")
	s.contains(report[2].Detail, "p/scripted", "32768")

	s.settings.Model = "gpu/any"
	diagnose(false, true)
	s.settings.Providers["gpu"] = model.Provider{Kind: "vllm", URL: s.server.URL}
	s.contains(diagnose(true, true, false)[2].Detail, "gpu/any is not among")
	s.equal(len(s.server.Requests()), 0)
}
