package model

import (
	"strings"
	"testing"
)

func TestAVendorsVariableGoesToThatVendorAlone(t *testing.T) {
	for name, key := range map[string]string{"OPENAI_API_KEY": "o", "ANTHROPIC_API_KEY": "a\n", "GEMINI_API_KEY": "", "GOOGLE_API_KEY": "g"} {
		t.Setenv(name, key)
	}
	for provider, want := range map[Provider]string{
		{Kind: "openai"}:                                 "https://api.openai.com/v1 o",
		{Kind: "gemini"}:                                 "https://generativelanguage.googleapis.com/v1beta g",
		{Kind: "claude"}:                                 "https://api.anthropic.com/v1 a",
		{Kind: "claude", APIKey: "own"}:                  "https://api.anthropic.com/v1 own",
		{Kind: "claude", URL: "api.anthropic.com"}:       "https://api.anthropic.com/v1 a",
		{Kind: "claude", URL: "https://gateway.example"}: "https://gateway.example/v1 ",
	} {
		address, key, err := vendorOf(provider.Kind).locate(provider)
		if err != nil || address.String()+" "+key != want {
			t.Errorf("%+v: got %v %q, %v; want %s", provider, address, key, err, want)
		}
	}
	t.Setenv("ANTHROPIC_API_KEY", "")
	if _, _, err := vendorOf("claude").locate(Provider{}); err == nil || !strings.Contains(err.Error(), "ANTHROPIC_API_KEY") {
		t.Errorf("with no key: %v", err)
	}
	for _, kind := range []string{"openai", "claude", "gemini"} {
		if _, err := (Provider{Kind: kind, APIKey: "own"}).open(nil, Settings{}); err == nil || !strings.Contains(err.Error(), "internal mode") {
			t.Errorf("%s in internal mode: %v", kind, err)
		}
	}
}
