package llm

import (
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

const thinkOpen, thinkClose = "<think>", "</think>"

// thinkSplitter separates thinking from the answer, for servers that leave it
// in the content. A tag may be split between chunks.
type thinkSplitter struct {
	place            thinkPlace
	held             string // may be the start of a tag
	thinking, answer strings.Builder
	tagged           bool
}

type thinkPlace uint8

const (
	atStart thinkPlace = iota
	inThinking
	afterThinking
	inAnswer
)

func (s *thinkSplitter) add(text string, show func(Piece)) {
	text, s.held = s.held+text, ""
	for text != "" {
		switch s.place {
		case atStart, afterThinking:
			text = trimBlankLines(text)
			start := strings.TrimLeftFunc(text, unicode.IsSpace)
			if rest, opened := strings.CutPrefix(start, thinkOpen); opened && s.place == atStart {
				text, s.place, s.tagged = rest, inThinking, true
			} else if strings.HasPrefix(thinkOpen, start) && len(text) < longestIndent {
				text, s.held = "", text
			} else {
				s.place = inAnswer
			}
		case inThinking:
			thought, rest, closed := strings.Cut(text, thinkClose)
			if closed {
				s.place = afterThinking
			} else if i := strings.LastIndexByte(text, '<'); i >= 0 && strings.HasPrefix(thinkClose, text[i:]) {
				thought, s.held = text[:i], text[i:]
			}
			if text = rest; thought != "" {
				s.thinking.WriteString(thought)
				show(Piece{Text: thought, Thinking: true})
			}
		case inAnswer:
			s.answer.WriteString(text)
			show(Piece{Text: text})
			return
		}
	}
}

// longestIndent bounds what is held back while a model writes nothing but spaces.
const longestIndent = 200

// trimBlankLines drops leading empty lines, and keeps the indentation of the first that is not.
func trimBlankLines(text string) string {
	blank := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	return text[strings.LastIndexByte(text[:blank], '\n')+1:]
}

// finish returns both parts. If the server sent thinking apart, the content holds no more of it.
func (s *thinkSplitter) finish(sentApart bool, show func(Piece)) (thinking, answer string) {
	if s.place == inThinking {
		s.thinking.WriteString(s.held)
	} else if strings.TrimSpace(s.held) != "" {
		s.answer.WriteString(s.held)
		show(Piece{Text: s.held})
	}
	thinking, answer = s.thinking.String(), s.answer.String()
	// Some templates write the opening tag themselves, so the reply has only the closing one.
	if before, after, found := strings.Cut(answer, thinkClose); found && !s.tagged && !sentApart && !quotesTag(answer, before) {
		thinking, answer = before, trimBlankLines(after)
	}
	return strings.TrimSpace(thinking), strings.TrimRightFunc(answer, unicode.IsSpace)
}

// quotesTag reports whether the closing tag after before is something that the answer talks about.
func quotesTag(answer, before string) bool {
	inCode := strings.Count(before, "`")%2 == 1
	inSentence := strings.TrimRight(before, ` "'(`) != before && !strings.HasPrefix(answer[len(before)+len(thinkClose):], "\n")
	return inCode || inSentence || strings.Contains(before, thinkOpen) || jsontext.Value(answer).IsValid()
}
