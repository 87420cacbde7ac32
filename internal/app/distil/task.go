package distil

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
	"ax/tools"
)

// task is one request, with what the agent did about it.
type task struct {
	run       *app.Recording
	request   string // with the words that steered it, and the answers to its questions
	template  string // the request as its author wrote it, if it is a playbook's
	options   value.Map
	dir       string
	calls     []*call
	answer    string
	refusals  int
	isEarlier bool     // see [message]
	reviewed  bool     // a reviewer passed the work
	checks    []string // the tools by which the gate built and tested it
	grants    []string // rules for just the calls that the person let through
	untold    string   // why the calls do not tell the whole story, if they do not
}

// role is what a call is for.
type role int

const (
	listing role = iota // finds out which files there are
	reading
	acting
)

// call is one that a model chose, or a value that its task was given.
type call struct {
	task   *task
	name   string
	tool   *tools.Tool // nil if it is no built-in tool
	args   value.Map
	role   role
	failed bool
	data   any      // the result, as far as the model was shown it
	reads  []string // paths
	files  []string // those that it wrote

	ref     string    // the expression for its result, with a mark where its state's name will go
	with    value.Map // the arguments, as templates
	each    string    // the list that it runs over, if it stands for several calls
	members []*call   // those calls
	open    []string  // the arguments that only a model can write
	why     string    // what could not be traced
	verify  []any
	isEcho  bool // it reads back what an earlier call wrote
	kept    bool
	sources []*call  // for the model that writes the open arguments
	made    []string // the templates of the files that it writes
}

const (
	attached  = "$attached" // stands for a file that came with the request
	given     = "$given"    // for a value that a playbook put into it
	lost      = "$lost"     // for what the model saw in a run that cannot be read
	answering = "$answer"   // for the agent's last words

	bookkeeping = " tool_search plan_update result_read memory_search memory_save memory_forget skill_load checkpoint condense playbook_check document_check syntax_check "
	listers     = " glob folder_map project_info "
	// unrepeatable tools keep state in the agent's run, or do work whose calls are not the agent's own.
	unrepeatable = " spawn_agent document_plan document_assemble enter_worktree exit_worktree process_start process_output process_stop "
)

// among looks a word up in a list that has a space on either side of each.
func among(list, word string) bool { return strings.Contains(list, " "+word+" ") }

func isAgent(step *app.Step) bool {
	return step.Kind == app.ChildStep && step.Implied && strings.HasPrefix(step.Name, dsl.TabPrefix)
}

// isMessage reports whether a run only handed its input to an agent, as a message of a chat does.
func isMessage(run *app.Recording) bool {
	states := run.Playbook.Main.States
	last := states[len(states)-1]
	if last.Action != dsl.Agent || len(last.Verify) > 0 || len(states) > 1 && run.Ref != "do" {
		return false
	}
	return wholeInput().MatchString(last.Body.Source()) && slices.ContainsFunc(run.Steps, isAgent)
}

// newTask reads an agent's step, and those of its repairs.
func newTask(run *app.Recording, steps []*app.Step) *task {
	first := steps[0]
	t := &task{run: run, request: value.Field[string](first.Args, "task"), dir: first.Scope.Dir}
	t.options = value.MapOf("tab", strings.TrimPrefix(first.Name, dsl.TabPrefix))
	for name, v := range value.Field[value.Map](first.Args, "options").All() {
		if v != nil && name != "conversation" {
			t.options = t.options.With(name, v)
		}
	}
	for _, file := range value.Field[[]any](t.options, "files") {
		name := t.relative(textOf(file))
		t.calls = append(t.calls, &call{task: t, name: attached, role: reading, args: value.MapOf("path", name), reads: []string{name}})
	}
	for _, step := range steps {
		t.gather(step.Inner, false)
		result, _ := step.Value.(value.Map)
		t.answer = value.Field[string](result, "text")
	}
	return t
}

func (t *task) gather(steps []*app.Step, inGate bool) {
	for _, step := range steps {
		result, _ := step.Value.(value.Map)
		switch {
		case step.Kind == app.ChildStep && step.Name == dsl.ReviewGate:
			t.reviewed = true
		case step.Kind == app.ChildStep:
			t.gather(step.Inner, inGate || strings.HasPrefix(step.Name, "gates/"))
		case step.Name == "steering":
			for _, message := range value.Field[[]any](result, "messages") {
				t.request += "\n" + textOf(message)
			}
		case step.Name == "tool_call":
			t.take(step, result, inGate)
		}
	}
}

