package mcp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/suggest"
	"ax/tools"
)

const mostFunctions = 5000

// Host is what a pool needs of a session.
type Host struct {
	Workspace string
	Folder    string // in which programs start
	Network   tools.Dialer
	// Expand fills in a setting's variables and secrets, and lists the credentials among them.
	Expand func(text string) (expanded string, hidden []string, err error)
	// Context is that of a listing, which no call is behind.
	Context func() context.Context
	// Found is told of each function when it is first looked up by name.
	Found func(Function) error
	// Permit has the last word on each call.
	Permit func(ctx context.Context, call *tools.Call, tool string) error
}

// Function is a server's tool, with all that is needed to check a playbook without the server.
type Function struct {
	Name        string    `json:"name"` // in the registry
	Server      string    `json:"server"`
	Function    string    `json:"function"`
	Description string    `json:"description"`
	Input       value.Map `json:"input"`
	Output      value.Map `json:"output,omitempty"`
	Local       bool      `json:"local,omitempty"`     // its server is a program on this computer
	ReadOnly    bool      `json:"read_only,omitempty"` // so its server says
}

// Pool is the servers of one session, each started when it is first needed. It implements [tools.Source].
type Pool struct {
	Host
	remotes []*remote

	mutex sync.Mutex
	found map[string]*tools.Tool
}

// NewPool takes an mcpServers block. It starts nothing, and a faulty entry fails only when it is used.
func NewPool(servers value.Map, host Host) *Pool {
	p := &Pool{Host: host, found: map[string]*tools.Tool{}}
	spelled := spellings(servers.Keys(), longestServer)
	for name, written := range servers.All() {
		if fields, _ := written.(value.Map); fields.Get("disabled") == true || fields.Get("enabled") == false {
			continue
		}
		r := &remote{pool: p, name: name, prefix: Prefix + spelled[name] + "_", written: written, turn: make(chan struct{}, 1)}
		r.functions = sync.OnceValues(r.list)
		p.remotes = append(p.remotes, r)
	}
	return p
}

// Recall makes known the functions that an earlier session found.
func (p *Pool) Recall(functions []Function) {
	for _, f := range functions {
		p.found[f.Name] = p.tool(f)
	}
}

// owner is the server with the longest prefix of a name, or nil.
func (p *Pool) owner(name string) (owner *remote) {
	for _, r := range p.remotes {
		if strings.HasPrefix(name, r.prefix) && (owner == nil || len(r.prefix) > len(owner.prefix)) {
			owner = r
		}
	}
	return owner
}

func (p *Pool) known(name string) *tools.Tool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.found[name]
}

// Find starts at most the one server that the name belongs to.
func (p *Pool) Find(name string) (*tools.Tool, error) {
	if tool := p.known(name); tool != nil {
		return tool, nil
	}
	var near []string
	owner := p.owner(name)
	if owner == nil {
		for _, r := range p.remotes {
			near = append(near, r.prefix)
		}
		return nil, failure.New(failure.Input, "unknown tool %q: the tools of the servers in mcpServers start with: %s", name, cmp.Or(strings.Join(near, ", "), "(there are none)"))
	}
	functions, err := owner.functions()
	if err != nil {
		return nil, err
	}
	for _, f := range functions {
		if near = append(near, f.Name); f.Name == name {
			return p.keep(f)
		}
	}
	return nil, failure.New(failure.Input, "unknown tool %q%s", name, suggest.Hint(name, near))
}

func (p *Pool) keep(f Function) (*tools.Tool, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.found[f.Name] == nil {
		if err := p.Found(f); err != nil {
			return nil, err
		}
		p.found[f.Name] = p.tool(f)
	}
	return p.found[f.Name], nil
}

// List starts all the servers, side by side. With the errors of some, it returns the tools of the others.
func (p *Pool) List() (all []*tools.Tool, err error) {
	var group sync.WaitGroup
	for _, r := range p.remotes {
		group.Go(func() { _, _ = r.functions() })
	}
	group.Wait()
	for _, r := range p.remotes {
		functions, failed := r.functions()
		err = errors.Join(err, failed)
		for _, f := range functions {
			all = append(all, p.tool(f))
		}
	}
	return all, err
}

// Each lists the servers one by one, with how many tools each has.
func (p *Pool) Each(yield func(server string, count int, err error)) {
	for _, r := range p.remotes {
		functions, err := r.functions()
		yield(r.name, len(functions), err)
	}
}

// Close ends the servers.
func (p *Pool) Close() {
	var group sync.WaitGroup
	for _, r := range p.remotes {
		group.Go(func() { r.disconnect(nil) })
	}
	group.Wait()
}

func (r *remote) list() ([]Function, error) {
	byName := map[string]*sdk.Tool{}
	var names []string
	err := r.use(r.pool.Context(), func(e entry) time.Duration { return e.start }, func(ctx context.Context, session *sdk.ClientSession) error {
		if offered := session.InitializeResult().Capabilities; offered != nil && offered.Tools == nil {
			return nil
		}
		for tool, err := range session.Tools(ctx, nil) {
			if err != nil {
				return err
			}
			if byName[tool.Name], names = tool, append(names, tool.Name); len(names) > mostFunctions {
				return failure.New(failure.Limit, "it lists more than %d tools", mostFunctions)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	spelled := spellings(names, longestName-len(r.prefix))
	functions := make([]Function, len(names))
	written, _ := r.written.(value.Map)
	for i, name := range names {
		listed := byName[name]
		f := Function{Name: r.prefix + spelled[name], Server: r.name, Function: name, Description: cmp.Or(listed.Description, listed.Title)}
		if r.pool.owner(f.Name) != r { // the server git's hub_search, beside a server git_hub
			f.Name = r.prefix + hashOf(name)
		}
		f.Local, f.ReadOnly = written.Get("command") != nil, listed.Annotations != nil && listed.Annotations.ReadOnlyHint
		f.Input, _ = fromWire(listed.InputSchema).(value.Map)
		f.Output, _ = fromWire(listed.OutputSchema).(value.Map)
		functions[i] = f
	}
	return functions, nil
}
