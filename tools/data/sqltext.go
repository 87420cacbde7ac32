package data

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"ax/internal/lazy"
	"ax/internal/table"
)

const (
	onlySelect = "only one SELECT can run, and it changes nothing: to save its rows, give output"
	// SQLite would make 7/2 into 3, and a share of a total into 0.
	trueDivision = "*1.0/"
)

// statement is what a query's text tells before it runs.
type statement struct {
	text       string   // as it is to run
	named      []string // the quoted file names that stand where a table may
	folded     string
	allColumns bool
}

var sqlTokens = lazy.Regexp(`(?s)--[^\n]*|/\*.*?(\*/|$)|'([^']|'')*'|"([^"]|"")*"|` + "`([^`]|``)*`" + `|\[[^\]]*\]|[\w\x{80}-\x{10FFFF}]+|\S`)

func readStatement(query string) (s statement, err error) {
	s.folded = table.Fold(query)
	previous, inFrom := "", []bool{false} // for each open bracket
	s.text = sqlTokens().ReplaceAllStringFunc(norm.NFC.String(query), func(token string) string {
		word, before, here := strings.ToLower(token), previous, &inFrom[len(inFrom)-1]
		if strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*") {
			return " "
		}
		if previous = word; before == ";" && word != ";" || before == "" && !slices.Contains([]string{"select", "with", "values"}, word) {
			err = invalid(onlySelect)
		}
		startsTable := *here && slices.Contains([]string{"from", "join", ",", "("}, before)
		switch word {
		case ";":
			return ""
		case "/":
			return trueDivision
		case "(":
			inFrom = append(inFrom, startsTable)
		case ")":
			if len(inFrom) == 1 {
				err = invalid("a ) closes no bracket")
			}
			inFrom = inFrom[:max(1, len(inFrom)-1)]
		case "from":
			*here = before != "distinct"
		case "select", "values", "where", "group", "order", "limit", "window":
			*here = false
		case "*", "natural":
			s.allColumns = s.allColumns || word == "natural" || slices.Contains([]string{"select", "distinct", "all", ",", "."}, before)
		}
		if startsTable && len(token) > 2 && strings.Contains("'\"`[", token[:1]) {
			quote := token[len(token)-1:]
			if name := strings.ReplaceAll(token[1:len(token)-1], quote+quote, quote); hasTableExtension(sourceAt(name).Path) {
				s.named = append(s.named, name)
			}
		}
		return token
	})
	if len(inFrom) > 1 {
		err = invalid("a ( is never closed")
	}
	if previous == "" {
		err = invalid("query is empty")
	}
	return s, err
}

// mayUse is false only for a column that the query cannot mean, which need not be loaded.
func (s statement) mayUse(column string) bool {
	return s.allColumns || strings.Contains(s.folded, table.Fold(column)) || strings.ContainsAny(column, "'\"`")
}
