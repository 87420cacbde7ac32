// Package devserver runs Temporal's development server on loopback, for tests and benchmarks.
package devserver

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// quickTasks lifts the server's default of 20 looks a second for new tasks, of which a step needs two.
const quickTasks = "history.transferProcessorMaxPollRPS=1000"

// Server is a temporal server start-dev.
type Server struct {
	Address           string
	program, database string
	process           *exec.Cmd
	ended             chan struct{}
}

// Start runs the temporal program on a free port. Without a database file it keeps all in memory.
func Start(program, database string) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{Address: listener.Addr().String(), program: program, database: database}
	listener.Close()
	return s, s.Restart()
}

// Restart starts a server that has been killed, on the same port and file, and waits until it answers.
func (s *Server) Restart() error {
	host, port, _ := net.SplitHostPort(s.Address)
	args := []string{"server", "start-dev", "--headless", "--ip", host, "--port", port, "--log-level", "error", "--dynamic-config-value", quickTasks}
	if s.database != "" {
		args = append(args, "--db-filename", s.database)
	}
	var log bytes.Buffer
	process, ended := exec.Command(s.program, args...), make(chan struct{})
	process.Stdout, process.Stderr = &log, &log
	if err := process.Start(); err != nil {
		return err
	}
	s.process, s.ended = process, ended
	go func() {
		_ = process.Wait() // it is always killed
		close(ended)
	}()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); {
		select {
		case <-ended:
			return fmt.Errorf("the Temporal server ended: %s", &log)
		case <-time.After(300 * time.Millisecond):
		}
		if _, err := s.Ask("operator", "namespace", "describe", "--namespace", "default"); err == nil {
			return nil
		}
	}
	s.Kill()
	return fmt.Errorf("the Temporal server did not answer: %s", &log)
}

// Kill ends the server as a power cut would.
func (s *Server) Kill() {
	_ = s.process.Process.Kill() // it may have ended
	<-s.ended
}

// Ask runs a command of the temporal program against the server.
func (s *Server) Ask(args ...string) (string, error) {
	output, err := exec.Command(s.program, append(args, "--address", s.Address)...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("temporal %v: %w: %s", args, err, output)
	}
	return string(output), err
}

// Build puts ax and ax-temporal in a folder, with more variables for Go, which leaves those that are up to date as they are.
func Build(dir string, env ...string) error {
	build := exec.Command("go", "build", "-o", dir+string(filepath.Separator), "ax/cmd/ax", "ax/cmd/ax-temporal")
	build.Env = append(os.Environ(), env...)
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

// ForTests returns the temporal program that e2e/temporal.sh installed, and a folder with ax and ax-temporal, which all tests share.
func ForTests() (program, bin string, err error) {
	if program, bin = os.Getenv("AX_E2E_TEMPORAL"), os.Getenv("AX_E2E_TEMPORAL_BIN"); program == "" || bin == "" {
		return "", "", errors.New(`first run: eval "$(e2e/temporal.sh)"`)
	}
	return program, bin, Build(bin)
}
