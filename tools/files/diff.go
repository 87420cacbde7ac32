package files

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	anchored "github.com/rogpeppe/go-internal/diff"

	"ax/engine/failure"
	"ax/internal/text"
	"ax/tools"
)

type diffArgs struct {
	Before string `json:"before" path:"read"`
	After  string `json:"after" path:"read"`
}

type diffResult struct {
	Same    bool   `json:"same" doc:"byte for byte"`
	Added   int    `json:"added" doc:"lines, or a folder's files"`
	Removed int    `json:"removed"`
	Text    string `json:"text" doc:"a unified diff, or the files that differ"`
}

func diff(ctx context.Context, call *tools.Call, args diffArgs) (*diffResult, error) {
	before, err := membersOf(ctx, call, args.Before)
	if err != nil {
		return nil, err
	}
	after, err := membersOf(ctx, call, args.After)
	switch {
	case err != nil:
		return nil, err
	case before[0].kind != after[0].kind:
		return nil, invalid("compare two files or two folders")
	case before[0].kind == folderEntry:
		return diffFolders(ctx, call, before, after)
	}
	if same, err := sameContent(ctx, call, before[0], after[0]); err != nil {
		return nil, err
	} else if same {
		return &diffResult{Same: true, Text: "The files are the same."}, nil
	}
	return diffTexts(call, args)
}

func sameContent(ctx context.Context, call *tools.Call, a, b member) (bool, error) {
	switch {
	case a.kind != b.kind, a.kind == fileEntry && a.info.Size() != b.info.Size():
		return false, nil
	case a.kind != fileEntry:
		return true, nil
	}
	first, err := digestOf(ctx, call, a.abs, a.info.Size())
	if err != nil {
		return false, err
	}
	second, err := digestOf(ctx, call, b.abs, b.info.Size())
	return first == second, err
}

func diffTexts(call *tools.Call, args diffArgs) (*diffResult, error) {
	var texts, styles [2]string
	for i, path := range []string{args.Before, args.After} {
		data, err := call.ReadFile(path, mostRead)
		var encoding text.Encoding
		if err == nil {
			texts[i], encoding, err = decode(call.Rel(path), data, "")
		}
		if errors.Is(err, text.ErrBinary) || err != nil && failure.Of(err).Kind == failure.Limit {
			return &diffResult{Text: "The files differ, but their lines cannot be compared: " + err.Error()}, nil
		} else if err != nil {
			return nil, err
		}
		styles[i] = fmt.Sprintf("%s with %q", encoding, lineEnd(texts[i]))
		texts[i] = withLineEnd(withoutBareCR(texts[i]), "\n")
	}
	if texts[0] == texts[1] {
		return &diffResult{Text: fmt.Sprintf("The text is the same. Only the encoding, BOM or line ends differ: %s, and %s.", styles[0], styles[1])}, nil
	}
	from, to := call.Rel(args.Before), call.Rel(args.After)
	unified := udiff.Unified(from, to, texts[0], texts[1])
	// Past a hundred changes udiff calls all between them changed. The other does so only where no line is unique.
	if _, other, _ := strings.Cut(string(anchored.Diff(from, []byte(texts[0]), to, []byte(texts[1]))), "\n"); len(other) < len(unified) {
		unified = other
	}
	_, hunks, _ := strings.Cut(unified, "\n@@")
	return &diffResult{Added: strings.Count(hunks, "\n+"), Removed: strings.Count(hunks, "\n-"), Text: unified}, nil
}

func diffFolders(ctx context.Context, call *tools.Call, before, after []member) (*diffResult, error) {
	pairs := map[string][2]*member{}
	for side, members := range [][]member{before, after} {
		for i, m := range members {
			if m.kind != folderEntry {
				pair := pairs[m.name()]
				pair[side] = &members[i]
				pairs[m.name()] = pair
			}
		}
	}
	result := &diffResult{}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		switch pair := pairs[name]; {
		case pair[0] == nil:
			result.Added, lines = result.Added+1, append(lines, "added: "+name)
		case pair[1] == nil:
			result.Removed, lines = result.Removed+1, append(lines, "removed: "+name)
		default:
			if same, err := sameContent(ctx, call, *pair[0], *pair[1]); err != nil {
				return nil, err
			} else if !same {
				lines = append(lines, "changed: "+name)
			}
		}
	}
	if result.Same, result.Text = lines == nil, strings.Join(lines, "\n"); result.Same {
		result.Text = "The folders hold the same files."
	}
	return result, nil
}
