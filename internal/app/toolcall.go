package app

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
	"ax/engine/failure"
	"ax/internal/llm"
	"ax/internal/suggest"
	"ax/tools"
	"ax/tools/loop"
)

const (
	toolCall   = "tool_call"
	toolSearch = "tool_search"
	resultRead = "result_read"
)

type chosenCall struct {
	ID        string    `json:"id,omitempty"`
	Name      string    `json:"name"`
	Arguments value.Map `json:"arguments,omitempty"`
	Problem   string    `json:"problem,omitempty"`
}

type toolCallArgs struct {
	Call    chosenCall `json:"call" doc:"One of the calls that model_turn returned"`
	Offered []string   `json:"offered" doc:"The tools that the model may use"`
	Tokens  int        `json:"tokens,omitempty" doc:"The most that text may take; result_read has the rest"`
	Written []string   `json:"written,omitempty" doc:"The files written so far, to learn which of them it removes"`
	Data    bool       `json:"data,omitempty" doc:"Give the tool's typed result too"`
}

type toolCallResult struct {
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	OK      bool     `json:"ok"`
	Refused bool     `json:"refused" doc:"By a rule, the mode or a person"`
	Reads   bool     `json:"reads" doc:"It was to change nothing"`
	Changed bool     `json:"changed" doc:"It was more than a read, and ran"`
	Text    string   `json:"text" doc:"The result or the error, as the model is told it"`
	Tokens  int      `json:"tokens" doc:"The size of text"`
	Files   []string `json:"files" doc:"The files that it wrote"`
	Removed []string `json:"removed" doc:"Those of written that it removed or moved away"`
	Left    string   `json:"left" doc:"The folder that it worked in, if it gives another as dir"`
	Data    any      `json:"data,omitempty"`
	directions
}

// directions are the fields by which a built-in tool's result speaks to the loop.
type directions struct {
	Tools  []string    `json:"tools" doc:"To offer from now on"`
	Images []string    `json:"images" doc:"To show the model"`
	Steps  []loop.Step `json:"steps" doc:"The model's plan"`
	Dir    string      `json:"dir" doc:"To work in from now on"`
	Plan   any         `json:"plan" doc:"Of a document, for its gate"`
}

// directors are the tools whose results may hold directions, with the field that does.
var directors = map[string]string{
	toolSearch: "tools", "image_read": "images", "plan_update": "steps", "document_plan": "plan",
	"enter_worktree": "dir", "exit_worktree": "dir",
}

// performedBySession stands for the function of a node that [nodes.Perform] carries out itself.
func performedBySession[A, R any](context.Context, *tools.Call, A) (*R, error) {
	return nil, errors.New("this node works only as a state of a playbook")
}

func toolCallTool() *tools.Tool {
	return tools.New(tools.Spec{
		Name: toolCall, Bucket: "engine", Effect: tools.Dangerous,
		Description: "Run one call that a model chose, under the permissions. A call that fails or is refused gives a result that says so.",
	}, performedBySession[toolCallArgs, toolCallResult])
}

// modelsCall is the one gate through which a model's calls pass.
func (n nodes) modelsCall(ctx context.Context, call *tools.Call, effect engine.Effect) engine.Outcome {
	var args toolCallArgs
	valid, err := n.Registry[toolCall].Validate(effect.Args)
	if err = errors.Join(err, value.Into(valid, &args)); err != nil {
		return outcomeOf(nil, err)
	}
	chosen := args.Call
	shown := event.Event{Kind: event.ToolCall, Detail: chosen.Name, Text: brief(chosen.Arguments)}
	result := toolCallResult{ID: chosen.ID, Name: chosen.Name}

	wanted, err := n.admit(chosen, args.Offered)
	if err == nil {
		err = inventedFolder(wanted)
	}
	if err == nil {
		var approval *engine.Question
		if approval, err = n.permitChoice(ctx, call, effect, wanted.tool, wanted.arguments); approval != nil {
			return engine.Outcome{Ask: approval}
		}
	}
	var output any
	if err == nil {
		call.Emit(shown)
		began, diff := time.Now(), diffOf(ctx, call, wanted)
		if output, err = n.runChosen(ctx, call, wanted, args, &result); err == nil {
			shown.Diff, shown.Files = diff, result.Files
		}
		shown.Elapsed = time.Since(began)
	}
	if _, asks := errors.AsType[*tools.Request](err); asks || err != nil && ctx.Err() != nil {
		return outcomeOf(nil, err)
	}
	shown.Kind, shown.Error = event.ToolResult, failure.Of(err)
	call.Emit(shown)
	result.OK, result.Refused, result.Text = err == nil, err != nil && shown.Error.Kind == failure.Denied, n.secrets.MaskText(forModel(n.secrets.Mask(output), err))
	result.Reads = wanted.tool != nil && wanted.tool.EffectFor(wanted.arguments) == tools.Read
	if args.Data {
		result.Data = output
	}
	if result.Tokens = llm.EstimateTokens(result.Text); args.Tokens > 0 && result.Tokens > args.Tokens && chosen.Name != resultRead {
		if result.Text, err = n.Clip(result.Text, args.Tokens); err != nil {
			return outcomeOf(nil, err)
		}
		result.Tokens, result.Tools = args.Tokens, append(result.Tools, resultRead)
	}
	return outcomeOf(value.From(result), nil)
}

