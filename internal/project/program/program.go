// Package program starts one program, with its arguments as data, through the shell of a tool's call.
package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"ax/dsl/value"
	"ax/engine/event"
	"ax/engine/failure"
	"ax/internal/shell"
	"ax/tools"
)

// Command is a program and how to start it.
type Command struct {
	Args  []string
	Dir   string   // absolute; the call's if empty
	Env   []string // NAME=value
	Stdin string
	Merge bool // stderr goes into Stdout, in order
	Reads bool // it changes nothing, so a crash leaves nothing in doubt
	Java  bool // it runs on a JVM
	Live  bool // its output is shown as it comes
}

// Output is what a program left. Of a stream past 16 MB it has the end.
type Output struct {
	Stdout, Stderr string
	Status         int
	Cut            bool
}

// ErrMissing means that a program is not installed.
var ErrMissing = errors.New("is not installed, or not on PATH")

// Run runs a command. A status other than 0 is no error.
func (c Command) Run(ctx context.Context, call *tools.Call) (Output, error) {
	own := *call
	if own.Env = slices.Concat(call.Env, c.Env); c.Dir != "" {
		own.Dir = c.Dir
	}
	if call.Run != nil {
		own.Run = muted{call.Run, c}
	}
	if !Installed(&own, c.Args[0]) {
		return Output{}, fmt.Errorf("%s %w", c.Args[0], ErrMissing)
	}
	request := shell.Request{Parts: []string{`"$AX_PROGRAM" `, ""}, Values: []any{value.From(c.Args[1:])}, Stdin: c.Stdin}
	if own.Env = append(own.Env, "AX_PROGRAM="+c.Args[0]); c.Merge {
		request.Parts[1] = " 2>&1"
	}
	if c.Java && call.Confine != nil { // Java ignores TMPDIR, and the sandbox has no other
		request.Parts[0] = `JAVA_TOOL_OPTIONS="'-Djava.io.tmpdir=$TMPDIR' $JAVA_TOOL_OPTIONS" ` + request.Parts[0]
	}
	result, err := shell.Run(ctx, &own, request)
	if result == nil {
		return Output{}, err
	}
	if err != nil && failure.Of(err).Kind == failure.Exit {
		err = nil
	}
	output := Output{
		Stdout: stream(result.Stdout, result.StdoutFile), Stderr: strings.ReplaceAll(stream(result.Stderr, result.StderrFile), "\r\n", "\n"),
		Status: result.ExitCode, Cut: result.StdoutFile != "",
	}
	if c.Merge {
		output.Stdout = strings.ReplaceAll(output.Stdout, "\r\n", "\n")
	}
	return output, err
}

// String is the command as a person would type it.
func (c Command) String() string {
	words := slices.Clone(c.Args)
	for i, word := range words {
		if quoted, err := syntax.Quote(word, syntax.LangBash); err == nil && (i == 0 || strings.ContainsAny(word, " \t\n\"'`$&|;<>()*?#\\") || word == "") {
			words[i] = quoted
		}
	}
	return strings.Join(words, " ")
}

// Installed reports whether the call's shell would find a program.
func Installed(call *tools.Call, name string) bool {
	_, err := interp.LookPathDir(call.Dir, expand.ListEnviron(append(os.Environ(), call.Env...)...), name)
	return err == nil
}

func stream(content any, spilled string) string {
	const kept = 16 << 20
	if text, ok := content.(string); ok || spilled == "" {
		return text
	}
	file, err := os.Open(spilled)
	if err != nil {
		return ""
	}
	defer os.Remove(spilled)
	defer file.Close()
	_, _ = file.Seek(-kept, io.SeekEnd) // the shell spills nothing smaller
	data, _ := io.ReadAll(file)
	return strings.ToValidUTF8(string(data), "\uFFFD")
}

// muted keeps from the run what a command has no need to tell it.
type muted struct {
	tools.Run
	command Command
}

func (m muted) Touch() error {
	if m.command.Reads {
		return nil
	}
	return m.Run.Touch()
}

func (m muted) Emit(e event.Event) {
	if m.command.Live {
		m.Run.Emit(e)
	}
}
