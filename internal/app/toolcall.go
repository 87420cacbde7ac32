package app

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
	"ax/engine/failure"
	"ax/internal/suggest"
	"ax/tools"
)

const toolCall = "tool_call"

type chosenCall struct {
	ID        string    `json:"id,omitempty"`
	Name      string    `json:"name"`
	Arguments value.Map `json:"arguments,omitempty"`
	Problem   string    `json:"problem,omitempty"`
}

type toolCallArgs struct {
	Call    chosenCall `json:"call" doc:"One of the calls that model_turn returned"`
	Offered []string   `json:"offered" doc:"The tools that the model may use"`
}

type toolCallResult struct {
	ID    string   `json:"id"`
	Name  string   `json:"name"`
	OK    bool     `json:"ok"`
	Text  string   `json:"text" doc:"The result or the error, as the model is told it"`
	Files []string `json:"files" doc:"The files that it wrote"`
}

// toolCallNode declares tool_call. The session performs it itself, since it may have to ask first.
func (s *Session) toolCallNode() *tools.Tool {
	return tools.New(tools.Spec{
		Name: toolCall, Bucket: "engine", Effect: tools.Dangerous,
		Description: "Run one call that a model chose, under the permissions. A call that fails or is refused gives a result that says so.",
	}, func(context.Context, *tools.Call, toolCallArgs) (*toolCallResult, error) {
		return nil, errors.New("a model cannot call tool_call")
	})
}

// modelsCall is the one gate through which a model's calls pass.
func (n nodes) modelsCall(ctx context.Context, call *tools.Call, effect engine.Effect) engine.Outcome {
	var args toolCallArgs
	valid, err := n.Registry[toolCall].Validate(effect.Args)
	if err != nil {
		return outcomeOf(nil, err)
	}
	if err := value.Into(valid, &args); err != nil {
		return outcomeOf(nil, err)
	}
	chosen := args.Call
	shown := event.Event{Kind: event.ToolCall, Detail: chosen.Name, Text: brief(chosen.Arguments)}
	result := toolCallResult{ID: chosen.ID, Name: chosen.Name}

	tool, arguments, err := n.admit(args)
	if err == nil {
		var approval *engine.Question
		if approval, err = n.permitChoice(ctx, call, effect, tool, arguments); approval != nil {
			return engine.Outcome{Ask: approval}
		}
	}
	var output any
	if err == nil {
		call.Emit(shown)
		began := time.Now()
		output, err = tool.Run(ctx, call, arguments)
		shown.Elapsed = time.Since(began)
	}
	if err != nil && ctx.Err() != nil {
		return outcomeOf(nil, err)
	}
	if result.OK, result.Text = err == nil, forModel(output, err); result.OK {
		for _, path := range tool.Paths(arguments) {
			if path.Access == "write" {
				result.Files = append(result.Files, call.Rel(path.Path))
			}
		}
	}
	shown.Kind, shown.Error = event.ToolResult, failure.Of(err)
	call.Emit(shown)
	return outcomeOf(value.From(result), nil)
}

// Skipped gives a model's call a result, or the model would take it for not run, and make it again.
func (nodes) Skipped(effect engine.Effect) any {
	if effect.Name != toolCall {
		return nil
	}
	chosen := value.Field[value.Map](effect.Args, "call")
	return value.From(toolCallResult{
		ID: value.Field[string](chosen, "id"), Name: value.Field[string](chosen, "name"),
		Text: "This call was interrupted, and may have taken effect. The user chose to go on without repeating it.",
	})
}

// admit checks that the model named a tool that it was offered, with arguments that fit.
func (n nodes) admit(args toolCallArgs) (*tools.Tool, value.Map, error) {
	chosen := args.Call
	if !slices.Contains(args.Offered, chosen.Name) {
		return nil, value.Map{}, failure.New(failure.Input, "there is no tool %q%s", chosen.Name, suggest.Hint(chosen.Name, args.Offered))
	}
	if chosen.Problem != "" {
		return nil, value.Map{}, failure.New(failure.Input, "%s", chosen.Problem)
	}
	tool, err := n.Registry.Find(chosen.Name)
	if err != nil {
		return nil, value.Map{}, err
	}
	arguments, err := tool.Validate(chosen.Arguments)
	return tool, arguments, err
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
