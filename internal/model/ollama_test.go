package model_test

import (
	"slices"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/llm/llmtest"
	"ax/internal/model"
)

func able(capabilities ...string) []string { return capabilities }

func TestOllamaNeverCutsInput(t *testing.T) {
	s := connect(t, "ollama", echo)
	s.configure(func(p *model.Provider) { p.KeepAlive = "1d" })
	s.turn("say", "x", "temperature", 0, "max_tokens", 9, "tools", list("file_read"))
	s.has(s.sent().Body, `{"model":"scripted:local","truncate":false,"shift":false,"keep_alive":"24h0m0s",
		"options":{"num_ctx":32768,"temperature":0,"num_predict":9}}`)
	s.contains(llm.JSON(s.sent().Body), `"description":"Lines (default: 100)"`)

	s.server.Version = "0.11.10"
	s.restart()
	s.turn("say", strings.Repeat("word", 20_000))
	s.has(s.sent().Body, `{"model":"scripted"}`)
	s.fails(list("say", strings.Repeat("가", 40_000)), failure.Overflow, "32768")
}

func TestOllamaWindow(t *testing.T) {
	for _, c := range []struct {
		trained, configured, want int
		pages                     map[string]string
	}{
		{trained: 262144, want: 32768},
		{trained: 8192, want: 8192},
		{trained: 262144, configured: 65536, want: 65536},
		{trained: 8192, configured: 65536, want: 8192},
		{trained: 262144, want: 65536, pages: map[string]string{"/api/ps": `{"models":[{"name":"scripted:latest","context_length":65536}]}`}},
		{trained: 262144, want: 32768, pages: map[string]string{"/api/ps": `{"models":[{"name":"scripted:latest","context_length":4096}]}`}},
		{want: 16384, pages: map[string]string{"/api/show": `{"parameters":"stop \"x\"\nnum_ctx    16384"}`}},
	} {
		s := connect(t, "ollama", echo)
		s.server.Models[0].Window, s.server.Pages = c.trained, c.pages
		s.configure(func(p *model.Provider) { p.Context = c.configured })
		s.equal(s.turn(hello...).Get("window"), c.want)
		s.server.Models[0].Window, s.server.Pages = 1, nil
		s.turn(hello...)
		s.equal(llm.JSON(s.sent().Body.Get("options")), llm.JSON(value.MapOf("num_ctx", c.want)))
	}
}

func TestOllamaCapabilities(t *testing.T) {
	s := connect(t, "ollama", echo)
	s.server.Models = []llmtest.Model{
		{Name: "plain", Capabilities: able("completion")},
		{Name: "unknown"},
		{Name: "embedder", Capabilities: able("embedding")},
		{Name: "thinker", Capabilities: able("completion", "thinking")},
		{Name: "oss", Family: "gptoss", Capabilities: able("completion", "thinking")},
	}
	s.fails(list("say", "x", "model", "embedder"), failure.Model, "not a chat model")
	s.equal(len(s.server.Requests()), 0)
	s.turn("say", "x", "model", "unknown", "tools", list("file_read"))
	for _, c := range [][3]any{
		{"plain", true, nil}, {"thinker", nil, true}, {"thinker", false, false}, {"thinker", "high", true}, {"oss", false, "low"}, {"oss", "high", "high"},
	} {
		s.turn("say", "x", "model", c[0], "think", c[1])
		s.equal(s.sent().Body.Get("think"), c[2])
	}
}

func TestOllamaChoosesTheBestLocalChatModel(t *testing.T) {
	s := connect(t, "ollama", echo)
	s.settings.Model, s.settings.AllowCloud = "", true
	s.server.Models = []llmtest.Model{
		{Name: "large-tools", Size: 2, Capabilities: able("completion", "tools")},
		{Name: "small-tools", Size: 1, Capabilities: able("completion", "tools")},
		{Name: "plain", Size: 3, Capabilities: able("completion")},
		{Name: "embedder", Size: 9, Capabilities: able("embedding", "tools")},
		{Name: "old-embed", Size: 9},
		{Name: "big:120b-cloud", Size: 9, Capabilities: able("completion", "tools")},
		{Name: "renamed", Size: 9, Capabilities: able("completion", "tools"), RemoteHost: "https://cloud.example"},
	}
	for range 3 {
		s.restart()
		s.equal(s.turn(hello...).Get("model"), "p/"+s.server.Models[0].Name)
		s.server.Models = s.server.Models[1:]
	}
	s.restart()
	s.fails(hello, failure.Model, "no local chat model", "embedder", "ollama pull")
}

func TestOllamaCloudModelsAreRefused(t *testing.T) {
	s := connect(t, "ollama", echo)
	s.server.Models = []llmtest.Model{{Name: "big:cloud"}, {Name: "renamed", RemoteHost: "https://cloud.example"}, {Name: "my-cloud"}}
	for _, name := range []string{"big:cloud", "big:120b-CLOUD", "big: Cloud "} {
		s.fails(list("say", "x", "model", name), failure.Denied, "cloud")
	}
	s.equal(len(s.server.Paths()), 0)
	s.fails(list("say", "x", "model", "renamed"), failure.Denied, "cloud")
	s.equal(slices.Contains(s.server.Paths(), "/api/chat"), false)
	s.turn("say", "x", "model", "my-cloud")

	s.settings.AllowCloud = true
	s.restart()
	s.turn("say", "x", "model", "big:cloud")
	s.has(s.sent().Body, `{"model":"big:cloud"}`)
}
