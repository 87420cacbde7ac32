package launcher

import (
	"context"
	"slices"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/launcher/apps"
	"ax/internal/launcher/finder"
	"ax/internal/launcher/index"
	"ax/tools"
)

type searchArgs struct {
	Query  string `json:"query"`
	Folder string `json:"folder,omitempty" path:"read" doc:"search only here; by default, the user's folders and apps"`
	Kind   string `json:"kind,omitempty" enum:"file,folder,app"`
	Limit  int    `json:"limit" default:"9"`
}

type found struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	Path string `json:"path"`
}

type searchResult struct {
	Items     []found `json:"items"`
	Truncated bool    `json:"truncated"` // the index is full, so the deepest files were not searched
}

func (s Session) searchTool() *tools.Tool {
	tool := tools.New(spec("launcher_search", tools.Read, "Find files, folders and apps by a part of their name or its initials, best first."), s.search)
	// The rules judge a search as a read of the folders that it covers.
	tool.MorePaths = func(args value.Map) (paths []tools.PathUse) {
		if folder, _ := args.Get("folder").(string); folder == "" {
			for _, path := range slices.Concat(s.Scope().Roots(), apps.Folders()) {
				paths = append(paths, tools.PathUse{Path: path, Access: tools.Reading})
			}
		}
		return paths
	}
	return tool
}

func (s Session) search(ctx context.Context, call *tools.Call, args searchArgs) (*searchResult, error) {
	if err := checkLimit(args.Limit, 1000); err != nil {
		return nil, err
	}
	open := s.everywhere
	if args.Folder != "" {
		open = s.inFolder
	}
	f, files, err := open(ctx, call, args)
	if files != nil {
		defer files.Close()
	}
	if err != nil {
		return nil, err
	}
	result := &searchResult{Items: []found{}}
	for _, item := range f.SearchAmong(args.Query, args.Limit, func(item finder.Item) bool {
		return (args.Kind == "" || item.Kind == args.Kind) && (call.Guard == nil || call.Guard.Allow(item.Target, tools.Reading) == nil) && item.Exists()
	}) {
		result.Items = append(result.Items, found{item.Kind, item.Title, item.Target})
	}
	if files != nil {
		_, result.Truncated = files.Size()
	}
	return result, nil
}

func (s Session) everywhere(ctx context.Context, _ *tools.Call, args searchArgs) (f *finder.Finder, files *index.Index, err error) {
	db, err := s.Store()
	if err == nil && args.Kind != finder.App {
		files, err = index.Current(ctx, s.Home, s.Scope())
	}
	if err == nil {
		f, err = finder.New(db, files)
	}
	if err == nil && (args.Kind == "" || args.Kind == finder.App) {
		f.Offer(finder.App, finder.Apps(apps.Installed()))
	}
	return f, files, err
}

func (s Session) inFolder(ctx context.Context, call *tools.Call, args searchArgs) (*finder.Finder, *index.Index, error) {
	folder, err := call.RealPath(args.Folder)
	if err != nil {
		return nil, nil, err
	}
	if info, err := call.Stat(folder); err != nil || !info.IsDir() {
		return nil, nil, failure.New(failure.Input, "%s is not a folder", args.Folder)
	}
	files, err := index.Scan(ctx, index.Scope{Folders: []string{folder}, Exclude: s.Scope().Exclude})
	if err != nil {
		return nil, nil, err
	}
	f, err := finder.New(nil, files)
	return f, files, err
}
