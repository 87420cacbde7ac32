package documents

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ax/dsl/value"
	"ax/internal/document"
	"ax/internal/office"
	"ax/internal/table"
)

// addTotals sums the named columns or, for true, those that hold amounts.
func addTotals(r *office.Report, names []string, totals any) error {
	if totals == nil {
		return nil
	}
	all, err := value.BoolType.Coerce(totals)
	var chosen []any
	if err != nil {
		list, err := value.ListType(value.StringType).Coerce(totals)
		if err != nil {
			return invalid("totals: expected true or a list of columns, got %s", value.Describe(totals))
		}
		chosen = list.([]any)
	}
	for _, name := range chosen {
		index, err := table.Match(name.(string), names)
		if err == nil {
			r.Columns[index].Total, err = sumOf(r, index)
		}
		if err != nil {
			return fmt.Errorf("totals: %w", err)
		}
	}
	for i := range r.Columns {
		if all == true && isAmount(r, i) {
			if r.Columns[i].Total, err = sumOf(r, i); err != nil {
				return fmt.Errorf("totals: %w", err)
			}
		}
	}
	if !slices.ContainsFunc(r.Columns, func(c office.Column) bool { return c.Total != nil }) {
		if all == true && len(r.Rows) > 0 {
			return invalid("totals: no column holds amounts; give numbers without quotes, or name the columns to sum")
		}
		return nil
	}
	if free := slices.IndexFunc(r.Columns, func(c office.Column) bool { return c.Total == nil }); free >= 0 {
		r.Columns[free].Total = "Total"
		if document.HasHangul(r.Title + strings.Join(names, "")) {
			r.Columns[free].Total = "합계"
		}
	}
	return nil
}

// isAmount reports whether a column holds numbers whose sum means something, unlike years, rates and averages.
func isAmount(r *office.Report, index int) bool {
	column := r.Columns[index]
	name := strings.ToLower(column.Name)
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if slices.Contains([]string{"mean", "avg", "average", "median", "min", "max", "distinct", "rate", "ratio", "percent", "unit", "age"}, word) ||
			strings.HasSuffix(word, "율") || strings.HasSuffix(word, "률") || strings.HasSuffix(word, "단가") || strings.Contains(word, "평균") {
			return false
		}
	}
	numbers, others := 0, 0
	for _, row := range r.Rows {
		if index < len(row) {
			switch office.Storable(row[index]).(type) {
			case nil:
			case int, float64, office.Formula:
				numbers++
			default:
				others++
			}
		}
	}
	return numbers > 0 && numbers >= others && !office.IsLabel(column.Name) && !strings.Contains(column.Format+name, "%")
}

// sumOf is a column's exact sum, or an empty formula if only Excel can work it out.
func sumOf(r *office.Report, index int) (any, error) {
	var sum table.Sum
	calculated := false
	for i, row := range r.Rows {
		if index >= len(row) || row[index] == nil {
			continue
		}
		if n, ok := table.DecimalOf(row[index]); ok {
			sum.Add(n)
		} else if _, ok := row[index].(office.Formula); ok {
			calculated = true
		} else {
			return nil, invalid("row %d of column %q is %s, not a number", i+1, r.Columns[index].Name, value.Describe(row[index]))
		}
	}
	if calculated {
		return office.Formula(""), nil
	}
	return sum.Value(), nil
}
