// Package autostart has a program start when this user logs in, through systemd, the desktop, launchd or Windows. It needs no administrator.
package autostart

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"ax/internal/atomicfile"
	"ax/internal/text"
)

// Service is a program to start at login.
type Service struct {
	Desktop bool // it needs the screen, and is neither started now nor kept running
	Name    string
	Command []string
	Env     []string // NAME=value; Windows gives the user's own instead
}

// User is whose service it is.
type User struct {
	OS           string // as [runtime.GOOS] names it
	ID           int
	Home, Config string // their folders
}

// Me is the user of this process.
func Me() (User, error) {
	home, homeErr := os.UserHomeDir()
	config, configErr := os.UserConfigDir()
	return User{OS: runtime.GOOS, ID: os.Getuid(), Home: home, Config: config}, cmp.Or(homeErr, configErr)
}

// Registration is what installing a service writes and runs.
type Registration struct {
	File      string     `json:"file"` // or, on Windows, the value in the registry
	Content   string     `json:"content,omitempty"`
	Install   [][]string `json:"commands"`
	uninstall []string
	runValue  string
}

const (
	runKey       = `Software\Microsoft\Windows\CurrentVersion\Run`
	maxRunLength = 260
)

// For spells the service out for a user's system.
func (s Service) For(user User) (Registration, error) {
	if at := strings.IndexFunc(strings.Join(slices.Concat(s.Command, s.Env), ""), unicode.IsControl); at >= 0 {
		return Registration{}, errors.New("a path or a variable holds a control character, which a service cannot be given")
	}
	switch user.OS {
	case "linux":
		if s.Desktop {
			return Registration{File: filepath.Join(user.Config, "autostart", s.Name+".desktop"), Content: s.desktopEntry()}, nil
		}
		unit := s.Name + ".service"
		systemctl := func(args ...string) []string { return append([]string{"systemctl", "--user"}, args...) }
		return Registration{
			File: filepath.Join(user.Config, "systemd", "user", unit), Content: s.unit(),
			Install:   [][]string{systemctl("daemon-reload"), systemctl("enable", unit), systemctl("restart", unit)},
			uninstall: systemctl("disable", "--now", unit),
		}, nil
	case "darwin":
		label, domain := "local."+s.Name, fmt.Sprint("gui/", user.ID)
		file := filepath.Join(user.Home, "Library", "LaunchAgents", label+".plist")
		if s.Desktop {
			return Registration{File: file, Content: s.propertyList(label)}, nil
		}
		return Registration{
			File: file, Content: s.propertyList(label),
			Install:   [][]string{{"launchctl", "enable", domain + "/" + label}, {"launchctl", "bootstrap", domain, file}},
			uninstall: []string{"launchctl", "bootout", domain + "/" + label},
		}, nil
	case "windows":
		line := s.commandLine()
		if len(utf16.Encode([]rune(line))) > maxRunLength {
			return Registration{}, fmt.Errorf("Windows starts no command longer than %d characters at login: move ax to a shorter path", maxRunLength)
		}
		return Registration{File: `HKCU\` + runKey + `\` + s.Name, Content: line, runValue: s.Name}, nil
	}
	return Registration{}, fmt.Errorf("ax cannot install a service on %s", user.OS)
}

func (s Service) unit() string {
	quote := func(word string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(word) + `"`
	}
	command, environment := quote(s.Command[0]), ""
	for _, word := range s.Command[1:] {
		command += " " + quote(strings.ReplaceAll(word, "$", "$$"))
	}
	for _, variable := range s.Env {
		environment += "Environment=" + quote(variable) + "\n"
	}
	// With KillMode=mixed only ax gets the first signal, and so can let a command under way finish.
	return "[Unit]\nDescription=ax schedules and web workspace\n\n[Service]\nExecStart=" + command + "\n" + environment +
		"Restart=on-failure\nRestartSec=5\nKillMode=mixed\nOOMPolicy=continue\nTimeoutStopSec=30\n\n[Install]\nWantedBy=default.target\n"
}

func (s Service) desktopEntry() string {
	// An argument is escaped for its quotes, and then as the file's value.
	escape := strings.NewReplacer(`\`, `\\\\`, `"`, `\\"`, "`", "\\\\`", "$", `\\$`, "%", "%%")
	var line string
	for _, word := range s.Command {
		line += ` "` + escape.Replace(word) + `"`
	}
	return "[Desktop Entry]\nType=Application\nName=ax\nExec=" + line[1:] + "\n"
}

func (s Service) propertyList(label string) string {
	element := func(name, content string) string {
		var escaped strings.Builder
		_ = xml.EscapeText(&escaped, []byte(content))
		return "<" + name + ">" + escaped.String() + "</" + name + ">"
	}
	var arguments, environment string
	for _, word := range s.Command {
		arguments += element("string", word)
	}
	for _, variable := range s.Env {
		name, content, _ := strings.Cut(variable, "=")
		environment += element("key", name) + element("string", content)
	}
	life := "<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>\n  <key>ExitTimeOut</key><integer>30</integer>"
	if s.Desktop {
		life = "<key>ProcessType</key><string>Interactive</string>\n  <key>AbandonProcessGroup</key><true/>"
	}
	return xml.Header + `<plist version="1.0"><dict>
  <key>Label</key>` + element("string", label) + `
  <key>ProgramArguments</key><array>` + arguments + `</array>
  <key>EnvironmentVariables</key><dict>` + environment + `</dict>
  <key>RunAtLoad</key><true/>
  ` + life + `
</dict></plist>
`
}

// commandLine quotes for Windows, where a path holds no quote, but may end in the backslash that would escape one.
func (s Service) commandLine() string {
	words := slices.Clone(s.Command)
	for i, word := range words {
		if i == 0 || strings.Contains(word, " ") {
			words[i] = `"` + word + word[len(strings.TrimRight(word, `\`)):] + `"`
		}
	}
	return strings.Join(words, " ")
}

// Apply installs the service, in the place of an earlier one. If that fails, it leaves none.
func (r Registration) Apply(ctx context.Context) (err error) {
	if r.runValue != "" {
		return setRunValue(r.runValue, r.Content)
	}
	_, _ = r.Remove(ctx) // launchd takes no service that it has already
	err = atomicfile.Write(r.File, func(file io.Writer) error {
		_, err := io.WriteString(file, r.Content)
		return err
	})
	for i := 0; i < len(r.Install) && err == nil; i++ {
		err = run(ctx, r.Install[i])
	}
	if err != nil {
		_, _ = r.Remove(ctx)
	}
	return err
}

// Remove uninstalls the service, and reports whether there was one.
func (r Registration) Remove(ctx context.Context) (bool, error) {
	if r.runValue != "" {
		return removeRunValue(r.runValue)
	}
	if _, err := os.Stat(r.File); err != nil {
		return false, nil
	}
	if r.uninstall != nil {
		_ = run(ctx, r.uninstall) // it fails if the service is not loaded, and without its file it never will be
	}
	return true, os.Remove(r.File)
}

// Set has the desktop program start at login, or no longer. Doing either twice is no error.
func Set(on bool, program string, args ...string) error {
	var r Registration
	user, err := Me()
	if err == nil {
		r, err = Service{Desktop: true, Name: "ax-desktop", Command: append([]string{program}, args...)}.For(user)
	}
	if err == nil && on {
		err = r.Apply(context.Background())
	} else if err == nil {
		_, err = r.Remove(context.Background())
	}
	if err != nil {
		return fmt.Errorf("start at login was not changed: %w", err)
	}
	return nil
}

func run(ctx context.Context, command []string) error {
	output, err := exec.CommandContext(ctx, command[0], command[1:]...).CombinedOutput()
	if err != nil {
		said, _, _ := text.Decode(output)
		return fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, strings.TrimSpace(said))
	}
	return nil
}

// Detach starts a program that outlives this one and its terminal. exited gets how it ended.
func Detach(command []string) (exited <-chan error, err error) {
	process := exec.Command(command[0], command[1:]...)
	process.SysProcAttr = detached()
	if err := process.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- process.Wait() }()
	return ended, nil
}
