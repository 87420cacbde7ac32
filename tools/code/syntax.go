package code

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"ax/internal/project"
	"ax/internal/project/syntax"
	"ax/internal/text"
	"ax/tools"
)

const mostSourceBytes = 32 << 20

type syntaxArgs struct {
	Paths   []string `json:"paths" path:"read"`
	Compare bool     `json:"compare,omitempty" doc:"mark failures that predate this run"`
}

type syntaxResult struct {
	Passed    bool              `json:"passed" doc:"Every file was checked, and is valid"`
	Failures  []project.Failure `json:"failures"`
	Unchecked []unchecked       `json:"unchecked"`
	Text      string            `json:"text"`
}

type unchecked struct {
	File    string `json:"file"`
	Reason  string `json:"reason"`
	Checker bool   `json:"checker" doc:"There is one for the language, and it could not be used"`
}

func (s Session) checkSyntax(ctx context.Context, call *tools.Call, args syntaxArgs) (*syntaxResult, error) {
	verdicts := make([]error, len(args.Paths))
	inParallel(len(args.Paths), func(i int) { verdicts[i] = checkFile(ctx, call, args.Paths[i]) })
	result := &syntaxResult{}
	var lines, skipped []string
	for i, verdict := range verdicts {
		name := call.Rel(args.Paths[i])
		if u, ok := errors.AsType[*syntax.Unchecked](verdict); ok {
			result.Unchecked, skipped = append(result.Unchecked, unchecked{name, u.Reason, u.Checker}), append(skipped, name+": "+u.Error())
		} else if verdict != nil {
			result.Failures, lines = append(result.Failures, failureOf(name, verdict)), append(lines, failureOf(name, verdict).String())
		}
	}
	if checked := len(args.Paths) - len(skipped); len(lines) == 0 && checked > 0 {
		lines = append(lines, fmt.Sprintf("No syntax errors in %s.", counted(checked, "file")))
	}
	if args.Compare && len(result.Failures) > 0 {
		project.MarkOld(result.Failures, s.earlierSyntax(ctx, call, result.Failures))
	}
	result.Passed, result.Text = len(result.Failures)+len(skipped) == 0, strings.Join(slices.Concat(lines, skipped), "\n")
	return result, context.Cause(ctx)
}

func failureOf(name string, verdict error) project.Failure {
	if placed, ok := errors.AsType[*syntax.Error](verdict); ok {
		return project.Failure{File: name, Line: placed.Line, Message: placed.Message}
	}
	return project.Failure{File: name, Message: verdict.Error()}
}

// earlierSyntax checks the failing files as they were before the run, as far as that is known.
func (s Session) earlierSyntax(ctx context.Context, call *tools.Call, failures []project.Failure) (earlier []project.Failure) {
	_, rewind, err := s.history(call)
	if err != nil {
		return nil
	}
	scratch, err := os.MkdirTemp("", "ax-earlier-")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(scratch)
	var names []string
	for _, f := range failures {
		names = append(names, f.File)
	}
	if rewind(ctx, names, scratch) != nil {
		return nil
	}
	for _, name := range names {
		if content, err := readText(&tools.Call{Dir: scratch}, name); err == nil && filepath.IsLocal(name) {
			if verdict := syntax.Check(ctx, call, name, content); verdict != nil {
				earlier = append(earlier, failureOf(name, verdict))
			}
		}
	}
	return earlier
}

func inParallel(count int, work func(i int)) {
	var group sync.WaitGroup
	var next atomic.Int64
	for range min(count, runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			for i := next.Add(1); i <= int64(count); i = next.Add(1) {
				work(int(i - 1))
			}
		})
	}
	group.Wait()
}

func checkFile(ctx context.Context, call *tools.Call, path string) error {
	content, err := readText(call, path)
	if errors.Is(err, fs.ErrNotExist) {
		return &syntax.Unchecked{Reason: "it does not exist"}
	} else if err != nil {
		return &syntax.Unchecked{Reason: err.Error()}
	}
	return syntax.Check(ctx, call, call.Rel(path), content)
}

func readText(call *tools.Call, path string) (string, error) {
	data, err := call.ReadFile(path, mostSourceBytes)
	if err != nil {
		return "", err
	}
	content, _, err := text.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", call.Rel(path), err)
	}
	return content, nil
}
