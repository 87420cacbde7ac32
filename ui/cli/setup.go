package cli

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/config"
	"ax/ui/term"
)

func (c *cli) config() *cobra.Command {
	path := func() string { return config.Path(c.app.Home) }
	edited := func(err error) error {
		if err != nil || !c.json {
			return app.Invalid(err)
		}
		return printJSON(value.MapOf("path", path()))
	}
	command := &cobra.Command{
		Use: "config", Short: "Show or change the configuration", Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			settings, err := c.settings()
			if err != nil {
				return err
			}
			return c.print(settings, func(out io.Writer, style term.Style) {
				fmt.Fprintln(out, style.Paint(term.Dim, "# "+path()))
				writeSettings(out, "", settings)
			})
		},
	}
	command.AddCommand(&cobra.Command{
		Use: "path", Short: "Print where the configuration is", Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error { return c.printLine(value.MapOf("path", path()), path()) },
	}, &cobra.Command{
		Use: "get KEY", Short: "Print one setting, such as providers.gpu.url", Args: needs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			settings, err := c.settings()
			var setting any = settings
			for key := range strings.SplitSeq(args[0], ".") {
				parent, _ := setting.(value.Map)
				setting = parent.Get(key)
			}
			if err == nil && setting == nil {
				err = fmt.Errorf("%s is not set", args[0])
			}
			if err != nil {
				return err
			}
			text, _ := value.Text(setting)
			return c.printLine(setting, text)
		},
	}, &cobra.Command{
		Use: "set KEY VALUE", Short: "Change one setting", Args: needs(2, 2),
		Example: "  ax config set providers.gpu '{kind: vllm, url: \"http://gpu:8000/v1\"}'\n  ax config set model gpu/qwen3-32b",
		RunE:    func(_ *cobra.Command, args []string) error { return edited(config.Set(path(), args[0], args[1])) },
	}, &cobra.Command{
		Use: "unset KEY", Short: "Remove one setting", Args: needs(1, 1),
		RunE: func(_ *cobra.Command, args []string) error { return edited(config.Unset(path(), args[0])) },
	})
	return command
}

// settings is the configuration in force, with nothing in it that should not be on a screen.
func (c *cli) settings() (value.Map, error) {
	settings, err := c.app.Config()
	settings.Mode, settings.Permissions.Mode = cmp.Or(settings.Mode, "internal"), cmp.Or(settings.Permissions.Mode, "default")
	return hideKeys(value.From(settings).(value.Map)), err
}

func hideKeys(settings value.Map) value.Map {
	for name, v := range settings.All() {
		if name == "api_key" || name == "password" || name == "env" || name == "headers" {
			settings = settings.With(name, "***")
		} else {
			settings = settings.With(name, hideInURLs(v))
		}
	}
	return settings
}

// hideInURLs hides what stands before an address's host, and the values of its query, where keys go too.
func hideInURLs(v any) any {
	switch v := v.(type) {
	case string:
		if strings.Contains(v, "://") {
			v = regexp.MustCompile(`://\S*@`).ReplaceAllString(v, "://***@")
			return regexp.MustCompile(`([?&][^\s=&]+=)[^\s&{][^\s&]*`).ReplaceAllString(v, "$1***")
		}
	case value.Map:
		return hideKeys(v)
	case []any:
		hidden := make([]any, len(v))
		for i, item := range v {
			hidden[i] = hideInURLs(item)
		}
		return hidden
	}
	return v
}

func writeSettings(out io.Writer, margin string, settings value.Map) {
	for name, v := range settings.All() {
		if inner, isMap := v.(value.Map); isMap {
			fmt.Fprintf(out, "%s%s:\n", margin, name)
			writeSettings(out, margin+"  ", inner)
		} else {
			_ = writeFields(out, margin, value.MapOf(name, v))
		}
	}
}

func (c *cli) doctor() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the set-up, and say how to mend it", Args: needs(0, 0),
		RunE: func(*cobra.Command, []string) error {
			found := c.app.Diagnose(c.ctx, c.workspace)
			err := c.print(found, func(out io.Writer, style term.Style) {
				for _, d := range found {
					mark := map[bool]term.Mark{true: term.Good, false: term.Bad}[d.OK]
					fmt.Fprintf(out, "%s %s: %s\n", style.Mark(mark), style.Paint(term.Bold, d.Subject), term.Safe(d.Detail))
				}
			})
			for _, d := range found {
				if !d.OK {
					return exitCode(exitFailed)
				}
			}
			return err
		},
	}
}
