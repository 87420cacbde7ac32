//go:build e2e

package model_test

import (
	"os"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/model"
)

// realServers runs one test against each server that e2e/models.sh started.
func realServers(t *testing.T, test func(*session)) {
	for _, server := range [][2]string{{"ollama", "AX_E2E_OLLAMA_URL"}, {"vllm", "AX_E2E_OPENAI_URL"}} {
		t.Run(server[0], func(t *testing.T) {
			url := os.Getenv(server[1])
			if url == "" {
				t.Fatalf("%s is not set: run e2e/models.sh start", server[1])
			}
			settings := only(server[0], url)
			settings.Model = "p/" + os.Getenv("AX_E2E_MODEL")
			test(newSession(t, settings))
		})
	}
}

func TestRealServersReportTheirLimits(t *testing.T) {
	realServers(t, func(s *session) {
		for _, d := range model.New(s.settings, s.client).Diagnose(s.Context()) {
			if !d.OK {
				s.Errorf("%s: %s", d.Subject, d.Detail)
			}
		}
		s.has(s.turn("say", "Write a long story.", "max_tokens", 3), `{"finish":"length","window":8192}`)
		s.fails(list("say", strings.Repeat("word ", 9000)), failure.Overflow)
	})
}

func TestRealServersHoldAModelToItsTools(t *testing.T) {
	realServers(t, func(s *session) {
		usual := list("tools", list("file_read"), "constrain", true, "temperature", 0, "max_tokens", 100)
		// Asked for nothing of the kind, the model still has no way but to call.
		s.has(s.turn(append(usual, "say", "Say hello.", "require_call", true)...), `{"finish":"calls"}`)

		first := s.turn(append(usual, "say", "Read code.txt and tell me the code in it.", "require_call", true)...)
		read := calls(first)[0]
		s.equal(list(read.Name, read.Arguments.Get("path")), list("file_read", "code.txt"))
		results := list(value.MapOf("id", read.ID, "text", "The code is 4817."))
		s.contains(s.turn(append(usual, "conversation", first.Get("conversation"), "results", results)...).Get("text"), "4817")
	})
}
