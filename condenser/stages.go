package condenser

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ax/dsl/value"
	"ax/internal/llm"
)

// Sizes in characters.
const (
	longResult, resultHead, resultTail = 1500, 220, 140
	singleResult                       = 480
	longLog, logHead, logTail          = 400, 100, 60
	logEvidence                        = 160
	gistLength                         = 80
)

// mostSummaryTokens is about a page: a small model rambles beyond it, and takes long.
const mostSummaryTokens = 1000

// clipResults is stage 1: a long old result keeps its head and tail.
func (c *condenser) clipResults(messages []*llm.Message) []*llm.Message {
	messages = slices.Clone(messages)
	for i, m := range messages[:old(messages)] {
		if m.Role == llm.ToolResult && utf8.RuneCountInString(m.Text) > longResult {
			messages[i] = c.reworded(m, cut(m.Text, first(m.Text, resultHead), last(m.Text, resultTail), c.keep(m.Text)))
		}
	}
	return messages
}

// mergeSummaries is stage 2: the summaries of earlier condensings become one, where the newest stood.
func (c *condenser) mergeSummaries(messages []*llm.Message) []*llm.Message {
	var merged []*llm.Message
	var bodies []string
	place := 0
	for _, m := range messages[:old(messages)] {
		if isSummary(m) {
			bodies, place = append(bodies, strings.TrimPrefix(m.Text, summaryHeading)), len(merged)
		} else {
			merged = append(merged, m)
		}
	}
	if len(bodies) < 2 {
		return messages
	}
	return append(slices.Insert(merged, place, newSummary(strings.Join(bodies, "\n"))), messages[old(messages):]...)
}

// foldRuns is stage 3: a run of old calls becomes a line for each, and the result of a call on its own is held short.
func (c *condenser) foldRuns(messages []*llm.Message) []*llm.Message {
	var folded []*llm.Message
	limit := oldRounds(messages)
	for start := 0; start < limit; {
		end, calls := start, 0
		for ; end < limit && len(messages[end].Calls) > 0; end = roundEnd(messages, end) {
			calls += len(messages[end].Calls)
		}
		switch calls {
		case 0:
			folded, end = append(folded, messages[start]), start+1
		case 1:
			folded = append(folded, messages[start])
			for _, result := range messages[start+1 : end] {
				folded = append(folded, c.held(result))
			}
		default:
			folded = append(folded, newSummary(c.lines(messages[start:end])))
		}
		start = end
	}
	return append(folded, messages[limit:]...)
}

func (c *condenser) held(result *llm.Message) *llm.Message {
	if utf8.RuneCountInString(result.Text) <= singleResult {
		return result
	}
	text := c.original(result).Text
	return c.reworded(result, cut(text, first(text, resultHead), last(text, resultTail), c.keep(text)))
}

// lines sums up rounds of calls. A round's last line names the reference to all of it.
func (c *condenser) lines(rounds []*llm.Message) string {
	var lines []string
	for start, end := 0, 0; start < len(rounds); start = end {
		end = roundEnd(rounds, start)
		for _, call := range rounds[start].Calls {
			line := "- " + call.Name + briefly(call.Arguments)
			if i := slices.IndexFunc(rounds[start:end], func(m *llm.Message) bool { return m.CallID == call.ID }); i >= 0 {
				line += " → " + gist(c.original(rounds[start+i]).Text)
			}
			lines = append(lines, line)
		}
		lines[len(lines)-1] += " (ref=" + c.keep(c.transcript(rounds[start:end])) + ")"
	}
	return strings.Join(lines, "\n")
}

// briefly gives the short arguments first, as they are the ones that tell calls apart.
func briefly(arguments value.Map) string {
	var short, long string
	for name, v := range arguments.All() {
		if text, _ := value.Text(v); utf8.RuneCountInString(text) <= gistLength {
			short += " " + name + "=" + oneLine(text, gistLength)
		} else {
			long += " " + name + "=" + oneLine(text, gistLength/3)
		}
	}
	return value.Shorten(short+long, 2*gistLength)
}

// snipLogs is stage 4: what is still long keeps its head, its tail and the evidence between.
func (c *condenser) snipLogs(messages []*llm.Message) []*llm.Message {
	messages = slices.Clone(messages)
	for i, m := range messages[:old(messages)] {
		if m.Role == llm.User || utf8.RuneCountInString(m.Text) <= longLog {
			continue
		}
		text := c.original(m).Text
		head, tail := first(text, logHead), last(text, logTail)
		found := evidence(text[len(head):len(text)-len(tail)], logEvidence)
		if snippet := head + stub(text, head, tail, c.keep(text)) + found + tail; len(snippet) < len(m.Text) {
			messages[i] = c.reworded(m, snippet)
		}
	}
	return messages
}

func (c *condenser) summaryRoom() int { return max(leastTokens, min(mostSummaryTokens, c.goal/5)) }

// stretch is the old part of the conversation, small enough to be sent with room for its summary.
func (c *condenser) stretch(messages []*llm.Message) string {
	messages = messages[:oldRounds(messages)]
	if Tokens(slices.DeleteFunc(slices.Clone(messages), isUsers)) <= c.summaryRoom() {
		return ""
	}
	// The user's words stay in the conversation; here they only say what the work was for.
	messages = c.squeeze(messages, func(_ int, m *llm.Message) bool { return isUsers(m) }, c.goal)
	return clip(transcript(messages), c.goal, c.keep)
}

// summarise is stage 5: all before end that the user did not write becomes one
// summary of at most room tokens. Without a model's, it is that text's head and tail.
func (c *condenser) summarise(messages []*llm.Message, end int, summary string, room int) []*llm.Message {
	newest := map[string]int{}
	for i, m := range messages {
		if isUsers(m) && len(m.Images) == 0 {
			newest[m.Text] = i
		}
	}
	var kept, gone []*llm.Message
	place := 0
	for i, m := range messages[:end] {
		if !isUsers(m) {
			gone, place = append(gone, m), len(kept)
		} else if i == 0 || len(m.Images) > 0 || newest[m.Text] == i { // a repeated reminder counts once
			kept = append(kept, m)
		}
	}
	if len(gone) == 0 {
		return messages
	}
	if summary = strings.TrimSpace(summary); summary == "" {
		summary = strings.ReplaceAll(transcript(gone), summaryHeading, "")
	}
	record := newSummary(fmt.Sprintf("%s\n(all of it: ref=%s)", clip(summary, room, c.keep), c.keep(c.transcript(messages[:end]))))
	if Tokens(gone) <= record.Tokens() {
		return messages
	}
	return append(slices.Insert(kept, place, record), messages[end:]...)
}

// transcript writes out messages as they were before this condensing.
func (c *condenser) transcript(messages []*llm.Message) string {
	originals := make([]*llm.Message, len(messages))
	for i, m := range messages {
		originals[i] = c.original(m)
	}
	return transcript(originals)
}

func transcript(messages []*llm.Message) string {
	var out strings.Builder
	for _, m := range messages {
		switch {
		case isSummary(m):
			fmt.Fprintf(&out, "%s\n", m.Text)
		case m.Role == llm.ToolResult:
			fmt.Fprintf(&out, "Result of %s:\n%s\n", m.ToolName, m.Text)
		case m.Text != "":
			fmt.Fprintf(&out, "The %s wrote:\n%s\n", m.Role, m.Text)
		}
		for _, call := range m.Calls {
			fmt.Fprintf(&out, "Called %s %s\n", call.Name, llm.JSON(call.Arguments))
		}
	}
	return out.String()
}
