package dsl

import (
	"strings"

	"go.yaml.in/yaml/v3"

	"ax/internal/lazy"
)

// lookalike is text such as {{ inputs.x }} or ${inputs.x}, which other tools
// would fill in, and which here would reach a command or a model as it stands.
type lookalike struct {
	node        *yaml.Node
	offset      int
	table, name string
}

var lookalikePattern = lazy.Regexp(`(?:^|[^$])(\{\{|\$\{)\s*(inputs|vars|states)\.([\w\x{80}-\x{10FFFF}]+)`)

func (p *parser) noteLookalikes(t *Template) {
	for i, part := range t.parts {
		if !strings.Contains(part, "{{") && !strings.Contains(part, "${") {
			continue
		}
		for _, at := range lookalikePattern().FindAllStringSubmatchIndex(part, -1) {
			p.lookalikes = append(p.lookalikes, lookalike{t.node, t.starts[i] + at[2], part[at[4]:at[5]], part[at[6]:at[7]]})
		}
	}
}

// reportLookalikes passes over names that the playbook does not have, as they belong to a template of another tool's.
func (p *parser) reportLookalikes(book *Playbook) {
	for _, l := range p.lookalikes {
		if l.table == "inputs" && book.Inputs.Field(l.name) != nil || l.table == "vars" && book.Vars.Entry(l.name) != nil || l.table == "states" && p.stateNames[l.name] {
			p.Report(p.Within(l.node, l.offset), `this is plain text: an expression is written ${{ %s.%s }}. If the text is meant, write its first { as ${{ "{" }}`, l.table, l.name)
		}
	}
}
