package dsl

import (
	"fmt"
	"slices"
	"strings"

	"ax/dsl/source"
)

type edgeKind int

const (
	chosen  edgeKind = iota // by an entry of next
	onward                  // to the following state, as nothing said otherwise
	skipped                 // by if or once
	failed                  // by on_error
)

// edge is one way from a state to another. The node after the last state is the end.
type edge struct {
	from, to int
	kind     edgeKind
	tests    []Rule // the entries of next that were evaluated on the way
}

// flowGraph is what can follow what in one machine.
type flowGraph struct {
	states  []*State
	out, in [][]edge
	catches bool // some state has on_error

	// Searches go backwards from a reader, and remember what they prove, so
	// that a long machine is not walked again for each of its states.
	follows, alwaysFollows map[[2]int]bool
}

func newFlowGraph(m *Machine) *flowGraph {
	nodes := len(m.States) + 1
	g := &flowGraph{states: m.States, out: make([][]edge, nodes), in: make([][]edge, nodes), follows: map[[2]int]bool{}, alwaysFollows: map[[2]int]bool{}}
	for _, s := range m.States {
		g.catches = g.catches || s.Continue || s.OnError != nil
		for _, e := range s.edges() {
			g.out[e.from], g.in[e.to] = append(g.out[e.from], e), append(g.in[e.to], e)
		}
	}
	return g
}

func (s *State) edges() []edge {
	var edges []edge
	if (s.If != nil || s.Once != nil) && s.ForEach == nil {
		edges = append(edges, edge{from: s.index, to: s.index + 1, kind: skipped})
	}
	if s.OnError != nil {
		edges = append(edges, edge{from: s.index, to: s.OnError.Index, kind: failed})
	}
	if s.Action == Fail && !s.Continue && s.ForEach == nil {
		return edges
	}
	for i, rule := range s.Next {
		if edges = append(edges, edge{s.index, rule.To.Index, chosen, s.Next[:i+1]}); rule.If == nil {
			return edges
		}
	}
	return append(edges, edge{s.index, s.index + 1, onward, s.Next})
}

// spread marks the nodes that can be reached from the seeds along the edges that follow accepts.
func (g *flowGraph) spread(seeds []int, backwards bool, follow func(edge) bool) []bool {
	marked := make([]bool, len(g.out))
	for len(seeds) > 0 {
		node := seeds[len(seeds)-1]
		if seeds = seeds[:len(seeds)-1]; marked[node] {
			continue
		}
		marked[node] = true
		edges := g.out[node]
		if backwards {
			edges = g.in[node]
		}
		for _, e := range edges {
			if follow(e) {
				seeds = append(seeds, e.from+e.to-node)
			}
		}
	}
	return marked
}

func (g *flowGraph) report(file *source.File) {
	anyEdge := func(edge) bool { return true }
	exits := []int{len(g.states)}
	for _, s := range g.states {
		if s.mayEndInFail() {
			exits = append(exits, s.index)
		}
	}
	reached := g.spread([]int{0}, false, anyEdge)
	onSuccess := g.spread([]int{0}, false, func(e edge) bool { return e.kind != failed })
	leaves := g.spread(exits, true, anyEdge)
	ends := g.spread([]int{len(g.states)}, true, anyEdge)
	for i, s := range g.states {
		if s.Doomed = !onSuccess[i] && !ends[i]; !reached[i] {
			file.Report(s.Pos, "the state %q is unreachable: nothing leads to it", s.Name)
			continue
		}
		for _, e := range g.out[i] {
			if e.to <= i && !leaves[i] {
				file.Report(s.Pos, "this cycle has no way out: %s; give it a next with an if", g.cycle(e))
				break
			}
		}
		if failing := g.handledBy(s); failing != nil && onSuccess[i-1] && g.fallsInto(s) {
			previous := g.states[i-1]
			file.Report(previous.Pos, "when %q succeeds or is skipped it falls through into %q, the error handler of %q: end it with next: end (or next: %[2]s, if that is meant)",
				previous.Name, s.Name, failing.Name)
		}
	}
}

// mayEndInFail reports whether the author has given a way out through a fail state here.
func (s *State) mayEndInFail() bool {
	if s.Continue || s.OnError != nil {
		return false
	}
	return s.Action == Fail || s.Inner != nil && slices.ContainsFunc(s.Inner.States, (*State).mayEndInFail)
}

func (g *flowGraph) cycle(back edge) string {
	path := []string{g.states[back.to].Name}
	if back.from > back.to+1 {
		path = append(path, "…")
	}
	if back.from > back.to {
		path = append(path, g.states[back.from].Name)
	}
	return strings.Join(append(path, path[0]), " → ")
}

// handledBy returns an earlier state whose on_error names handler. A jump back is a retry, not a handler.
func (g *flowGraph) handledBy(handler *State) *State {
	for _, e := range g.in[handler.index] {
		if e.kind == failed && e.from < e.to && handler.If == nil {
			return g.states[e.from]
		}
	}
	return nil
}

func (g *flowGraph) fallsInto(s *State) bool {
	edges := g.out[s.index-1]
	return !slices.ContainsFunc(edges, func(e edge) bool { return e.to == s.index && e.kind == chosen && e.tests[len(e.tests)-1].If == nil }) &&
		slices.ContainsFunc(edges, func(e edge) bool { return e.kind == onward || e.kind == skipped })
}

// canPrecede reports whether any path leads from target to reader.
func (g *flowGraph) canPrecede(target, reader int) bool {
	seen := map[int]bool{}
	for queue := []int{reader}; len(queue) > 0; queue = queue[1:] {
		for _, e := range g.in[queue[0]] {
			if e.from == target || g.follows[[2]int{target, e.from}] {
				g.follows[[2]int{target, reader}] = true
				return true
			}
			if !seen[e.from] {
				seen[e.from], queue = true, append(queue, e.from)
			}
		}
	}
	// An unreachable reader has its own fault.
	return reader != 0 && !seen[0]
}

// wayAround describes a path from the start to reader on which target gets no result, or returns "".
func (g *flowGraph) wayAround(target, reader int) string {
	type visit struct {
		node int
		way  string
	}
	seen := map[int]bool{reader: true}
	for queue := []visit{{reader, "this is first reached"}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.node == 0 {
			return at.way
		}
		for _, e := range g.in[at.node] {
			switch {
			case e.from == target && e.kind == skipped:
				return "it is skipped"
			case e.from == target, seen[e.from], g.alwaysFollows[[2]int{target, e.from}], e.tested(g.states[target]):
				continue
			}
			way := at.way
			if e.from < target && target < e.to {
				way = g.describe(e)
			}
			seen[e.from], queue = true, append(queue, visit{e.from, way})
		}
	}
	for node := range seen {
		g.alwaysFollows[[2]int{target, node}] = true
	}
	return ""
}

// tested reports whether the author chose this edge by looking at target, or by target's own condition.
func (e edge) tested(target *State) bool {
	return slices.ContainsFunc(e.tests, func(rule Rule) bool {
		return rule.If != nil && (rule.If.mentions(target.Name) || target.If != nil && rule.If.Source() == target.If.Source())
	})
}

func (g *flowGraph) describe(e edge) string {
	to := endTarget
	if e.to < len(g.states) {
		to = g.states[e.to].Name
	}
	if e.kind == failed {
		return fmt.Sprintf("%q fails and goes to %q", g.states[e.from].Name, to)
	}
	return fmt.Sprintf("%q goes to %q", g.states[e.from].Name, to)
}
