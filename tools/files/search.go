package files

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"ax/internal/secret"
	"ax/internal/text"
)

const longestShown = 1000 // bytes of a line

// searcher finds matches in one file after another, reusing its memory.
type searcher struct {
	pattern *linePattern
	context int
	most    int // matches a file

	secrets *secret.Redactor
	reader  blockReader
	next    []int // where each needle next occurs in the block
	matches []match
	passed  int      // lines before the block
	tail    []string // the last of those lines, for context
}

// search gives the file's matches, without their path.
func (s *searcher) search(ctx context.Context, file io.Reader) ([]match, error) {
	s.matches, s.passed, s.tail, s.secrets = nil, 0, nil, secret.In(ctx)
	for block, err := range s.reader.blocks(ctx, file, "") {
		if err != nil {
			return s.matches, err
		}
		if s.passed == 0 {
			block = bytes.TrimPrefix(block, []byte("\uFEFF"))
			if bytes.IndexByte(block, '\n') < 0 {
				block = []byte(withoutBareCR(string(block)))
			}
		}
		// ASCII is the same in every encoding that gets here, so most blocks need no decoding.
		rawFirst := s.pattern.ascii && s.context == 0
		if !rawFirst || s.start(block) < len(block) {
			if bytes.IndexByte(block, 0) >= 0 {
				return s.matches, text.ErrBinary
			}
			if valid := utf8.Valid(block); !valid || !rawFirst {
				if !valid {
					block = asUTF8(block)
				}
				s.start(block)
			}
			s.searchBlock(block)
		}
		if s.reader.last || len(s.matches) == s.most && len(s.matches[s.most-1].After) == s.context {
			break
		}
		s.passed += bytes.Count(block, []byte("\n"))
		s.tail = s.linesBefore(block, len(block))
	}
	return s.matches, nil
}

// start gives the first candidate of a new block.
func (s *searcher) start(block []byte) int {
	s.next = s.next[:0]
	for range s.pattern.needles {
		s.next = append(s.next, -1)
	}
	return s.candidate(block, 0)
}

// candidate is a position on the first line at or after from that may match, or len(block).
func (s *searcher) candidate(block []byte, from int) int {
	if len(s.next) == 0 {
		return from
	}
	for i := range s.next {
		if s.next[i] < from {
			s.next[i] = s.pattern.needles[i].index(block, from)
		}
	}
	return slices.Min(s.next)
}

func (s *searcher) searchBlock(block []byte) {
	for i := len(s.matches) - 1; i >= 0 && len(s.matches[i].After) < s.context; i-- {
		s.addAfter(&s.matches[i], block)
	}
	number, counted := s.passed+1, 0
	for from := 0; len(s.matches) < s.most; {
		at := s.candidate(block, from)
		if at >= len(block) {
			return
		}
		start := from + bytes.LastIndexByte(block[from:at], '\n') + 1
		line, rest, _ := bytes.Cut(block[start:], []byte("\n"))
		from = len(block) - len(rest)
		if line = bytes.TrimSuffix(line, []byte("\r")); !s.pattern.matches(line) {
			continue
		}
		number += bytes.Count(block[counted:start], []byte("\n"))
		counted = start
		m := match{Line: number, Text: s.shown(line), Before: s.linesBefore(block, start)}
		s.addAfter(&m, rest)
		s.matches = append(s.matches, m)
	}
}

// linesBefore is the context of the line that starts at end.
func (s *searcher) linesBefore(block []byte, end int) (lines []string) {
	for end > 0 && len(lines) < s.context {
		start := bytes.LastIndexByte(block[:end-1], '\n') + 1
		lines = append(lines, s.shown(block[start:end]))
		end = start
	}
	slices.Reverse(lines)
	return slices.Concat(s.tail[max(0, len(s.tail)+len(lines)-s.context):], lines)
}

func (s *searcher) addAfter(m *match, following []byte) {
	for line := range bytes.Lines(following) {
		if len(m.After) == s.context {
			return
		}
		m.After = append(m.After, s.shown(line))
	}
}

// shown is a line without its end. A long one is cut around its match, and marked with "…".
func (s *searcher) shown(line []byte) string {
	line = bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r"))
	if len(line) > longestShown && s.secrets.Active() {
		line = []byte(s.secrets.MaskText(string(line))) // the end of a secret could not be found once its start is cut off
	}
	if len(line) <= longestShown {
		return string(line)
	}
	from := 0
	if found := s.pattern.regexp.FindIndex(line); found != nil {
		from = max(0, min(found[0]-longestShown/4, len(line)-longestShown))
	}
	part := strings.ToValidUTF8(string(line[from:from+longestShown]), "")
	if from > 0 {
		part = "…" + part
	}
	if from+longestShown < len(line) {
		part += "…"
	}
	return part
}

// asUTF8 decodes a block. A log that several programs wrote has no one
// encoding, so then each line is decoded alone: one bad line hides no other.
func asUTF8(block []byte) []byte {
	if decoded, _, err := text.Decode(block); err == nil {
		return []byte(decoded)
	}
	var converted []byte
	for line := range bytes.Lines(block) {
		decoded, _, err := text.Decode(line)
		if err != nil {
			decoded = strings.ToValidUTF8(string(line), "\uFFFD")
		}
		converted = append(converted, decoded...)
	}
	return converted
}
