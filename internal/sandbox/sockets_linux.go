package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"ax/internal/shell/process"
)

// start covers the sockets that are there now. If one goes away before bwrap
// reaches it, bwrap gives up before the program runs, and so can be started again.
func (b *Box) start(spec process.Spec) (*process.Tree, error) {
	const mostTries = 20
	for try := 1; ; try++ {
		sockets := b.sockets()
		tree, laidOut, err := b.startCovering(spec, sockets)
		if err != nil || laidOut || try == mostTries || slices.Equal(sockets, b.sockets()) {
			return tree, err
		}
		tree.Wait()
		if !tree.Release() {
			process.End(tree)
		}
	}
}

// startCovering also reports whether bwrap laid out the disk. It reads a byte
// once it has, and a socket that is closed with a byte unread resets its peer.
func (b *Box) startCovering(spec process.Spec, sockets []string) (tree *process.Tree, laidOut bool, err error) {
	options := []string{"--block-fd", "4"}
	for _, socket := range sockets {
		options = append(options, "--ro-bind", "/dev/null", socket)
	}
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, false, err
	}
	ours, theirs := os.NewFile(uintptr(pair[0]), "go-ahead"), os.NewFile(uintptr(pair[1]), "go-ahead")
	defer ours.Close()
	if _, err = ours.Write([]byte{0}); err == nil {
		spec, err = b.wrap(spec, options...)
	}
	if err != nil {
		return nil, false, errors.Join(err, theirs.Close())
	}
	spec.Extra = append(spec.Extra, theirs)
	tree, err = process.Start(spec)
	if closeAll(spec.Extra); err != nil {
		return nil, false, err
	}
	_, err = ours.Read(make([]byte, 1))
	return tree, !errors.Is(err, unix.ECONNRESET), nil
}

// sockets lists the services, such as tmux or Docker, that would act for a program. A read-only mount does not stop it connecting.
func (b *Box) sockets() (found []string) {
	table, _ := os.ReadFile("/proc/net/unix")
	seen := map[string]bool{}
	for line := range strings.Lines(string(table)) {
		_, name, isFile := strings.Cut(strings.TrimSuffix(line, "\n"), " /")
		if !isFile || seen[name] {
			continue
		}
		seen[name] = true
		path, err := filepath.EvalSymlinks("/" + name)
		if err != nil || b.inWritable(path) || slices.ContainsFunc([]string{"/run", "/dev"}, func(hidden string) bool { return inside(path, hidden) }) {
			continue
		}
		if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
			found = append(found, path)
		}
	}
	return found
}
