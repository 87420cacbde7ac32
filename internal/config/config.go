// Package config reads and edits the user's config.yaml.
package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"ax/dsl"
	"ax/dsl/source"
	"ax/dsl/value"
	"ax/internal/model"
	"ax/internal/network"
	"ax/internal/text"
	"ax/tools/system"
)

// Config is config.yaml. None of it is required when a local Ollama is running.
type Config struct {
	Mode        string                    `json:"mode,omitempty" enum:"internal,external"`
	Model       string                    `json:"model,omitempty"`
	Providers   map[string]model.Provider `json:"providers,omitempty"`
	Permissions dsl.Permissions           `json:"permissions,omitempty"`
	Workspaces  map[string]Workspace      `json:"workspaces,omitempty"` // by absolute path, without links
	AllowHosts  []string                  `json:"allow_hosts,omitempty"`
	MCPServers  value.Map                 `json:"mcpServers,omitempty"`
	Mail        system.MailServer         `json:"mail,omitzero"`
	Retention   time.Duration             `json:"retention,omitempty"` // how long the daemon keeps a run; for ever by default
	Launcher    Launcher                  `json:"launcher,omitzero"`
	Tray        Tray                      `json:"tray,omitzero"`
}

func (c Config) hosts() []string { return c.AllowHosts }

// Home is the folder that holds all of the user's state.
func Home() (string, error) {
	if home := os.Getenv("AX_HOME"); home != "" {
		return filepath.Abs(home)
	}
	folder := os.UserConfigDir
	if runtime.GOOS == "windows" {
		folder = os.UserCacheDir // %LocalAppData%: journals must not roam
	}
	base, err := folder()
	if err != nil {
		return "", errors.New("there is no home folder to keep runs in: set AX_HOME")
	}
	return filepath.Join(base, "ax"), nil
}

// Path is where the configuration of a home is.
func Path(home string) string { return filepath.Join(home, "config.yaml") }

// Load reads the file at path. A missing file is an empty configuration.
func Load(path string) (Config, error) {
	content, err := read(path)
	if err != nil || content == "" {
		return Config{}, err
	}
	return parse[Config](path, content)
}

func read(path string) (string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, source.MaxSize+1))
	if err != nil {
		return "", err
	} else if len(data) > source.MaxSize {
		return "", fmt.Errorf("%s is larger than the limit of %d MB", path, source.MaxSize>>20)
	}
	return decodeText(path, data)
}

func decodeText(path string, data []byte) (string, error) {
	content, _, err := text.Decode(data)
	if err != nil {
		return "", &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return content, nil
}

func decode[T any](path string, data []byte) (settings T, err error) {
	content, err := decodeText(path, data)
	if err != nil || content == "" {
		return settings, err
	}
	return parse[T](path, content)
}

func parse[T any](path, content string) (config T, err error) {
	file := source.Parse(path, content)
	if file.Root != nil {
		err = value.Into(file.Value(file.Root, value.TypeFor[T](), "the configuration"), &config)
		checkRules(file)
	}
	if faults := file.Faults(); len(faults) > 0 {
		return *new(T), faults
	}
	if listing, ok := any(config).(interface{ hosts() []string }); ok && err == nil {
		if _, err = network.ParseHosts(listing.hosts()); err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	if user, ok := any(config).(Config); ok && err == nil {
		if err = user.Launcher.check(); err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	return config, err
}
