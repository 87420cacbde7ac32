package dsl

import (
	"slices"
	"sync"

	"ax/dsl/value"
)

// key is a word of the language, with what an editor says of it.
type key struct{ name, doc string }

var playbookKeys = []key{
	{"name", "What lists and the launcher show"},
	{"description", "What the playbook does"},
	{"inputs", "Values given when the playbook is played"},
	{"vars", "Variables and their initial values"},
	{"env", "Environment variables for every state"},
	{"model", "The model for every state, as PROVIDER/MODEL"},
	{"permissions", "What a model may call"},
	{"limits", "Bounds on the whole run, children included"},
	{"triggers", "When the playbook starts by itself"},
	{"states", "The machine: it starts at the first state"},
	{"finally", "A second machine, run after success, failure and cancellation"},
	{"outputs", "The run's result"},
}

var actionKeys = []key{
	{"run", "A POSIX shell script, the same on every OS"},
	{"tool", "The name of a tool; its arguments go in with"},
	{"llm", "A prompt for one model call"},
	{"agent", "A task for the agent loop"},
	{"playbook", "The name or path of a child playbook; its inputs go in with"},
	{"value", "Computes a value"},
	{"set", "Assigns declared vars, all at once"},
	{"ask", "A question for a person"},
	{"wait", "A durable timer, such as 90s, 2h or 3d"},
	{"parallel", "States that run side by side"},
	{"states", "A nested machine"},
	{"fail", "Fails with this message"},
}

var modifierKeys = []key{
	{"with", "The action's arguments"},
	{"stdin", "The text that a run script reads"},
	{"if", "When false, the state is skipped"},
	{"for_each", "Runs the state once for each item of a list"},
	{"as", "Another name for item"},
	{"concurrency", "How many items run at a time"},
	{"retry", "More tries after a failure"},
	{"timeout", "The limit of one try"},
	{"verify", "Checks that must pass for the state to succeed"},
	{"repairs", "How often a model is sent the findings to repair; 2 by default"},
	{"on_error", "The state to go to on failure, or continue"},
	{"next", "The state to go to, or a list of {if, to}"},
	{"dir", "The working folder for the state and all under it"},
	{"env", "Environment variables for the state and all under it"},
	{"model", "The model for the state and all under it"},
	{"permissions", "Narrows what a model may call under this state"},
	{"once", "Skips the state if a run already did it for this key"},
	{"idempotent", "The state may run again, unasked, after a crash"},
}

var inputKeys = []key{
	{"type", "How a given value is read; string by default"},
	{"default", "The value when none is given"},
	{"optional", "It may be left out, and is then nil"},
	{"enum", "The only values allowed"},
	{"description", "What a person who is asked for it sees"},
}

var triggerKeys = []key{
	{"schedule", "Five cron fields, or a word such as @daily"},
	{"watch", "A pattern of files whose change starts a run"},
	{"webhook", "The name under which a request starts a run"},
	{"hotkey", "A key, such as Ctrl+Alt+R"},
	{"timezone", "The schedule's zone, such as Asia/Seoul"},
	{"missed", "What becomes of a firing while ax was not running"},
	{"overlap", "What becomes of a firing while the last run is still at work"},
	{"with", "The inputs"},
}

var retryKeys = []key{
	{"times", "How many more tries"},
	{"delay", "The wait before the next try"},
	{"backoff", "What each wait is multiplied by"},
	{"if", "Tries again only when this is true"},
}

var checkKeys = []key{
	{"run", "Passes if the script exits with 0"},
	{"file", "Passes if the file opens, is whole, and has no placeholder left"},
	{"review", "Passes if a separate model finds these criteria met"},
	{"playbook", "Passes if that playbook succeeds with no findings"},
	{"with", "The arguments of run or playbook"},
}

var ruleKeys = []key{
	{"if", "When this entry matches; without it, always"},
	{"to", "The state to go to, or end"},
}

func names(groups ...[]key) []string {
	var list []string
	for _, k := range slices.Concat(groups...) {
		list = append(list, k.name)
	}
	return list
}

var stateKeyNames = sync.OnceValue(func() []string { return names(actionKeys, modifierKeys) })

var inputKinds = []string{"string", "int", "number", "bool", "path", "date", "list", "object"}

// The arguments and results of the actions that are not tools.
type (
	runArgs struct {
		Stdin string `json:"stdin,omitempty" doc:"The text that the script reads"`
	}
	runResult struct {
		Stdout     string `json:"stdout"`
		Stderr     string `json:"stderr"`
		ExitCode   int    `json:"exit_code"`
		StdoutFile string `json:"stdout_file,omitempty"`
		StderrFile string `json:"stderr_file,omitempty"`
	}
	llmArgs struct {
		Model        string    `json:"model,omitempty" doc:"PROVIDER/MODEL"`
		System       string    `json:"system,omitempty" doc:"Standing instructions"`
		Schema       value.Map `json:"schema,omitempty" doc:"A JSON Schema that the answer must match; the answer is then in data"`
		Files        []string  `json:"files,omitempty" path:"read" doc:"Text files and images to show the model"`
		Temperature  float64   `json:"temperature,omitempty"`
		MaxTokens    int       `json:"max_tokens,omitempty" doc:"The longest answer"`
		Conversation string    `json:"conversation,omitempty" doc:"The conversation of an earlier state, to go on with"`
	}
	llmResult struct {
		Text         string `json:"text"`
		Conversation string `json:"conversation"`
	}
	agentArgs struct {
		llmArgs
		Tab           string   `json:"tab,omitempty" doc:"chat, cowork or code (the default)"`
		Tools         []string `json:"tools,omitempty" doc:"The tools to offer, in place of the tab's"`
		Profile       string   `json:"profile,omitempty" doc:"strict, balanced, reasoning or document"`
		MaxIterations int      `json:"max_iterations,omitempty" doc:"25 by default, 200 at most"`
	}
	agentResult struct {
		llmResult
		Files      []string `json:"files"`
		Iterations int      `json:"iterations"`
	}
	failArgs struct {
		Kind   string `json:"kind,omitempty" doc:"The error.kind, in place of fail"`
		Result any    `json:"result,omitempty" doc:"What the playbook gives its caller all the same"`
	}
	askArgs struct {
		Options []any  `json:"options,omitempty" doc:"The answers to choose from"`
		Type    string `json:"type,omitempty" enum:"string,int,number,bool,path,date,list,object"`
		Default any    `json:"default,omitempty" doc:"Pre-filled, and never taken without the person"`
	}
)

// argsOf is the type of with, for the actions that have a fixed one.
var argsOf = map[Action]func() *value.Type{
	Run:   sync.OnceValue(value.TypeFor[runArgs]),
	LLM:   sync.OnceValue(value.TypeFor[llmArgs]),
	Agent: sync.OnceValue(value.TypeFor[agentArgs]),
	Ask:   sync.OnceValue(value.TypeFor[askArgs]),
	Fail: sync.OnceValue(func() *value.Type {
		args := value.TypeFor[failArgs]()
		args.Field("kind").Type = errorType().Field("kind").Type
		return args
	}),
}

// Args is the type of an action's with. It is nil for tools and playbooks, which each have their own.
func (a Action) Args() *value.Type {
	if args := argsOf[a]; args != nil {
		return args()
	}
	return nil
}

var runResultType = sync.OnceValue(value.TypeFor[runResult])
