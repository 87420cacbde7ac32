package dsl

// Diagram is a machine as nodes and edges, for a user interface to lay out.
type Diagram struct {
	Nodes    []DiagramNode `json:"nodes"`
	Parallel bool          `json:"parallel,omitempty"` // the nodes are branches, and have no edges
}

// DiagramNode is a state.
type DiagramNode struct {
	Name     string        `json:"name"`
	Path     string        `json:"path"` // see [State.Path]
	Action   Action        `json:"action"`
	Summary  string        `json:"summary,omitempty"`
	Line     int           `json:"line"`
	ForEach  bool          `json:"for_each,omitempty"`
	Verified bool          `json:"verified,omitempty"`
	Edges    []DiagramEdge `json:"edges,omitempty"`
	Inner    *Diagram      `json:"inner,omitempty"`
}

// DiagramEdge leads to a node of the same machine, or past the last one to the end.
type DiagramEdge struct {
	To   int    `json:"to"`
	Kind string `json:"kind"`         // next, skipped or error
	If   string `json:"if,omitempty"` // as it is written
}

// Diagram describes a machine. It is nil for none.
func (m *Machine) Diagram() *Diagram {
	if m == nil {
		return nil
	}
	d := &Diagram{Parallel: m.Parallel}
	for _, s := range m.States {
		node := DiagramNode{
			Name: s.Name, Path: s.Path(), Action: s.Action, Summary: s.Summary(), Line: s.Pos.Line,
			ForEach: s.ForEach != nil, Verified: len(s.Verify) > 0, Inner: s.Inner.Diagram(),
		}
		if !m.Parallel {
			for _, e := range s.edges() {
				node.Edges = append(node.Edges, e.drawn())
			}
		}
		d.Nodes = append(d.Nodes, node)
	}
	return d
}

func (e edge) drawn() DiagramEdge {
	switch {
	case e.kind == failed:
		return DiagramEdge{To: e.to, Kind: "error"}
	case e.kind == skipped:
		return DiagramEdge{To: e.to, Kind: "skipped"}
	case e.kind == chosen && e.tests[len(e.tests)-1].If != nil:
		return DiagramEdge{To: e.to, Kind: "next", If: e.tests[len(e.tests)-1].If.Source()}
	}
	return DiagramEdge{To: e.to, Kind: "next"}
}
