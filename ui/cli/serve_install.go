package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/internal/app/daemon"
	"ax/internal/autostart"
	"ax/internal/journal"
	"ax/ui/term"
)

func (c *cli) registration(port int) (autostart.Registration, error) {
	command, commandErr := c.serviceCommand(port)
	user, userErr := autostart.Me()
	if err := cmp.Or(commandErr, userErr); err != nil {
		return autostart.Registration{}, err
	}
	service := autostart.Service{Name: "ax-serve", Command: command}
	if os.Getenv("AX_HOME") != "" { // each home has a daemon of its own
		service.Name += "-" + journal.Hash([]byte(c.app.Home))[:8]
	}
	if runtime.GOOS == "windows" {
		service.Command = append(command, "--detach") // or its window would stay
	}
	for _, name := range []string{"PATH", "LANG", "TZ", "OLLAMA_HOST"} { // none is a secret, and a service would lack them
		if text := os.Getenv(name); text != "" {
			service.Env = append(service.Env, name+"="+text)
		}
	}
	return service.For(user)
}

func (c *cli) install() *cobra.Command {
	command := &cobra.Command{Use: "install", Short: "Start ax serve now, and each time that you log in", Args: needs(0, 0)}
	port := command.Flags().Int("port", 0, "the `port` on 127.0.0.1")
	dryRun := command.Flags().Bool("dry-run", false, "show what would be written and run, and change nothing")
	command.RunE = func(*cobra.Command, []string) error {
		registration, err := c.registration(*port)
		if err != nil {
			return err
		}
		if *dryRun {
			return c.print(registration, func(out io.Writer, style term.Style) {
				fmt.Fprintf(out, "%s\n%s\n", style.Paint(term.Bold, registration.File), registration.Content)
				for _, step := range registration.Install {
					fmt.Fprintln(out, strings.Join(step, " "))
				}
			})
		}
		if err := registration.Apply(c.ctx); err != nil {
			return fmt.Errorf("ax serve was not installed: %w\nTo run it until this computer restarts: ax serve --detach", err)
		}
		const state = "is running, and will start each time that you log in"
		if _, running := daemon.Find(c.app); !running && runtime.GOOS == "windows" {
			return c.detach(serving{port: *port}, state)
		}
		return c.awaitDaemon(serving{}, state, nil)
	}
	return command
}

func (c *cli) uninstall() *cobra.Command {
	return &cobra.Command{
		Use: "uninstall", Short: "Stop ax serve, and no longer start it at login", Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			registration, err := c.registration(0)
			if err != nil {
				return err
			}
			removed, err := registration.Remove(c.ctx)
			if removed && err == nil {
				_, err = daemon.Stop(c.ctx, c.app)
			}
			if err != nil {
				return err
			}
			return c.printLine(value.MapOf("uninstalled", removed), map[bool]string{
				true: "ax serve is uninstalled. Your schedules are kept, and fire whenever it runs.", false: "ax serve was not installed.",
			}[removed])
		},
	}
}
