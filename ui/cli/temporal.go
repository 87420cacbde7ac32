package cli

import (
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ax/internal/app"
)

const temporalPort = "7233"

// queueFlags declares --temporal with the flags that go with it, and returns how to read them. Without --temporal the queue is nil.
func queueFlags(command *cobra.Command) func() (*app.Queue, error) {
	var queue app.Queue
	flags := command.Flags()
	flags.StringVar(&queue.Address, "temporal", "", "use the workers of the Temporal server at `HOST:PORT`")
	flags.StringVar(&queue.Name, "queue", "ax", "with --temporal, the task queue's `name`")
	flags.StringVar(&queue.Namespace, "namespace", "default", "with --temporal, the namespace's `name`")
	flags.BoolVar(&queue.TLS, "tls", false, "with --temporal, use TLS; an API key or any --tls-… flag does too")
	flags.StringVar(&queue.CAFile, "tls-ca", "", "the `file` of the authority that signed Temporal's certificate")
	flags.StringVar(&queue.CertFile, "tls-cert", "", "the `file` of this client's certificate")
	flags.StringVar(&queue.KeyFile, "tls-key", "", "the `file` of that certificate's key")
	flags.StringVar(&queue.ServerName, "tls-server-name", "", "the `name` in Temporal's certificate, if it is not the host")
	flags.StringVar(&queue.KeySecret, "api-key-secret", "", "the `name` of the stored secret that is Temporal's API key; else $TEMPORAL_API_KEY")
	return func() (_ *app.Queue, err error) {
		if !flags.Changed("temporal") {
			for _, name := range []string{"queue", "namespace", "tls", "tls-ca", "tls-cert", "tls-key", "tls-server-name", "api-key-secret"} {
				if flags.Changed(name) {
					return nil, app.Invalid(fmt.Errorf("--%s needs --temporal", name))
				}
			}
			return nil, nil
		}
		if _, _, err := net.SplitHostPort(queue.Address); err != nil {
			queue.Address = net.JoinHostPort(strings.Trim(queue.Address, "[]"), temporalPort)
		}
		switch {
		case strings.Contains(queue.Address, "/") || strings.HasPrefix(queue.Address, ":"):
			return nil, app.Invalid(errors.New("--temporal takes HOST:PORT, such as localhost:" + temporalPort))
		case queue.Name == "" || queue.Namespace == "":
			return nil, app.Invalid(errors.New("--queue and --namespace cannot be empty"))
		case queue.KeyFile != "" && queue.CertFile == "":
			return nil, app.Invalid(errors.New("--tls-key needs --tls-cert"))
		}
		for _, path := range []*string{&queue.CAFile, &queue.CertFile, &queue.KeyFile} {
			if *path != "" && err == nil {
				*path, err = filepath.Abs(*path) // a later command may run in another folder
			}
		}
		if mode := flags.Lookup("mode"); mode != nil {
			queue.Mode = mode.Value.String()
		}
		return &queue, err
	}
}

// anywhere lets a command that takes a run, or lists them, reach those that were started on Temporal from another machine.
func (c *cli) anywhere(command *cobra.Command) *cobra.Command {
	run := command.RunE
	return orShared(command, func(queue app.Queue, args []string) error {
		if err := c.app.LinkRuns(c.workspace, queue, strings.Join(args[:min(len(args), 1)], "")); err != nil {
			return err
		}
		return run(command, args)
	})
}

func (c *cli) worker() *cobra.Command {
	command := &cobra.Command{
		Use: "worker --temporal HOST:PORT", Short: "Perform the runs of this workspace that a Temporal server hands out", Args: needs(0, 0),
	}
	readQueue := queueFlags(command)
	mode := command.Flags().String("mode", "", "the operating `mode`: internal or external")
	concurrency := command.Flags().Int("concurrency", 32, "the most steps that this worker performs at a time")
	command.RunE = func(*cobra.Command, []string) error {
		queue, err := readQueue()
		switch {
		case err != nil:
			return err
		case queue == nil:
			return app.Invalid(errors.New("give the server's address, as in: ax worker --temporal localhost:" + temporalPort))
		case *mode != "" && *mode != "internal" && *mode != "external":
			return app.Invalid(errors.New("--mode is internal or external"))
		case *concurrency < 1:
			return app.Invalid(errors.New("--concurrency must be at least 1"))
		}
		program, err := c.app.TemporalCommand(app.Request{Do: app.Work, Queue: *queue, Workspace: c.workspace, Concurrency: *concurrency, Attached: staysAsParent})
		if err != nil {
			return err
		}
		return become(c.ctx, program)
	}
	return command
}
