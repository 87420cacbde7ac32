// Package loop holds the small nodes that the agent's playbooks are made of. No model is offered them.
package loop

import (
	"context"

	"ax/engine/event"
	"ax/tools"
)

func node(name, description string) tools.Spec {
	return tools.Spec{Name: name, Description: description, Bucket: "engine", Effect: tools.Read}
}

// Tools lists the nodes.
func Tools() []*tools.Tool {
	return []*tools.Tool{
		tools.New(node("report", "Add a remark, or a gate's verdict, to the timeline."), report),
		tools.New(node("track_plan", "Find the numbered steps in a model's reply, and tick off those that its calls have done."), trackPlan),
		tools.New(node("promised_files", "Find the files that a task names, and whether it says to make or change them."), promisedFiles),
		tools.New(node("unsourced_figures", "List the figures in a text that match nothing in the sources."), unsourcedFigures),
	}
}

type reportArgs struct {
	Text    string `json:"text,omitempty" doc:"The remark, or the findings"`
	Gate    string `json:"gate,omitempty" doc:"The gate whose verdict this is"`
	Verdict string `json:"verdict" enum:"passed,found,repaired" default:"passed"`
}

func report(_ context.Context, call *tools.Call, args reportArgs) (*struct{}, error) {
	if args.Gate == "" {
		call.Emit(event.Event{Kind: event.Note, Text: args.Text})
	} else {
		call.Emit(event.Event{Kind: event.Verification, Gate: args.Gate, Detail: args.Verdict, Text: args.Text})
	}
	return &struct{}{}, nil
}
