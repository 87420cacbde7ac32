package workflow

import (
	"context"
	"errors"

	"ax/dsl/value"
	"ax/tools"
	"ax/tools/loop"
)

// Delegation lists the tools by which an agent organises its work, and hands parts of it to others.
// Each is a read in itself: whatever a sub-agent goes on to call passes the same gate as any call.
func Delegation() []*tools.Tool {
	spec := func(name, description string) tools.Spec {
		return tools.Spec{Name: name, Description: description, Bucket: "workflow", Effect: tools.Read}
	}
	return []*tools.Tool{
		tools.New(spec("spawn_agent", "Give a self-contained task to a sub-agent with a fresh context, and get its report."), spawnAgent),
		tools.New(spec("ask_user", "Ask the user something that only they can know."), askUser),
		tools.New(spec("plan_update", "Show your plan, and which steps are done."), updatePlan),
	}
}

type spawnArgs struct {
	Role string `json:"role" enum:"research,document,verifier"`
	Task string `json:"task" doc:"all that it needs to know"`
}

type spawnResult struct {
	Text  string   `json:"text"`
	Files []string `json:"files"`
}

func spawnAgent(_ context.Context, call *tools.Call, args spawnArgs) (*spawnResult, error) {
	if call.Reply.Len() == 0 {
		return nil, &tools.Request{Playbook: "roles/" + args.Role, Inputs: value.MapOf("task", args.Task)}
	}
	var result spawnResult
	err := value.Into(call.Reply.Get("outputs"), &result)
	return &result, errors.Join(err, call.ChildError())
}

type askArgs struct {
	Question string   `json:"question"`
	Options  []string `json:"options,omitempty"`
}

type askResult struct {
	Text string `json:"text"`
}

func askUser(_ context.Context, call *tools.Call, args askArgs) (*askResult, error) {
	if call.Reply.Len() == 0 {
		return nil, &tools.Request{Question: args.Question, Options: args.Options}
	}
	text, err := value.Text(call.Reply.Get("answer"))
	return &askResult{text}, err
}

type updatedPlan struct {
	Text  string      `json:"text"`
	Steps []loop.Step `json:"steps"`
}

func updatePlan(_ context.Context, call *tools.Call, plan loop.Plan) (*updatedPlan, error) {
	plan.Show(call, true)
	return &updatedPlan{"The plan is shown to the user.", plan.Steps}, nil
}
