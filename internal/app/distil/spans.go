package distil

import (
	"fmt"
	"slices"
	"strings"

	"ax/dsl/value"
)

// plainSpans finds the inputs, the item at hand and the day of the run.
func (b *binder) plainSpans(text string) []span {
	spans := b.inputs.spans(text)
	for _, n := range b.item {
		if part, isText := n.value.(string); isText && len([]rune(part)) > 1 {
			for _, at := range occurrences(text, part) {
				spans = append(spans, span{at, at + len(part), n.expression})
			}
		}
	}
	started := b.call.task.run.Started.Local()
	for layout := range strings.SplitSeq("2006-01-02|20060102|2006.01.02|2006/01/02|2006. 1. 2.|January 2, 2006|Jan 2, 2006|2 January 2006|2006년 1월 2일|2006-01|January 2006|2006년 1월", "|") {
		day := started.Format(layout)
		if strings.Contains(b.request, day) || b.isDataDate(started.Format("2006-01")) {
			continue
		}
		for _, at := range occurrences(text, day) {
			// The month of another day is not the clock's.
			if after := strings.TrimLeft(text[at+len(day):], "- "); after == "" || !digits().MatchString(after[:1]) || strings.Contains(layout, "02") {
				spans = append(spans, span{at, at + len(day), fmt.Sprintf("run.started.Format(%q)", layout)})
			}
		}
	}
	return spans
}

// isDataDate reports whether a result other than the clock's holds a date, which may then have come from either.
func (b *binder) isDataDate(date string) bool {
	return slices.ContainsFunc(b.seen, func(c *call) bool { return !c.tellsTime() && c.role != listing && holds(c.data, date) })
}

func (c *call) tellsTime() bool {
	return c.name == "date_tool" || strings.HasPrefix(value.Field[string](c.args, "command")+" ", "date ")
}

// shortestCopy is the length from which a text that a result holds too is no coincidence.
const shortestCopy = 4

// textSpans finds the texts that are, whole, a field of a result.
func (b *binder) textSpans(text string) (spans []span) {
	for _, n := range b.values {
		part, _ := n.value.(string)
		expression := n.expression
		if trimmed := strings.TrimSpace(part); trimmed != part {
			part, expression = trimmed, "trim("+expression+")"
		}
		if len([]rune(part)) >= shortestCopy && !mentions(b.request, part) && !among(neutral, strings.ToLower(part)) {
			for _, at := range occurrences(text, part) {
				spans = append(spans, span{at, at + len(part), expression})
			}
		}
	}
	return spans
}

func (b *binder) figureSpans(text string) (spans []span) {
	for _, at := range digits().FindAllStringIndex(text, -1) {
		start, end := at[0], at[1]
		if strings.HasSuffix(text[:start], " -") || text[:start] == "-" {
			start--
		}
		typed := text[start:end]
		if strings.HasPrefix(text[end:], "%") {
			typed += "%"
		}
		if expression := b.figure(typed); expression != "" {
			spans = append(spans, span{start, end, expression})
		}
	}
	return spans
}

// figure is the expression for a number that only one thing in the results explains.
func (b *binder) figure(typed any) (expression string) {
	candidates := b.item
	// A short number, a year or one of the request's may be anything.
	written := strings.TrimSuffix(textOf(typed), "%")
	if len(strings.Trim(strings.NewReplacer(",", "", ".", "").Replace(written), "-")) >= 3 && !mentions(b.request, written) && (len(written) != 4 || !year().MatchString(written)) {
		candidates = slices.Concat(b.item, b.numbers())
	}
	name := ""
	for _, n := range candidates {
		s, ok := spell([]any{typed}, []any{n.value})
		switch {
		case !ok:
		case expression == "":
			expression, name = s.number(n.expression), n.name
		case n.name != name && !strings.HasPrefix(expression, "item"):
			return ""
		}
	}
	return expression
}

// numbers lists those that mean the same whatever the data: fields, the cells of an overall result, those of a row that the request names, and sums.
func (b *binder) numbers() []node {
	found := slices.Clone(b.values)
	var sums []node
	for _, t := range b.tables {
		query := value.Field[string](t.call.args, "query")
		isOverall := len(t.rows) == 1 && (t.call.name == "data_pivot" && t.call.args.Get("rows") == nil || query != "" && !mentions(query, "group by"))
		isAll := b.doubtOf(t.call) == ""
		for i, name := range t.columns {
			if t.call.isWide() {
				break
			}
			if isOverall {
				found = append(found, node{t.cell(t.expression+"[0]", i), name, t.rows[0][i], t.call})
			} else if sum, ok := t.sum(i); ok && len(t.rows) > 1 && isAll {
				sums = append(sums, node{fmt.Sprintf("sum(%s, %s)", t.expression, t.filled(i)), name, sum, t.call})
			}
			for _, row := range t.rows {
				if label, isText := row[0].(string); isText && i > 0 && len(value.Field[[]any](t.call.args, "rows")) == 1 && mentions(b.request, label) {
					owner := fmt.Sprintf("filter(%s, %s == %q)[0]", t.expression, t.cell("", 0), label)
					found = append(found, node{t.cell(owner, i), label + " " + name, row[i], t.call})
				}
			}
		}
	}
	return append(found, sums...)
}
