package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	terminal "golang.org/x/term"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/secret"
	"ax/internal/text"
	"ax/ui/term"
)

func (c *cli) secret() *cobra.Command {
	command := &cobra.Command{Use: "secret", Short: "Keep passwords and keys for playbooks, encrypted", Args: needs(0, 0), RunE: c.listSecrets}
	command.AddCommand(&cobra.Command{
		Use: "set NAME", Short: "Store a secret, typed unseen or piped in",
		Example: "  ax secret set API_TOKEN\n  ax secret set DEPLOY_KEY < deploy.pem",
		Args: func(command *cobra.Command, args []string) error {
			if len(args) > 1 { // not repeated, as it is the value
				return errors.New("give only the name: an argument would stay in the shell's history, so the value is asked for, or piped in")
			}
			return needs(1, 1)(command, args)
		},
		RunE: func(_ *cobra.Command, args []string) error { return c.setSecret(args[0]) },
	}, &cobra.Command{
		Use: "list", Short: "List the secrets' names", Args: needs(0, 0), RunE: c.listSecrets,
	}, &cobra.Command{
		Use: "remove NAME", Short: "Delete a secret", Args: needs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := c.app.Secrets().Remove(args[0]); errors.Is(err, secret.ErrUnknown) {
				return app.Invalid(err)
			} else if err != nil {
				return err
			}
			return c.printLine(value.MapOf("name", args[0]), "Removed "+args[0])
		},
	})
	return command
}

func (c *cli) listSecrets(*cobra.Command, []string) error {
	list, err := c.app.Secrets().List()
	if err != nil {
		return err
	}
	return c.print(list, func(out io.Writer, style term.Style) {
		rows := [][]string{{"NAME", "UPDATED"}}
		for _, s := range list {
			rows = append(rows, []string{s.Name, s.Updated.Format(time.DateTime)})
		}
		style.Table(out, rows)
	})
}

func (c *cli) setSecret(name string) error {
	if err := secret.CheckName(name); err != nil {
		return app.Invalid(err)
	}
	read := readPiped
	if terminal.IsTerminal(int(os.Stdin.Fd())) {
		read = func() (string, error) { return readUnseen(name) }
	}
	content, err := read()
	if err != nil {
		return err
	}
	if err := secret.CheckValue(content); err != nil {
		return app.Invalid(err)
	}
	if err := c.app.Secrets().Set(name, content); err != nil {
		return err
	}
	return c.printLine(value.MapOf("name", name), fmt.Sprintf("Stored %s. Use it as ${{ secrets.%[1]s }}", name))
}

// readPiped drops the line end that echo adds. Text of several lines, such as a private key, keeps its last.
func readPiped() (string, error) {
	data, err := io.ReadAll(io.LimitReader(os.Stdin, 4*secret.MaxLength))
	if err != nil {
		return "", err
	}
	content, _, err := text.Decode(data)
	if err != nil {
		return "", app.Invalid(errors.New("a secret is text: store binary data in base64"))
	}
	if line := strings.TrimRight(content, "\r\n"); !strings.Contains(line, "\n") {
		return line, nil
	}
	return content, nil
}

func readUnseen(name string) (string, error) {
	in := int(os.Stdin.Fd())
	state, err := terminal.MakeRaw(in)
	if err != nil {
		return "", err
	}
	defer func() { _ = terminal.Restore(in, state) }()
	// In raw mode Ctrl+C arrives as input, so the terminal is never left without its echo.
	paste := &pasteWatcher{Reader: os.Stdin}
	line, err := terminal.NewTerminal(struct {
		io.Reader
		io.Writer
	}{paste, os.Stderr}, "").ReadPassword("Value of " + name + " (not shown): ")
	switch {
	case errors.Is(err, io.EOF):
		fmt.Fprint(os.Stderr, "\r\n")
		return "", exitCode(exitCancelled)
	case paste.manyLines:
		return "", app.Invalid(fmt.Errorf("several lines were pasted: pipe them in, as in: ax secret set %s < FILE", name))
	}
	return line, err
}

// pasteWatcher notices text after a line end, of which only the first line would be stored.
type pasteWatcher struct {
	io.Reader
	manyLines bool
}

func (w *pasteWatcher) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.manyLines = w.manyLines || strings.ContainsAny(strings.TrimRight(string(p[:n]), "\r\n"), "\r\n")
	return n, err
}
