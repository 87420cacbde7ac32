//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ax/internal/llm/llmtest"
)

// Every step of this playbook, and the model, appends "LANE ENTRY" to the file ledger.
// A lane is something that happens in a fixed order. An entry that starts with
// "again" is of a model call or an idempotent step, which may be repeated if a kill cut it short.
//
// The outputs hold what reads gave at the time, which would differ if one were made anew.
const crashPlaybook = `vars:
  laps: 0
  counts: []
  tries: 0
states:
  lap:
    run: echo loop lap${{ vars.laps }} >> ledger
  count:
    tool: grep
    with: {pattern: '^loop ', path: ledger}
  advance:
    set:
      laps: ${{ vars.laps + 1 }}
      counts: ${{ concat(vars.counts, [len(states.count.matches)]) }}
    next:
      - if: vars.laps < 4
        to: lap

  items:
    for_each: 1..6
    concurrency: 3
    playbook: ./child.yaml
    with:
      lane: item${{ item }}

  branches:
    parallel:
      programs:
        for_each: 1..3
        run: sh mark.sh programs number${{ item }}
      model:
        states:
          question:
            llm: asking
          note:
            run: echo asking ${{ states.question.text }} >> ledger
      worker:
        states:
          work:
            agent: working
            with: {tools: [file_read, process]}
          note:
            run: echo working ${{ states.work.text }} >> ledger
      patient:
        states:
          pause:
            wait: 3ms
          note:
            run: echo patient woke >> ledger

  flaky:
    retry: {times: 3, delay: 1ms}
    states:
      begin:
        set:
          tries: ${{ vars.tries + 1 }}
      note:
        run: echo flaky try${{ vars.tries }} >> ledger
      judge:
        tool: grep
        with: {pattern: '^flaky ', path: ledger}
        verify:
          - len(result.matches) == 3

  broken:
    run: test -f handled
    on_error: handler
    next: unique
  handler:
    run: ': > handled; echo handler ${{ error.kind }} >> ledger'

  unique:
    for_each: '["a", "b", "a", "c", "b"]'
    once: ${{ item }}
    run: echo unique ${{ item }} >> ledger

  confirm:
    ask: Go on?
  confirmed:
    run: echo confirmed ${{ states.confirm.answer }} >> ledger
finally:
  tidy:
    run: echo finally ${{ run.status }} >> ledger
outputs:
  counts: ${{ vars.counts }}
  items: ${{ states.items }}
  answer: ${{ states.branches.model.question.text }}
  work: ${{ [states.branches.worker.work.text, states.branches.worker.work.iterations] }}
  tries: ${{ vars.tries }}
  broken: ${{ states.broken.exit_code }}
`

const crashChild = `inputs:
  lane: {type: string}
states:
  open:
    run: echo ${{ inputs.lane }} open >> ledger
  count:
    tool: grep
    with: {pattern: '^${{ inputs.lane }} [oc]', path: ledger}
  harmless:
    idempotent: true
    run: echo ${{ inputs.lane }} again-harmless >> ledger; echo fine
  question:
    llm: ${{ inputs.lane }}
  close:
    run: echo ${{ inputs.lane }} close >> ledger
outputs:
  all: ${{ [len(states.count.matches), states.harmless.stdout, states.question.text] }}
`

func crashFiles() map[string]string {
	return map[string]string{
		"main.yaml": crashPlaybook, "child.yaml": crashChild, "notes.txt": "plum",
		"mark.sh": `echo "$1 $2" >> ledger`,
	}
}

func (d *desk) note(line string) {
	file, err := os.OpenFile(filepath.Join(d.dir, "ledger"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		defer file.Close()
		_, err = file.WriteString(line + "\n")
	}
	if err != nil {
		d.t.Error(err)
	}
}

// crashModel answers by the conversation alone. The prompt is the lane.
func (d *desk) crashModel(r llmtest.Request) llmtest.Reply {
	lane, turn, read := r.Messages[0].Text, 0, ""
	for _, message := range r.Messages {
		if message.Role == "assistant" {
			turn++
		}
		if message.Role == "tool" && strings.Contains(message.Text, "plum") {
			read += "plum"
		}
		if strings.Contains(message.Text, "was not run") {
			d.t.Errorf("the model was told of a call that had taken effect: %s", message.Text)
		}
	}
	d.note(fmt.Sprintf("%s again-turn%d", lane, turn))
	switch {
	case lane != "working":
		return llmtest.Reply{Text: "about-" + lane}
	case turn == 4:
		return llmtest.Reply{Text: "read-" + read}
	case turn%2 == 0:
		return llmtest.Calling("file_read", `{"path":"notes.txt"}`)
	}
	return llmtest.Calling("process", fmt.Sprintf(`{"command":"sh mark.sh working call%d"}`, turn))
}
