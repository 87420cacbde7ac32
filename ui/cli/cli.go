// Package cli is the command line.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"ax/dsl/source"
	"ax/dsl/value"
	"ax/internal/app"
	"ax/ui/term"
)

// Exit codes.
const (
	exitFailed    = 1
	exitInvalid   = 2
	exitWaiting   = 3
	exitCancelled = 130
)

// exitCode ends a command that has already said all there is to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit status ", int(c)) }

// cli is one invocation.
type cli struct {
	ctx   context.Context // ends at the first Ctrl+C
	abort context.Context // ends at the second
	app   *app.App

	sessions []*app.Session // to close at the end

	json      bool
	dir       string
	workspace string
	began     bool // the arguments were understood
}

// Main runs a command, and returns the exit code.
func Main(args []string) int {
	c := &cli{}
	stop := c.catchSignals()
	defer stop()
	root := c.commands()
	root.SetArgs(args)
	command, err := root.ExecuteC()
	for _, session := range c.sessions {
		session.Close()
	}
	if c.app != nil {
		err = errors.Join(err, c.app.Close())
	}
	if code, said := errors.AsType[exitCode](err); said || err == nil {
		return int(code)
	}
	if !c.began {
		c.json = c.json || strings.Contains(" "+strings.Join(args, " ")+" ", " --json ")
		if strings.HasPrefix(err.Error(), "unknown shorthand flag") {
			err = fmt.Errorf("%w; a value that starts with - goes after --", err)
		}
		err = app.Invalid(fmt.Errorf("%w\nSee: %s --help", err, command.CommandPath()))
	}
	return c.fail(err)
}

func (c *cli) catchSignals() (stop func()) {
	var cancel, abort func()
	c.ctx, cancel = context.WithCancel(context.Background())
	c.abort, abort = context.WithCancel(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A reader that leaves, as head does, must not kill a run between two steps.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		for _, end := range []func(){cancel, abort} {
			select {
			case <-signals:
				end()
			case <-c.abort.Done():
			}
		}
		signal.Stop(signals) // a third one ends the process outright
	}()
	return func() { cancel(); abort() }
}

func (c *cli) commands() *cobra.Command {
	root := &cobra.Command{
		Use: "ax", Short: "Run playbooks: YAML state machines of shell commands, tools and agents",
		Version: version(), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			return cmp.Or(c.prepare(), app.CheckCaller(strings.TrimPrefix(command.CommandPath(), "ax ")))
		},
	}
	root.SetVersionTemplate(`{{if .Flags.Changed "json"}}{"version":"{{.Version}}"}{{else}}ax {{.Version}}{{end}}` + "\n")
	root.PersistentFlags().BoolVar(&c.json, "json", false, "print the result as JSON")
	root.PersistentFlags().StringVarP(&c.dir, "directory", "C", "", "use this `folder` as the workspace")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Running", []*cobra.Command{c.play(), c.chat(), c.do(), c.anywhere(c.resume()), c.anywhere(c.answer()), c.anywhere(c.steer()), c.anywhere(c.pause()), c.anywhere(c.cancel()), c.undo(), c.stats(), c.anywhere(c.runs()), c.anywhere(c.show()), c.audit(), c.feedback(), c.memory()}},
		{"Writing", []*cobra.Command{c.newPlaybook(), c.check(), c.save(), c.test(), c.graph(), c.schema(), c.lsp(), c.list(), c.eject(), c.tools(), c.tool()}},
		{"Scheduling", []*cobra.Command{c.schedule(), c.serve()}},
		{"Setting up", []*cobra.Command{c.config(), c.secret(), c.trust(), c.doctor(), c.worker(), c.mcp()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	return root
}

func (c *cli) prepare() (err error) {
	c.began = true
	if c.workspace, err = app.Workspace(c.dir); err == nil && c.app == nil {
		if c.app, err = app.New(); err == nil {
			c.app.Notice = func(text string) { fmt.Fprintln(os.Stderr, "ax:", text) }
		}
	}
	return err
}

// release is set by the linker when an archive is built.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "v0.0.0-dev"
}

// fail reports an error that no command has dealt with.
func (c *cli) fail(err error) int {
	code, kind := exitFailed, "error"
	if _, invalid := errors.AsType[app.InvalidError](err); invalid {
		code, kind = exitInvalid, "invalid"
	} else if c.ctx.Err() != nil {
		if code = exitCancelled; errors.Is(err, context.Canceled) {
			err = errors.New("cancelled")
		}
	}
	described := value.MapOf("message", err.Error(), "kind", kind)
	if faults, ok := errors.AsType[source.Faults](err); ok {
		fmt.Fprintf(os.Stderr, "%s\n%s\n", term.Safe(faults.Error()), term.Count(len(faults), "fault"))
		described = described.With("faults", value.From(faults))
	} else {
		fmt.Fprintln(os.Stderr, "ax:", term.Safe(err.Error()))
	}
	if c.json {
		_ = printJSON(value.MapOf("run", nil, "status", "failed", "outputs", nil, "error", described))
	}
	return code
}

func printJSON(v any) error {
	data, err := value.AppendJSON(nil, value.From(v))
	if err != nil {
		return err
	}
	if term.StyleFor(os.Stdout).Terminal {
		if data, err = jsontext.AppendFormat(nil, data, jsontext.WithIndent("  ")); err != nil {
			return err
		}
	}
	_, err = os.Stdout.Write(append(data, '\n'))
	return err
}

// print writes v as JSON if that was asked for, and otherwise calls plain.
func (c *cli) print(v any, plain func(out io.Writer, style term.Style)) error {
	if c.json {
		return printJSON(v)
	}
	plain(os.Stdout, term.StyleFor(os.Stdout))
	return nil
}

// printLine is print for a command whose answer is one line.
func (c *cli) printLine(v any, line string) error {
	return c.print(v, func(out io.Writer, _ term.Style) { fmt.Fprintln(out, line) })
}

// needs checks the number of arguments, and names the missing one from the command's usage line.
func needs(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("%s is missing: %s", strings.Fields(command.Use)[len(args)+1], command.UseLine())
		case len(args) > most:
			return fmt.Errorf("unexpected argument %q: %s", args[most], command.UseLine())
		}
		return nil
	}
}

const unlimited = 1 << 30