func (t *task) take(step *app.Step, result value.Map, inGate bool) {
	chosen, text := value.Field[value.Map](step.Args, "call"), value.Field[string](result, "text")
	c := &call{task: t, name: value.Field[string](chosen, "name"), args: value.Field[value.Map](chosen, "arguments"), failed: result.Get("ok") != true}
	c.tool = t.run.Registry[c.name]
	_ = value.Into(result.Get("files"), &c.files) // a list of paths
	changed := result.Get("changed") == true
	if result.Get("refused") == true {
		t.refusals++
		return
	}
	c.normalize()
	t.grant(c, step, changed)
	switch {
	case inGate:
		if !c.failed && !slices.Contains(t.checks, c.name) {
			t.checks = append(t.checks, c.name)
		}
		return
	case among(bookkeeping, c.name):
		return
	case c.name == "ask_user" && !c.failed:
		t.request += "\n" + value.Field[string](c.args, "question") + " " + text
		return
	case c.failed && len(c.files) > 0:
		t.untold = "a call of " + c.name + " failed after it had changed " + c.files[0]
	case c.failed && c.name != "process":
		return // its error told the model nothing of the data
	case among(unrepeatable, c.name):
		t.untold = "it works through " + c.name
	}
	c.role, c.data = c.roleOf(changed), c.shown(text)
	t.calls = append(t.calls, c)
}

// normalize gives the arguments their declared types, and paths the form that results have.
func (c *call) normalize() {
	if c.tool == nil {
		return
	}
	valid, err := c.tool.Validate(c.args)
	if err != nil {
		return
	}
	var args value.Builder
	for _, field := range c.tool.Args().Fields {
		if v := valid.Get(field.Name); c.args.Get(field.Name) != nil && !value.Equal(v, field.Default) {
			if name, isText := v.(string); isText && field.Type.Kind == value.Path {
				v = c.task.relative(name)
			} else if value.KindOf(v) == value.Duration {
				v = c.args.Get(field.Name)
			}
			args.Set(field.Name, v)
		}
	}
	c.args = args.Map()
	for _, use := range c.tool.Paths(valid) {
		if use.Access == tools.Reading {
			c.reads = append(c.reads, c.task.relative(use.Path))
		}
	}
}

func (t *task) relative(name string) string {
	if filepath.IsAbs(name) {
		return (&tools.Call{Dir: t.dir}).Rel(name)
	}
	return path.Clean(filepath.ToSlash(name))
}

func (c *call) roleOf(changed bool) role {
	method := strings.ToUpper(value.Field[string](c.args, "method"))
	hasBody := cmp.Or(c.args.Get("json") != nil, c.args.Get("form") != nil, c.args.Get("body") != nil)
	switch {
	case len(c.files) > 0 || c.name == "playbook":
		return acting
	case c.name == "process":
		return commandRole(value.Field[string](c.args, "command"))
	case among(listers, c.name):
		return listing
	case c.name == "web_fetch", c.name == "http_tool" && (method == "GET" || method == "" && !hasBody), !changed:
		return reading
	}
	return acting
}

// shown reads a result back from what the model was told: its text if it has one, and otherwise JSON.
func (c *call) shown(text string) any {
	if c.tool == nil || c.tool.Result().Field("text") != nil {
		return value.MapOf("text", text)
	}
	if data, err := value.ParseJSON([]byte(text)); err == nil {
		return data
	}
	return text // it was cut short, so nothing can be traced to it
}

// grant notes a rule for a call that a person approved, or that ran under a mode that was chosen for this run.
func (t *task) grant(c *call, step *app.Step, changed bool) {
	approved := slices.ContainsFunc(step.Inner, func(inner *app.Step) bool { return inner.Question.Type == engine.Approval })
	own := t.run.Playbook.Permissions
	if !approved && (!changed || t.run.Options.Permissions == "" && own == nil) {
		return
	}
	// No rule can say which message, request or MCP call was approved, so those are asked again.
	if c.tool == nil || c.tool.Effect == tools.Network {
		return
	}
	valid, err := c.tool.Validate(c.args)
	if err != nil {
		return
	}
	patterns := c.tool.Commands(valid)
	if len(patterns) == 0 && c.tool.Subject == nil {
		for _, use := range c.tool.Paths(valid) {
			if name := t.relative(use.Path); name != "." && (use.Access == tools.Writing || !changed) {
				patterns = append(patterns, name)
			}
		}
	}
	if c.name == "build_run" || c.name == "test_loop" {
		t.allow(c.name)
		return
	}
	for _, pattern := range patterns {
		// What a rule would read as more than itself is left to be asked again.
		if pattern != "" && !strings.ContainsAny(pattern, "*?[{\n;&|<>$`()\\~#") {
			t.allow(c.name + "@" + pattern)
		}
	}
}

func (t *task) allow(rule string) {
	if !slices.Contains(t.grants, rule) {
		t.grants = append(t.grants, rule)
	}
}

func (t *task) acts() bool {
	return slices.ContainsFunc(t.calls, func(c *call) bool { return c.role == acting && !c.failed })
}

// informs reports whether the result told the model something of the world.
func (c *call) informs() bool {
	result, _ := c.data.(value.Map)
	return c.role != acting || c.tool == nil || c.tool.Effect != tools.Write || result.Get("rows") != nil
}

// replaces reports whether the call writes its file from nothing.
func (c *call) replaces() bool {
	return c.name == "file_write" && c.args.Get("append") != true || strings.HasSuffix(c.name, "_create") && c.name != "dir_create"
}

func (c *call) edits() bool { return strings.HasSuffix(c.name, "_edit") || c.name == "file_patch" }

func (c *call) path() string { return value.Field[string](c.args, "path") }

func textOf(v any) string {
	text, _ := value.Text(v)
	return text
}
