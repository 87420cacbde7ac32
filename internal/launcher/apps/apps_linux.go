package apps

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	words "mvdan.cc/sh/v3/shell"

	"ax/internal/desktop"
	"ax/internal/shell"
)

const extensions = ".desktop"

func folders() (list []string) {
	home, _ := os.UserHomeDir()
	own := cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local/share"))
	for _, data := range filepath.SplitList(own + ":" + cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share")) {
		if filepath.IsAbs(data) {
			list = append(list, filepath.Join(data, "applications"))
		}
	}
	return list
}

func packaged(context.Context) []App { return nil }

// entry is the main group of a .desktop file.
type entry map[string]string

func readEntry(path string) (entry, error) {
	data, err := os.ReadFile(path)
	e, group := entry{}, ""
	unescape := strings.NewReplacer(`\s`, " ", `\n`, "\n", `\t`, "\t", `\r`, "\r", `\\`, `\`)
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			group = line
		} else if key, text, ok := strings.Cut(line, "="); ok && group == "[Desktop Entry]" {
			e[strings.TrimSpace(key)] = unescape.Replace(strings.TrimSpace(text))
		}
	}
	return e, err
}

// local is a key's value in the user's language.
func (e entry) local(key string) string {
	locale, _, _ := strings.Cut(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")), ".")
	language, _, _ := strings.Cut(locale, "_")
	return cmp.Or(e[key+"["+locale+"]"], e[key+"["+language+"]"], e[key])
}

func (e entry) namesThisDesktop(key string) bool {
	return slices.ContainsFunc(strings.Split(os.Getenv("XDG_CURRENT_DESKTOP"), ":"), func(name string) bool {
		return name != "" && slices.Contains(strings.Split(e[key], ";"), name)
	})
}

func read(path string) (app App, shown bool) {
	e, err := readEntry(path)
	if err != nil || e["Type"] != "Application" || e["Exec"] == "" || e["Name"] == "" || e["Hidden"] == "true" || e["NoDisplay"] == "true" ||
		e["OnlyShowIn"] != "" && !e.namesThisDesktop("OnlyShowIn") || e.namesThisDesktop("NotShowIn") || e["TryExec"] != "" && !shell.Installed(e["TryExec"]) {
		return app, false
	}
	aliases := slices.Concat([]string{e["Name"], e["Name[ko]"], e.local("GenericName")}, strings.Split(e.local("Keywords"), ";"))
	return App{e.local("Name"), path, slices.DeleteFunc(aliases, func(alias string) bool { return alias == "" })}, true
}

// Launch starts an app, which then lives on by itself.
func Launch(ctx context.Context, target string) error {
	e, err := readEntry(target)
	if err != nil {
		return err
	}
	fields, err := words.Fields(e["Exec"], os.Getenv)
	var args []string
	for _, field := range fields {
		if len(field) != 2 || field[0] != '%' || field == "%%" { // a code for files, of which there are none
			args = append(args, strings.NewReplacer("%%", "%", "%f", "", "%u", "", "%c", e.local("Name"), "%k", target).Replace(field))
		}
	}
	if err != nil || len(args) == 0 {
		return fmt.Errorf("%s has no command that can be read in its Exec line", target)
	}
	if e["Terminal"] == "true" {
		args = append([]string{cmp.Or(os.Getenv("TERMINAL"), "x-terminal-emulator"), "-e"}, args...)
	}
	program := desktop.Program(args)
	home, _ := os.UserHomeDir()
	program.Dir = cmp.Or(e["Path"], home)
	return desktop.Start(ctx, program)
}
