package app

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/failure"
	"ax/tools"
)

type permits struct{}

// permitStep judges a step that a playbook spells out. If settled, the outcome stands in for the step's.
func (n nodes) permitStep(context.Context, *tools.Call, engine.Effect) (outcome engine.Outcome, settled bool) {
	return outcome, false
}

// permitChoice judges a call that a model chose. It may run if there is neither a question nor an error.
func (n nodes) permitChoice(_ context.Context, call *tools.Call, effect engine.Effect, tool *tools.Tool, arguments value.Map) (*engine.Question, error) {
	if effect.Answer.Len() == 0 && !n.readsInside(call, tool, arguments) {
		detail, _ := value.Text(arguments)
		return &engine.Question{Type: engine.Approval, Text: fmt.Sprintf("Allow %s (%s)?", tool.Name, tool.Effect), Detail: detail}, nil
	}
	if effect.Answer.Get("answer") == "no" {
		return nil, failure.New(failure.Denied, "the user refused this call. %s", effect.Answer.Get("reason"))
	}
	return nil, nil
}

func (n nodes) readsInside(call *tools.Call, tool *tools.Tool, arguments value.Map) bool {
	workspace, err := filepath.EvalSymlinks(n.header.Workspace)
	if err != nil || tool.Effect != tools.Read {
		return false
	}
	for _, path := range append(tool.Paths(arguments), tools.PathUse{Path: "."}) {
		resolved, err := call.RealPath(path.Path)
		if err != nil {
			resolved = strings.Replace(call.Abs(path.Path), n.header.Workspace, workspace, 1)
		}
		if inside, err := filepath.Rel(workspace, resolved); err != nil || !filepath.IsLocal(inside) {
			return false
		}
	}
	return true
}
