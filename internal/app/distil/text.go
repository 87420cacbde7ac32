package distil

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ax/dsl/value"
	"ax/internal/figure"
)

var (
	bullet   = pattern(`^\s*[-*+] `)
	ruleLine = pattern(`^[\s|:-]*-[\s|:-]*$`)
	caption  = pattern("^(#+ |```|(title|type): )")
	digits   = pattern(`\d+(?:,\d{3})*(?:\.\d+)?`)
)

// line is a line of text, read as the row of a table.
type line struct {
	lead, separator string
	cells           []any
}

func splitLine(text string) (l line) {
	text = strings.TrimRight(text, " \r")
	if strings.HasPrefix(text, "|") {
		l.lead, l.separator, text = "| ", "|", strings.TrimSuffix(text[1:], "|")
	} else {
		l.lead = bullet().FindString(text)
		text = text[len(l.lead):]
		separators := []string{"\t", ": ", " - ", ", ", ",", "\n"} // no line has the last
		l.separator = separators[slices.IndexFunc(separators, func(s string) bool { return strings.Contains(text+"\n", s) })]
	}
	for cell := range strings.SplitSeq(text, l.separator) {
		l.cells = append(l.cells, strings.TrimSpace(cell))
	}
	return l
}

func (l line) isLike(other line) bool {
	return l.lead == other.lead && l.separator == other.separator && len(l.cells) == len(other.cells) && (len(l.cells) > 1 || other.cells[0] != "")
}

// frame is what stands before, between and after the cells.
func (l line) frame() (lead, between, tail string) {
	if l.separator == "|" {
		return l.lead, " | ", " |"
	}
	return l.lead, l.separator, ""
}

// content makes a template of a text that a model wrote, or says what in it cannot be traced.
func (b *binder) content(text string) (template, why string) {
	if !b.hasRead() || mentions(b.request, strings.TrimSpace(text)) {
		template, rest := fill(text, b.plainSpans(text))
		return template, b.isUndated(rest)
	}
	for _, n := range b.values { // a whole result, with at most a frame around it
		whole, _ := n.value.(string)
		if whole = strings.TrimSpace(whole); strings.Contains(whole, "\n") && strings.Contains(text, whole) {
			before, after, _ := strings.Cut(text, whole)
			before, whyBefore := b.lines(before)
			after, whyAfter := b.lines(after)
			return before + hole("trim("+n.expression+")") + after, cmp.Or(whyBefore, whyAfter)
		}
	}
	return b.lines(text)
}

func (b *binder) lines(text string) (template, why string) {
	lines := strings.Split(text, "\n")
	var done []string
	for i := 0; i < len(lines) && why == ""; {
		block := []line{splitLine(lines[i])}
		for i+len(block) < len(lines) && !caption().MatchString(lines[i]) && lines[i] != "" {
			next := lines[i+len(block)]
			if !block[0].isLike(splitLine(next)) || caption().MatchString(next) {
				break
			}
			block = append(block, splitLine(next))
		}
		own := lines[i : i+len(block)]
		i += len(block)
		if traced := b.block(own, block); traced != nil {
			done = append(done, traced...)
			continue
		}
		for j := 0; j < len(own) && why == ""; j++ {
			isHeader := j+1 < len(own) && ruleLine().MatchString(own[j+1])
			template, why = b.sentence(own[j], isHeader || caption().MatchString(own[j]))
			done = append(done, template)
		}
	}
	return strings.Join(done, "\n"), why
}

// block traces lines that are alike to the rows of a table. Up to two of them may be its header.
func (b *binder) block(own []string, block []line) []string {
	for skipped := range min(3, len(block)) {
		var header []string
		var typed [][]any
		if skipped > 0 {
			header = texts(block[0].cells)
		}
		for _, l := range block[skipped:] {
			typed = append(typed, l.cells)
		}
		if len(typed) == 1 && len(typed[0]) == 1 && block[0].lead == "" {
			continue // a lone value is no list
		}
		for _, t := range b.tables {
			proof := t.prove(b.request, header, typed)
			if proof == nil || t.call.isWide() || !b.affixesFit(proof) || b.isLabel(strings.Join(own[:skipped], " ")) != "" {
				continue
			}
			lines := texts(literal(value.From(own[:skipped])).([]any))
			return append(lines, proof.lines(block[0], typed[len(typed)-1])...)
		}
	}
	return nil
}

