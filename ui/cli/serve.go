package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/daemon"
	"ax/internal/app/live"
	"ax/internal/autostart"
	"ax/tools"
	"ax/tools/system"
	"ax/ui/term"
	"ax/ui/web"
)

// serving is how ax serve was asked to run.
type serving struct {
	port         int
	open, detach bool
	// A service gives these two. Its workspace may be gone one day, which must not stop the schedules.
	home, site string
}

func (c *cli) serve() *cobra.Command {
	var how serving
	command := &cobra.Command{
		Use: "serve", Short: "Fire the schedules, and serve the web workspace", Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error { return c.runDaemon(how) },
	}
	flags := command.Flags()
	flags.IntVar(&how.port, "port", 0, fmt.Sprintf("the `port` on 127.0.0.1; that of the last start, or at first %d, by default", daemon.DefaultPort))
	flags.BoolVar(&how.open, "open", false, "open the web workspace in the browser")
	flags.BoolVar(&how.detach, "detach", false, "go on in the background, until ax serve stop")
	flags.StringVar(&how.home, "home", "", "")
	flags.StringVar(&how.site, "site", "", "")
	_, _ = flags.MarkHidden("home"), flags.MarkHidden("site")
	command.AddCommand(c.install(), c.uninstall(), &cobra.Command{
		Use: "stop", Short: "Stop the daemon; its runs go on at its next start", Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			stopped, err := daemon.Stop(c.ctx, c.app)
			if err != nil {
				return err
			}
			return c.printLine(value.MapOf("stopped", stopped), map[bool]string{true: "ax serve has stopped.", false: "ax serve was not running."}[stopped])
		},
	})
	return command
}

func (c *cli) runDaemon(how serving) (err error) {
	var log io.Writer = safeWriter{os.Stderr}
	if how.home != "" {
		if err = os.Setenv("AX_HOME", how.home); err == nil {
			c.app, err = app.New()
		}
		if err != nil {
			return err
		}
		if c.workspace, err = app.Workspace(how.site); err != nil {
			c.workspace, _ = os.UserHomeDir()
		}
		log = safeWriter{daemon.LogOf(c.app)}
	}
	if address, running := daemon.Find(c.app); running {
		return c.announce(how, address, "is already running")
	} else if how.detach {
		return c.detach(how, "is running in the background")
	}
	c.app.Notice = func(text string) { fmt.Fprintln(log, text) }
	d, err := daemon.Start(live.New(c.app), daemon.Settings{Port: how.port, Site: web.Site(c.workspace), Log: log})
	if errors.Is(err, daemon.ErrRunning) {
		return c.awaitDaemon(how, "is already running", nil)
	} else if err != nil {
		if how.home != "" {
			fmt.Fprintln(log, err)
		}
		return err
	}
	_ = c.announce(how, d.Address, "is running") // nobody may be reading
	select {
	case <-c.ctx.Done():
	case <-d.Done():
	}
	if left := len(d.Hub.Running()); left > 0 {
		fmt.Fprintf(log, "Stopping. %s will go on at the next start.\n", term.Count(left, "run"))
	}
	go d.Close()
	select {
	case <-d.Done():
		return d.Close()
	case <-c.abort.Done():
		return exitCode(exitCancelled)
	}
}

// safeWriter keeps what a run said from steering the terminal.
type safeWriter struct{ out io.Writer }

func (w safeWriter) Write(text []byte) (int, error) {
	_, err := io.WriteString(w.out, term.Safe(string(text)))
	return len(text), err
}

func (c *cli) announce(how serving, address daemon.Address, state string) error {
	if how.home != "" { // the link signs a browser in, and so is not for a system's log
		return nil
	}
	link := web.Link(address, "")
	if how.open {
		if _, err := tools.NewRegistry(system.Tools())["open_item"].Run(c.ctx, &tools.Call{Dir: c.workspace}, value.MapOf("url", link)); err != nil {
			fmt.Fprintln(os.Stderr, "ax: cannot open a browser:", term.Safe(err.Error()))
		}
	}
	return c.printLine(value.MapOf("url", address.URL, "link", link, "token", address.Token, "pid", address.PID),
		fmt.Sprintf("ax serve %s (process %d). The web workspace is at:\n  %s", state, address.PID, link))
}

// serviceCommand runs the daemon of this home and workspace, from anywhere and with no terminal.
func (c *cli) serviceCommand(port int) ([]string, error) {
	program, err := os.Executable()
	command := []string{program, "serve", "--home", c.app.Home, "--site", c.workspace}
	if port != 0 {
		command = append(command, "--port", strconv.Itoa(port))
	}
	return command, err
}

func (c *cli) detach(how serving, state string) error {
	command, err := c.serviceCommand(how.port)
	if err != nil {
		return err
	}
	exited, err := autostart.Detach(command)
	if err != nil {
		return err
	}
	return c.awaitDaemon(how, state, exited)
}

func (c *cli) awaitDaemon(how serving, state string, exited <-chan error) error {
	for patience := time.After(20 * time.Second); ; {
		if address, running := daemon.Find(c.app); running {
			return c.announce(how, address, state)
		}
		select {
		case <-time.After(20 * time.Millisecond):
			continue
		case err := <-exited:
			if err == nil { // another was quicker
				continue
			}
		case <-patience:
		case <-c.ctx.Done():
			return c.ctx.Err()
		}
		return fmt.Errorf("ax serve did not start: see %s", daemon.LogOf(c.app))
	}
}
