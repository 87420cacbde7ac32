package condenser

import (
	"errors"
	"slices"
	"sort"
	"strings"

	"ax/dsl/value"
	"ax/internal/llm"
)

// ErrNoRoom means that even the shortest form of the conversation is over the budget.
var ErrNoRoom = errors.New("too little room is left for the conversation")

// fit is the last resort. It gives up what the stages protect, the least needed first, and only to meet the budget itself.
func (c *condenser) fit(messages []*llm.Message) []*llm.Message {
	if fitted := c.fitWork(messages); Tokens(fitted) <= c.budget {
		return fitted
	}
	users := func(_ int, m *llm.Message) bool { return isUsers(m) }
	room := c.goal/2 + Tokens(slices.DeleteFunc(slices.Clone(messages), isUsers))
	shortened := c.squeeze(messages, users, room)
	if Tokens(shortened) > room {
		shortened = c.squeeze(joinInstructions(messages), users, room)
	}
	if shortened = c.fitWork(shortened); Tokens(shortened) > c.budget {
		return c.squeeze(shortened, users, c.budget)
	}
	return shortened
}

// fitWork cuts into all but the user's words.
func (c *condenser) fitWork(messages []*llm.Message) []*llm.Message {
	if Tokens(messages) <= c.budget {
		return messages
	}
	older := func(i int, m *llm.Message) bool { return i < old(messages) && !isUsers(m) }
	if fitted := c.squeeze(messages, older, c.budget); Tokens(fitted) <= c.budget {
		return fitted
	}
	work := func(_ int, m *llm.Message) bool { return !isUsers(m) }
	// Cutting at all, it leaves the same share of the free room as the stages do.
	users := Tokens(slices.DeleteFunc(slices.Clone(messages), func(m *llm.Message) bool { return !isUsers(m) }))
	limit := users + (c.budget-users)*goalPercent/100
	if fitted := c.squeeze(messages, work, min(limit, c.budget)); Tokens(fitted) <= c.budget {
		return fitted
	}
	end := len(messages)
	if end > 0 && messages[end-1].Role == llm.Assistant {
		end-- // its calls may be open
	}
	return c.squeeze(c.summarise(messages, end, "", leastTokens), work, c.budget)
}

// joinInstructions makes one message of all the user's between the first and the last, so that one reference covers them.
func joinInstructions(messages []*llm.Message) []*llm.Message {
	end := len(messages) - 1
	for end > 0 && !isUsers(messages[end]) {
		end--
	}
	var joined []*llm.Message
	var texts []string
	instructions := &llm.Message{Role: llm.User}
	for i, m := range messages {
		if i == 0 || i >= end || !isUsers(m) {
			joined = append(joined, m)
			continue
		}
		if texts, instructions.Images = append(texts, m.Text), append(instructions.Images, m.Images...); len(texts) == 1 {
			joined = append(joined, instructions)
		}
	}
	instructions.Text = strings.Join(texts, "\n\n")
	return joined
}

// squeeze holds the chosen messages to the highest common size at which all come to limit, or else to the least.
func (c *condenser) squeeze(messages []*llm.Message, chosen func(int, *llm.Message) bool, limit int) []*llm.Message {
	if Tokens(messages) <= limit {
		return messages
	}
	at := func(level int, keep func(string) string) []*llm.Message {
		held := slices.Clone(messages)
		for i, m := range messages {
			if chosen(i, m) && m.Tokens() > level {
				held[i] = shrink(m, level, keep)
			}
		}
		return held
	}
	keepNothing := func(string) string { return strings.Repeat("0", RefLength) }
	spare := sort.Search(max(0, limit), func(spare int) bool { return Tokens(at(leastTokens+spare+1, keepNothing)) > limit })
	return at(leastTokens+spare, c.keep)
}

// shrink holds each part of a message to level: its text, its images, and each call's arguments.
func shrink(m *llm.Message, level int, keep func(string) string) *llm.Message {
	short := plain(m)
	if Tokens([]*llm.Message{{Images: m.Images}}) > level && len(m.Images) > 0 {
		short.Images, short.Text = nil, m.Text+"\n[The images are no longer shown.]"
	}
	short.Text = clip(short.Text, level, keep)
	for i, call := range short.Calls {
		// Half of it, since quoting the JSON once more can double it.
		if arguments := llm.JSON(call.Arguments); llm.EstimateTokens(arguments) > level+leastTokens/2 {
			short.Calls[i].Arguments = value.MapOf("shortened", clip(arguments, level/2, keep))
		}
	}
	return short
}
