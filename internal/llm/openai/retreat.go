package openai

import (
	"ax/dsl/value"
	"ax/internal/llm"
)

// noEffort is the only effort at which OpenAI's newer models take tools in this protocol.
const noEffort llm.Effort = "none"

// retreat is the request without what the server turned down, or nil if that cannot be done without.
// No server says beforehand what it takes. Each case holds only once, so the tries end.
func retreat(request *llm.Request, err error) *llm.Request {
	plainer := *request
	switch bridged := bridge(request.Messages); {
	case request.MaxTokens > 0 && llm.Rejects(err, "max_tokens", "max_completion_tokens", "output tokens", "in the completion"):
		plainer.MaxTokens = 0
	case request.Think != noEffort && llm.Rejects(err, "set reasoning_effort to 'none'"):
		plainer.Think = noEffort
	case request.Think != noEffort && request.Think != "" && llm.Rejects(err, "chat_template", "enable_thinking", "reasoning_effort"):
		plainer.Think = ""
	case request.Temperature != nil && llm.Rejects(err, "temperature"):
		plainer.Temperature = nil
	case request.Schema.Len() > 0 && llm.Rejects(err, "response_format", "json schema", "grammar"):
		plainer.Schema = value.Map{} // the system text has it too, and the reply is validated
	case len(bridged) > len(request.Messages) && llm.Rejects(err, "after role 'tool'", "roles must alternate"):
		plainer.Messages = bridged
	default:
		return nil
	}
	return &plainer
}

// bridge puts a word of the model's between a result and the user's text, as Mistral's tokenizer and templates demand.
func bridge(messages []*llm.Message) []*llm.Message {
	bridged := make([]*llm.Message, 0, len(messages))
	for i, m := range messages {
		if i > 0 && m.Role == llm.User && messages[i-1].Role == llm.ToolResult {
			bridged = append(bridged, &llm.Message{Role: llm.Assistant, Text: "I have the result."})
		}
		bridged = append(bridged, m)
	}
	return bridged
}
