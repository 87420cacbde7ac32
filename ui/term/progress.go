package term

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"

	"ax/engine/event"
	"ax/engine/failure"
	"ax/internal/lazy"
)

const (
	frameInterval = 80 * time.Millisecond
	liveLines     = 8
	// partialPatience is how long an unfinished line of output waits for its end.
	partialPatience = 500 * time.Millisecond
)

var (
	spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	escapes = lazy.Regexp(`\x1b\[[0-9;?]*[ -/]*[@-~]`)
)

// Progress shows a run as it happens. Finished lines scroll by; in a terminal
// the states under way stay below them. It writes once a frame, not once an event.
type Progress struct {
	Style
	out io.Writer

	mutex    sync.Mutex
	pending  bytes.Buffer
	running  map[string]*activity // by state
	partials map[string]*partial  // by key
	drawn    int                  // lines of the live area on the screen
	failed   event.Event          // the latest state to fail
	paused   bool
	quit     chan struct{}
	done     sync.WaitGroup
}

type activity struct {
	event.Event
	status string // the items done, the call under way, or the end of a reply
}

// line words an activity in so many cells. The end of a name tells branches apart, so its start goes first.
func (a *activity) line(width int) string {
	figures := "  " + time.Since(a.Time).Truncate(time.Second).String()
	if a.Total > 0 {
		figures = fmt.Sprintf("  %d/%d%s", a.Done, a.Total, figures)
	}
	room := max(1, width-len(figures))
	name := fit(a.State, room, true)
	if room -= uniseg.StringWidth(name) + 2; room > 2 {
		name += "  " + fit(a.Detail, room, false)
	}
	return fit(name+figures, width, false)
}

type partial struct {
	state, text string
	since       time.Time
}

// NewProgress starts showing progress on out, until Close.
func NewProgress(out io.Writer) *Progress {
	p := &Progress{Style: StyleFor(out), out: out, running: map[string]*activity{}, partials: map[string]*partial{}, quit: make(chan struct{})}
	p.done.Go(func() {
		for tick := time.Tick(frameInterval); ; {
			select {
			case <-p.quit:
				return
			case <-tick:
				p.mutex.Lock()
				p.endPartials(func(line *partial) bool { return time.Since(line.since) > partialPatience })
				p.draw(true)
				p.mutex.Unlock()
			}
		}
	})
	return p
}

// Close writes what is left, and clears the live area.
func (p *Progress) Close() {
	close(p.quit)
	p.done.Wait()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.endPartials(func(*partial) bool { return true })
	p.paused = false
	p.draw(false)
}

// Opened announces a run.
func (p *Progress) Opened(run, playbook string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	fmt.Fprintf(&p.pending, "%s  %s\n", p.Paint(Bold, Safe(playbook)), p.Paint(Dim, "run "+run))
	p.draw(false) // at once, so that the id is known even if the process is killed
}

// Watch takes an event. It is safe for concurrent use.
func (p *Progress) Watch(e event.Event) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if e.Kind == event.Output {
		p.output(e)
		return
	}
	if e.Kind.Lasting() {
		p.endPartials(func(line *partial) bool { return strings.HasPrefix(line.state, e.State) })
	}
	if p.Terminal {
		p.track(e)
	}
	if e.Kind == event.StateFinished && e.Error != nil {
		inner := p.failed
		if p.failed = e; inner.Error != nil && inner.Error.Message == e.Error.Message && isInside(inner.State, e.State) {
			e.Error = &failure.Error{Kind: e.Error.Kind} // the line above has said it
		}
	}
	if line := p.Line(e); line != "" && (!p.Terminal || e.Kind.Lasting()) {
		p.println(line)
	}
}

func isInside(inner, outer string) bool {
	return strings.HasPrefix(inner, outer+"/") || strings.HasPrefix(inner, outer+"[")
}

func (p *Progress) println(line string) {
	p.pending.WriteString(line)
	if p.pending.WriteByte('\n'); p.pending.Len() > 1<<20 {
		p.draw(false)
	}
}

