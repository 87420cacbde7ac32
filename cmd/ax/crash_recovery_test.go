//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// family is a script whose child and grandchild stay until they are ended, unless the file calm is there.
// The grandchild ignores the polite signals. Should a test fail, both leave within a minute or so.
const family = `test -f calm && exit 0
sh -c 'trap "" TERM INT HUP; echo yes > ready; sleep 60' &
sleep 60
`

const lingering = `states:
  first:
    run: echo first >> log
  linger:
    run: sh family.sh
  last:
    run: echo last >> log
finally:
  tidy:
    run: echo ${{ run.status }} >> log
`

// startFamily plays until the grandchild is there.
func startFamily(t *testing.T, playbook string) *process {
	t.Parallel()
	d := newDesk(t, map[string]string{"main.yaml": playbook, "family.sh": family})
	p := d.ax("play", "main.yaml")
	d.awaitFile("ready")
	return p
}

func (d *desk) journalPath() string {
	paths, err := filepath.Glob(filepath.Join(d.home, "runs", "*", "journal"))
	if d.must(err); len(paths) != 1 {
		d.t.Fatalf("the journals are %v", paths)
	}
	return paths[0]
}

func TestResumeEndsSurvivors(t *testing.T) {
	p := startFamily(t, lingering)
	p.await("the process to be on record", func() bool {
		data, _ := os.ReadFile(p.journalPath())
		return strings.Contains(string(data), "\tprocess\t")
	})
	p.signal(os.Kill)
	p.exits(-1)
	if p.ax("show", "last").exits(0); isClosed(p.gone) {
		t.Fatal("nothing survived the kill, so this test shows nothing")
	}
	if e := p.ax("resume", "last").exits(3); len(e.Doubts) != 1 || e.Doubts[0].State != "linger" {
		t.Fatalf("in doubt: %v", e.Doubts)
	}
	p.awaitDescendants()
	p.ax("resume", "last", "--skip").exits(0)
	p.expect("log", "first\nlast\nsucceeded\n")
}

func TestHeldRunIsRefused(t *testing.T) {
	t.Parallel()
	d := newDesk(t, map[string]string{"main.yaml": `states:
  hold:
    run: |
      echo held >> log
      until test -f release; do sleep 0.01; done
`})
	holder := d.ax("play", "main.yaml")
	d.awaitFile("log")
	if e := d.ax("resume", "last", "--redo").exits(1); !strings.Contains(e.stderr, "another process is running it") {
		t.Fatalf("the refusal says: %s", e.stderr)
	}
	d.write("release", "")
	holder.exits(0)
	d.ax("resume", "last").exits(0)
	d.expect("log", "held\n")
}

// TestJournalCannotGrow lets the journal fill up at several points, by a limit on the size of files.
func TestJournalCannotGrow(t *testing.T) {
	t.Parallel()
	const steps = 30
	var want strings.Builder
	for i := range steps {
		fmt.Fprintf(&want, "%d\n", i+1)
	}
	for blocks := 3; blocks <= 10; blocks++ {
		d := newDesk(t, map[string]string{"main.yaml": fmt.Sprintf(`states:
  each:
    for_each: 1..%d
    run: echo ${{ item }} >> log
    on_error: continue
outputs:
  failed: '${{ count(states.each, #?.error != nil) }}'
`, steps)})
		e := d.start("sh", "-c", fmt.Sprintf("ulimit -f %d && exec ax play main.yaml", blocks)).exits(1)
		if !strings.Contains(e.stderr, "cannot write the run's journal") || !strings.Contains(e.stderr, "ax resume") {
			t.Fatalf("the message is: %s", e.stderr)
		}
		done := strings.Count(d.read("log"), "\n")
		if done == 0 || done == steps {
			t.Fatalf("%d steps ran within %d blocks", done, blocks)
		}
		if e = d.ax("resume", "last").wait(); e.code == 3 {
			choice := "--redo"
			if e.Doubts[0].State == fmt.Sprintf("each[%d]", done-1) {
				choice = "--skip"
			}
			e = d.ax("resume", "last", choice).exits(0)
		}
		e.hasOutputs(t, `{"failed":0}`)
		d.expect("log", want.String())
	}
}

// TestResumeFromEveryLine cuts a journal within each of its lines, as a power cut may. The tests of
// internal/local try every byte; this one covers what only the command reads: the header and the sources.
func TestResumeFromEveryLine(t *testing.T) {
	t.Parallel()
	d := newDesk(t, map[string]string{
		"main.yaml":  "states:\n  a:\n    run: echo 하나\n  b:\n    playbook: ./child.yaml\noutputs:\n  all: ${{ states.a.stdout + states.b.word }}\n",
		"child.yaml": "states:\n  c:\n    run: echo 둘\noutputs:\n  word: ${{ states.c.stdout }}\n",
	})
	run := d.ax("play", "main.yaml").exits(0).Run
	whole, err := os.ReadFile(d.journalPath())
	d.must(err)
	start := 0
	for line := range strings.Lines(string(whole)) {
		d.must(os.WriteFile(d.journalPath(), whole[:start+len(line)/2], 0o600))
		if start > 0 {
			d.ax("resume", run).exits(0).hasOutputs(t, `{"all":"하나둘"}`)
		} else if e := d.ax("resume", run).exits(1); !strings.Contains(e.stderr, "play the playbook again") {
			t.Fatalf("without a header it says: %s", e.stderr)
		}
		start += len(line)
	}
}
