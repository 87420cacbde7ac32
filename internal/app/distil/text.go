package distil

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ax/dsl/value"
	"ax/internal/figure"
	"ax/internal/lazy"
)

var (
	bullet   = lazy.Regexp(`^\s*[-*+] `)
	ruleLine = lazy.Regexp(`^[\s|:-]*-[\s|:-]*$`)
	caption  = lazy.Regexp("^(#+ |```|(title|type): )")
	digits   = lazy.Regexp(`\d+(?:,\d{3})*(?:\.\d+)?`)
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
	for i := 0; i < len(lines); {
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
		var traced []string
		for j, line := range own {
			isHeader := j+1 < len(own) && ruleLine().MatchString(own[j+1])
			template, untraced := b.sentence(line, isHeader || caption().MatchString(line))
			if traced = append(traced, template); untraced != "" {
				traced, why = []string{gapFor(own)}, cmp.Or(why, untraced)
				break
			}
		}
		done = append(done, traced...)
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
			proof := b.prove(t, header, typed)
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
		if !b.headings[number] {
			return fmt.Sprintf("the figure %s cannot be traced to one result", number)
		}
	}
	for _, word := range stems(text) {
		if (among(judging, word) || among(months, word) || b.isBlind) && !b.isFamiliar(word) {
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
