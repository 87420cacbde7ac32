package main

import (
	"embed"
	"fmt"
	"os/exec"
	"strings"
)

//go:embed peers/*.py
var scripts embed.FS

// peer is a program on PATH, or a Python package.
type peer struct {
	name     string
	program  string
	packages []string // the first one's version is the peer's
	install  string
	mute     bool // it has no --version
}

var (
	task      = &peer{name: "Task", program: "task", install: "`go install github.com/go-task/task/v3/cmd/task@latest`"}
	ripgrep   = &peer{name: "ripgrep", program: "rg", install: "your package manager, as `ripgrep`"}
	langGraph = pythonPeer("LangGraph", "langgraph", "langchain-openai")
	pandas    = pythonPeer("pandas", "pandas")
	openpyxl  = pythonPeer("openpyxl", "openpyxl")
)

func pythonPeer(name string, packages ...string) *peer {
	return &peer{name: name, packages: packages, install: "`pip install " + strings.Join(packages, " ") + "`, and name that Python with `-python`"}
}

// has reports whether a peer is installed. The first time, it notes the version, or how to install it.
func (l *lab) has(p *peer) bool {
	if found, known := l.found[p]; known {
		return found
	}
	command := exec.Command(p.program, "--version")
	if p.program == "" {
		const versions = "import sys, importlib.metadata as m; print([m.version(name) for name in sys.argv[1:]][0])"
		command = exec.Command(l.python, append([]string{"-c", versions}, p.packages...)...)
	}
	output, err := []byte("is installed"), command.Err
	if !p.mute {
		output, err = command.Output()
	}
	version, _, _ := strings.Cut(strings.TrimPrefix(string(output), p.name+" "), "\n")
	note := p.name + " " + strings.TrimSpace(version)
	if err != nil {
		note = fmt.Sprintf("%s is missing: install it with %s", p.name, p.install)
	}
	l.found[p], l.notes = err == nil, append(l.notes, note)
	return err == nil
}

// script returns the command that runs one of the scripts in peers/.
func (d *desk) script(name string, args ...string) []string {
	source, err := scripts.ReadFile("peers/" + name)
	d.check(err)
	d.write(name, string(source))
	return append([]string{d.python, name}, args...)
}
