package ollama_test

import (
	"testing"

	"ax/internal/llm/ollama"
)

func TestParseHost(t *testing.T) {
	for address, want := range map[string]string{
		"":                       "http://127.0.0.1:11434",
		` "gpu" `:                "http://gpu:11434",
		"gpu:8080/ollama/":       "http://gpu:8080/ollama",
		":8080":                  "http://127.0.0.1:8080",
		"0.0.0.0":                "http://127.0.0.1:11434",
		"::":                     "http://[::1]:11434",
		"[::]:8080":              "http://[::1]:8080",
		"[::1]":                  "http://[::1]:11434",
		"http://gpu":             "http://gpu",
		"https://gpu":            "https://gpu",
		"http://gpu:11434/v1":    "http://gpu:11434",
		"ollama.com":             "https://ollama.com",
		"ftp://gpu":              "",
		"http://gpu:eleven/path": "",
	} {
		got := ""
		if u, err := ollama.ParseHost(address); err == nil {
			got = u.String()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", address, got, want)
		}
	}
}
