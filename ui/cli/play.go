package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
	"ax/internal/config"
	"ax/internal/local"
	"ax/ui/term"
)

// optionFlags declares the flags that shape a run, and returns how to read them.
func optionFlags(command *cobra.Command) func() (app.Options, error) {
	var options app.Options
	var limits []string
	flags := command.Flags()
	flags.StringVar(&options.Model, "model", "", "the model, as `PROVIDER/MODEL`")
	flags.StringVar(&options.Permissions, "permissions", "", "the permission `mode`: default, accept-edits, plan, bypass or deny")
	flags.StringVar(&options.Mode, "mode", "", "the operating `mode`: internal or external")
	flags.StringArrayVar(&limits, "limit", nil, "set a limit, as `NAME=VALUE`: timeout, steps, tokens or cost")
	choices := map[string]func() *value.Type{
		"permissions": func() *value.Type { return value.TypeFor[dsl.Permissions]().Field("mode").Type },
		"mode":        func() *value.Type { return value.TypeFor[config.Config]().Field("mode").Type },
	}
	for name, allowed := range choices {
		_ = command.RegisterFlagCompletionFunc(name, func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return allowed().Choices(), cobra.ShellCompDirectiveNoFileComp
		})
	}
	return func() (app.Options, error) {
		for name, allowed := range choices {
			if flag := flags.Lookup(name); flag.Changed {
				if _, err := allowed().Coerce(flag.Value.String()); err != nil {
					return options, app.Invalid(fmt.Errorf("--%s: %w", name, err))
				}
			}
		}
		given, err := app.ParseArguments(value.TypeFor[dsl.Limits](), limits)
		if err != nil {
			return options, fmt.Errorf("--limit: %w", err)
		}
		for name, limit := range given.All() {
			if value.Equal(limit, 0) || limit == time.Duration(0) || strings.HasPrefix(fmt.Sprint(limit), "-") {
				return options, app.Invalid(fmt.Errorf("--limit: %s must be above zero", name))
			}
		}
		err = value.Into(given, &options.Limits)
		return options, err
	}
}

// load compiles a playbook in the workspace.
func (c *cli) load(ref string, options app.Options) (*app.Session, error) {
	session, err := c.open(options)
	if err != nil {
		return nil, err
	}
	return session, session.Load(ref)
}

func (c *cli) play() *cobra.Command {
	command := &cobra.Command{
		Use: "play FILE|NAME [key=value ...]", Short: "Run a playbook", Args: needs(1, unlimited), ValidArgsFunction: c.completePlay,
	}
	readOptions := optionFlags(command)
	readQueue := queueFlags(command)
	dryRun := command.Flags().Bool("dry-run", false, "show what would run, and change nothing")
	command.RunE = func(_ *cobra.Command, args []string) error {
		options, err := readOptions()
		if err != nil {
			return err
		}
		session, err := c.load(args[0], options)
		if err != nil {
			return err
		}
		if session.Origin.Queue, err = readQueue(); err != nil {
			return err
		}
		prompter := term.NewPrompter(os.Stdin, os.Stderr)
		inputs, err := c.inputs(session.Playbook.Inputs, args[1:], prompter)
		if err != nil {
			return err
		}
		if *dryRun {
			return c.preview(session, inputs)
		}
		return c.attend(prompter, func(audience app.Audience) (app.Report, error) { return session.Play(c.ctx, inputs, audience) })
	}
	return command
}

// inputs reads the given inputs, and asks for the missing ones if someone is there.
func (c *cli) inputs(want *value.Type, words []string, prompter *term.Prompter) (value.Map, error) {
	given, err := app.ParseArguments(want, words)
	var missing []string
	for _, input := range want.Fields {
		if _, has := given.Lookup(input.Name); has || input.Optional || err != nil {
			continue
		}
		what := strings.TrimSpace(input.Doc + " (" + input.Type.Phrase() + ")")
		if prompter == nil {
			missing = append(missing, fmt.Sprintf("\n  %s=…  %s", input.Name, what))
			continue
		}
		q := engine.Question{State: input.Name, Text: what, Type: input.Type.Kind.String(), Options: input.Type.Enum}
		var answer value.Map
		answer, err = app.Consult(c.ctx, q, func(ctx context.Context, q engine.Question, complaint string) (string, error) {
			return prompter.Ask(ctx, q, complaint, func() func() { return func() {} })
		})
		if err != nil && c.ctx.Err() == nil { // Ctrl+D
			err = app.Invalid(fmt.Errorf("the input %s was not given, so nothing ran", input.Name))
		}
		given = given.With(input.Name, answer.Get("answer"))
	}
	if len(missing) > 0 {
		return given, app.Invalid(fmt.Errorf("missing %s:%s", term.Count(len(missing), "input"), strings.Join(missing, "")))
	}
	return given, err
}

