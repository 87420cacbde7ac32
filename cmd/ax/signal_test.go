//go:build unix

package main

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"ax/internal/llm/llmtest"
)

func TestStoppingALiveRun(t *testing.T) {
	for name, stop := range map[string]func(*process){
		"Ctrl+C":  func(p *process) { p.signal(os.Interrupt) },
		"SIGTERM": func(p *process) { p.signal(syscall.SIGTERM) },
		"SIGHUP":  func(p *process) { p.signal(syscall.SIGHUP) },
		"ax cancel": func(p *process) {
			if e := p.ax("cancel", "last").exits(0); e.Status != "cancelled" {
				p.t.Fatalf("ax cancel says that the run is %s", e.Status)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := startFamily(t, lingering)
			stop(p)
			if e := p.exits(130); e.Status != "cancelled" {
				t.Fatalf("the status is %s", e.Status)
			}
			p.awaitDescendants()
			p.expect("log", "first\ncancelled\n")

			p.write("calm", "")
			p.ax("resume", "last").exits(3) // the step that was cut short may have done its work
			p.ax("resume", "last", "--redo").exits(0)
			p.expect("log", "first\ncancelled\nlast\nsucceeded\n")
		})
	}
}

func TestCtrlCEndsEveryBranch(t *testing.T) {
	t.Parallel()
	d := newDesk(t, map[string]string{"family.sh": family, "main.yaml": `states:
  all:
    parallel:
      items:
        for_each: 1..50
        concurrency: 3
        idempotent: true
        retry: 5
        on_error: continue
        run: echo ${{ item }} >> begun; sh family.sh
      model:
        llm: Hello
outputs:
  failed: '${{ count(states.all.items, #?.error != nil) }}'
  text: ${{ states.all.model.text }}
`})
	d.model = func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: "Hel", Stall: true} }
	p := d.ax("play", "main.yaml")
	d.awaitFile("ready")
	begun := func() int { return strings.Count(d.read("begun"), "\n") }
	d.await("all branches", func() bool { return begun() == 3 && len(p.server.Requests()) == 1 })
	p.signal(os.Interrupt)
	p.exits(130)
	if p.awaitDescendants(); begun() != 3 {
		t.Fatalf("%d items or tries began", begun())
	}

	d.write("calm", "")
	d.model = func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Text: "Hello"} }
	d.ax("resume", "last").exits(0).hasOutputs(t, `{"failed":0,"text":"Hello"}`)
}

func TestSecondCtrlCEndsFinally(t *testing.T) {
	t.Parallel()
	d := newDesk(t, map[string]string{"family.sh": family, "main.yaml": `states:
  work:
    run: echo yes > working; sleep 60
finally:
  tidy:
    run: sh family.sh
`})
	p := d.ax("play", "main.yaml")
	d.awaitFile("working")
	p.signal(os.Interrupt)
	d.awaitFile("ready")
	p.signal(os.Interrupt)
	p.exits(130)
	p.awaitDescendants()
}

func TestAnswerReachesALiveRun(t *testing.T) {
	t.Parallel()
	d := newDesk(t, map[string]string{"main.yaml": `states:
  both:
    parallel:
      busy:
        run: until test -f answered; do sleep 0.01; done
      asking:
        states:
          color:
            ask: Which color?
            with: {options: [red, blue]}
          note:
            run: echo ${{ states.color.answer }} >> answered
outputs:
  color: ${{ states.both.asking.color.answer }}
`})
	p := d.ax("play", "main.yaml")
	d.await("the question", func() bool { return strings.Contains(d.ax("answer", "last", "green").wait().stderr, "red, blue") })
	if e := d.ax("answer", "last", "blue").exits(0); e.Status != "running" {
		t.Fatalf("ax answer says that the run is %s", e.Status)
	}
	p.exits(0).hasOutputs(t, `{"color":"blue"}`)
	d.expect("answered", "blue\n")
}
