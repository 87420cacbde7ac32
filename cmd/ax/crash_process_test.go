//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ax/internal/llm/llmtest"
)

// patience bounds every wait. Only a test that fails waits this long.
const patience = 30 * time.Second

// desk is a workspace and a home, in which a test starts real processes.
type desk struct {
	t         *testing.T
	dir, home string
	model     func(llmtest.Request) llmtest.Reply
}

func newDesk(t *testing.T, files map[string]string) *desk {
	d := &desk{t: t, dir: t.TempDir(), home: t.TempDir()}
	d.model = func(llmtest.Request) llmtest.Reply { return llmtest.Reply{Status: 400, Error: "no call was expected"} }
	for name, content := range files {
		d.write(name, content)
	}
	return d
}

func (d *desk) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d *desk) write(name, content string) {
	d.must(os.WriteFile(filepath.Join(d.dir, name), []byte(content), 0o600))
}

// read returns "" for a file that is not there yet.
func (d *desk) read(name string) string {
	data, err := os.ReadFile(filepath.Join(d.dir, name))
	if !errors.Is(err, fs.ErrNotExist) {
		d.must(err)
	}
	return string(data)
}

func (d *desk) expect(name, want string) {
	d.t.Helper()
	if got := d.read(name); got != want {
		d.t.Fatalf("%s holds %q, want %q", name, got, want)
	}
}

func (d *desk) await(what string, happened func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(200 * time.Microsecond) {
		if time.Now().After(deadline) {
			d.t.Fatal("waited in vain for", what)
		}
	}
}

func (d *desk) awaitFile(name string) {
	d.t.Helper()
	d.await(name, func() bool { return d.read(name) != "" })
}

// process is a running command.
type process struct {
	*desk
	command        *exec.Cmd
	stdout, stderr bytes.Buffer
	// Each process has its own server, so that closing it settles which of its requests ever arrived.
	server *llmtest.Server
	exited chan struct{}
	// gone closes once it and all its descendants have ended: they inherit a pipe, and the last of them closes it.
	gone chan struct{}
}

func (d *desk) start(args ...string) *process {
	p := &process{desk: d, command: exec.Command(args[0], args[1:]...), exited: make(chan struct{}), gone: make(chan struct{})}
	p.server = llmtest.New(d.t, d.model)
	settings := "model: test/" + llmtest.ModelName + "\nproviders:\n  test: {kind: vllm, url: '" + p.server.URL + "/v1'}\n"
	d.must(os.WriteFile(filepath.Join(d.home, "config.new"), []byte(settings), 0o600))
	d.must(os.Rename(filepath.Join(d.home, "config.new"), filepath.Join(d.home, "config.yaml")))
	reader, writer, err := os.Pipe()
	d.must(err)
	defer writer.Close()
	c := p.command
	c.Dir, c.Stdout, c.Stderr, c.ExtraFiles = d.dir, &p.stdout, &p.stderr, []*os.File{writer, writer} // the sandbox takes the first for itself
	c.Env = append(c.Environ(), "AX_HOME="+d.home, "OLLAMA_HOST="+p.server.URL, "USER=tester", "GORACE=atexit_sleep_ms=0")
	d.must(c.Start())
	go func() {
		_ = c.Wait() // the exit code says it
		close(p.exited)
	}()
	go func() {
		_, _ = io.Copy(io.Discard, reader)
		reader.Close()
		close(p.gone)
	}()
	d.t.Cleanup(func() { p.signal(os.Kill) })
	return p
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

func (p *process) signal(s os.Signal) { _ = p.command.Process.Signal(s) } // it may have just ended

// ending is how a process ended, with what it printed under --json.
type ending struct {
	code   int // -1 if it was killed
	stderr string

	Run, Status string
	Outputs     json.RawMessage
	Error       struct{ Message string }
	Questions   []struct{ ID string }
	Doubts      []struct{ State, What string }
}

func (p *process) wait() ending {
	p.t.Helper()
	p.await("the end of "+p.command.String(), func() bool { return isClosed(p.exited) })
	p.server.Close()
	e := ending{code: p.command.ProcessState.ExitCode(), stderr: p.stderr.String()}
	if e.code >= 0 && bytes.HasPrefix(p.stdout.Bytes(), []byte("{")) {
		p.must(json.Unmarshal(p.stdout.Bytes(), &e))
	}
	return e
}

func (p *process) exits(code int) ending {
	p.t.Helper()
	e := p.wait()
	if e.code != code {
		p.t.Fatalf("%s: exit code %d, want %d\n%s", strings.Join(p.command.Args, " "), e.code, code, e.stderr)
	}
	return e
}

func (p *process) awaitDescendants() {
	p.t.Helper()
	p.await("the end of all that "+p.command.String()+" started", func() bool { return isClosed(p.gone) })
}

func (d *desk) ax(args ...string) *process {
	return d.start(append([]string{"ax", "--json"}, args...)...)
}

func (e ending) hasOutputs(t *testing.T, want string) {
	t.Helper()
	if string(e.Outputs) != want {
		t.Fatalf("the outputs are\n%s\nwant\n%s", e.Outputs, want)
	}
}
