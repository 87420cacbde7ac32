package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"ax/internal/config"
	"ax/internal/journal"
	"ax/internal/mcp"
	"ax/internal/policy"
	"ax/internal/shell"
	"ax/tools"
	"ax/tools/system"
)

// functionRecord holds an MCP tool that the run knows, so that a resume can check and replay without its server.
const functionRecord journal.Kind = "mcp_tool"

// outside is what a session has running beside its steps: MCP servers and background processes.
type outside struct {
	system  system.Session
	servers *mcp.Pool // nil if there are none

	mutex     sync.Mutex
	ctx       context.Context
	recording bool
	unsaved   []mcp.Function
}

func (s *Session) addOutsideTools() {
	s.outside.system.Mail, s.outside.system.Denied = s.mailServer, s.deniedFor
	for _, tool := range s.outside.system.Tools() {
		s.Registry[tool.Name] = tool
	}
	if s.config.MCPServers.Len() > 0 {
		s.mountServers()
	}
}

func (s *Session) mountServers() {
	s.outside.servers = mcp.NewPool(s.config.MCPServers, mcp.Host{
		Workspace: s.header.Workspace, Folder: filepath.Join(s.app.Home, "mcp"), Network: s.network,
		Expand: s.expand, Context: s.outside.context, Found: s.saveFunction,
		Permit: func(ctx context.Context, call *tools.Call, tool string) error {
			return s.denied(ctx, call, policy.Request{Tool: tool, Effect: tools.Dangerous})
		},
	})
	s.Registry.Mount(mcp.Prefix, s.outside.servers)
}

// Under makes the end of ctx break off a wait for an MCP server's list of tools.
func (s *Session) Under(ctx context.Context) {
	s.outside.mutex.Lock()
	defer s.outside.mutex.Unlock()
	s.outside.ctx = ctx
}

func (o *outside) context() context.Context {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return cmp.Or(o.ctx, context.Background())
}

// Close ends the session's MCP servers and background processes. The end of a run does that by itself.
func (s *Session) Close() {
	if s.outside.system.Close(); s.outside.servers != nil {
		s.outside.servers.Close()
	}
}

// recordFunctions is for when the journal is open. Until then, what is found waits.
func (s *Session) recordFunctions() (err error) {
	s.outside.mutex.Lock()
	defer s.outside.mutex.Unlock()
	s.outside.recording = true
	for _, f := range s.outside.unsaved {
		err = cmp.Or(err, s.record(functionRecord, f))
	}
	return err
}

func (s *Session) saveFunction(f mcp.Function) error {
	s.outside.mutex.Lock()
	defer s.outside.mutex.Unlock()
	if s.outside.recording {
		return s.record(functionRecord, f)
	}
	s.outside.unsaved = append(s.outside.unsaved, f)
	return nil
}

// recallFunctions keeps them through --reload too, which is about the playbooks.
func (s *Session) recallFunctions(records []journal.Record) error {
	var functions []mcp.Function
	for _, r := range records {
		if r.Kind == functionRecord {
			functions = append(functions, mcp.Function{})
			if err := r.Into(&functions[len(functions)-1]); err != nil {
				return err
			}
		}
	}
	if len(functions) > 0 {
		s.mountServers() // config.yaml may have none by now
		s.outside.servers.Recall(functions)
	}
	return nil
}

// expand fills in a setting of config.yaml, and lists the credentials that went into it.
func (s *Session) expand(text string) (expanded string, hidden []string, err error) {
	expanded, err = config.Expand(text, func(isSecret bool, name string) (found string, err error) {
		switch found = os.Getenv(name); {
		case isSecret:
			found, err = s.secrets.Value(name)
		case name == "workspaceFolder":
			return s.header.Workspace, nil
		}
		if found != "" && (isSecret || len(shell.WithoutCredentials([]string{name + "=" + found})) == 0) {
			hidden = append(hidden, found)
		}
		return found, err
	})
	return expanded, hidden, err
}

func (s *Session) mailServer() (server system.MailServer, err error) {
	server = s.config.Mail
	for _, setting := range []*string{&server.Host, &server.User, &server.Password, &server.From} {
		if *setting, _, err = s.expand(*setting); err != nil {
			return server, fmt.Errorf("mail in config.yaml: %w", err)
		}
	}
	return server, nil
}

// diagnoseServers starts each server, and ends it.
func (s *Session) diagnoseServers(ctx context.Context, note func(subject, detail string, err error)) {
	if s.outside.servers == nil {
		return
	}
	s.Under(ctx)
	defer s.Close()
	s.outside.servers.Each(func(server string, count int, err error) {
		note("MCP server "+server, fmt.Sprint(count, " tools"), err)
	})
}
