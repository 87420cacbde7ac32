package files

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"ax/tools"
)

type deleteArgs struct {
	Path      string `json:"path" path:"write"`
	Recursive bool   `json:"recursive,omitempty" doc:"needed for a folder"`
}

type deleteResult struct {
	Path  string `json:"path"`
	Files int    `json:"files"`
}

func deletePath(ctx context.Context, call *tools.Call, args deleteArgs) (*deleteResult, error) {
	members, err := doomed(ctx, call, args)
	if err == nil {
		err = removeMembers(ctx, call, members)
	}
	if err != nil {
		return nil, err
	}
	return &deleteResult{call.Rel(args.Path), countFiles(members)}, nil
}

func previewDelete(ctx context.Context, call *tools.Call, args deleteArgs) (tools.Preview, error) {
	members, err := doomed(ctx, call, args)
	return tools.Preview{Text: fmt.Sprintf("Delete %s (files: %d)", call.Rel(args.Path), countFiles(members))}, err
}

func countFiles(members []member) (count int) {
	for _, m := range members {
		if m.kind != folderEntry {
			count++
		}
	}
	return count
}

func doomed(ctx context.Context, call *tools.Call, args deleteArgs) ([]member, error) {
	if strings.TrimSpace(args.Path) == "" {
		return nil, invalid("path is empty")
	}
	info, err := existing(call, args.Path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []member{{abs: call.Locate(args.Path)}}, nil
	}
	if home, err := os.UserHomeDir(); isWithin(call, args.Path, call.Dir) || err == nil && isWithin(call, args.Path, home) {
		return nil, invalid("%s is or holds the working folder or the home folder, and is never deleted", call.Abs(args.Path))
	}
	if !args.Recursive {
		return nil, invalid("%s is a folder: set recursive to delete it and all in it", call.Rel(args.Path))
	}
	return membersOf(ctx, call, args.Path)
}

// removeMembers removes nothing unless the rules let it remove all.
func removeMembers(ctx context.Context, call *tools.Call, members []member) error {
	paths := make([]string, len(members))
	for i, m := range members {
		if err := call.Allow(m.abs, tools.Writing); err != nil {
			return err
		}
		paths[i] = m.abs
	}
	if err := call.Foretell(paths); err != nil {
		return err
	}
	for _, m := range slices.Backward(members) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := call.Remove(m.abs); err != nil {
			return err
		}
	}
	return nil
}
