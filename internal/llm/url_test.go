package llm_test

import (
	"testing"

	"ax/internal/llm"
)

func TestParseURL(t *testing.T) {
	for address, want := range map[string]string{
		"gpu:8000":                             "http://gpu:8000/v1",
		"http://gpu:8000/v1/":                  "http://gpu:8000/v1",
		"https://gpu/team/v1/chat/completions": "https://gpu/team/v1",
		"https://gpu/v1beta/openai?version=2":  "https://gpu/v1beta/openai?version=2",
		"":                                     "",
		"ftp://gpu":                            "",
	} {
		got := ""
		if u, err := llm.ParseURL(address, "/v1"); err == nil {
			got = u.String()
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", address, got, want)
		}
	}
}
