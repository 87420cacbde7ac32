// Package condenser makes a conversation smaller without losing any of it.
//
// Five stages run in order, each costlier in meaning than the one before, until
// the conversation is well under its budget. They leave alone what the user
// wrote and the last six messages, and they remove only whole rounds, so no
// call is parted from its result. If that is not enough, fit.go cuts into the
// rest. Whatever is cut goes to a [Keep], and its reference takes its place.
//
// Nothing here calls a model. For stage 5 the caller gets a [Result.Stretch],
// has it summarised, and condenses the same messages again with the summary.
package condenser

import (
	"cmp"
	"slices"

	"ax/internal/llm"
)

const (
	// Recent is how many of the last messages stay whole.
	Recent = 6
	// goalPercent of the budget is the aim, so that many turns pass before the next condensing.
	goalPercent = 60
)

// Keep stores a text, and returns the reference to it: [RefLength] hex digits.
type Keep func(text string) (ref string, err error)

// Options describe one condensing. Sizes are in the tokens of [Tokens].
type Options struct {
	Budget   int    // what the whole request must get under
	Preamble int    // the part of it that the system text and the tools take
	Summary  string // a model's summary of the stretch; "" to do without
	Keep     Keep
}

// Result is a condensed conversation. It is within the budget, with or without a summary.
type Result struct {
	Messages      []*llm.Message
	Stage         int    // the last one that ran
	Stretch       string // what a model should summarise; "" if that would gain nothing
	SummaryTokens int    // the room for that summary
}

// condenser is one condensing under way.
type condenser struct {
	budget, goal int // for the messages alone
	store        Keep
	err          error                         // the first failure of store
	originals    map[*llm.Message]*llm.Message // of the messages that were shortened
}

// Condense gets messages under a budget, or says why that cannot be done. It changes none of them.
func Condense(messages []*llm.Message, options Options) (Result, error) {
	budget := options.Budget - options.Preamble
	c := &condenser{budget: budget, goal: budget * goalPercent / 100, store: options.Keep, originals: map[*llm.Message]*llm.Message{}}
	result := Result{Messages: withoutThinking(messages)}
	for _, stage := range []func([]*llm.Message) []*llm.Message{
		c.clipResults, c.mergeSummaries, c.foldRuns, c.snipLogs,
		func(messages []*llm.Message) []*llm.Message {
			result.Stretch, result.SummaryTokens = c.stretch(messages), c.summaryRoom()
			return c.fit(c.summarise(messages, oldRounds(messages), options.Summary, c.summaryRoom()))
		},
	} {
		if result.Messages, result.Stage = stage(result.Messages), result.Stage+1; Tokens(result.Messages) <= c.goal {
			break
		}
	}
	if c.err == nil && Tokens(result.Messages) > budget {
		return result, ErrNoRoom
	}
	return result, c.err
}

func (c *condenser) keep(text string) string {
	ref, err := c.store(text)
	c.err = cmp.Or(c.err, err)
	return ref
}

// original is a message as it came, so that a second cut does not nest in the first.
func (c *condenser) original(m *llm.Message) *llm.Message { return cmp.Or(c.originals[m], m) }

// reworded is m with another text.
func (c *condenser) reworded(m *llm.Message, text string) *llm.Message {
	changed := plain(m)
	changed.Text, c.originals[changed] = text, c.original(m)
	return changed
}

// Tokens estimates the size of messages.
func Tokens(messages []*llm.Message) (tokens int) {
	for _, m := range messages {
		tokens += m.Tokens()
	}
	return tokens
}

// plain copies a message without its thinking and signatures, which hold only for the history that they came from.
func plain(m *llm.Message) *llm.Message {
	copied := &llm.Message{Role: m.Role, Text: m.Text, Images: m.Images, CallID: m.CallID, ToolName: m.ToolName}
	for _, call := range m.Calls {
		copied.Calls = append(copied.Calls, llm.Call{ID: call.ID, Name: call.Name, Arguments: call.Arguments, Problem: call.Problem})
	}
	return copied
}

func withoutThinking(messages []*llm.Message) []*llm.Message {
	copies := make([]*llm.Message, len(messages))
	for i, m := range messages {
		copies[i] = plain(m)
	}
	return copies
}

// A summary is user text, since many templates allow only one system message. Its ToolName tells it from the user's own.
const (
	summaryMark    = "condense"
	summaryHeading = "[Record of your earlier work, not from the user. result_read gives any ref in full.]\n"
)

func newSummary(body string) *llm.Message {
	return &llm.Message{Role: llm.User, ToolName: summaryMark, Text: summaryHeading + body}
}

func isSummary(m *llm.Message) bool { return m.Role == llm.User && m.ToolName == summaryMark }
func isUsers(m *llm.Message) bool   { return m.Role == llm.User && !isSummary(m) }

// old is how many messages come before the recent ones.
func old(messages []*llm.Message) int { return max(0, len(messages)-Recent) }

// oldRounds is [old], less the part of a round that goes on among the recent messages.
func oldRounds(messages []*llm.Message) int {
	end := old(messages)
	for end > 0 && messages[end].Role == llm.ToolResult {
		end--
	}
	return end
}

// roundEnd is where the message at start ends, with the results of its calls.
func roundEnd(messages []*llm.Message, start int) int {
	end := start + 1
	for end < len(messages) && messages[end].Role == llm.ToolResult {
		end++
	}
	return end
}

// Shown is condensed messages as they are sent. Neighbouring user messages
// become one, since some templates demand that the roles alternate.
func Shown(messages []*llm.Message) []*llm.Message {
	shown := make([]*llm.Message, 0, len(messages))
	for _, m := range messages {
		if last := len(shown) - 1; m.Role == llm.User && last >= 0 && shown[last].Role == llm.User {
			shown[last] = &llm.Message{Role: llm.User, Text: shown[last].Text + "\n\n" + m.Text, Images: slices.Concat(shown[last].Images, m.Images)}
		} else if isSummary(m) {
			shown = append(shown, &llm.Message{Role: llm.User, Text: m.Text})
		} else {
			shown = append(shown, m)
		}
	}
	return shown
}
