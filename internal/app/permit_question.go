package app

import (
	"fmt"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/journal"
	"ax/internal/policy"
	"ax/tools"
)

// sealOf names what a person approves. If a link is turned elsewhere while the question waits, the answer no longer fits.
func sealOf(a attempt, decision policy.Decision) string {
	return journal.Hash(value.Encode(nil, []any{a.Tool, sealedArguments(a), value.From(decision.Paths), value.From(decision.Always), decision.By}))[:16]
}

func risk(effect tools.Effect) string {
	switch effect {
	case tools.Read:
		return "reads"
	case tools.Write:
		return "changes files"
	case tools.Network:
		return "uses the network"
	}
	return "dangerous: it can do whatever you can"
}

// ask words the question for a call. One that is bound to fail is not worth a person's time, and gives its error instead.
func (n nodes) ask(a attempt, decision policy.Decision) (*engine.Question, error) {
	var preview tools.Preview
	if a.preview != nil {
		var err error
		if preview, err = a.preview(); err != nil && n.mayRead(a) {
			return nil, err
		}
	}
	workspace := &tools.Call{Dir: n.header.Workspace}
	var lines []string
	for _, reason := range decision.Reasons {
		lines = append(lines, "Why: "+reason)
	}
	if a.Scope.Dir != workspace.Dir {
		lines = append(lines, "In: "+a.Scope.Dir)
	}
	for _, path := range decision.Paths {
		line := map[tools.Access]string{tools.Reading: "Reads: ", tools.Writing: "Writes: "}[path.Access] + path.Resolved
		if rel := workspace.Rel(path.Typed); tools.Follow(workspace.Dir) != workspace.Dir && (&tools.Call{Dir: tools.Follow(workspace.Dir)}).Rel(path.Resolved) == rel {
			path.Typed = path.Resolved // only the workspace itself is behind a link
		}
		if path.Typed != path.Resolved {
			line += " (where " + workspace.Rel(path.Typed) + " leads)"
		}
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if len(decision.Always) > 0 {
		lines = append(lines, "Always would allow, in this workspace: "+strings.Join(decision.Always, ", "))
	}
	seal := sealOf(a, decision)
	if a.Scope.ByModel && a.Scope.Env.Len() > 0 {
		a.shown = a.shown.With("env", a.Scope.Env)
	}
	n.audit(a, asked, decision.By, strings.Join(decision.Reasons, "; "))
	question := &engine.Question{
		Type: engine.Approval, Text: fmt.Sprintf("Allow %s (%s)?", a.Tool, risk(a.Effect)),
		Detail: strings.Join(append(lines, describe(a, preview)), "\n"), Always: decision.Always, Seal: seal,
	}
	return question, nil
}

// mayRead reports whether the model could read the call's files anyway, so that an error about them tells it nothing new.
func (n nodes) mayRead(a attempt) bool {
	request := policy.Request{Tool: "file_read", Effect: tools.Read, Scope: a.Scope, Chosen: true}
	for _, use := range a.Paths {
		request.Paths = append(request.Paths, tools.PathUse{Path: use.Path, Access: tools.Reading})
	}
	return n.policy().Decide(request).Verdict == policy.Allow
}

// describe says exactly what a call would do, and cuts nothing.
func describe(a attempt, preview tools.Preview) string {
	var parts []string
	if preview.Text != "" {
		parts = append(parts, preview.Text)
	}
	parts = append(parts, diffs(a.Scope.Dir, preview.Changes)...)
	if len(parts) > 0 {
		return strings.Join(parts, "\n")
	}
	for name, v := range a.shown.All() {
		text, _ := value.Text(v)
		parts = append(parts, name+": "+strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n  "))
	}
	return strings.Join(parts, "\n")
}
