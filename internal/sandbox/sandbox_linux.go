package sandbox

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"ax/internal/shell/process"
)

// Mechanism names the OS's sandbox. Landlock alone would not do: it cannot
// except .git/hooks from a writable workspace, or give a loopback of its own.
const Mechanism = "bubblewrap"

// launcher does not search PATH, which may lead into the workspace.
func launcher() (string, error) {
	if _, err := unix.Openat2(unix.AT_FDCWD, "", &unix.OpenHow{}); !errors.Is(err, unix.ENOENT) {
		return "", errors.New("it needs Linux 5.6 or later")
	}
	for _, folder := range []string{"/usr/bin", "/bin", "/usr/local/bin", "/run/current-system/sw/bin"} {
		if path := folder + "/bwrap"; exists(path) {
			return path, nil
		}
	}
	return "", errors.New("install the package bubblewrap to get one")
}

func (b *Box) wrap(spec process.Spec, covers ...string) (process.Spec, error) {
	bwrap, err := launcher()
	if err != nil {
		return spec, err
	}
	options := append(b.mounts(covers), "--unshare-user", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL", "--chdir", spec.Dir)
	if b.offline {
		options = append(options, "--unshare-net")
	}
	// bwrap itself must not start under the script's LD_PRELOAD.
	for _, pair := range spec.Env {
		name, text, _ := strings.Cut(pair, "=")
		options = append(options, "--setenv", name, text)
	}
	if strings.Contains(strings.Join(options, ""), "\x00") { // it would start another option
		return spec, syscall.EINVAL
	}
	// In a file, other users cannot read the variables.
	fd, err := unix.MemfdCreate("options", unix.MFD_CLOEXEC)
	if err != nil {
		return spec, err
	}
	file := os.NewFile(uintptr(fd), "options")
	if _, err := file.WriteAt([]byte(strings.Join(options, "\x00")+"\x00"), 0); err != nil {
		return spec, errors.Join(err, file.Close())
	}
	spec.Extra = []*os.File{file}
	spec.Args = append([]string{"bwrap", "--args", "3", "--", spec.Path}, spec.Args[1:]...)
	spec.Path, spec.Env = bwrap, nil
	return spec, nil
}

// mounts lays out the disk. A later one covers an earlier one.
func (b *Box) mounts(covers []string) []string {
	options := []string{"--ro-bind", "/", "/", "--dev", "/dev", "--tmpfs", "/run"}
	bind := func(how string, paths ...string) {
		for _, path := range paths {
			options = append(options, how, path, path)
		}
	}
	bind("--ro-bind-try", "/run/current-system", "/run/media", b.Pipes)
	if resolver, err := filepath.EvalSymlinks("/etc/resolv.conf"); err == nil && inside(resolver, "/run") {
		bind("--ro-bind", resolver)
	}
	bind("--bind", b.writable...)
	bind("--bind", b.pinned...)
	bind("--ro-bind", b.mountable...)
	options = append(options, "--proc", "/proc")
	bind("--ro-bind", "/proc/sys") // root could write there without any capability
	options = append(options, covers...)
	for _, folder := range b.hidden {
		options = append(options, "--tmpfs", folder, "--remount-ro", folder)
	}
	return options
}

// OpenFile opens a resolved path, and fails if a program has put a link in it since.
func OpenFile(path string, flag int, perm fs.FileMode) (*os.File, error) {
	if !Available() {
		return os.OpenFile(path, flag, perm)
	}
	how := unix.OpenHow{Flags: uint64(flag | unix.O_CLOEXEC), Resolve: unix.RESOLVE_NO_SYMLINKS}
	if flag&os.O_CREATE != 0 {
		how.Mode = uint64(perm.Perm())
	}
	for {
		fd, err := unix.Openat2(unix.AT_FDCWD, path, &how)
		if err == nil {
			return os.NewFile(uintptr(fd), path), nil
		} else if !errors.Is(err, unix.EINTR) {
			return nil, err
		}
	}
}
