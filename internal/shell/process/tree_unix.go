//go:build linux || darwin

package process

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// Tree is a program and its descendants. Having its own session, it has no terminal to hang on.
type Tree struct {
	leader *os.Process // nil if an earlier ax started it
	pid    int
	birth  string // tells the leader from any other process with its number, also across a reboot
	mark   string // a variable in the environment, which tells the session once its leader has gone

	untether func() // nil unless it is tethered
}

var (
	markName = sync.OnceValue(func() string { return "AX_PARENT_" + rand.Text()[:16] })
	starts   atomic.Int64
)

// Start starts a program.
func Start(spec Spec) (*Tree, error) {
	files, err := standardFiles(spec.Files)
	if err != nil {
		return nil, err
	}
	files = append(files, spec.Extra...)
	tree := &Tree{birth: "unborn", mark: fmt.Sprintf("%s=%d.", markName(), starts.Add(1))}
	if spec.Announce != nil {
		spec.Announce(tree.Token())
		defer func() { spec.Announce(tree.Token()) }()
	}
	attributes := &os.ProcAttr{Dir: spec.Dir, Env: append(spec.Env, tree.mark), Files: files, Sys: &syscall.SysProcAttr{Setsid: true}}
	leader, err := os.StartProcess(spec.Path, spec.Args, attributes)
	// A file just written is busy while another goroutine's child is between fork and exec.
	for delay := time.Millisecond; errors.Is(err, syscall.ETXTBSY) && delay < time.Second; delay *= 2 {
		time.Sleep(delay)
		leader, err = os.StartProcess(spec.Path, spec.Args, attributes)
	}
	if err != nil {
		return nil, err
	}
	tree.leader, tree.pid, tree.birth = leader, leader.Pid, describe(leader.Pid).birth
	if spec.Tethered {
		release, err := tether(tree.pid)
		if err != nil {
			End(tree)
			tree.Wait()
			return nil, err
		}
		tree.untether = sync.OnceFunc(release)
	}
	return tree, nil
}

// Token names the tree for [EndSurvivors].
func (t *Tree) Token() string { return fmt.Sprintf("%d %s %s", t.pid, t.mark, t.birth) }

// Wait waits for the program itself, and returns its status as a shell gives it.
func (t *Tree) Wait() int {
	state, err := t.leader.Wait()
	if err != nil {
		return 1
	}
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

// Release lets go of a tree after Wait if nothing of it is left. Otherwise it is for [End].
func (t *Tree) Release() bool {
	gone := errors.Is(syscall.Kill(-t.pid, 0), syscall.ESRCH)
	if gone && t.untether != nil {
		t.untether()
	}
	return gone
}

// EndSurvivors ends the trees that tokens name, as far as they are still there.
func EndSurvivors(tokens []string) {
	var trees []*Tree
	born := map[string]bool{}
	for _, token := range tokens {
		var t Tree
		if _, err := fmt.Sscan(token, &t.pid, &t.mark, &t.birth); err == nil && (t.pid > 1 || t.pid == 0) {
			trees, born[t.mark] = append(trees, &t), born[t.mark] || t.pid > 0
		}
	}
	trees = slices.DeleteFunc(trees, func(t *Tree) bool { return t.pid == 0 && born[t.mark] })
	End(trees...)
}

// End asks the processes of the trees to end, so that they can remove their locks, and soon kills them.
func End(trees ...*Tree) {
	const grace, patience = 300 * time.Millisecond, time.Second
	if len(trees) == 0 {
		return
	}
	for _, t := range trees {
		if t.untether != nil {
			defer t.untether()
		}
	}
	start := time.Now()
	known := map[int]string{}
	for pause := time.Millisecond; time.Since(start) < patience; pause = min(2*pause, 50*time.Millisecond) {
		left := members(trees, known)
		if len(left) == 0 {
			return
		}
		for _, p := range left {
			// A failure means that it has gone, or is another user's.
			if time.Since(start) > grace {
				_ = syscall.Kill(p.pid, syscall.SIGKILL)
			} else if known[p.pid] != p.birth {
				_ = syscall.Kill(p.pid, syscall.SIGTERM)
			}
			known[p.pid] = p.birth
		}
		time.Sleep(pause)
	}
}

// entry is a line of the table of processes.
type entry struct {
	pid, parent, session int
	birth                string
	zombie               bool
}

// members lists the living processes of the trees' sessions, those already known, and the descendants of both.
func members(trees []*Tree, known map[int]string) (found []entry) {
	table := listProcesses()
	sessions, children := map[int][]entry{}, map[int][]entry{}
	for _, p := range table {
		sessions[p.session] = append(sessions[p.session], p)
		children[p.parent] = append(children[p.parent], p)
	}
	taken := map[int]bool{os.Getpid(): true}
	take := func(processes ...entry) {
		for _, p := range processes {
			if !taken[p.pid] && !p.zombie {
				taken[p.pid], found = true, append(found, p)
			}
		}
	}
	for _, t := range trees {
		if t.pid == 0 { // ax died while starting it
			take(slices.DeleteFunc(slices.Clone(table), func(p entry) bool { return !t.marks(p) })...)
		} else if t.owns(sessions[t.pid]) {
			take(sessions[t.pid]...)
		}
	}
	for _, p := range table {
		if birth, ok := known[p.pid]; ok && birth == p.birth {
			take(p)
		}
	}
	for i := 0; i < len(found); i++ {
		take(children[found[i].pid]...)
	}
	return found
}

// owns reports whether the session with the tree's number is still the one that it began.
func (t *Tree) owns(session []entry) bool {
	if i := slices.IndexFunc(session, func(p entry) bool { return p.pid == t.pid }); i >= 0 {
		return session[i].birth == t.birth
	}
	return t.leader != nil || slices.ContainsFunc(session, t.marks)
}

func (t *Tree) marks(p entry) bool { return bytes.Contains(environmentOf(p.pid), []byte(t.mark)) }