func (p *Progress) output(e event.Event) {
	text := e.Text
	if earlier := p.partials[e.Key]; earlier != nil {
		text = earlier.text + text
		delete(p.partials, e.Key)
	}
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\n") {
			p.outputLine(e.State, line)
		} else {
			p.partials[e.Key] = &partial{e.State, line, time.Now()}
		}
	}
}

func (p *Progress) outputLine(state, line string) {
	line = strings.TrimRight(line, "\r\n")
	line = line[strings.LastIndexByte(line, '\r')+1:] // a progress bar redraws its line
	if strings.Contains(line, "\x1b") {
		line = escapes().ReplaceAllString(line, "")
	}
	bar := " |"
	if p.Terminal {
		bar = " │"
	}
	p.println(p.Mark(printed) + " " + p.Paint(Dim, state+bar) + " " + Safe(line))
}

func (p *Progress) endPartials(due func(*partial) bool) {
	if len(p.partials) == 0 {
		return
	}
	for _, key := range slices.Sorted(maps.Keys(p.partials)) {
		if line := p.partials[key]; due(line) {
			p.outputLine(line.state, line.text)
			delete(p.partials, key)
		}
	}
}

func (p *Progress) track(e event.Event) {
	a := p.running[e.State]
	if loop := strings.LastIndexByte(e.State, '['); a == nil && loop > 0 && strings.HasSuffix(e.State, "]") {
		a = p.running[e.State[:loop]] // an item shows on the line of its for_each
	}
	switch {
	case e.Kind == event.StateStarted:
		p.running[e.State] = &activity{Event: e}
	case e.Kind == event.StateFinished:
		delete(p.running, e.State)
		if e.Error != nil { // a timeout ends what is under it without a word
			maps.DeleteFunc(p.running, func(inner string, _ *activity) bool { return isInside(inner, e.State) })
		}
	case a == nil:
	case e.Kind == event.Progress:
		a.Done, a.Total = e.Done, e.Total
	case e.Kind == event.Reply, e.Kind == event.Thinking:
		tail := []rune(a.status + e.Text)
		a.status = string(tail[max(0, len(tail)-200):])
	case e.Kind == event.ToolCall:
		a.status = e.Detail + " " + e.Text
	default:
		a.status = ""
	}
}

// draw writes the finished lines, and then the live area if live is set.
func (p *Progress) draw(live bool) {
	if p.paused {
		return
	}
	var frame bytes.Buffer
	if p.drawn > 0 {
		fmt.Fprintf(&frame, "\x1b[%dA\r\x1b[J", p.drawn)
	}
	_, _ = p.pending.WriteTo(&frame)
	if p.drawn = 0; live && p.Terminal {
		p.drawLive(&frame)
	}
	if frame.Len() > 0 {
		_, _ = frame.WriteTo(p.out) // a closed pipe must not stop the run
	}
}

func (p *Progress) drawLive(frame *bytes.Buffer) {
	activities := slices.SortedFunc(maps.Values(p.running), func(a, b *activity) int { return a.Time.Compare(b.Time) })
	width := widthOf(p.out) - 3
	glyph := p.Paint(Cyan, string(spinner[time.Now().UnixMilli()/frameInterval.Milliseconds()%int64(len(spinner))]))
	for i, a := range activities {
		if p.drawn++; i == liveLines {
			fmt.Fprintf(frame, "  %s\n", p.Paint(Dim, fmt.Sprintf("and %d more", len(activities)-i)))
			break
		}
		line := a.line(width)
		status := ""
		if room := width - uniseg.StringWidth(line) - 2; room > 10 && a.status != "" {
			status = "  " + fit(strings.Join(strings.Fields(Safe(a.status)), " "), room, true)
		}
		fmt.Fprintf(frame, "%s %s%s\n", glyph, line, p.Paint(Dim, status))
	}
}

// Pause clears the live area and holds back all output, so that something else can use the terminal.
func (p *Progress) Pause() (resume func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.draw(false)
	p.paused = true
	return func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.paused = false
	}
}
