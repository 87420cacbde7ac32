package data

import (
	"context"
	"slices"

	"ax/dsl/value"
	"ax/internal/table"
	"ax/tools"
)

type diffArgs struct {
	Before any      `json:"before" doc:"a path, rows or {path, sheet}"`
	After  any      `json:"after"`
	Key    []string `json:"key,omitempty" doc:"columns that identify a row"`
	delivery
}

type diffResult struct {
	Same           bool     `json:"same"`
	Added          int      `json:"added"`
	Removed        int      `json:"removed"`
	Changed        int      `json:"changed"`
	ColumnsAdded   []string `json:"columns_added"`
	ColumnsRemoved []string `json:"columns_removed"`
	listing
}

// comparison lists one change a row: change, the key columns, column, before, after.
type comparison struct {
	diffResult
	before, after keyed
	shared        [2][]int // the columns that both have, by their place in each
	shown         [2][]int // the key columns that were asked for
	changes       frame
}

func diff(ctx context.Context, call *tools.Call, args diffArgs) (*diffResult, error) {
	before, beforePath, err := loadSide(ctx, call, "before", args.Before)
	if err != nil {
		return nil, err
	}
	after, afterPath, err := loadSide(ctx, call, "after", args.After)
	if err != nil {
		return nil, err
	}
	pair, err := keyedPair(before, after, args.Key, true)
	if err != nil {
		return nil, err
	}
	c := &comparison{before: pair[0], after: pair[1], shown: [2][]int{pair[0].keys, pair[1].keys}}
	c.matchColumns()
	if err := c.matchRows(ctx); err != nil {
		return nil, err
	}
	c.Same = len(c.changes.rows)+len(c.ColumnsAdded)+len(c.ColumnsRemoved) == 0
	if c.listing, err = args.deliver(ctx, call, &c.changes, beforePath, afterPath); err != nil {
		return nil, err
	}
	return &c.diffResult, nil
}

func (c *comparison) matchColumns() {
	for i, name := range c.before.names {
		other, err := table.Match(name, c.after.names)
		if key := slices.Index(c.before.keys, i); key >= 0 {
			other, err = c.after.keys[key], nil
		}
		if err != nil || slices.Contains(c.shared[1], other) {
			c.ColumnsRemoved = append(c.ColumnsRemoved, name)
		} else {
			c.shared = [2][]int{append(c.shared[0], i), append(c.shared[1], other)}
		}
	}
	for i, name := range c.after.names {
		if !slices.Contains(c.shared[1], i) {
			c.ColumnsAdded = append(c.ColumnsAdded, name)
		}
	}
	names := []string{"change"}
	for _, column := range c.before.keys {
		names = append(names, c.before.names[column])
	}
	c.changes = frame{names: distinctNames(append(names, "column", "before", "after")), notes: slices.Concat(c.before.notes, c.after.notes)}
	if len(c.before.keys) == 0 {
		c.before.keys, c.after.keys = c.shared[0], c.shared[1]
	}
}

// index lists the rows of each key, of which a key that was asked for may have only one.
func (c *comparison) index(side keyed, label string) (map[string][]int, error) {
	index := map[string][]int{}
	for i, row := range side.rows {
		key, _ := side.key(row)
		if index[key] = append(index[key], i); len(index[key]) > 1 && len(c.shown[0]) > 0 {
			return nil, invalid("%s: the key %s is in more than one row: add a column to key, or leave key out", label, cellText(pick(row, side.keys)))
		}
	}
	return index, nil
}

func (c *comparison) matchRows(ctx context.Context) error {
	waiting, err := c.index(c.before, "before")
	if err == nil && len(c.shown[0]) > 0 {
		_, err = c.index(c.after, "after")
	}
	if err != nil {
		return err
	}
	kept, oldKeys, newKeys := make([]bool, len(c.before.rows)), value.NewKeys(c.before.names...), value.NewKeys(c.after.names...)
	for _, row := range c.after.rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		key, _ := c.after.key(row)
		if partners := waiting[key]; len(partners) > 0 {
			kept[partners[0]], waiting[key] = true, partners[1:]
			c.compareCells(c.before.rows[partners[0]], row)
		} else {
			c.Added++
			c.note("added", pick(row, c.shown[1]), nil, nil, newKeys.Map(row...))
		}
	}
	for i, row := range c.before.rows {
		if !kept[i] {
			c.Removed++
			c.note("removed", pick(row, c.shown[0]), nil, oldKeys.Map(row...), nil)
		}
	}
	return nil
}

func (c *comparison) compareCells(before, after []any) {
	noted := len(c.changes.rows)
	for i, column := range c.shared[0] {
		if was, is := before[column], after[c.shared[1][i]]; !value.Equal(was, is) && identity(was, true) != identity(is, true) {
			c.note("changed", pick(after, c.shown[1]), c.before.names[column], was, is)
		}
	}
	if len(c.changes.rows) > noted {
		c.Changed++
	}
}

func (c *comparison) note(change string, key []any, column, before, after any) {
	c.changes.rows = append(c.changes.rows, slices.Concat([]any{change}, key, []any{column, before, after}))
}