func (c *cli) preview(session *app.Session, inputs value.Map) error {
	steps, err := session.Preview(inputs)
	if err != nil {
		return err
	}
	report := value.MapOf("run", nil, "status", engine.Succeeded, "outputs", nil, "error", nil, "steps", value.From(steps))
	return c.print(report, func(out io.Writer, style term.Style) {
		fmt.Fprintln(out, style.Paint(term.Bold, term.Safe(session.Playbook.Name)), style.Paint(term.Dim, " dry run: nothing is run or changed"))
		for _, step := range steps {
			fmt.Fprintln(out, style.Paint(term.Bold, step.State))
			details, _ := step.With.(value.Map)
			if step.Body != nil {
				details = value.Merge(value.MapOf(string(step.Action), step.Body), details)
			}
			_ = writeFields(out, "  ", details)
			for _, note := range step.Notes {
				fmt.Fprintln(out, " ", style.Paint(term.Dim, "("+term.Safe(note)+")"))
			}
		}
	})
}

func (c *cli) resume() *cobra.Command {
	command := &cobra.Command{
		Use: "resume RUN", Short: "Go on with a run after a crash, a failure or a wait", Args: needs(1, 1), ValidArgsFunction: c.completeRun,
	}
	readOptions := optionFlags(command)
	redo := command.Flags().Bool("redo", false, "run the steps that are in doubt again")
	skip := command.Flags().Bool("skip", false, "go past the steps that are in doubt")
	doubted := command.Flags().StringArray("id", nil, "apply --redo or --skip only to this `state`, when several are in doubt")
	reload := command.Flags().Bool("reload", false, "take the edits made to the playbooks since")
	command.RunE = c.onRun(func(id string, _ []string) error {
		options, err := readOptions()
		how := app.Resumption{Options: options, Doubted: *doubted, Reload: *reload}
		switch {
		case err != nil:
			return err
		case *redo && *skip:
			return app.Invalid(fmt.Errorf("give only one of --redo and --skip"))
		case *redo:
			how.Doubts = local.Redo
		case *skip:
			how.Doubts = local.Skip
		case len(*doubted) > 0:
			return app.Invalid(fmt.Errorf("--id needs --redo or --skip"))
		}
		return c.attend(term.NewPrompter(os.Stdin, os.Stderr), func(audience app.Audience) (app.Report, error) {
			return c.app.Resume(c.ctx, id, how, audience)
		})
	})
	return command
}

func (c *cli) answer() *cobra.Command {
	command := &cobra.Command{
		Use: "answer RUN VALUE", Short: "Answer the question that a run waits on, and go on", Args: needs(2, unlimited), ValidArgsFunction: c.completeRun,
	}
	which := command.Flags().String("id", "", "the question's `id` or state, when several wait")
	command.RunE = c.onRun(func(id string, words []string) error {
		return c.attend(term.NewPrompter(os.Stdin, os.Stderr), func(audience app.Audience) (app.Report, error) {
			return c.app.Answer(c.ctx, id, *which, strings.Join(words, " "), audience)
		})
	})
	return command
}

func (c *cli) cancel() *cobra.Command {
	return &cobra.Command{
		Use: "cancel RUN", Short: "Stop a run that is running or waiting", Args: needs(1, 1), ValidArgsFunction: c.completeRun,
		RunE: c.onRun(func(id string, _ []string) error {
			progress := term.NewProgress(os.Stderr)
			status, err := c.app.Cancel(c.ctx, id, app.Audience{Watch: progress.Watch, Abort: c.abort})
			if progress.Close(); err != nil {
				return err
			}
			return c.printLine(value.MapOf("run", id, "status", status), fmt.Sprintf("run %s: %s", id, status))
		}),
	}
}

// onRun resolves a command's first argument to a run.
func (c *cli) onRun(do func(id string, rest []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		id, err := c.app.FindRun(args[0])
		if err != nil {
			return err
		}
		return do(id, args[1:])
	}
}
