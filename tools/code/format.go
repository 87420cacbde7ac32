package code

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"ax/internal/project"
	"ax/tools"
)

type formatArgs struct {
	Path  string `json:"path" path:"write" default:"."`
	Check bool   `json:"check,omitempty" doc:"only list the files"`
}

type formatResult struct {
	Files []string `json:"files" doc:"Those that it changed or, with check, would change"`
	Text  string   `json:"text"`
}

func formatTool() *tools.Tool {
	// A formatter's settings can name plug-ins, so even a check runs the project's code.
	tool := tools.New(spec("format_run", tools.Dangerous, "Format a file or a folder with the project's formatter."), format)
	tool.Subject = field("path")
	tool.Preview = tools.PreviewWith(func(ctx context.Context, call *tools.Call, args formatArgs) (tools.Preview, error) {
		task := project.Format
		if args.Check {
			task = project.FormatCheck
		}
		preview, err := previewTask(ctx, call, task, buildArgs{Path: args.Path}.full())
		preview.Text += "\n# for the sources in " + call.Rel(args.Path)
		return preview, err
	})
	return tool
}

func format(ctx context.Context, call *tools.Call, args formatArgs) (*formatResult, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, 10*time.Minute, errors.New("the formatter did not end within 10 minutes"))
	defer cancel()
	jobs, err := jobsFor(ctx, call, project.Format, buildArgs{Path: args.Path}.full())
	if err != nil {
		return nil, err
	}
	result := &formatResult{Text: "Already formatted."}
	for _, j := range jobs {
		paths, err := j.Unformatted(ctx, call, args.Path)
		if err == nil && !args.Check {
			err = j.Reformat(ctx, call, args.Path, paths)
		}
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			result.Files = append(result.Files, call.Rel(path))
		}
	}
	if heading := "Formatted:"; len(result.Files) > 0 {
		if args.Check {
			heading = "Not formatted:"
		}
		result.Text = strings.Join(slices.Concat([]string{heading}, firstOf(result.Files, 30)), "\n")
	}
	return result, nil
}
