package app

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"ax/internal/secret"
)

// TemporalProgram holds Temporal's SDK, which would slow the start of ax itself.
const TemporalProgram = "ax-temporal"

// What a [Request] can ask for.
const (
	Work           = "work"
	SendOrder      = "order"
	AddSchedule    = "schedule"
	ListSchedules  = "schedules"
	RemoveSchedule = "unschedule"
)

// Request is the one argument of ax-temporal, as JSON. Unless it is to work, the program answers with a line of JSON,
// and then a line for each notice. After an order it goes on until the workflow or its own input ends.
type Request struct {
	Do          string         `json:"do"`
	Queue       Queue          `json:"queue"`
	Workspace   string         `json:"workspace,omitempty"`
	Concurrency int            `json:"concurrency,omitempty"`
	Attached    bool           `json:"attached,omitempty"` // a worker ends with its input
	Run         string         `json:"run,omitempty"`
	Order       string         `json:"order,omitempty"`
	Schedule    SharedSchedule `json:"schedule,omitzero"`
}

// TemporalCommand finds ax-temporal beside this program or on PATH, and readies it for a request.
func (a *App) TemporalCommand(request Request) (*exec.Cmd, error) {
	self, _ := os.Executable() // without it, PATH is left
	path, err := exec.LookPath(filepath.Join(filepath.Dir(self), TemporalProgram))
	if err != nil || self == "" {
		if path, err = exec.LookPath(TemporalProgram); err != nil {
			return nil, fmt.Errorf("Temporal needs the program %s, which is neither beside %s nor on PATH", TemporalProgram, self)
		}
	}
	argument, err := json.Marshal(request)
	command, key := exec.Command(path, string(argument)), a.Secrets().Key
	command.Env = append(os.Environ(), secret.KeyVariable+"="+key.Text, secret.KeyFileVariable+"="+key.File)
	return command, err
}

// courier is an ax-temporal that has answered a request. A nil one has not.
type courier struct {
	answer []byte
	input  io.Closer
	done   chan struct{}
	err    error // set once done
}

func (a *App) sendCourier(ctx context.Context, request Request) (*courier, error) {
	command, err := a.TemporalCommand(request)
	if err != nil {
		return nil, err
	}
	var complaint bytes.Buffer
	command.Stderr = &complaint
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	if err := cmp.Or(inputErr, outputErr, command.Start()); err != nil {
		return nil, err
	}
	c, answered := &courier{input: input, done: make(chan struct{})}, make(chan struct{})
	go func() {
		defer close(c.done)
		lines := bufio.NewReader(output)
		line, err := lines.ReadBytes('\n')
		if err == nil {
			c.answer = line
			close(answered)
		}
		for err == nil {
			if line, err = lines.ReadBytes('\n'); err == nil && a.Notice != nil {
				a.Notice(strings.TrimSpace(string(line)))
			}
		}
		c.err = errors.New("the run's workflow has ended")
		if err := command.Wait(); err != nil {
			c.err = errors.New(cmp.Or(strings.TrimPrefix(strings.TrimSpace(complaint.String()), "ax: "), TemporalProgram+": "+err.Error()))
		}
	}()
	select {
	case <-answered:
	case <-c.done:
		if c.answer == nil {
			return nil, c.err
		}
	case <-ctx.Done():
		c.close()
		return nil, ctx.Err()
	}
	return c, nil
}

// ended says why the courier has gone, and is nil while it is there.
func (c *courier) ended() error {
	if c == nil {
		return nil
	}
	select {
	case <-c.done:
		return c.err
	default:
		return nil
	}
}

func (c *courier) close() {
	if c != nil {
		c.input.Close()
		<-c.done
	}
}

// SecretValue reads a stored secret that must be set.
func (a *App) SecretValue(name string) (string, error) {
	text, err := secret.NewRedactor(a.Secrets(), "", nil).Value(name)
	if text == "" && err == nil {
		err = fmt.Errorf("secrets.%s is not set (store it with: ax secret set %[1]s)", name)
	}
	return text, err
}
