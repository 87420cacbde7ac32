// Package code is the bucket of tools for work on source code: git, search, builds and tests.
package code

import "ax/tools"

func spec(name string, effect tools.Effect, description string) tools.Spec {
	return tools.Spec{Name: name, Description: description, Bucket: "code", Effect: effect}
}

// Tools lists the bucket.
func Tools() []*tools.Tool {
	return []*tools.Tool{
		tools.New(spec("syntax_check", tools.Read, "Check files for syntax errors."), checkSyntax),
	}
}
