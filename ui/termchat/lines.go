package termchat

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ax/internal/app/chat"
	"ax/internal/text"
	"ax/ui/term"
)

const (
	longestPlainLine = 4 << 20
	mostQueued       = 1000
)

// heard is a line of the input, with when it came.
type heard struct {
	text string
	at   time.Time
	err  error
}

// plainSession is a chat over lines: each waits until the work of the one before has ended.
type plainSession struct {
	Start
	out     io.Writer
	asJSON  bool
	printed map[int]string // the status with which each entry was written
	queue   []heard
	lines   <-chan heard      // nil once they have ended
	asked   map[int]time.Time // the open questions, each with the time after which a line may answer it
	failed  bool
}

// RunPlain holds the conversation over lines, until they end or ctx does. It returns the chat that
// was open last, and whether anything in it failed.
func RunPlain(ctx context.Context, start Start, in io.Reader, out io.Writer, asJSON bool) (c *chat.Chat, failed bool, err error) {
	lines := make(chan heard)
	s := &plainSession{Start: start, out: out, asJSON: asJSON, lines: lines}
	if start.Message != "" {
		s.queue = []heard{{text: start.Message}}
	}
	go listen(in, lines)
	for next := s.Chat; next != nil && err == nil; {
		s.Chat = next
		next, err = s.converse(ctx)
	}
	return s.Chat, s.failed, err
}

func listen(in io.Reader, lines chan<- heard) {
	defer close(lines)
	scanner := bufio.NewScanner(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, longestPlainLine)
	for scanner.Scan() {
		line, _, err := text.Decode(scanner.Bytes())
		lines <- heard{line, time.Now(), err}
	}
	if err := scanner.Err(); err != nil {
		lines <- heard{err: err}
	}
}

// converse goes on with one chat, and returns the next if a command opens one.
func (s *plainSession) converse(ctx context.Context) (*chat.Chat, error) {
	s.printed, s.asked = map[int]string{}, map[int]time.Time{}
	var status chat.Status
	updates, stop := follow(s.Chat, func(first chat.Update) {
		status = first.State.Status
		for _, e := range first.Entries {
			s.printed[e.ID] = e.Status
		}
	})
	defer func() {
		stop()
		s.leave(s.Chat)
		s.write(s.Chat.Entries())
	}()
	for {
		isWorking, incoming := status == chat.Busy || status == chat.Pausing, s.lines
		if len(s.queue) >= mostQueued {
			incoming = nil
		}
		if at := slices.IndexFunc(s.queue, s.fits); at >= 0 && !isWorking {
			line := s.queue[at]
			if s.queue = slices.Delete(s.queue, at, at+1); errors.Is(line.err, bufio.ErrTooLong) {
				return nil, fmt.Errorf("a line of the input is over the limit of %d MB", longestPlainLine>>20)
			} else if line.err != nil {
				return nil, fmt.Errorf("a line of the input: %w", line.err)
			} else if status == chat.Idle && strings.TrimSpace(line.text) == "" {
				continue
			}
			stop() // so that the next update is sure to be from after the line
			updates, stop = follow(s.Chat, func(first chat.Update) {
				if err := s.send(line.text); err != nil {
					s.print(chat.Entry{ID: -1, Kind: chat.Problem, Text: err.Error()})
				} else {
					status = chat.Busy
				}
				s.write(first.Entries)
			})
			continue
		} else if incoming == nil && !isWorking {
			return nil, nil
		}
		select {
		case line, isOpen := <-incoming:
			if isOpen {
				s.queue = append(s.queue, line)
			} else {
				s.lines = nil
			}
		case update := <-updates:
			status = update.State.Status
			s.write(update.Entries)
			for _, signal := range update.Signals {
				switch signal.Name {
				case "quit":
					return nil, nil
				case "open":
					return s.next(s.Chat, signal.Text)
				}
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// question is the oldest that is open, or -1.
func (s *plainSession) question() int {
	if len(s.asked) == 0 {
		return -1
	}
	return slices.Min(slices.Collect(maps.Keys(s.asked)))
}

// fits keeps from an approval the lines that came before it was written, as none of those can be about it.
func (s *plainSession) fits(line heard) bool { return !line.at.Before(s.asked[s.question()]) }

func (s *plainSession) send(line string) error {
	if id := s.question(); id >= 0 {
		return s.Chat.Answer(id, strings.TrimSpace(line))
	}
	return s.Chat.Tell(line)
}

func (s *plainSession) write(entries []chat.Entry) {
	for _, e := range entries {
		if status, seen := s.printed[e.ID]; e.Status == chat.Running || seen && status == e.Status {
			continue
		}
		s.printed[e.ID] = e.Status
		if delete(s.asked, e.ID); e.Kind == chat.Question && e.Status == chat.Waiting {
			if s.asked[e.ID] = (time.Time{}); e.Approval {
				s.asked[e.ID] = time.Now()
			}
		}
		s.print(e)
	}
}

func (s *plainSession) print(e chat.Entry) {
	if s.failed = s.failed || e.Kind == chat.Problem; s.asJSON {
		_ = json.NewEncoder(s.out).Encode(e) // a reader that leaves must not stop a run
	} else if words := strings.TrimRight(plainWords(e), " \n"); words != "" {
		fmt.Fprintln(s.out, term.Safe(words))
	}
}

// plainWords has no symbols, as the reader of a pipe may not have UTF-8.
func plainWords(e chat.Entry) string {
	below := func(parts ...string) string {
		return strings.ReplaceAll("\n"+strings.TrimSpace(strings.Join(parts, "\n")), "\n", "\n  ")
	}
	switch e.Kind {
	case chat.Said:
		return "> " + e.Text
	case chat.Thinking:
		return ""
	case chat.Call, chat.Step, chat.Gate:
		return strings.TrimSpace(fmt.Sprintf("[%s %s: %s] %s", e.Kind, e.Title, e.Status, e.Detail)) + below(e.Text, e.Diff)
	case chat.Plan:
		return "[plan]" + below(e.Text)
	case chat.Question:
		if e.Status != chat.Waiting {
			return fmt.Sprintf("[answer: %s] %s", e.Status, e.Text)
		}
		return "[question] " + e.Title + below(e.Detail, strings.Join(e.Choices, " / "))
	case chat.Problem:
		return "[problem] " + e.Text
	case chat.Outcome:
		return fmt.Sprintf("[%s] %s", e.Status, strings.Join(e.Files, ", "))
	}
	return e.Text
}