// runChosen runs an admitted call, and notes in result what the loop must know of it.
func (n nodes) runChosen(ctx context.Context, call *tools.Call, wanted admitted, args toolCallArgs, result *toolCallResult) (output any, err error) {
	tool, arguments := wanted.tool, wanted.arguments
	if effect := tool.EffectFor(arguments); effect != tools.Read {
		changes := watchChanges(call, effect == tools.Dangerous, args.Written)
		output, err = tool.Run(ctx, call, arguments)
		result.Changed = true
		result.Files, result.Removed = changes(err != nil)
	} else if read := n.early.take(call.Dir, args.Call); read != nil {
		output, err = read()
	} else {
		output, err = tool.Run(ctx, call, arguments)
	}
	fields, _ := output.(value.Map)
	if field, directs := directors[tool.Name]; directs && err == nil {
		err = value.Into(value.MapOf(field, fields.Get(field)), &result.directions)
		if result.Dir != "" {
			result.Left = filepath.ToSlash(call.Dir)
		}
	}
	if tool.Name == "spawn_agent" || tool.Name == "playbook" { // what a child wrote is its parent's work too
		err = errors.Join(err, value.Into(fields.Get("files"), &result.Files))
		result.Changed = len(result.Files) > 0
	}
	return output, err
}

// Skipped gives a model's call a result, or the model would take it for not run, and make it again.
func (n nodes) Skipped(effect engine.Effect) any {
	if effect.Name != toolCall {
		return nil
	}
	var args toolCallArgs
	_ = value.Into(effect.Args, &args) // they were read once already, when the call started
	return value.From(toolCallResult{
		ID: args.Call.ID, Name: args.Call.Name, Changed: true, Files: n.mayHaveWritten(effect.Scope.Dir, args),
		Text: "This call was interrupted, and may have taken effect. The user chose to go on without repeating it.",
	})
}

// mayHaveWritten lists the files that an interrupted call was to write, so that the gates see them.
func (n nodes) mayHaveWritten(dir string, args toolCallArgs) (files []string) {
	wanted, err := n.admit(args.Call, args.Offered)
	if err != nil {
		return nil
	}
	folder := &tools.Call{Dir: dir}
	for _, use := range wanted.tool.Paths(wanted.arguments) {
		if info, err := folder.Stat(use.Path); use.Access == tools.Writing && err == nil && info.Mode().IsRegular() {
			files = append(files, folder.Rel(use.Path))
		}
	}
	return files
}

// admitted is a call of a real tool, with arguments that fit.
type admitted struct {
	tool      *tools.Tool
	arguments value.Map
}

// admit takes a call of a tool that the model was offered, or could have loaded with tool_search.
func (n nodes) admit(chosen chosenCall, offered []string) (admitted, error) {
	isOffered := slices.Contains(offered, chosen.Name)
	var tool *tools.Tool
	if isOffered || slices.Contains(offered, toolSearch) {
		tool, _ = n.Registry.Find(chosen.Name)
	}
	if tool == nil || !isOffered && tool.Bucket == "engine" {
		return admitted{}, failure.New(failure.Input, "there is no tool %q%s", chosen.Name, suggest.Hint(chosen.Name, offered))
	}
	if chosen.Problem != "" {
		return admitted{}, failure.New(failure.Input, "%s", chosen.Problem)
	}
	arguments, err := tool.Validate(chosen.Arguments)
	return admitted{tool, arguments}, err
}

// inventedFolder catches /home/user/notes.txt for notes.txt, a habit of small models that is not worth a person's time.
func inventedFolder(wanted admitted) error {
	for _, use := range wanted.tool.Paths(wanted.arguments) {
		rest, found := strings.CutPrefix(use.Path, "/home/user/")
		if !found {
			rest, found = strings.CutPrefix(use.Path, "/path/to/")
		}
		if _, err := os.Stat(strings.TrimSuffix(use.Path, rest)); found && err != nil {
			return failure.New(failure.Input, "there is no such folder: write the path as %q", rest)
		}
	}
	return nil
}

// forModel words a call's outcome: its text if it has one, and otherwise JSON.
func forModel(output any, err error) string {
	result, _ := output.(value.Map)
	text, hasText := result.Get("text").(string)
	if !hasText && output != nil {
		var textErr error
		if text, textErr = value.Text(output); textErr != nil {
			text = textErr.Error()
		}
	}
	if err != nil {
		return strings.TrimSpace("Error: " + err.Error() + "\n" + text)
	}
	if text == "" {
		return "(empty)"
	}
	return text
}
