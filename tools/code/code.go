// Package code is the bucket of tools for work on source code: git, search, builds and tests.
package code

import (
	"fmt"
	"time"

	"ax/dsl/value"
	"ax/internal/project"
	"ax/tools"
)

// Session is what the tools need to know of the run that they serve.
type Session struct {
	Internal func() bool      // whether it is in internal mode
	Started  func() time.Time // zero outside a run
}

func spec(name string, effect tools.Effect, description string) tools.Spec {
	return tools.Spec{Name: name, Description: description, Bucket: "code", Effect: effect}
}

// Tools lists the bucket, and the nodes of the code gate.
func Tools(s Session) []*tools.Tool {
	script := tools.New(spec("script_create", tools.Write, "Write a .sh, .ps1, .bat or .py script so that it runs."), createScript)
	script.Preview = tools.PreviewWith(previewScript)
	return append(s.gateNodes(),
		s.gitTool(), script, formatTool(),
		tools.New(spec("enter_worktree", tools.Write, "Go on in a separate copy of the repository, on a new branch."), s.enterWorktree),
		tools.New(spec("exit_worktree", tools.Write, "Leave the worktree. Its commits and uncommitted work are kept."), s.exitWorktree),
		tools.New(spec("code_review", tools.Read, "Show changes with line numbers, and flag common slips."), s.review),
		tools.New(spec("code_search", tools.Read, "Find where a name is defined and used."), search),
		tools.New(spec("code_outline", tools.Read, "List a file's functions and types."), outlineFile),
		tools.New(spec("syntax_check", tools.Read, "Check files for syntax errors."), s.checkSyntax),
		tools.New(spec("project_info", tools.Read, "Show a project's languages and commands."), describeProjects),
		taskTool[buildArgs](s, "build_run", project.Build, "Build the project and list its errors."),
		taskTool[testArgs](s, "test_loop", project.Test, "Run the tests and list the failures. Fix them, then call again."),
		taskTool[buildArgs](s, "lint_run", project.Lint, "Run the project's linter."),
	)
}

// field makes an argument the subject of a tool's rules.
func field(name string) func(value.Map) string {
	return func(args value.Map) string { return value.Field[string](args, name) }
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// firstOf keeps a list short enough for a small model.
func firstOf(lines []string, most int) []string {
	if len(lines) > most {
		return append(lines[:most:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	return lines
}
