package code

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"

	"ax/internal/project/syntax"
	"ax/internal/text"
	"ax/tools"
)

const mostSourceBytes = 32 << 20

type syntaxArgs struct {
	Paths []string `json:"paths" path:"read"`
}

type syntaxResult struct {
	Findings  []string    `json:"findings" doc:"file:line: message"`
	Checked   int         `json:"checked"`
	Unchecked []unchecked `json:"unchecked"`
	Text      string      `json:"text"`
}

type unchecked struct {
	File    string `json:"file"`
	Reason  string `json:"reason"`
	Checker bool   `json:"checker" doc:"There is one for the language, and it could not be used"`
}

func checkSyntax(ctx context.Context, call *tools.Call, args syntaxArgs) (*syntaxResult, error) {
	verdicts := make([]error, len(args.Paths))
	var group sync.WaitGroup
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, path := range args.Paths {
		slots <- struct{}{}
		group.Go(func() {
			verdicts[i] = checkFile(ctx, call, path)
			<-slots
		})
	}
	group.Wait()
	result := &syntaxResult{}
	for i, verdict := range verdicts {
		result.add(call.Rel(args.Paths[i]), verdict)
	}
	lines := slices.Clone(result.Findings)
	if len(lines) == 0 && result.Checked > 0 {
		lines = append(lines, fmt.Sprintf("No syntax errors in %s.", counted(result.Checked, "file")))
	}
	for _, u := range result.Unchecked {
		lines = append(lines, u.File+": not checked: "+u.Reason)
	}
	result.Text = strings.Join(lines, "\n")
	return result, context.Cause(ctx)
}

func (r *syntaxResult) add(name string, verdict error) {
	if u, ok := errors.AsType[*syntax.Unchecked](verdict); ok {
		r.Unchecked = append(r.Unchecked, unchecked{name, u.Reason, u.Checker})
		return
	}
	r.Checked++
	if placed, ok := errors.AsType[*syntax.Error](verdict); ok {
		r.Findings = append(r.Findings, fmt.Sprintf("%s:%d: %s", name, placed.Line, placed.Message))
	} else if verdict != nil {
		r.Findings = append(r.Findings, name+": "+verdict.Error())
	}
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

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
