package code

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ax/engine/failure"
	"ax/internal/git"
	"ax/tools"
)

// mostReviewText bounds the hunks that a review shows. Its checks cover all of them.
const mostReviewText = 60_000

type reviewArgs struct {
	Ref   string   `json:"ref,omitempty" doc:"commit or range; else what is uncommitted"`
	Paths []string `json:"paths,omitempty" path:"read"`
	Diff  string   `json:"diff,omitempty" doc:"review this text instead"`
}

type reviewResult struct {
	Findings []finding `json:"findings"`
	Files    []string  `json:"files"`
	Added    int       `json:"added"`
	Removed  int       `json:"removed"`
	Text     string    `json:"text"`
}

type finding struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Kind    string `json:"kind" enum:"conflict,secret,debug,skipped_test,removed_test"`
	Message string `json:"message"`
}

func (s Session) review(ctx context.Context, call *tools.Call, args reviewArgs) (*reviewResult, error) {
	patch, err := s.patchFor(ctx, call, args)
	if err != nil {
		return nil, err
	}
	result := &reviewResult{Findings: findSlips(patch.Files)}
	var hunks strings.Builder
	var unshown []string
	for _, file := range patch.Files {
		result.Files = append(result.Files, file.Path)
		if file.OldPath != "" {
			file.Status += " from " + file.OldPath
		}
		shown := fmt.Appendf(nil, "\n%s (%s)\n", file.Path, file.Status)
		for i, hunk := range file.Hunks {
			if i > 0 {
				shown = append(shown, "...\n"...)
			}
			for _, line := range hunk {
				number := fmt.Sprint(line.Number)
				switch line.Kind {
				case '-':
					number, result.Removed = "", result.Removed+1
				case '+':
					result.Added++
				}
				if hunks.Len()+len(shown) <= mostReviewText {
					shown = fmt.Appendf(shown, "%4s %c %s\n", number, line.Kind, withoutSecrets(file.Path, line.Text))
				}
			}
		}
		if hunks.Len()+len(shown) > mostReviewText {
			unshown = append(unshown, file.Path)
		} else {
			hunks.Write(shown)
		}
	}
	var found []string
	for _, f := range result.Findings {
		found = append(found, fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message))
	}
	heading := fmt.Sprintf("%s, +%d -%d. %s.", counted(len(result.Files), "file"), result.Added, result.Removed, counted(len(found), "finding"))
	parts := slices.Concat([]string{heading}, firstOf(found, 50), []string{strings.TrimSuffix(hunks.String(), "\n")})
	if len(unshown) > 0 {
		parts = append(parts, "Checked, but too long to show: "+strings.Join(firstOf(unshown, 30), ", "))
	}
	if patch.Hidden > 0 {
		parts = append(parts, counted(patch.Hidden, "file")+" left out: the permissions keep them from being read.")
	}
	result.Text = strings.TrimSpace(strings.Join(parts, "\n"))
	return result, nil
}

func (s Session) patchFor(ctx context.Context, call *tools.Call, args reviewArgs) (*git.Patch, error) {
	if args.Diff != "" {
		if patch := git.Parse(args.Diff); len(patch.Files) > 0 {
			return patch, nil
		}
		return nil, failure.New(failure.Input, "diff is not a unified diff: leave it out to review the repository's changes")
	}
	repo, err := s.open(call)
	if err != nil {
		return nil, err
	}
	patch, err := repo.Diff(ctx, args.Ref, false, args.Paths)
	if err != nil {
		return nil, err
	}
	for _, path := range patch.Untracked {
		content, _ := readText(call, path) // a file that is not text is only named, as git does
		patch.Files = append(patch.Files, git.NewFile(path, content))
	}
	return patch, nil
}
