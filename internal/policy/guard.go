package policy

import (
	"cmp"
	"slices"

	"ax/engine/failure"
	"ax/tools"
)

// guard holds a running call to what was decided for it.
type guard struct {
	*judge
	approved bool     // by a person
	readable []string // the keys of the paths that the call named
	writable []string
}

// Guard is for a call that may run: one that was allowed, or that asked and was approved.
// It is nil if there is nothing to hold the call to.
func (d Decision) Guard() tools.Guard {
	g := &guard{judge: d.judge, approved: d.Verdict == Ask}
	if !g.ByModel() && len(g.deny)+len(g.ask) == 0 {
		return nil
	}
	for _, p := range g.paths {
		keys := []string{g.key(p.Typed), g.key(p.Resolved)}
		if g.readable = append(g.readable, keys...); p.Access == tools.Writing {
			g.writable = append(g.writable, keys...)
		}
	}
	return g
}

// Allow implements [tools.Guard].
func (g *guard) Allow(path string, access tools.Access) error {
	key := g.key(path)
	if g.onPath(g.deny, key, access) != nil {
		return g.refusePath(path, access).Err()
	}
	if refused := g.refuseText(path, false); refused != nil {
		return refused.Err()
	}
	named, concerns := g.readable, g.concernsOf(key, access)
	if access == tools.Writing && g.ByModel() {
		if named = g.writable; isYAML(key) && !slices.Contains(named, key) {
			concerns = append(concerns, scheduled)
		}
		if g.mode.readsOnly() {
			return failure.New(failure.Denied, "%s is refused: %s allows only reading", g.show(path), g.modeLabel())
		}
	}
	isNamed, isScript := isUnderAny(named, key), len(g.Scripts) > 0
	for _, concern := range concerns {
		wasShown := isNamed && slices.Contains(g.concerns, concern) || isScript && (concern == outside || concern == scheduled)
		if !g.approved || !wasShown {
			return failure.New(failure.Denied, "%s is refused (%s): name it outright in a call, so that the user can be asked", g.show(path), concern)
		}
	}
	if isNamed || isScript || access == tools.Reading && g.inside(key) {
		return nil
	}
	for _, l := range g.layers {
		if ground, n := g.allowPath(l, Path{Typed: path, Resolved: path, Access: access}); ground == "" {
			return failure.New(failure.Denied, "%s", n.reason)
		}
	}
	return nil
}

// AllowCommand implements [tools.CommandGuard].
func (g *guard) AllowCommand(dir string, args []string, private func(path string) bool) error {
	a := g.newAnalysis(dir)
	words := make([]word, len(args))
	for i, arg := range args {
		words[i] = word{text: arg, known: true}
	}
	a.run(nil, words)
	paths, complete, refused := g.locate(a.mentions)
	if refused = cmp.Or(g.refuseCall(a.commands), refused, g.refusePaths(paths)); refused != nil {
		return refused.Err()
	}
	if !g.ByModel() || g.approved || !slices.ContainsFunc(g.commands, func(c command) bool { return c.expands }) {
		return nil
	}
	if private != nil {
		paths = slices.DeleteFunc(paths, func(p Path) bool { return private(p.Resolved) })
	}
	return g.allowExpanded(a.commands, paths, complete)
}

// allowExpanded refuses what would have asked, had the script spelled it out.
func (g *guard) allowExpanded(commands []command, paths []Path, complete bool) error {
	expanded := *g.judge
	expanded.commands, expanded.paths, expanded.concerns = commands, paths, nil
	if expanded.findConcerns(); !complete {
		expanded.concerns = append(expanded.concerns, unchecked)
	}
	unmet, _ := expanded.weigh(nil)
	for _, n := range unmet {
		expanded.concerns = append(expanded.concerns, n.reason)
	}
	if len(expanded.concerns) > 0 {
		return failure.New(failure.Denied, "refused (%s): spell the command out, with no variable, so that the user can be asked", expanded.concerns[0])
	}
	return nil
}
