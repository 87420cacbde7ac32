package constrain

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"ax/internal/llm"
)

const (
	answerOpening = `{"` + answerField + `":"`
	longestEscape = len(`\ud83d\ude00`)
)

// answerStream shows an answer as it arrives, without the JSON around it.
type answerStream struct {
	show    func(llm.Piece)
	opened  int    // how much of answerOpening has come
	pending string // ends in a part of an escape
	over    bool   // the answer has ended, or the reply is no answer
	shown   strings.Builder
}

func (s *answerStream) add(piece llm.Piece) {
	if piece.Thinking || piece.Call != nil {
		s.show(piece)
		return
	}
	text := piece.Text
	for ; text != "" && !s.over && s.opened < len(answerOpening); text = text[1:] {
		if text[0] == answerOpening[s.opened] {
			s.opened++
		} else {
			s.over = text[0] > ' '
		}
	}
	if s.over {
		return
	}
	text = s.pending + text
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			text, s.over = text[:i], true
		}
	}
	for end := len(text); end >= max(0, len(text)-longestEscape); end-- {
		if plain, err := jsontext.AppendUnquote(nil, `"`+text[:end]+`"`); err == nil {
			s.pending = text[end:]
			s.write(string(plain))
			return
		}
	}
	s.over = true
}

func (s *answerStream) write(text string) {
	if text != "" {
		s.shown.WriteString(text)
		s.show(llm.Piece{Text: text})
	}
}

// finish shows what is left of the message that the reply turned out to be.
func (s *answerStream) finish(m *llm.Message) {
	if rest, ok := strings.CutPrefix(m.Text, s.shown.String()); ok {
		s.write(rest)
	}
	for _, call := range m.Calls {
		s.show(llm.Piece{Call: &call})
	}
}