func (p *copied) lines(model line, last []any) []string {
	lead, between, tail := model.frame()
	var cells []string
	for _, c := range p.typed {
		cells = append(cells, c.text(model.separator))
	}
	row := strings.Join(cells, " + "+strconv.Quote(between)+" + ")
	if lead != "" {
		row = strconv.Quote(lead) + " + " + row
	}
	if tail != "" {
		row += " + " + strconv.Quote(tail)
	}
	lines := []string{hole(fmt.Sprintf(`join(map(%s, %s), "\n")`, p.list, row))}
	if !p.isTotal {
		return lines
	}
	for j, c := range p.totals {
		if cells[j] = escape(textOf(last[j])); c.cell != "" {
			cells[j], _ = fill(c.prefix+c.suffix, []span{{len(c.prefix), len(c.prefix), c.number(c.cell)}})
		}
	}
	return append(lines, lead+strings.Join(cells, between)+tail)
}

// sentence traces one line. A label may have any words that are not the data's; a sentence only those of the request.
func (b *binder) sentence(text string, isLabel bool) (template, why string) {
	template, rest := fill(text, slices.Concat(b.plainSpans(text), b.textSpans(text), b.figureSpans(text)))
	if isLabel || !b.hasRead() {
		return template, b.isLabel(rest)
	}
	if why := b.isLabel(rest); why != "" {
		return template, why
	}
	for _, word := range stems(rest) {
		if !b.isFamiliar(word) {
			return template, fmt.Sprintf("%q is the model's own wording of what it read", value.Shorten(strings.TrimSpace(text), 60))
		}
	}
	return template, ""
}

// isLabel says why a text may not stay as it is, or else is empty.
func (b *binder) isLabel(text string) (why string) {
	if !b.hasRead() {
		return cmp.Or(b.isUndated(text), b.isFreeOfData(text))
	}
	for _, number := range digits().FindAllString(text, -1) {
		if !slices.Contains(digits().FindAllString(b.request, -1), number) && !b.headings[number] {
			return fmt.Sprintf("the figure %s cannot be traced to one result", number)
		}
	}
	for _, word := range stems(text) {
		if (among(judging, word) || b.isBlind) && !b.isFamiliar(word) {
			return fmt.Sprintf("%q may be the model's view of what it read", value.Shorten(strings.TrimSpace(text), 60))
		}
	}
	return b.isFreeOfData(text)
}

// isFreeOfData is the mildest test, for commands, queries and settings: nothing in the text was taken from a result.
func (b *binder) isFreeOfData(text string) (why string) {
	for _, word := range stems(text) {
		if b.words[word] && !b.isFamiliar(word) {
			return fmt.Sprintf("the model picked %q from what it read", word)
		}
	}
	for _, f := range figure.Find(text) {
		isKnown := slices.ContainsFunc(b.known, func(k *figure.Known) bool { return k.Accounts(f, nil) })
		if f.Stated && isKnown && !mentions(b.request, f.Text) {
			return fmt.Sprintf("the model picked %s from what it read", f.Text)
		}
	}
	return b.isUndated(text)
}

// isUndated finds a date that the model worked out, such as last month's.
func (b *binder) isUndated(text string) (why string) {
	for _, match := range year().FindAllStringSubmatch(text, -1) {
		n, _ := strconv.Atoi(match[1])
		if age := b.call.task.run.Started.Year() - n; (age >= -1 && age <= 1 || b.hasRead()) && !strings.Contains(b.request, match[1]) && !b.headings[match[1]] {
			return fmt.Sprintf("the date in %q is neither the request's nor that of the day", value.Shorten(strings.TrimSpace(text), 60))
		}
	}
	return ""
}

func (b *binder) isFamiliar(word string) bool {
	isRegional := len(word) > 7 && b.headings[strings.TrimSuffix(strings.TrimSuffix(word, "al"), "ly")]
	return among(neutral, word) || b.headings[word] || isRegional || isHangul([]rune(word)[0]) && strings.Contains(b.request, word)
}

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
		for i, name := range t.columns {
			if t.call.isWide() {
				break
			}
			if isOverall {
				found = append(found, node{t.cell(t.expression+"[0]", i), name, t.rows[0][i], t.call})
			} else if sum, ok := t.sum(i); ok && (!selective().MatchString(b.request) || t.call.selects()) && len(t.rows) > 1 {
				sums = append(sums, node{fmt.Sprintf("sum(%s, %s)", t.expression, t.cell("", i)), name, sum, t.call})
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
