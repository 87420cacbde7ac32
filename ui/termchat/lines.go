package termchat

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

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
	asked   time.Time // when the open question was written
	failed  bool
}

// RunPlain holds the conversation over lines, until they end or ctx does. It returns the chat that
// was open last, and whether anything in it failed.
func RunPlain(ctx context.Context, start Start, in io.Reader, out io.Writer, asJSON bool) (c *chat.Chat, failed bool, err error) {
	s := &plainSession{Start: start, out: out, asJSON: asJSON}
	if start.Message != "" {
		s.queue = []heard{{text: start.Message}}
	}
	lines := make(chan heard)
	go listen(in, lines)
	for next := s.Chat; next != nil && err == nil; {
		s.Chat = next
		next, err = s.converse(ctx, lines)
	}
	return s.Chat, s.failed, err
}

func listen(in io.Reader, lines chan<- heard) {
	defer close(lines)
	scanner := bufio.NewScanner(in)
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
func (s *plainSession) converse(ctx context.Context, lines <-chan heard) (next *chat.Chat, err error) {
	update, updates, stop := follow(s.Chat)
	s.printed = map[int]string{}
	for _, e := range update.Entries {
		s.printed[e.ID] = e.Status
	}
	defer func() {
		stop()
		s.leave(s.Chat)
		s.write(s.Chat.Entries())
	}()
	for awaited := false; ; {
		var incoming <-chan heard
		if len(s.queue) < mostQueued {
			incoming = lines
		}
		if !awaited {
			if awaited, err = s.feed(update.State.Status); err != nil {
				return nil, err
			}
			// Nothing is under way and nothing more can be said, or nobody is left to answer.
			if status := update.State.Status; !awaited && incoming == nil && status != chat.Busy && status != chat.Pausing {
				return nil, nil
			}
		}
		select {
		case line, isOpen := <-incoming:
			if !isOpen {
				lines = nil
			} else {
				s.queue = append(s.queue, line)
			}
		case update = <-updates:
			awaited = false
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

// feed sends the next line if its turn has come, and reports whether an update will follow.
// An approval takes only a line that came after it was written, as no earlier one can be about it.
func (s *plainSession) feed(status chat.Status) (sent bool, err error) {
	for i := 0; i < len(s.queue) && status != chat.Busy && status != chat.Pausing && status == s.Chat.State().Status; {
		line := s.queue[i]
		if line.err != nil {
			return false, fmt.Errorf("a line of the input: %w", line.err)
		} else if status == chat.Asking && line.at.Before(s.asked) {
			i++
			continue
		}
		if s.queue = append(s.queue[:i], s.queue[i+1:]...); status == chat.Idle && strings.TrimSpace(line.text) == "" {
			continue
		}
		if err := s.Chat.Send(line.text); err != nil {
			s.print(chat.Entry{ID: -1, Kind: chat.Problem, Text: err.Error()})
			continue
		}
		return true, nil
	}
	return status != s.Chat.State().Status, nil
}

func (s *plainSession) write(entries []chat.Entry) {
	for _, e := range entries {
		if status, seen := s.printed[e.ID]; e.Status != chat.Running && (!seen || status != e.Status) {
			s.printed[e.ID] = e.Status
			if e.Kind == chat.Question && e.Status == chat.Waiting {
				if s.asked = (time.Time{}); e.Approval {
					s.asked = time.Now()
				}
			}
			s.print(e)
		}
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
