package distil

import (
	"fmt"
	"strings"

	"ax/dsl/value"
)

// gapMark starts a line of a template that stands for lines which only a model can write. What they are follows it.
const gapMark = "\U000F0A02"

// rowsStart starts the line of a template that gives the rows of a table.
const rowsStart = "${{ join(map("

// gapFor describes lines with none of their words, which would be stale.
func gapFor(lines []string) string {
	switch first := lines[0]; {
	case strings.HasPrefix(first, "#"):
		return gapMark + "a heading that starts with " + first[:len(first)-len(strings.TrimLeft(first, "#"))]
	case strings.HasPrefix(first, "|"):
		return gapMark + "a table"
	case bullet().MatchString(first):
		return gapMark + "a list"
	}
	return gapMark + fmt.Sprintf("text of about %d words", len(strings.Fields(strings.Join(lines, " "))))
}

// withGaps keeps the tables of a document exact: it returns the document with a reference to a part of the state's data
// in each gap, those parts, and an outline for the model. With no table to keep, there are no parts.
func withGaps(template, state string) (document string, parts value.Map, outline string) {
	lines, shown := strings.Split(template, "\n"), strings.Split(template, "\n")
	hasRows, isFenced := false, false
	for i, line := range lines {
		switch what, isGap := strings.CutPrefix(line, gapMark); {
		case isGap && (isFenced || strings.Contains(what, "${{")), strings.Contains(what, gapMark): // not a line of prose of its own
			return "", value.Map{}, ""
		case isGap:
			name := fmt.Sprint("part_", parts.Len()+1)
			parts = parts.With(name, value.MapOf("type", "string"))
			lines[i], shown[i] = hole("states."+state+".data."+name), "["+name+": "+what+"]"
		case strings.HasPrefix(line, rowsStart):
			hasRows, shown[i] = true, "(the rows are filled in here)"
		case strings.HasPrefix(line, "```"):
			isFenced = !isFenced
		}
	}
	if !hasRows {
		return "", value.Map{}, ""
	}
	return strings.Join(lines, "\n"), parts, strings.TrimSpace(strings.Join(shown, "\n"))
}
