package shell

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"unicode/utf8"

	"ax/dsl/value"
	"ax/engine/event"
	"ax/engine/failure"
	"ax/internal/secret"
	"ax/internal/text"
	"ax/tools"
)

const (
	liveLimit   = 1 << 20  // shown while the step runs
	memoryLimit = 16 << 20 // of a stream before it spills, and of a $( )
	outputLimit = 1 << 30  // of both streams together
	tailSize    = 2 << 10  // of stderr, in an error's message
	tailLines   = 10
)

// output gathers what a step prints.
type output struct {
	call  *tools.Call
	abort context.CancelCauseFunc

	background io.Writer // see [Request]

	mu             sync.Mutex // also held for every word to the run, which so hears from one goroutine at a time
	stdout, stderr stream
	total, shown   int
	closed         bool
	err            error
}

type stream struct {
	*output
	name    string
	data    []byte // all of it or, once it has spilled, its end
	seams   []int  // where in data one program's output may end and another's begin
	unshown []byte // the start of a character
	spill   *os.File

	live, spilled secret.Stream // mask what is shown, and what goes to the disk
}

func newOutput(call *tools.Call, abort context.CancelCauseFunc, masker secret.Stream) *output {
	o := &output{call: call, abort: abort}
	o.stdout = stream{output: o, name: "stdout", live: masker, spilled: masker}
	o.stderr = stream{output: o, name: "stderr", live: masker, spilled: masker}
	return o
}

func (s *stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed || s.err != nil {
		return 0, cmp.Or(s.err, errStepOver)
	}
	if s.background != nil {
		return s.background.Write(p)
	}
	if s.err = s.keep(p); s.err != nil {
		s.abort(s.err)
		return 0, s.err
	}
	if s.shown <= liveLimit {
		s.show(s.live.Next(p))
	}
	return len(p), nil
}

func (s *stream) keep(p []byte) error {
	if s.total += len(p); s.total > outputLimit {
		return failure.New(failure.Limit, "the step printed more than 1 GB, and was stopped: send large output to a file with >")
	}
	if s.spill == nil && len(s.data)+len(p) <= memoryLimit {
		s.data = append(s.data, p...)
		return nil
	}
	if err := s.toSpill(p); err != nil {
		return fmt.Errorf("cannot keep the step's %s: %w", s.name, err)
	}
	s.data = lastBytes(append(lastBytes(s.data), lastBytes(p)...))
	return nil
}

func lastBytes(data []byte) []byte {
	return bytes.Clone(data[max(0, len(data)-tailSize):])
}

func (s *stream) toSpill(p []byte) (err error) {
	if s.spill == nil {
		folder := cmp.Or(s.call.Spill, os.TempDir())
		if err = os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
		if s.spill, err = os.CreateTemp(folder, s.name+"-*.txt"); err != nil {
			return err
		}
		if _, err = s.spill.Write(s.spilled.Next(s.data)); err != nil {
			return err
		}
	}
	_, err = s.spill.Write(s.spilled.Next(p))
	return err
}

// seam notes that the writer changes here, and with it perhaps the encoding.
func (s *stream) seam() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.spill == nil && len(s.data) > 0 && (len(s.seams) == 0 || s.seams[len(s.seams)-1] < len(s.data)) {
		s.seams = append(s.seams, len(s.data))
	}
}

func (s *stream) show(p []byte) {
	if s.call.Run == nil || s.shown > liveLimit {
		return
	}
	if s.shown += len(p); s.shown > liveLimit {
		p = p[:len(p)-(s.shown-liveLimit)]
		defer s.emit([]byte("\n[no more output is shown past 1 MB; the step's result keeps it]\n"))
	}
	if len(s.unshown) > 0 {
		p = append(s.unshown, p...)
	}
	whole := wholeCharacters(p)
	s.emit(p[:whole])
	s.unshown = bytes.Clone(p[whole:])
}

// wholeCharacters is the length of a start of p that surely ends between characters.
func wholeCharacters(p []byte) int {
	end := len(p)
	for i := len(p) - 1; i >= 0 && i > len(p)-utf8.UTFMax; i-- {
		if utf8.RuneStart(p[i]) {
			if !utf8.FullRune(p[i:]) {
				end = i
			}
			break
		}
	}
	if utf8.Valid(p[:end]) {
		return end
	}
	// No code page has a line end inside a character.
	const longLine = 16 << 10
	if end = bytes.LastIndexAny(p, "\r\n") + 1; end == 0 && len(p) > longLine {
		return cmp.Or(bytes.LastIndexByte(p, ' ')+1, len(p))
	}
	return end
}

func (s *stream) emit(p []byte) {
	if len(p) > 0 {
		s.call.Emit(event.Event{Kind: event.Output, Text: readable(p)})
	}
}

// readable is output for people, who have no use for bytes that are not text.
func readable(p []byte) string {
	return strings.ToValidUTF8(decode(p), "\uFFFD")
}

// decode gives output as text or, if it is not text, as its bytes.
func decode(p []byte) string {
	if decoded, _, err := text.Decode(p); err == nil {
		return decoded
	}
	return string(p)
}

// finish closes the output. If it failed, nothing of it stays on the disk.
func (o *output) finish() (*Result, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	for _, s := range []*stream{&o.stdout, &o.stderr} {
		if s.show(s.live.End()); o.shown <= liveLimit {
			s.emit(s.unshown)
		}
		if s.spill != nil {
			_, err := s.spill.Write(s.spilled.End())
			o.err = cmp.Or(o.err, err, s.spill.Close())
		}
	}
	var result Result
	result.Stdout, result.StdoutFile = o.stdout.result()
	result.Stderr, result.StderrFile = o.stderr.result()
	return &result, o.err
}

func (s *stream) result() (content any, file string) {
	switch {
	case len(s.data) == 0:
		return "", ""
	case s.spill == nil:
		return s.text(), ""
	case s.err != nil:
		os.Remove(s.spill.Name())
		return value.Unreadable{Reason: s.name + " was not kept: " + s.err.Error()}, ""
	case s.spilled.Found:
		return value.Unreadable{Reason: fmt.Sprintf("%s is larger than 16 MB and holds a secret, so it was kept only with *** in its place, in %s: "+
			"to use it as it is, send it to a file with >", s.name, s.spill.Name())}, ""
	}
	return value.Unreadable{Reason: fmt.Sprintf("%s is larger than 16 MB: read the file named by %[1]s_file", s.name)}, s.spill.Name()
}

func (s *stream) text() string {
	if len(s.seams) == 0 || utf8.Valid(s.data) {
		return strings.TrimRight(decode(s.data), "\r\n")
	}
	// An echo in UTF-8 may stand beside a program that writes its code page.
	var all strings.Builder
	start := 0
	for _, end := range append(s.seams, len(s.data)) {
		all.WriteString(decode(s.data[start:end]))
		start = end
	}
	if !utf8.ValidString(all.String()) {
		return strings.TrimRight(string(s.data), "\n")
	}
	return strings.TrimRight(all.String(), "\r\n")
}

func (s *stream) lastLines() string {
	tail := s.data
	if len(tail) >= tailSize {
		tail = lastBytes(tail)
		if start := bytes.IndexAny(tail[:tailSize/2], "\n "); start >= 0 {
			tail = tail[start+1:]
		}
	}
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(readable(tail), "\r\n", "\n")), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}
