package llm

import "slices"

// Unanswered is the result of a call that was given none.
const Unanswered = "Error: this call was not run."

// Paired has each call followed at once by its result, without which a vendor refuses the
// conversation for good. A result with no call becomes the user's text.
func Paired(messages []*Message) []*Message {
	paired := make([]*Message, 0, len(messages))
	for len(messages) > 0 {
		var calls []Call
		if m := messages[0]; m.Role == Assistant {
			paired, calls, messages = append(paired, m), m.Calls, messages[1:]
		}
		end := slices.IndexFunc(messages, func(m *Message) bool { return m.Role == Assistant })
		if end < 0 {
			end = len(messages)
		}
		paired, messages = appendAnswers(paired, calls, messages[:end]), messages[end:]
	}
	return paired
}

func appendAnswers(paired []*Message, calls []Call, round []*Message) []*Message {
	start := len(paired)
	for _, call := range calls {
		if i := slices.IndexFunc(round, func(m *Message) bool { return m.Role == ToolResult && m.CallID == call.ID }); i >= 0 {
			paired = append(paired, round[i])
		} else {
			paired = append(paired, &Message{Role: ToolResult, CallID: call.ID, ToolName: call.Name, Text: Unanswered})
		}
	}
	for _, m := range round {
		if m.Role != ToolResult {
			paired = append(paired, m)
		} else if !slices.Contains(paired[start:], m) {
			paired = append(paired, m.AsUserText())
		}
	}
	return paired
}

// AsUserText is a tool's result for a conversation that cannot hold it as one.
func (m *Message) AsUserText() *Message {
	return &Message{Role: User, Text: "Result of " + m.ToolName + ":\n" + m.Text}
}
