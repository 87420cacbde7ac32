package gemini

import (
	"cmp"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"ax/engine/failure"
	"ax/internal/llm"
)

type chunk struct {
	Candidates []struct {
		Content struct {
			Parts []part `json:"parts"`
		} `json:"content"`
		FinishReason string `json:"finishReason"`
	} `json:"candidates"`
	Feedback struct {
		BlockReason string `json:"blockReason"`
	} `json:"promptFeedback"`
	Usage *struct {
		Input    int `json:"promptTokenCount"`
		Cached   int `json:"cachedContentTokenCount"`
		Answer   int `json:"candidatesTokenCount"`
		Thinking int `json:"thoughtsTokenCount"`
	} `json:"usageMetadata"`
	Error any `json:"error"`
}

type part struct {
	Text      string `json:"text"`
	Thought   bool   `json:"thought"`
	Signature string `json:"thoughtSignature"`
	Call      *struct {
		ID        string         `json:"id"`
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"args"`
	} `json:"functionCall"`
}

// stream reads the events of one reply. No event marks its end.
type stream struct {
	server         *llm.Server
	draft          *llm.Draft
	reason         llm.Finish
	callSignatures []string
	textSignature  string
}

func (s *stream) read(data []byte) (over bool, err error) {
	var c chunk
	switch {
	case llm.Unmarshal(data, &c) != nil:
		return false, s.server.CutShort()
	case c.Error != nil:
		return false, s.server.Refusal(http.StatusOK, data)
	case c.Feedback.BlockReason != "":
		s.reason = llm.Refused
	}
	if u := c.Usage; u != nil {
		s.draft.Usage = llm.Usage{Input: u.Input, Output: u.Answer + u.Thinking, CacheRead: u.Cached}
	}
	for _, candidate := range c.Candidates {
		for _, p := range candidate.Content.Parts {
			s.add(p)
		}
		err = s.finish(candidate.FinishReason)
	}
	return false, err
}

func (s *stream) add(p part) {
	s.draft.AddUnseen(len(p.Signature))
	switch {
	case p.Call != nil:
		s.draft.AddCall(p.Call.ID, p.Call.Name, string(p.Call.Arguments))
		s.callSignatures = append(s.callSignatures, p.Signature)
	case p.Thought:
		s.draft.AddThinking("gemini", p.Text)
	default: // its signature may come last, in a part with no text
		s.draft.AddText(p.Text)
		s.textSignature = cmp.Or(p.Signature, s.textSignature)
	}
}

func (s *stream) finish(reason string) error {
	switch reason {
	case "":
	case "STOP":
		s.reason = llm.Stop
	case "MAX_TOKENS":
		s.reason = llm.Length
	case "SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "MODEL_ARMOR":
		s.reason = llm.Refused
	case "MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS", "MALFORMED_RESPONSE":
		return failure.New(failure.Unavailable, "%s gave up on the model's reply (%s); the next may be better", s.server.Address(), reason)
	default:
		s.reason = llm.Other
	}
	return nil
}
