package table_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"ax/internal/table"
)

func TestALargeFileGivesItsRowsInOrderUpToAFaultOrAStop(t *testing.T) {
	const rows = 50_000
	text := []byte("number,name\n")
	for i := range rows {
		text = fmt.Appendf(text, "%d,\"name\n%[1]d\"\n", i)
	}
	large, err := table.Open(t.Context(), "a.csv", append(text, "1,\"open"...), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	enough := errors.New("enough")
	for stop, want := range map[int]string{1: "enough", 30_000: "enough", rows + 1: "line 100002: a quote opens"} {
		seen := 0
		err := large.Each(func(line int, row []table.Cell) error {
			if line != 2+2*seen || len(row) != 2 || row[0].Text != fmt.Sprint(seen) || row[1].Text != fmt.Sprint("name\n", seen) {
				t.Fatalf("row %d is %v, on line %d", seen, row, line)
			}
			if seen++; seen == stop {
				return enough
			}
			return nil
		})
		if seen != min(stop, rows) || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("stopping at %d gave %d rows and %v", stop, seen, err)
		}
	}
}
