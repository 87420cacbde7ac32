//go:build linux

// Package session starts a private Linux desktop, for the tests and the benchmark of ax-desktop:
// Xvfb, a window manager, a compositor and a session bus, with a home folder of their own.
package session

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// The size of the screen.
const (
	Width  = 1600
	Height = 1100
)

// The bus has no folder of services, so that nothing starts by itself.
const busConfig = `<busconfig><type>session</type><listen>unix:path=%s</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// Session is a desktop that must be closed.
type Session struct {
	Dir, Home    string
	Display, Bus string
	Env          []string

	started []*exec.Cmd
}

// Build compiles a program as a release does, without cgo, and returns its path.
func Build(dir, pkg string) (string, error) {
	path := filepath.Join(dir, filepath.Base(pkg))
	build := exec.Command("go", "build", "-tags", "desktop,production,purego,gtk3", "-o", path, pkg)
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("cannot build %s: %w\n%s", pkg, err, output)
	}
	return path, nil
}

// Start makes a desktop whose window manager holds these keys, such as A-space, and no others.
func Start(heldKeys ...string) (_ *Session, err error) {
	s := new(Session)
	if s.Dir, err = os.MkdirTemp("", "ax-desk-"); err != nil { // short, as it holds sockets
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Close()
			err = fmt.Errorf("cannot start a desktop (e2e/desktop.sh installs one): %w", err)
		}
	}()
	s.Home = filepath.Join(s.Dir, "home")
	s.Env = []string{"HOME=" + s.Home, "XDG_RUNTIME_DIR=" + s.Dir, "LANG=C.UTF-8", "NO_AT_BRIDGE=1", "PATH=" + filepath.Join(s.Home, "bin") + ":" + os.Getenv("PATH")}
	bindings := ""
	for _, key := range append(heldKeys, "W-F12") { // with none, Openbox would take its usual ones
		bindings += `<keybind key="` + key + `"><action name="Lower"/></keybind>`
	}
	err = errors.Join(
		s.Write("bus.conf", fmt.Sprintf(busConfig, filepath.Join(s.Dir, "bus"))),
		s.Write("openbox.xml", `<openbox_config xmlns="http://openbox.org/3.4/rc"><keyboard>`+bindings+`</keyboard></openbox_config>`),
	)
	if err != nil {
		return nil, err
	}
	if s.Bus, err = s.firstLine("dbus-daemon", "--nofork", "--print-address", "--config-file", "bus.conf"); err != nil {
		return nil, err
	}
	if s.Display, err = s.firstLine("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", fmt.Sprintf("%dx%dx24", Width, Height)); err != nil {
		return nil, err
	}
	s.Display = ":" + s.Display
	s.Env = append(s.Env, "DISPLAY="+s.Display, "DBUS_SESSION_BUS_ADDRESS="+s.Bus)
	if _, err := s.Launch("xcompmgr"); err != nil {
		return nil, err
	}
	_, err = s.firstLine("openbox", "--config-file", "openbox.xml", "--startup", "echo ready")
	return s, err
}

// Write puts a file in the home. One under bin can be run.
func (s *Session) Write(name, content string) error {
	path, mode := filepath.Join(s.Home, name), os.FileMode(0o600)
	if strings.HasPrefix(name, "bin/") {
		mode = 0o700
	}
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), mode))
}

// Command is a program of this desktop.
func (s *Session) Command(name string, args ...string) *exec.Cmd {
	command := exec.Command(name, args...)
	command.Dir, command.Env = s.Home, s.Env
	return command
}

// Launch starts a program that lasts until the desktop closes. Its errors go to [Session.Log].
func (s *Session) Launch(name string, args ...string) (*exec.Cmd, error) {
	command := s.Command(name, args...)
	return command, s.start(command)
}

func (s *Session) start(command *exec.Cmd) error {
	log, err := os.OpenFile(filepath.Join(s.Dir, "log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	command.Stderr, command.SysProcAttr = log, &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if err = command.Start(); err == nil {
		s.started = append(s.started, command)
	}
	return err
}

// firstLine launches a server, and waits for the line by which it says that it is ready.
func (s *Session) firstLine(name string, args ...string) (string, error) {
	command := s.Command(name, args...)
	output, err := command.StdoutPipe()
	if err == nil {
		err = s.start(command)
	}
	if err != nil {
		return "", err
	}
	defer time.AfterFunc(time.Minute, func() { output.Close() }).Stop()
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", name, err, s.Log())
	}
	return strings.TrimSpace(line), nil
}

// Log is what the programs have complained of.
func (s *Session) Log() string {
	log, _ := os.ReadFile(filepath.Join(s.Dir, "log"))
	return string(log)
}

// Close ends all that was launched, and removes the folder.
func (s *Session) Close() {
	for _, command := range slices.Backward(s.started) {
		if command.ProcessState != nil {
			continue
		}
		group := -command.Process.Pid
		_ = syscall.Kill(group, syscall.SIGTERM) // so that Xvfb removes its socket
		force := time.AfterFunc(3*time.Second, func() { _ = syscall.Kill(group, syscall.SIGKILL) })
		_ = command.Wait()
		force.Stop()
	}
	_ = os.RemoveAll(s.Dir)
}
