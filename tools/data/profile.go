package data

import (
	"cmp"
	"context"
	"hash/maphash"
	"maps"
	"slices"

	"ax/dsl/value"
	"ax/internal/table"
	"ax/tools"
)

const commonValues = 3

type profileArgs struct {
	Path string `json:"path,omitempty" path:"read"`
	Data []any  `json:"data,omitempty" doc:"rows to use instead of a file"`
	table.Options
}

type profileResult struct {
	Count      int             `json:"count" doc:"rows"`
	Duplicates int             `json:"duplicates" doc:"rows that repeat an earlier one"`
	Sheets     []string        `json:"sheets"`
	Notes      []string        `json:"notes"`
	Columns    []columnProfile `json:"columns"`
}

type columnProfile struct {
	Name     string    `json:"name"`
	Type     string    `json:"type"`
	Empty    int       `json:"empty"`
	Strays   int       `json:"strays,omitempty" doc:"cells of text among numbers or dates"`
	Distinct int       `json:"distinct"`
	Min      any       `json:"min,omitempty"`
	Max      any       `json:"max,omitempty"`
	Sum      any       `json:"sum,omitempty"`
	Mean     any       `json:"mean,omitempty"`
	Common   value.Map `json:"common,omitempty" doc:"{value: count}"`
}

// tally gathers one column's profile.
type tally struct {
	columnProfile
	column  *table.Column
	counts  map[string]int
	sum     table.Sum
	addends int
}

func profile(ctx context.Context, call *tools.Call, args profileArgs) (*profileResult, error) {
	result := &profileResult{}
	if err := (source{Path: args.Path, Data: args.Data, Options: args.Options}).with(ctx, call, result.fill); err != nil {
		return nil, err
	}
	return result, nil
}

func (r *profileResult) fill(t *table.Table) error {
	for _, column := range t.Columns() {
		column.Mixed = true
	}
	columns, err := t.Survey(nil)
	if err != nil {
		return err
	}
	tallies := make([]tally, len(columns))
	for i, column := range columns {
		tallies[i] = tally{column: column, counts: map[string]int{}}
	}
	seed, seen := maphash.MakeSeed(), map[uint64]struct{}{}
	var values []any
	var spelled []byte
	err = t.Each(func(_ int, row []table.Cell) error {
		values, spelled = table.AppendValues(values[:0], columns, row), spelled[:0]
		for i, v := range values {
			text := cellText(v)
			spelled = appendPart(spelled, text)
			tallies[i].add(v, text)
		}
		seen[maphash.Bytes(seed, spelled)] = struct{}{}
		r.Count++
		return nil
	})
	for i := range tallies {
		r.Columns = append(r.Columns, tallies[i].profile())
	}
	t.NoteDoubts(columns)
	r.Duplicates, r.Sheets, r.Notes = r.Count-len(seen), t.Sheets, t.Notes
	return err
}

func (t *tally) add(v any, text string) {
	if v == nil {
		t.Empty++
		return
	}
	t.counts[text]++
	if kind := t.column.Kind(); kind == value.String || kind == value.Bool {
		return
	}
	if _, isText := v.(string); isText {
		t.Strays++
		return
	}
	if t.Min == nil || compare(v, t.Min) < 0 {
		t.Min = v
	}
	if t.Max == nil || compare(v, t.Max) > 0 {
		t.Max = v
	}
	if t.column.IsNumeric() {
		n, _ := table.DecimalOf(v)
		t.sum.Add(n)
		t.addends++
	}
}

func (t *tally) profile() columnProfile {
	t.Name, t.Type, t.Distinct = t.column.Name, (&value.Type{Kind: t.column.Kind()}).String(), len(t.counts)
	if t.addends > 0 {
		t.Sum, t.Mean = t.sum.Value(), t.sum.Over(t.addends)
	}
	if t.Min != nil {
		return t.columnProfile
	}
	var common []string
	for text := range maps.Keys(t.counts) {
		common = append(common, text)
		slices.SortFunc(common, func(a, b string) int { return cmp.Or(t.counts[b]-t.counts[a], cmp.Compare(a, b)) })
		common = common[:min(len(common), commonValues)]
	}
	for _, text := range common {
		t.Common = t.Common.With(value.Shorten(text, 60), t.counts[text])
	}
	return t.columnProfile
}
