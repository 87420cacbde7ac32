package policy

import (
	"strings"

	"ax/internal/git/layout"
	"ax/tools"
)

// original is the path in the user's checkout that one in a worktree stands for, so that every rule holds there too.
// It leaves any other as it is.
func (p *Policy) original(path string) string {
	place, ok := layout.Split(path)
	if !ok {
		return path
	}
	spelled := func(path string) string { return p.fold(strings.TrimSuffix(strings.ReplaceAll(path, `\`, "/"), "/")) }
	holds := func(outer, inner string) bool { return isUnderAny([]string{spelled(outer)}, spelled(inner)) }
	for _, resolve := range []func(string) string{strings.Clone, tools.Follow} {
		switch workspace := resolve(p.Workspace); {
		case holds(place.Tree(), workspace): // the run was started in it, and the checkout is outside
			return path
		case holds(workspace, place.Checkout), holds(place.Checkout, workspace) && layout.Shared(place.Tree()) != "":
			return place.Original()
		}
	}
	return path
}

// refuseCheckout keeps a model that works in a worktree from changing the user's own files.
func (j *judge) refuseCheckout(p Path) *Decision {
	path := p.Resolved
	if !j.ByModel() || p.Access != tools.Writing || p.role == operand {
		return nil
	}
	place, ok := layout.Split(j.Scope.Dir)
	if _, inWorktree := layout.Split(path); !ok || inWorktree || j.original(j.Scope.Dir) == j.Scope.Dir || !isUnderAny([]string{j.key(place.Checkout)}, j.key(path)) {
		return nil
	}
	return refusal("ax", "%s is in the user's checkout, and the work is in the worktree %s: use a relative path", path, j.Scope.Dir)
}

// runsUnconfined reports whether the call is one of a tool that runs a project's own code, where nothing can hold that.
func (j *judge) runsUnconfined() bool {
	tool := j.Registry[j.Tool]
	return tool != nil && tool.Bucket == "code" && j.Effect == tools.Dangerous && j.Internal && !j.Sandboxed()
}
