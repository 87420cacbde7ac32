package data

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ax/internal/table"
	"ax/tools"
)

type joinArgs struct {
	Left      any      `json:"left" doc:"a path, rows or {path, sheet}"`
	Right     any      `json:"right"`
	On        []string `json:"on" doc:"key columns; a=b if their names differ"`
	How       string   `json:"how" enum:"left,inner,full,anti" default:"left" doc:"anti: left rows without a match"`
	MatchCase bool     `json:"match_case,omitempty"`
	delivery
}

type joinResult struct {
	UnmatchedLeft  int `json:"unmatched_left"`
	UnmatchedRight int `json:"unmatched_right"`
	listing
}

// keyed is a table and the columns that identify its rows.
type keyed struct {
	*frame
	keys      []int
	matchCase bool
}

// keyedPair finds the key columns, written as name or as left=right, in two tables.
func keyedPair(left, right *frame, names []string, matchCase bool) (pair [2]keyed, err error) {
	pair = [2]keyed{{frame: left, matchCase: matchCase}, {frame: right, matchCase: matchCase}}
	for _, name := range names {
		sides := [2]string{name, name}
		if first, second, differ := strings.Cut(name, "="); differ && !slices.Contains(left.names, name) {
			sides = [2]string{first, second}
		}
		for i := range pair {
			side := &pair[i]
			if len(side.rows) == 0 && !slices.Contains(side.names, sides[i]) && len(side.names) == len(side.keys) {
				side.names = append(side.names, sides[i]) // an empty list has no columns to check
			}
			index, err := table.Match(sides[i], side.names)
			if err != nil {
				return pair, fmt.Errorf("the %s table has %w", [...]string{"first", "second"}[i], err)
			}
			side.keys = append(side.keys, index)
		}
	}
	return pair, nil
}

// key is the same for rows whose key columns count as equal. It is not whole if one of them is empty.
func (k keyed) key(row []any) (key string, whole bool) {
	var parts []byte
	whole = true
	for _, column := range k.keys {
		parts, whole = appendPart(parts, identity(row[column], k.matchCase)), whole && row[column] != nil
	}
	return string(parts), whole
}

func pick(row []any, columns []int) []any {
	picked := make([]any, len(columns))
	for i := 0; i < len(columns) && row != nil; i++ {
		picked[i] = row[columns[i]]
	}
	return picked
}

func join(ctx context.Context, call *tools.Call, args joinArgs) (*joinResult, error) {
	if len(args.On) == 0 {
		return nil, invalid("on: name at least one key column")
	}
	left, leftPath, err := loadSide(ctx, call, "left", args.Left)
	if err != nil {
		return nil, err
	}
	right, rightPath, err := loadSide(ctx, call, "right", args.Right)
	if err != nil {
		return nil, err
	}
	pair, err := keyedPair(left, right, args.On, args.MatchCase)
	if err != nil {
		return nil, err
	}
	result := &joinResult{}
	joined, err := result.join(ctx, pair[0], pair[1], args.How)
	if err == nil {
		result.listing, err = args.deliver(ctx, call, joined, leftPath, rightPath)
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (r *joinResult) join(ctx context.Context, left, right keyed, how string) (*frame, error) {
	joined := &frame{names: slices.Clone(left.names), notes: slices.Concat(left.notes, right.notes)}
	var brought []int
	for i, name := range right.names {
		if how != "anti" && !slices.Contains(right.keys, i) {
			brought, joined.names = append(brought, i), append(joined.names, name)
		}
	}
	joined.names = distinctNames(joined.names)
	index := map[string][]int{}
	for i, row := range right.rows {
		if key, whole := right.key(row); whole {
			index[key] = append(index[key], i)
		}
	}
	matched, multiplied := make([]bool, len(right.rows)), 0
	for _, row := range left.rows {
		key, _ := left.key(row)
		partners, err := index[key], ctx.Err()
		if len(partners) == 0 {
			if r.UnmatchedLeft++; how != "inner" && err == nil {
				err = joined.add(slices.Concat(row, pick(nil, brought)))
			}
		} else if len(partners) > 1 && how != "anti" {
			multiplied++
		}
		for _, partner := range partners {
			if how == "anti" && matched[partner] || err != nil {
				break
			}
			if matched[partner] = true; how != "anti" {
				err = joined.add(slices.Concat(row, pick(right.rows[partner], brought)))
			}
		}
		if err != nil {
			return nil, err
		}
	}
	for i, row := range right.rows {
		if matched[i] {
			continue
		}
		if r.UnmatchedRight++; how == "full" {
			keys := make([]any, len(left.names))
			for k, column := range left.keys {
				keys[column] = row[right.keys[k]]
			}
			if err := joined.add(append(keys, pick(row, brought)...)); err != nil {
				return nil, err
			}
		}
	}
	if multiplied > 0 {
		joined.notes = append(joined.notes, fmt.Sprintf("%d left rows match several right rows, and come once for each", multiplied))
	}
	return joined, nil
}
