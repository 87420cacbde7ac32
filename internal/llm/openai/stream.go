package openai

import (
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"ax/internal/llm"
)

const (
	reasoningField      = "reasoning"
	olderReasoningField = "reasoning_content"
)

type chunk struct {
	Choices []struct {
		Delta        delta  `json:"delta"`
		FinishReason string `json:"finish_reason"`
	} `json:"choices"`
	Usage *struct {
		Input   int `json:"prompt_tokens"`
		Output  int `json:"completion_tokens"`
		Details struct {
			Cached int `json:"cached_tokens"`
		} `json:"prompt_tokens_details"`
	} `json:"usage"`
	Object string `json:"object"`
	Error  any    `json:"error"`
}

type delta struct {
	Content        string `json:"content"`
	Refusal        string `json:"refusal"`
	Reasoning      string `json:"reasoning"`
	OlderReasoning string `json:"reasoning_content"`
	ToolCalls      []struct {
		Index    *int   `json:"index"`
		ID       string `json:"id"`
		Function struct {
			Name      string         `json:"name"`
			Arguments jsontext.Value `json:"arguments"`
		} `json:"function"`
	} `json:"tool_calls"`
}

// stream reads the server-sent events of one reply.
type stream struct {
	server *llm.Server
	draft  *llm.Draft
	reason llm.Finish
	done   bool // the closing event has come
}

func (s *stream) read(data []byte) (over bool, err error) {
	if s.done = string(data) == "[DONE]"; s.done {
		return true, nil
	}
	var c chunk
	if llm.Unmarshal(data, &c) != nil {
		return false, s.server.CutShort()
	}
	if c.Error != nil || c.Object == "error" {
		return false, s.server.Refusal(http.StatusOK, data)
	}
	if c.Usage != nil {
		s.draft.Usage = llm.Usage{Input: c.Usage.Input, Output: c.Usage.Output, CacheRead: c.Usage.Details.Cached}
	}
	for _, choice := range c.Choices {
		s.add(choice.Delta)
		switch choice.FinishReason {
		case "":
		case "error", "abort":
			return false, s.server.CutShort()
		default:
			s.finish(choice.FinishReason)
		}
	}
	return false, nil
}

func (s *stream) add(d delta) {
	if d.Reasoning != "" { // some servers send the same text under both names
		s.draft.AddThinking(reasoningField, d.Reasoning)
	} else {
		s.draft.AddThinking(olderReasoningField, d.OlderReasoning)
	}
	s.draft.AddText(d.Content + d.Refusal)
	if d.Refusal != "" {
		s.reason = llm.Refused
	}
	for _, call := range d.ToolCalls {
		var arguments string
		if raw := call.Function.Arguments; llm.Unmarshal(raw, &arguments) != nil {
			arguments = string(raw) // an object, where the protocol has a string
		}
		s.draft.AddFragment(llm.Fragment{Index: call.Index, ID: call.ID, Name: call.Function.Name, Arguments: arguments})
	}
}

// finish may be called twice, and then keeps the worse news.
func (s *stream) finish(reason string) {
	if s.reason == llm.Length || s.reason == llm.Refused {
		return
	}
	switch reason {
	case "stop", "eos", "eos_token", "stop_sequence":
		s.reason = llm.Stop
	case "tool_calls", "function_call":
		s.reason = llm.Calls
	case "length":
		s.reason = llm.Length
	case "content_filter":
		s.reason = llm.Refused
	default:
		s.reason = llm.Other
	}
}

func (s *stream) reply() (*llm.Reply, error) {
	switch {
	case s.reason != "":
		return s.draft.Reply(s.reason), nil
	case s.done:
		return s.draft.Reply(llm.Other), nil
	}
	return nil, s.server.CutShort()
}
