package code

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ax/internal/git/layout"
	"ax/internal/lazy"
	"ax/internal/project"
	"ax/internal/project/program"
	"ax/tools"
)

func (s Session) gateNodes() []*tools.Tool {
	node := func(name, description string) tools.Spec {
		return tools.Spec{Name: name, Description: description, Bucket: "engine", Effect: tools.Read}
	}
	return []*tools.Tool{
		tools.New(node("code_changes", "Find the projects whose code a run may have changed."), s.findChanges),
		tools.New(node("code_findings", "Choose the failures that a task answers for."), chooseFindings),
	}
}

type changesArgs struct {
	Files []string `json:"files" doc:"Those known to have changed; what commands changed is found by its time"`
}

type changesResult struct {
	Build []string `json:"build" doc:"The folders of the projects to build"`
	Test  []string `json:"test"`
	Notes []string `json:"notes" doc:"What cannot be run"`
}

func (s Session) findChanges(ctx context.Context, call *tools.Call, args changesArgs) (*changesResult, error) {
	var projects []*project.Project
	seen := map[string]bool{}
	for _, file := range slices.Concat(args.Files, s.changedOnDisk(ctx, call)) {
		name := call.Rel(file)
		if like := path.Dir(name) + "/*" + path.Ext(name); filepath.IsLocal(name) && mayBeCode(name) && !seen[like] {
			seen[like], projects = true, project.Merge(projects, project.Around(call, name))
		}
	}
	result := &changesResult{}
	for _, p := range projects {
		for task, dirs := range map[project.Task]*[]string{project.Build: &result.Build, project.Test: &result.Test} {
			command, ok := p.Command(task, "")
			if ok && !program.Installed(&tools.Call{Dir: p.Dir, Env: call.Env}, command.Args[0]) {
				result.Notes = append(result.Notes, fmt.Sprintf("Not built or tested: %s %v.", command.Args[0], program.ErrMissing))
			} else if ok && !slices.Contains(*dirs, call.Rel(p.Dir)) {
				*dirs = append(*dirs, call.Rel(p.Dir))
			}
		}
	}
	result.Notes = slices.Compact(result.Notes)
	return result, context.Cause(ctx)
}

// changedOnDisk lists the files that are newer than the run, and the folders from which one has gone.
func (s Session) changedOnDisk(ctx context.Context, call *tools.Call) (changed []string) {
	if s.Started().IsZero() || layout.Top(call.Dir) == "" && len(project.Around(call, ".")) == 0 {
		return nil
	}
	since, explained := project.Began(call.Dir, s.Started()), map[string]bool{}
	sources, ignored, _ := project.Walk(ctx, call, call.Dir)
	for i, source := range slices.Concat(sources, ignored) {
		isNew, dir := source.ChangedSince(since), filepath.Dir(source.Path)
		if explained[dir] = explained[dir] || isNew; isNew && i < len(sources) {
			changed = append(changed, source.Path)
		}
	}
	for dir, hasNew := range explained {
		if info, err := os.Stat(dir); !hasNew && err == nil && info.ModTime().After(since) {
			changed = append(changed, dir)
		}
	}
	slices.Sort(changed)
	return changed
}

func mayBeCode(name string) bool {
	const documents = " .md .markdown .txt .rst .adoc .log .pdf .png .jpg .jpeg .gif .docx .xlsx .pptx .hwp .hwpx "
	return !strings.Contains(documents, " "+strings.ToLower(path.Ext(name))+" ") || project.IsTest(name) || strings.HasPrefix(path.Base(name), "requirements")
}

type findingsArgs struct {
	Task     string            `json:"task"`
	Failures []project.Failure `json:"failures"`
	Earlier  []project.Failure `json:"earlier,omitempty"`
}

type findingsResult struct {
	Findings []string `json:"findings"`
	Old      []string `json:"old" doc:"Those that were there before, and that the task does not ask to mend"`
}

var (
	// asksToMend reads English and Korean.
	asksToMend = sync.OnceValue(func() *regexp.Regexp {
		const checks = `(tests?|test suite|builds?|compil\w+|syntax|ci)`
		return regexp.MustCompile(`(?i)\b(fix|repair|mend|debug)( (the|this|these|all|any|every|my|our|a|unit|red|\w+ing|broken|failed|go|python|rust))* ` + checks + `\b|` +
			`\b(failing|broken|failed|red) (\w+ )?` + checks + `\b|\b` + checks + `\b.{0,20}\b(fail\w*|pass|passes|passing|broken|green|errors?)\b|` +
			`(n't|\bnot|make it|no longer) (compile|build)|(테스트|빌드|컴파일|문법|구문).{0,12}(실패|깨|통과|오류|에러|고쳐|고치|안 ?[되돼됩])|(실패|깨진|깨지).{0,8}(테스트|빌드)`)
	})
	identifier = lazy.Regexp(`\w+`)
)

// chooseFindings holds a task to the old failures that it names or, if it names none and asks for a repair, to all.
func chooseFindings(_ context.Context, _ *tools.Call, args findingsArgs) (*findingsResult, error) {
	result := &findingsResult{}
	if len(args.Failures) == 0 {
		return result, nil
	}
	named := func(f project.Failure) bool { return names(args.Task, f) }
	all := asksToMend().MatchString(args.Task) && !slices.ContainsFunc(slices.Concat(args.Failures, args.Earlier), named)
	for _, f := range args.Failures {
		if !f.Old || all || named(f) {
			result.Findings = append(result.Findings, f.String())
		} else {
			result.Old = append(result.Old, f.String())
		}
	}
	result.Findings, result.Old = firstOf(result.Findings, 10), firstOf(result.Old, 10)
	return result, nil
}

// names reports whether a task names a failing test, or asks for a repair and names its file.
func names(task string, f project.Failure) bool {
	if f.File != "" && strings.Contains(task, path.Base(f.File)) && (asksToMend().MatchString(task) || project.IsTest(f.File) && strings.Contains(strings.ToLower(task), "fix")) {
		return true
	}
	words := identifier().FindAllString(task, -1)
	return strings.Contains(f.Test, " ") && strings.Contains(task, f.Test) || slices.ContainsFunc(identifier().FindAllString(f.Test, -1), func(part string) bool {
		isName := strings.Contains(part, "_") || part[1:] != strings.ToLower(part[1:]) // and no common word
		return isName && slices.Contains(words, part)
	})
}
