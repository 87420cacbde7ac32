package code

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ax/internal/project"
	"ax/internal/project/outline"
	"ax/internal/project/program"
	"ax/tools"
)

type pathArgs struct {
	Path string `json:"path" path:"read" default:"."`
}

type infoResult struct {
	Projects []projectInfo  `json:"projects"`
	Sources  map[string]int `json:"sources" doc:"How many files of code there are, by extension"`
	Text     string         `json:"text"`
}

type projectInfo struct {
	Kind     string            `json:"kind"`
	Path     string            `json:"path"`
	Commands map[string]string `json:"commands" doc:"Those that it has, of build, test, lint and format"`
	Missing  []string          `json:"missing" doc:"Their programs that are not installed"`
}

func describeProjects(ctx context.Context, call *tools.Call, args pathArgs) (*infoResult, error) {
	if _, err := call.Stat(args.Path); err != nil {
		return nil, err
	}
	sources, _, err := project.Walk(ctx, call, call.Locate(args.Path))
	if err != nil {
		return nil, err
	}
	result := &infoResult{Sources: map[string]int{}}
	var lines, counts []string
	for _, p := range project.Under(call, args.Path, sources) {
		info := projectInfo{Kind: p.Kind, Path: call.Rel(p.Dir), Commands: map[string]string{}}
		line := fmt.Sprintf("%s project in %s", p.Kind, info.Path)
		for _, task := range []project.Task{project.Build, project.Test, project.Lint, project.Format} {
			if command, ok := p.Command(task, ""); ok {
				info.Commands[string(task)], line = command.String(), fmt.Sprintf("%s\n  %s: %s", line, task, command)
				if name := command.Args[0]; !program.Installed(&tools.Call{Dir: p.Dir, Env: call.Env}, name) && !slices.Contains(info.Missing, name) {
					info.Missing, line = append(info.Missing, name), line+" (not installed)"
				}
			}
		}
		result.Projects, lines = append(result.Projects, info), append(lines, line)
	}
	for _, source := range sources {
		if outline.Knows(source.Path) {
			result.Sources[strings.ToLower(filepath.Ext(source.Path))]++
		}
	}
	for _, extension := range slices.SortedFunc(maps.Keys(result.Sources), func(a, b string) int {
		return cmp.Or(result.Sources[b]-result.Sources[a], strings.Compare(a, b))
	}) {
		counts = append(counts, fmt.Sprint(result.Sources[extension], " ", extension))
	}
	result.Text = cmp.Or(strings.Join(firstOf(lines, 10), "\n"), "No project that ax knows.") + "\nCode files: " + cmp.Or(strings.Join(counts, ", "), "none")
	return result, nil
}
