package app

import (
	"context"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"ax/tools"
)

const (
	// mostDiffed is the size of text past which the timeline names a file and shows no diff.
	mostDiffed = 256 << 10
	// longestDiff is how much of a diff the timeline keeps.
	longestDiff = 16 << 10
)

func diffs(dir string, changes []tools.Change) (parts []string) {
	for _, change := range changes {
		name := (&tools.Call{Dir: dir}).Rel(change.Path)
		if diff := udiff.Unified(name, name, change.Before, change.After); diff != "" {
			parts = append(parts, strings.TrimSuffix(diff, "\n"))
		}
	}
	return parts
}

// diffOf tells the timeline what a call that is about to run will do to text files.
func diffOf(ctx context.Context, call *tools.Call, wanted admitted) string {
	if wanted.tool.Preview == nil || wanted.tool.EffectFor(wanted.arguments) != tools.Write {
		return ""
	}
	preview, err := wanted.tool.Preview(ctx, &tools.Call{Dir: call.Dir}, wanted.arguments)
	size := 0
	for _, change := range preview.Changes {
		size += len(change.Before) + len(change.After)
	}
	if err != nil || size > mostDiffed {
		return ""
	}
	diff := strings.Join(diffs(call.Dir, preview.Changes), "\n")
	if len(diff) > longestDiff {
		diff = diff[:strings.LastIndexByte(diff[:longestDiff], '\n')+1] + "… (the rest of the diff is left out)"
	}
	return diff
}
