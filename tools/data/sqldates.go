package data

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/table"
)

// dateComparison is a bare column, an operator, and a text or a parameter that spells a date.
type dateComparison struct{ column, operator, text string }

// dateComparisons finds them in the query. BETWEEN gives two.
func (s *session) dateComparisons() (found []dateComparison) {
	tokens, bound := sqlTokens().FindAllString(s.text, -1), parameters(s.Params)
	column, operator, position := "", "", 0
	for i := 0; i < len(tokens); i++ {
		token, text := strings.ToLower(tokens[i]), ""
		switch {
		case strings.Contains("<>=!", token):
			operator += token
			continue
		case token == "between":
			operator = token
			continue
		case token == "and" && operator == "between":
			operator = "<="
			continue
		case token[0] == '\'':
			text = strings.Trim(tokens[i], "'")
		case token == "?" && position < len(bound):
			text, _ = bound[position].(string)
			position++
		case token == ":" && i+1 < len(tokens):
			i++
			for _, parameter := range bound {
				if named, ok := parameter.(sql.NamedArg); ok && named.Name == tokens[i] {
					text, _ = named.Value.(string)
				}
			}
		default:
			column, operator = strings.Trim(token, "\"`[]"), ""
			continue
		}
		if _, isDate := table.ParseDate(text); isDate && operator != "" {
			found = append(found, dateComparison{column, operator, text})
		}
		if operator != "between" {
			column, operator = "", ""
		}
	}
	return found
}

// checkDates refuses a comparison that would quietly miss rows because SQLite compares dates as text.
func (s *session) checkDates(ctx context.Context, name string, columns []*table.Column) error {
	for _, c := range s.dateComparisons() {
		at := slices.IndexFunc(columns, func(column *table.Column) bool {
			return column.Kind() == value.Date && table.Fold(column.Name) == table.Fold(c.column)
		})
		if at < 0 {
			continue
		}
		day, _ := table.ParseDate(c.text)
		if stored := cellText(day); !strings.HasPrefix(stored, c.text) && !strings.HasPrefix(c.text, stored) {
			return invalid("dates are compared as text: write '%s' as '%s'", c.text, stored)
		}
		if !value.IsDay(day) || c.text != cellText(day) || slices.Contains([]string{">=", "<", "between"}, c.operator) {
			continue
		}
		var hasTimes bool
		probe := fmt.Sprintf("SELECT EXISTS (SELECT 1 FROM temp.%s WHERE %s LIKE '____-__-__ %%')", table.QuoteName(name), table.QuoteName(columns[at].Name))
		if err := s.db.Conn.QueryRowContext(ctx, probe).Scan(&hasTimes); err != nil {
			return err
		}
		if hasTimes {
			return invalid("%s holds times of day, and '%s' is only that day's start: compare date(%[1]s) instead", columns[at].Name, c.text)
		}
	}
	return nil
}
