package model_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/llm/llmtest"
	"ax/internal/model"
)

func (s *session) info(args ...any) value.Map {
	s.Helper()
	result, err := s.nodes["model_info"].Run(s.Context(), s.call, value.MapOf(args...))
	if err != nil {
		s.Fatal(err)
	}
	return result.(value.Map)
}

func TestInfoCostsNoRequestOfItsOwn(t *testing.T) {
	everyKind(t, echo, func(s *session) {
		s.turn(hello...)
		alone := len(s.server.Paths())
		s.restart()
		s.has(s.info(), `{"model":"p/scripted","window":32768,"calls_tools":true,"thinks":false,"billions":0}`)
		s.turn(hello...)
		s.equal(len(s.server.Paths()), 2*alone)
	})
}

func TestInfoTellsWhatTheServerSays(t *testing.T) {
	s := connect(t, "ollama", echo)
	s.server.Pages = map[string]string{"/api/show": `{"capabilities":["completion","thinking"],"model_info":{"general.parameter_count":8190735360}}`}
	s.has(s.info("model", "big"), `{"model":"p/big","calls_tools":false,"thinks":true,"billions":8.19}`)
	s = connect(t, "vllm", echo)
	s.server.Pages = map[string]string{"/v1/models": `{"data":[{"id":"a.gguf","meta":{"n_params":1711376384}}]}`}
	s.has(s.info(), `{"window":0,"calls_tools":true,"billions":1.71}`)
}

func TestTokensFollowUsageUnlessItLeavesOutTheCache(t *testing.T) {
	korean := strings.Repeat("가", 1000)
	for reported, want := range map[int]int{700: 702, 2500: 2502, 9: 1006} {
		everyKind(t, always(llmtest.Reply{Text: "네", Input: reported, Output: 2}), func(s *session) {
			s.equal(s.turn("say", korean).Get("tokens"), want)
		})
	}
}

func TestCallsAreToldWhileTheReplyStreams(t *testing.T) {
	script := func(r llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Stall: r.Last().Text == "stall", Calls: []llmtest.Call{
			{ID: "a", Name: "file_read", Arguments: `{"path":"}"}`}, {ID: "a", Name: "file_read", Arguments: `{"path":"b"}`},
		}}
	}
	everyKind(t, script, func(s *session) {
		var told []llm.Call
		ctx, cancel := context.WithCancel(s.Context())
		defer cancel()
		_, err := s.node.Run(model.WithEarlyCalls(ctx, func(c llm.Call) {
			if told = append(told, c); len(told) == 2 {
				cancel()
			}
		}), s.call, value.MapOf("say", "stall"))
		s.equal(errors.Is(err, context.Canceled), true)
		s.equal(llm.JSON(value.From(told)), llm.JSON(s.turn("say", "end").Get("calls")))
	})
}

func TestWishesThatTheServerRejectsAreLeftOut(t *testing.T) {
	s := connect(t, "vllm", func(r llmtest.Request) llmtest.Reply {
		switch {
		case r.Body.Get("max_tokens") != nil:
			return llmtest.Reply{Status: 400, Error: "'max_tokens' is too large: 16000. This model's maximum context length is 4096 tokens"}
		case r.Body.Get("chat_template_kwargs") != nil:
			return llmtest.Reply{Status: 400, Error: "chat_template is not supported for Mistral tokenizers."}
		case r.Last().Text == "long":
			return llmtest.Reply{Status: 400, Error: "This model's maximum context length is 4096 tokens. However, you requested 0 output tokens"}
		}
		return echo(r)
	})
	s.has(s.turn("say", "x", "think", true, "max_tokens", 16000), `{"text":"x"}`)
	s.fails(list("say", "long", "max_tokens", 16000), failure.Overflow)
}
