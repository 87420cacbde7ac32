//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// cramped runs ax with a limit on the size of files, which fails its writes as a full disk does.
func (d *desk) cramped(blocks int, args ...string) *process {
	return d.start(append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec ax "$@"`, blocks), "sh"}, args...)...)
}

func (e ending) says(t *testing.T, phrase string) {
	t.Helper()
	if !strings.Contains(e.stderr, phrase) {
		t.Fatalf("it lacks %q:\n%s", phrase, e.stderr)
	}
}

const oneStep = "states:\n  a:\n    run: echo a >> log\n"

func TestFullHome(t *testing.T) {
	t.Parallel()
	d := newDesk(t, map[string]string{"main.yaml": oneStep})
	run := d.ax("play", "main.yaml").exits(0).Run
	d.ax("runs").exits(0)

	d.cramped(0, "play", "main.yaml").exits(1).says(t, "cannot keep the run")
	d.cramped(0, "runs").exits(1).says(t, "the disk of ax's home is full")
	d.cramped(0, "config", "set", "mode", "external").wait().says(t, "config.yaml: file too large")
	d.cramped(0, "chat", "hello").exits(1)

	if last := d.ax("resume", "last").exits(0).Run; last != run {
		t.Errorf("the last run is %s, which never began, and not %s", last, run)
	}
	d.expect("log", "a\n")
}

func TestFullWorkspaceLeavesFilesAsTheyWere(t *testing.T) {
	t.Parallel()
	d := newDesk(t, map[string]string{"kept.txt": "old\n"})
	long := strings.Repeat("x", 3000)
	for _, args := range [][]string{{"file_write", "content=" + long}, {"file_write", "append=true", "content=" + long}, {"file_edit", "old=old", "new=" + long}} {
		d.cramped(1, append([]string{"tool", args[0], "path=kept.txt"}, args[1:]...)...).exits(1).says(t, "kept.txt: file too large")
		d.expect("kept.txt", "old\n")
	}
	if left, _ := filepath.Glob(filepath.Join(d.dir, ".ax-*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestReadOnlyHome(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may write anywhere")
	}
	t.Parallel()
	d := newDesk(t, map[string]string{"main.yaml": oneStep})
	d.must(os.Chmod(d.home, 0o500))
	defer func() { d.must(os.Chmod(d.home, 0o700)) }()
	for _, command := range []string{"play main.yaml", "runs"} {
		output, _ := exec.Command("sh", "-c", `cd "$1" && AX_HOME=$2 ax `+command, "sh", d.dir, d.home).CombinedOutput()
		ending{stderr: string(output)}.says(t, "set AX_HOME")
	}
	d.expect("log", "")
}

func TestDamagedJournalIsLeftAsItIs(t *testing.T) {
	t.Parallel()
	d := newDesk(t, map[string]string{"main.yaml": oneStep})
	run := d.ax("play", "main.yaml").exits(0).Run
	whole, err := os.ReadFile(d.journalPath())
	d.must(err)
	for _, damaged := range []string{strings.ReplaceAll(string(whole), "\n", "\r\n"), strings.Replace(string(whole), "session", "sessioM", 1)} {
		d.must(os.WriteFile(d.journalPath(), []byte(damaged), 0o600))
		d.ax("resume", run).exits(1).says(t, "is damaged at line")
		if after, _ := os.ReadFile(d.journalPath()); string(after) != damaged {
			t.Fatalf("the journal became %q", after)
		}
	}
	d.expect("log", "a\n")
}

func TestManyProcessesResumeOneRun(t *testing.T) {
	t.Parallel()
	d := newDesk(t, map[string]string{"main.yaml": "states:\n  gate:\n    run: test -f open\n  each:\n    for_each: 1..5\n    run: echo ${{ item }} >> log\n"})
	run := d.ax("play", "main.yaml").exits(1).Run
	d.write("open", "")
	var rivals []*process
	for range 6 {
		rivals = append(rivals, d.ax("resume", run))
	}
	for _, p := range rivals {
		if e := p.wait(); e.code != 0 {
			e.says(t, "another process is running it")
		}
	}
	d.expect("log", "1\n2\n3\n4\n5\n")
}
