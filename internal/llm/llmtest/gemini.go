package llmtest

import (
	"cmp"
	"io"

	"ax/dsl/value"
)

type gemini struct{}

func (gemini) content(w io.Writer, reply Reply) {
	send := func(pairs ...any) {
		event(w, object("candidates", []any{value.MapOf("content", value.MapOf("role", "model", "parts", []any{value.MapOf(pairs...)}))}))
	}
	for _, piece := range halves(reply.Thinking) {
		send("text", piece, "thought", true)
	}
	for _, piece := range halves(reply.Text) {
		send("text", piece)
	}
	signature := reply.Signature // goes with the first call, or else ends the text
	for _, call := range reply.Calls {
		send("functionCall", value.MapOf("id", call.ID, "name", call.Name, "args", call.parsed()), "thoughtSignature", signature)
		signature = ""
	}
	if signature != "" {
		send("text", "", "thoughtSignature", signature)
	}
}

func (gemini) end(w io.Writer, reply Reply) {
	reason := cmp.Or(map[string]string{"stop": "STOP", "length": "MAX_TOKENS"}[reply.Finish], reply.Finish, "STOP")
	event(w, object("candidates", []any{value.MapOf("finishReason", reason)},
		"usageMetadata", value.MapOf("promptTokenCount", reply.Input, "cachedContentTokenCount", reply.Cached, "candidatesTokenCount", reply.Output)))
}

func (gemini) failure(w io.Writer, message string, midStream bool) {
	openAI{}.failure(w, message, midStream)
}

func (gemini) decode(request *Request) {
	request.Schema = inner(request.Body, "generationConfig", "responseJsonSchema")
	for _, tools := range objects(request.Body, "tools") {
		for _, tool := range objects(tools, "functionDeclarations") {
			request.Tools = append(request.Tools, value.Field[string](tool, "name"))
		}
	}
	for _, part := range objects(inner(request.Body, "systemInstruction"), "parts") {
		request.System += value.Field[string](part, "text")
	}
	for _, entry := range objects(request.Body, "contents") {
		m := Message{Role: "user"}
		if entry.Get("role") == "model" {
			m.Role = "assistant"
		}
		for _, part := range objects(entry, "parts") {
			switch result := inner(part, "functionResponse"); {
			case result.Len() > 0:
				request.add(Message{Role: "tool", CallID: value.Field[string](result, "id"), Text: value.Field[string](inner(result, "response"), "output")})
			case part.Get("functionCall") != nil:
				m.Calls = append(m.Calls, decodeCall(inner(part, "functionCall"), "args"))
			case part.Get("inlineData") != nil:
				m.Images++
			default:
				m.addText(part)
			}
		}
		request.add(m)
	}
}
