package secret

import "ax/dsl/reference"

// Stream masks text that arrives in pieces. It holds back only what may be the start of a secret.
type Stream struct {
	Found bool // it has masked something

	finder *finder
	held   string
}

// Stream starts a stream.
func (r *Redactor) Stream() Stream {
	if !r.Active() {
		return Stream{}
	}
	return Stream{finder: r.finder}
}

// Next takes a piece, and returns what can be passed on.
func (s *Stream) Next(piece []byte) []byte {
	if s.finder == nil {
		return piece
	}
	return s.mask(s.held+string(piece), true)
}

// End returns what was held back.
func (s *Stream) End() []byte {
	if s.held == "" {
		return nil
	}
	return s.mask(s.held, false)
}

func (s *Stream) mask(text string, more bool) []byte {
	text, s.held = s.finder.replace(text, more, func(pattern) string {
		s.Found = true
		return reference.Mask
	})
	return []byte(text)
}
