// Package mcp speaks the Model Context Protocol: as a client of the user's servers, and as a server of playbooks.
package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ax/dsl/value"
)

const (
	startTimeout = time.Minute // npx may have to install the server first
	callTimeout  = 5 * time.Minute
	// depthVariable counts the ax processes above a server, which may itself be ax.
	depthVariable = "AX_MCP_DEPTH"
	mostDepth     = 3
)

// entry is a server as other clients write it. Keys that only they know are ignored.
type entry struct {
	Type      string            `json:"type,omitempty"`
	Command   string            `json:"command,omitempty"`
	Args      []string          `json:"args,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
	Cwd       string            `json:"cwd,omitempty"`
	URL       string            `json:"url,omitempty"`
	ServerURL string            `json:"serverUrl,omitempty"`
	HTTPURL   string            `json:"httpUrl,omitempty"`
	Headers   map[string]string `json:"headers,omitempty"`
	Timeout   any               `json:"timeout,omitempty"`

	start, call time.Duration
}

func readEntry(written any, expand func(string) (string, error)) (e entry, err error) {
	shape := value.TypeFor[entry]()
	shape.Elem = value.AnyType
	valid, err := shape.Coerce(written)
	if err == nil {
		err = value.Into(valid, &e)
	}
	fill := func(text string) string {
		filled, failed := expand(text)
		err = cmp.Or(err, failed)
		return filled
	}
	e.Command, e.Cwd, e.URL = fill(e.Command), fill(e.Cwd), fill(cmp.Or(e.URL, e.ServerURL, e.HTTPURL))
	for i := range e.Args {
		e.Args[i] = fill(e.Args[i])
	}
	for _, pairs := range []map[string]string{e.Env, e.Headers} {
		for name, text := range pairs {
			pairs[name] = fill(text)
		}
	}
	if err == nil && (e.Command == "") == (e.URL == "") {
		err = errors.New("it needs either a command or a url")
	}
	return e, cmp.Or(err, e.readTimeout())
}

// readTimeout takes a bare number as the clients that write one do: seconds up to an hour, and else milliseconds.
func (e *entry) readTimeout() (err error) {
	switch given := e.Timeout.(type) {
	case nil:
		e.start, e.call = startTimeout, callTimeout
		return nil
	case int:
		if e.call = time.Duration(given) * time.Second; e.call > time.Hour {
			e.call /= 1000
		}
	case string:
		e.call, err = value.ParseDuration(given)
	}
	if e.start = e.call; err != nil || e.call <= 0 {
		return fmt.Errorf("timeout: %s is not a duration such as 90s", value.Describe(e.Timeout))
	}
	return nil
}

func (e entry) isSSE() bool {
	path, _, _ := strings.Cut(e.URL, "?")
	return strings.EqualFold(e.Type, "sse") || e.Type == "" && strings.HasSuffix(strings.TrimRight(path, "/"), "/sse")
}

// commandLine starts ./ paths at the workspace, in which the server itself does not start.
func (e entry) commandLine(workspace string) []string {
	words := append([]string{e.Command}, e.Args...)
	for i, word := range words {
		if first, _, _ := strings.Cut(filepath.ToSlash(word), "/"); e.Cwd == "" && (first == "." || first == "..") {
			words[i] = filepath.Join(workspace, word)
		}
	}
	return words
}

// inheritedNames are what programs need to run, find their files and pass a company's proxy.
const inheritedNames = "PATH HOME USER LOGNAME SHELL TERM LANG LANGUAGE LC_ALL LC_CTYPE TZ TMPDIR TMP TEMP DISPLAY WAYLAND_DISPLAY " +
	"XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_RUNTIME_DIR JAVA_HOME " +
	"HTTP_PROXY HTTPS_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE NPM_CONFIG_REGISTRY PIP_INDEX_URL UV_INDEX_URL UV_DEFAULT_INDEX " +
	"APPDATA LOCALAPPDATA COMSPEC HOMEDRIVE HOMEPATH OS PATHEXT PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) SYSTEMDRIVE SYSTEMROOT USERNAME USERPROFILE WINDIR " +
	"AX_HOME AX_EXTRA_POLICY AX_CHOSEN_BY_MODEL"

func inherited() []string {
	names := strings.Fields(inheritedNames)
	return slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return !slices.Contains(names, strings.ToUpper(name))
	})
}
