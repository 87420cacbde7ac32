package chartdata

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ax/internal/document"
	"ax/internal/lazy"
)

// block is a chart as it was written.
type block struct {
	kind, title string
	names       []string // nil if there is no header
	rows        [][]string
}

const example = `write lines such as "type: bar", "title: Sales", "Month, Sales", "Jan, 120", "Feb, 135"`

// Parse reads a chart block: settings and then rows, or the YAML or JSON that models know from chart libraries.
// kind is the type, unless the text has its own.
func Parse(ctx context.Context, kind, text string) (*document.Chart, error) {
	b := block{kind: kind}
	read := b.readLines
	if isStructured(text) {
		read = b.readStructure
	}
	if err := read(text); err != nil {
		return nil, fmt.Errorf("%w; %s", err, example)
	}
	if len(b.rows) == 0 {
		return nil, invalid("there are no rows; %s", example)
	}
	if b.names == nil {
		b.names = make([]string, len(b.rows[0]))
	}
	rows := make([][]any, len(b.rows))
	for i, row := range b.rows {
		if len(row) != len(b.names) {
			return nil, invalid("the row %q has %d cells, not %d; write numbers without commas, or put | between the cells", row[0], len(row), len(b.names))
		}
		for _, cell := range row {
			rows[i] = append(rows[i], cell)
		}
	}
	for i := 1; i < len(b.names); i++ {
		unnamed := strconv.Itoa(i)
		if len(b.names) == 2 {
			unnamed = b.title
		}
		b.names[i] = cmp.Or(b.names[i], unnamed)
	}
	return FromRows(ctx, b.kind, b.title, b.names, rows)
}

func (b *block) readLines(text string) error {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		key, setting, isPair := strings.Cut(line, ":")
		setting = strings.TrimSpace(setting)
		if len(setting) > 1 && setting[0] == '"' && strings.Count(setting, `"`) == 2 {
			setting = strings.Trim(setting, `"`)
		}
		switch key = strings.ToLower(strings.TrimSpace(key)); {
		case isPair && (key == "type" || key == "종류"):
			b.kind = setting
		case isPair && (key == "title" || key == "제목"):
			b.title = setting
		case line == "" || line == "---" || isPair && key == "data" && (setting == "" || setting == "|"):
		case strings.Trim(line, "|-: ") == "" && len(b.rows) == 1:
			b.names, b.rows = b.rows[0], nil
		default:
			cells, err := split(line)
			if err != nil {
				return err
			}
			b.rows = append(b.rows, cells)
		}
	}
	return b.takeHeader()
}

func split(line string) (cells []string, err error) {
	pair := splitOutsideQuotes(strings.TrimPrefix(line, "- "), ": ")
	label, rest, isPair := pair[0], pair[len(pair)-1], len(pair) == 2
	switch bare := blankQuoted(line); {
	case strings.Contains(bare, "|"):
		cells = splitOutsideQuotes(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	case strings.Contains(bare, "\t"):
		cells = splitOutsideQuotes(line, "\t")
	case isPair && !strings.Contains(blankQuoted(label), ",") && IsNumber(strings.ReplaceAll(rest, ", ", "")):
		cells = append([]string{label}, strings.Split(rest, ", ")...)
	case strings.Contains(line, ", ") && !strings.Contains(line, `"`) && !hasLooseComma(line):
		cells = strings.Split(line, ", ")
	default:
		reader := csv.NewReader(strings.NewReader(line))
		reader.TrimLeadingSpace, reader.LazyQuotes = true, true
		cells, err = reader.Read()
	}
	for i, cell := range cells {
		cells[i] = strings.Trim(cell, ` *"`)
	}
	return cells, err
}

// quotedCell leaves out a quote within a cell, such as the inches of 27".
var quotedCell = lazy.Regexp(`(?:^|[|\t,]) *"[^"]*"`)

// blankQuoted hides what quoted cells hold, and keeps every other byte in its place.
func blankQuoted(line string) string {
	if !strings.Contains(line, `"`) {
		return line
	}
	return quotedCell().ReplaceAllStringFunc(line, func(cell string) string {
		start := strings.IndexByte(cell, '"')
		return cell[:start] + strings.Repeat("_", len(cell)-start)
	})
}

func splitOutsideQuotes(line, separator string) (cells []string) {
	for part := range strings.SplitSeq(blankQuoted(line), separator) {
		cells, line = append(cells, line[:len(part)]), strings.TrimPrefix(line[len(part):], separator)
	}
	return cells
}

// hasLooseComma reports whether a comma has neither a space after it nor the place of a thousands separator.
func hasLooseComma(line string) bool {
	for _, rest := range strings.Split(line, ",")[1:] {
		if !strings.HasPrefix(rest, " ") && len(rest)-len(strings.TrimLeft(rest, "0123456789")) != 3 {
			return true
		}
	}
	return false
}

// IsNumber reports whether a cell is digits, with at most signs and a unit.
func IsNumber(cell string) bool {
	return strings.ContainsAny(cell, "0123456789") && strings.Trim(cell, "0123456789,.+-%()$₩€£¥원개건명억만천 ") == ""
}

// takeHeader takes the first row for names, unless it holds numbers. Years that follow each other are names.
func (b *block) takeHeader() error {
	if b.names != nil || len(b.rows) == 0 {
		return nil
	}
	first := b.rows[0]
	if len(first) < 2 {
		return invalid("the line %q is neither a setting nor a row", first[0])
	}
	start, _ := strconv.Atoi(first[1])
	years := start > 2000 && start < 2060
	for i, cell := range first[1:] {
		years = years && cell == strconv.Itoa(start+i)
	}
	if years && len(first) == 2 && first[0] != "" {
		return invalid("%q could be a header or data: give a header whose names are not numbers", strings.Join(first, ", "))
	}
	if years || first[0] == "" || slices.ContainsFunc(first[1:], func(cell string) bool { return cell != "" && !IsNumber(cell) }) {
		b.names, b.rows = first, b.rows[1:]
	}
	return nil
}
