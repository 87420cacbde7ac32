package widgets

import (
	"sync"
	"time"
)

// Phase is a stretch of a pomodoro.
type Phase string

// The phases. Every fourth break is a long one.
const (
	Work      Phase = "work"
	Break     Phase = "break"
	LongBreak Phase = "long-break"
)

func (p Phase) length() time.Duration {
	return map[Phase]time.Duration{Work: 25, Break: 5, LongBreak: 15}[p] * time.Minute
}

// PomodoroState is what the widget shows.
type PomodoroState struct {
	Phase   Phase `json:"phase"`
	Running bool  `json:"running"`
	Seconds int   `json:"seconds"` // left
	Total   int   `json:"total"`   // seconds in the phase
	Done    int   `json:"done"`    // stretches of work
}

// Pomodoro is a timer. A break starts by itself, and work waits for the user.
type Pomodoro struct {
	ended func(ended, next Phase)

	mutex sync.Mutex
	phase Phase
	done  int
	left  time.Duration // while it is paused
	end   time.Time     // while it runs
	timer *time.Timer   // nil while it is paused
}

// NewPomodoro makes a timer that calls ended after each phase.
func NewPomodoro(ended func(ended, next Phase)) *Pomodoro {
	return &Pomodoro{ended: ended, phase: Work, left: Work.length()}
}

// Start starts the timer, or goes on after a pause.
func (p *Pomodoro) Start() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.timer == nil {
		p.run()
	}
}

func (p *Pomodoro) run() { p.end, p.timer = time.Now().Add(p.left), time.AfterFunc(p.left, p.advance) }

func (p *Pomodoro) advance() {
	p.mutex.Lock()
	if p.timer == nil || time.Now().Before(p.end) { // it was paused or reset as the timer fired
		p.mutex.Unlock()
		return
	}
	ended, next := p.phase, Work
	if ended == Work {
		if p.done, next = p.done+1, Break; p.done%4 == 0 {
			next = LongBreak
		}
	}
	if p.phase, p.left, p.timer = next, next.length(), nil; next != Work {
		p.run()
	}
	p.mutex.Unlock()
	p.ended(ended, next)
}

// Pause holds the timer.
func (p *Pomodoro) Pause() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.stop()
}

func (p *Pomodoro) stop() {
	if p.timer != nil {
		p.timer.Stop()
		p.left, p.timer = max(time.Until(p.end), 0), nil
	}
}

// Reset goes back to the start of the first stretch of work.
func (p *Pomodoro) Reset() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.stop()
	p.phase, p.left, p.done = Work, Work.length(), 0
}

// State is the timer now.
func (p *Pomodoro) State() PomodoroState {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	left := p.left
	if p.timer != nil {
		left = max(time.Until(p.end), 0)
	}
	return PomodoroState{p.phase, p.timer != nil, int((left + time.Second - 1) / time.Second), int(p.phase.length() / time.Second), p.done}
}
