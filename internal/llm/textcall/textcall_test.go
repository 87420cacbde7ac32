package textcall_test

import (
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/internal/llm"
	"ax/internal/llm/textcall"
)

func recovered(text, input string) (lead, calls string) {
	var schema value.Map
	_ = schema.UnmarshalJSON([]byte(`{"properties":{"k":{"type":"string"},"n":{"type":"integer"},"b":{"type":"boolean"},"l":{"type":"array"},"any":{}}}`))
	request := &llm.Request{Tools: []*llm.Tool{{Name: "f", Schema: schema}}, Messages: []*llm.Message{{Role: llm.ToolResult, Text: input}}}
	reply := &llm.Reply{Message: &llm.Message{Text: text}, Finish: llm.Stop}
	textcall.Recover(request, reply)
	for _, call := range reply.Message.Calls {
		calls += call.Name + llm.JSON(call.Arguments)
	}
	return reply.Message.Text, calls
}

const (
	object = `{"name":"f","arguments":{"k":"v"}}`
	hermes = "<tool_call>\n" + object + "\n</tool_call>"
	want   = `f{"k":"v"}`
)

var marked = []string{
	hermes, "<tool_call>[" + object + "]",
	"<tool_call>\n<function=f>\n<parameter=k>\nv\n</parameter>\n</function>\n</tool_call>",
	"<function=f>\n<parameter=k>\nv\n</parameter>\n</function>\n</tool_call>",
	`<|python_tag|>{"name":"f","parameters":{"k":"v"}}`,
	`<|tool_call_start|>[f(k="v")]<|tool_call_end|>`,
	"[TOOL_CALLS] [" + object + "]", `[TOOL_CALLS]f[ARGS]{"k":"v"}`,
	"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>f\n```json\n{\"k\":\"v\"}\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
	`<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>f<｜tool▁sep｜>{"k":"v"}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
	`<|start|>assistant<|channel|>commentary to=functions.f <|constrain|>json<|message|>{"k":"v"}<|call|>`,
	`<|channel|>analysis<|message|>Not ` + hermes + `<|end|><|start|>assistant to=functions.f<|channel|>analysis<|message|>{"k":"v"}`,
	`to=functions.f<|channel|>commentary json<|message|>{"k":"v"}<|call|>`,
	"<tool_call>f\n<arg_key>k</arg_key>\n<arg_value>v</arg_value>\n</tool_call>",
	`<|tool_call>call:f{k:<|"|>v<|"|>}<tool_call|>`,
	"[TOOL_REQUEST]" + object + "[END_TOOL_REQUEST]",
	"<|im_start|>assistant -> tool/function_call\n[" + object + "]<|im_end|>", "-> tool/function_call\n[" + object + "]",
}

var unmarked = []string{object, "[" + object + "]", `{"type":"function","name":"f","parameters":{"k":"v"}}`, `[f(k='v')]`}

func TestEveryFormat(t *testing.T) {
	for _, text := range append(unmarked, marked...) {
		if lead, calls := recovered(text, ""); lead != "" || calls != want {
			t.Errorf("%s: got %q and %s", text, lead, calls)
		}
	}
	for _, text := range marked {
		for _, before := range []string{"I'll read `a.txt` first.", "Let me look:\n", "파일을 읽겠습니다.\n\n"} {
			if lead, calls := recovered(before+text+"\n"+text, ""); lead != strings.TrimSpace(before) || calls != want+want {
				t.Errorf("%s twice after %q: got %q and %s", text, before, lead, calls)
			}
		}
	}
}

func TestQuotedCallsStayText(t *testing.T) {
	for _, call := range append(unmarked, marked...) {
		for _, frame := range []string{
			"````\n%\n````", "~~~\n%", "`%`", "> %", "A call:\n\n    %", `He wrote "%`, "Send %", "%\nThat is how it is done.", "Hm. <think>%",
			"Here is an example.\n%", "To read a file, write:\n%", "I would run this.\n%", "예를 들면 다음과 같습니다.\n%", "Shall I run this?\n%",
		} {
			if text := strings.Replace(frame, "%", call, 1); !stays(text, "") {
				t.Errorf("recovered from %q", text)
			}
		}
		if !stays(call, "The file says "+call) || !stays(call, llm.JSON(value.MapOf("text", call))) {
			t.Errorf("recovered %q, which was copied from a result", call)
		}
	}
	for _, text := range []string{
		hermes + strings.Replace(hermes, `"f"`, `"g"`, 1), hermes + "\nOr else this.\n" + hermes, `{"name":"f"}`, `[]`, `[f(v)]`, `[f(k=v)]`,
		`{"name":"f","description":"A tool","parameters":{}}`, `<tool_call>{"name":"f","arguments":{"k":"cut`, "<function=f><parameter=k>cut",
		"[f(k=" + strings.Repeat("[", 1<<20),
	} {
		if !stays(text, "") {
			t.Errorf("recovered from %.200q", text)
		}
	}
}

func stays(text, input string) bool {
	lead, calls := recovered(text, input)
	return lead == text && calls == ""
}

func TestValuesAreTypedByTheSchema(t *testing.T) {
	xml := func(key, text string) string {
		return "<function=f><parameter=" + key + ">\n" + text + "\n</parameter></function>"
	}
	for text, want := range map[string]string{
		xml("k", "007"): `{"k":"007"}`, xml("k", "true"): `{"k":"true"}`, xml("n", "7"): `{"n":7}`, xml("n", "seven"): `{"n":"seven"}`,
		xml("b", "True"): `{"b":true}`, xml("l", "['a']"): `{"l":["a"]}`, xml("any", `{"x":1}`): `{"any":{"x":1}}`,
		xml("k", "  a &amp; </parameter> b\n"):                       `{"k":"  a &amp; </parameter> b\n"}`,
		`{"name":"f","arguments":{"l":"[1]","any":"[1]"}}`:           `{"l":[1],"any":"[1]"}`,
		`[f(k='it\'s C:\Users\n한', n=-2, l=[None, {"a": 1.5}],)]`:    `{"k":"it's C:\\Users\n한","n":-2,"l":[null,{"a":1.5}]}`,
		`<|tool_call>call:f{l:[<|"|>a,"b<|"|>],b:false}<tool_call|>`: `{"l":["a,\"b"],"b":false}`,
	} {
		if _, got := recovered(text, ""); got != "f"+want {
			t.Errorf("%s: got %s, want f%s", text, got, want)
		}
	}
}

func FuzzRecover(f *testing.F) {
	for _, text := range append(unmarked, marked...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if lead, calls := recovered(text, ""); calls == "" && lead != text || !strings.Contains(text, lead) {
			t.Errorf("the text became %q", lead)
		}
		if fence := strings.Repeat("~", strings.Count(text, "~")+3); !stays(fence+"\n"+text+"\n"+fence, "") {
			t.Error("recovered from a code block")
		}
	})
}
