package claude

import (
	"cmp"
	"net/http"
	"strings"

	"ax/dsl/value"
	"ax/internal/llm"
)

type usage struct {
	Uncached int `json:"input_tokens"`
	Read     int `json:"cache_read_input_tokens"`
	Written  int `json:"cache_creation_input_tokens"`
	Output   int `json:"output_tokens"`
}

// content is the start of a block, or more of it.
type content struct {
	Type       string `json:"type"`
	ID         string `json:"id"`
	Name       string `json:"name"`
	Text       string `json:"text"`
	Thinking   string `json:"thinking"`
	Signature  string `json:"signature"`
	Redacted   string `json:"data"`
	Arguments  string `json:"partial_json"`
	StopReason string `json:"stop_reason"`
}

type event struct {
	Type    string `json:"type"`
	Message struct {
		Usage usage `json:"usage"`
	} `json:"message"`
	Block content `json:"content_block"`
	Delta content `json:"delta"`
	Usage usage   `json:"usage"`
}

type block struct {
	kind            string
	text, signature strings.Builder
}

// stream reads the events of one reply, whose blocks come one after another.
type stream struct {
	server *llm.Server
	draft  *llm.Draft
	blocks []*block
	usage  usage
	reason string
}

func (s *stream) read(data []byte) (over bool, err error) {
	var e event
	if llm.Unmarshal(data, &e) != nil {
		return false, s.server.CutShort()
	}
	switch e.Type {
	case "error":
		return false, s.server.Refusal(http.StatusOK, data)
	case "message_start":
		s.count(e.Message.Usage)
	case "content_block_start":
		s.blocks = append(s.blocks, &block{kind: e.Block.Type})
		s.draft.AddUnseen(len(data))
		s.add(e.Block)
	case "content_block_delta":
		if len(s.blocks) == 0 {
			return false, s.server.CutShort()
		}
		s.add(e.Delta)
	case "message_delta":
		s.reason = cmp.Or(e.Delta.StopReason, s.reason)
		s.count(e.Usage)
	}
	return e.Type == "message_stop", nil
}

// count takes totals so far, of which an event may leave any out.
func (s *stream) count(u usage) {
	was := s.usage
	u = usage{cmp.Or(u.Uncached, was.Uncached), cmp.Or(u.Read, was.Read), cmp.Or(u.Written, was.Written), cmp.Or(u.Output, was.Output)}
	s.usage, s.draft.Usage = u, llm.Usage{Input: u.Uncached + u.Read + u.Written, Output: u.Output, CacheRead: u.Read, CacheWrite: u.Written}
}

func (s *stream) add(c content) {
	index := len(s.blocks) - 1
	b := s.blocks[index]
	if b.kind == "tool_use" {
		s.draft.AddFragment(llm.Fragment{Index: &index, ID: c.ID, Name: c.Name, Arguments: c.Arguments})
		return
	}
	b.text.WriteString(c.Text + c.Thinking)
	b.signature.WriteString(c.Signature + c.Redacted)
	s.draft.AddThinking("claude", c.Thinking)
	s.draft.AddText(c.Text)
	s.draft.AddUnseen(len(c.Signature) + len(c.Redacted))
}

// signedBlocks lists the blocks in their order, or none if there is no thinking to keep.
func (s *stream) signedBlocks() (stored []string) {
	thought := false
	for _, b := range s.blocks {
		signature := b.signature.String()
		switch {
		case b.kind == "tool_use":
			stored = append(stored, nextCall)
		case b.kind == "text" && strings.TrimSpace(b.text.String()) != "":
			stored = append(stored, llm.JSON(text(b.text.String())))
		case b.kind == "thinking" && signature != "":
			stored, thought = append(stored, llm.JSON(value.MapOf("type", b.kind, "thinking", b.text.String(), "signature", signature))), true
		case b.kind == "redacted_thinking":
			stored, thought = append(stored, llm.JSON(value.MapOf("type", b.kind, "data", signature))), true
		}
	}
	if !thought {
		return nil
	}
	return stored
}
