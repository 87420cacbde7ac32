// Package constrain gives tools to a model that has no tool calls of its own,
// or makes poor ones. The tools are described in the system text, and the
// server holds the reply to a JSON Schema: one call, or the answer.
package constrain

import (
	"context"
	"fmt"
	"strings"

	"ax/dsl/value"
	"ax/internal/llm"
)

// The fields of a reply.
const (
	toolField      = "tool"
	argumentsField = "arguments"
	answerField    = "answer"
)

// Chat is provider.Chat with no tools on the wire. An empty answer schema means text.
func Chat(ctx context.Context, provider llm.Provider, request *llm.Request, answer value.Map, show func(llm.Piece)) (*llm.Reply, error) {
	plain := *request
	plain.Tools, plain.RequireCall, plain.Messages = nil, false, make([]*llm.Message, len(request.Messages))
	for i, m := range request.Messages {
		plain.Messages[i] = rewrite(m, len(request.Tools) > 0, answer.Len() > 0)
	}
	if len(request.Tools) == 0 {
		return provider.Chat(ctx, &plain, show)
	}
	plain.System = strings.TrimSpace(request.System + "\n\n" + instructions(request.Tools, answer.Len() > 0))
	plain.Schema = replySchema(request, answer)
	stream := answerStream{show: show}
	reply, err := provider.Chat(ctx, &plain, stream.add)
	if err != nil || len(reply.Message.Calls) > 0 {
		return reply, err
	}
	read(request, reply, answer.Len() > 0, stream.shown.String())
	stream.finish(reply.Message)
	return reply, nil
}

// instructions are the same whether or not a call is required, so that requiring one keeps the server's cache.
func instructions(tools []*llm.Tool, answersAreJSON bool) string {
	var text strings.Builder
	text.WriteString("You have these tools:\n")
	for _, tool := range tools {
		fmt.Fprintf(&text, "\n%s: %s\n", tool.Name, tool.Description)
		describeArguments(&text, tool.Schema)
	}
	text.WriteString(`
Every reply of yours is one JSON object.
To use a tool: {"tool": "NAME", "arguments": {...}}
You will get its result, and can then use another.
When the whole task is done: `)
	if answersAreJSON {
		return text.String() + `{"answer": JSON}`
	}
	return text.String() + `{"answer": "..."}`
}

// rewrite puts a message in the form that the model is to write, which depends on no other message.
func rewrite(m *llm.Message, toolsOffered, answersAreJSON bool) *llm.Message {
	switch {
	case m.Role == llm.ToolResult:
		return m.AsUserText()
	case len(m.Calls) > 0:
		lines := []string{m.Text}
		for _, call := range m.Calls {
			lines = append(lines, llm.JSON(value.MapOf(toolField, call.Name, argumentsField, call.Arguments)))
		}
		return &llm.Message{Role: llm.Assistant, Text: strings.TrimSpace(strings.Join(lines, "\n"))}
	case m.Role == llm.Assistant && toolsOffered:
		answer, err := value.ParseJSON([]byte(m.Text))
		if err != nil || !answersAreJSON {
			answer = m.Text
		}
		return &llm.Message{Role: llm.Assistant, Text: llm.JSON(value.MapOf(answerField, answer))}
	}
	return m
}

// read replaces the reply's JSON with what it means. Other text stays: not every server keeps to a schema.
func read(request *llm.Request, reply *llm.Reply, answersAreJSON bool, answerSoFar string) {
	written := reply.Message
	m := &llm.Message{Role: llm.Assistant, Text: written.Text, Thinking: written.Thinking, ThinkingField: written.ThinkingField}
	reply.Message = m
	parsed, err := value.ParseJSON([]byte(m.Text))
	object, _ := parsed.(value.Map)
	name, isCall := object.Get(toolField).(string)
	answer, isAnswer := object.Lookup(answerField)
	switch {
	case reply.Finish == llm.Refused:
	case err != nil && strings.HasPrefix(m.Text, "{"):
		if m.Text = answerSoFar; reply.Finish != llm.Length {
			reply.Finish = llm.Other
		}
	case isCall:
		if tool := request.Tool(name); tool != nil {
			name = tool.Name
		}
		arguments, problem := llm.ParseArguments(llm.JSON(object.Get(argumentsField)), false)
		call := request.NewCall(0, name, arguments)
		call.Problem = problem
		m.Text, m.Calls, reply.Finish = "", []llm.Call{call}, llm.Calls
	case isAnswer && answersAreJSON:
		m.Text = llm.JSON(answer)
	case isAnswer:
		if m.Text, _ = value.Text(answer); strings.TrimSpace(m.Text) == "" {
			m.Text, reply.Finish = "", llm.Empty
		}
	}
}
