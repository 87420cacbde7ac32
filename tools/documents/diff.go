package documents

import (
	"context"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"ax/internal/extract"
	"ax/tools"
)

type diffArgs struct {
	Old   string `json:"old" path:"read"`
	New   string `json:"new" path:"read"`
	Limit int    `json:"limit,omitempty" default:"200"`
}

type difference struct {
	Change string `json:"change" enum:"changed,added,removed"`
	Where  string `json:"where" doc:"in the new file; in the old for what was removed"`
	Old    string `json:"old"`
	New    string `json:"new"`
}

type diffResult struct {
	Same    bool         `json:"same" doc:"the text is; looks and pictures are not compared"`
	Count   int          `json:"count" doc:"of all changes, listed or not"`
	Changes []difference `json:"changes"`
	Unread  []string     `json:"unread,omitempty" doc:"parts that could not be compared"`
}

// comparedText is a document's blocks that have text, and their texts. Numbers that programs put in front are
// left out, so that one more clause, row or slide is one change.
type comparedText struct {
	blocks []extract.Block
	lines  []string
}

func diffDocuments(ctx context.Context, call *tools.Call, args diffArgs) (*diffResult, error) {
	result := &diffResult{}
	var sides [2]comparedText
	for i, path := range []string{args.Old, args.New} {
		document, err := loadDocument(ctx, call, path)
		if err != nil {
			return nil, err
		}
		for _, what := range document.Unread {
			result.Unread = append(result.Unread, call.Rel(path)+": "+what)
		}
		for _, block := range document.Blocks {
			if block.Kind == extract.Row && block.Text != "" { // a value that moves to another column is a change
				block.Text = strings.TrimRight(strings.Join(block.Cells, " | "), " |")
			}
			if block.Text != "" && block.Kind != extract.Remark {
				sides[i].blocks, sides[i].lines = append(sides[i].blocks, block), append(sides[i].lines, strings.Join(strings.Fields(block.Text), " "))
			}
		}
	}
	compare(sides[0], sides[1], func(d difference) {
		if result.Count++; len(result.Changes) < args.Limit {
			result.Changes = append(result.Changes, d)
		}
	})
	result.Same = result.Count == 0 && result.Unread == nil
	return result, nil
}

func (c comparedText) part(from, to int) comparedText {
	return comparedText{c.blocks[from:to], c.lines[from:to]}
}

// compare reports the changes in order. The library looks only so far, and gives one large change for the rest,
// so that is compared again.
func compare(before, after comparedText, report func(difference)) {
	for _, d := range lcs.DiffLines(before.lines, after.lines) {
		removed, added := before.part(d.Start, d.End), after.part(d.ReplStart, d.ReplEnd)
		if size := len(removed.lines) + len(added.lines); size > 50 && size < len(before.lines)+len(after.lines) && len(removed.lines) != len(added.lines) {
			compare(removed, added, report)
		} else {
			pair(removed, added, report)
		}
	}
}

// pair tells the blocks that were rewritten from those that came and went.
func pair(removed, added comparedText, report func(difference)) {
	const lookahead = 8
	for i, j := 0, 0; i < len(removed.lines) || j < len(added.lines); {
		left, right := removed.lines[i:], added.lines[j:]
		resembles := func(line string, others []string) bool {
			return slices.ContainsFunc(others[:min(len(others), lookahead)], func(other string) bool { return similar(line, other) })
		}
		switch {
		case len(left) > 0 && len(right) > 0 && (similar(left[0], right[0]) || len(left) == len(right) && !resembles(left[0], right) && !resembles(right[0], left)):
			if left[0] != right[0] {
				report(difference{"changed", added.blocks[j].Where, left[0], right[0]})
			}
			i, j = i+1, j+1
		case len(left) == 0 || len(right) > 0 && resembles(left[0], right):
			report(difference{"added", added.blocks[j].Where, "", right[0]})
			j++
		default:
			report(difference{"removed", removed.blocks[i].Where, left[0], ""})
			i++
		}
	}
}

// similar reports whether half of two lines' words are the same.
func similar(a, b string) bool {
	words, shared, all := map[string]int{}, 0, 0
	for i, line := range []string{a, b} {
		for word := range strings.FieldsSeq(strings.ReplaceAll(line, "|", "")) {
			if all++; i == 0 {
				words[word]++
			} else if words[word] > 0 {
				words[word], shared = words[word]-1, shared+2
			}
		}
	}
	return 2*shared >= all
}
