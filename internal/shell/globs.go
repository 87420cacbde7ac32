package shell

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// globEdge stands on both sides of a command's word that [keepSlashes] has marked. No argument of a program can hold a NUL.
const globEdge = "\x00glob"

// keepSlashes makes docs/* give docs/a on Windows too. There the interpreter writes a match with no / left in it,
// which also tells it from a pattern that matched nothing, and stays as it was.
func keepSlashes(node syntax.Node) {
	switch node := node.(type) {
	case *syntax.CallExpr:
		for i := len(node.Args) - 1; i > 0; i-- {
			if isPathGlob(node.Args[i]) {
				node.Args = slices.Replace(node.Args, i, i+1, literal(globEdge), node.Args[i], literal(globEdge))
			}
		}
	case *syntax.ForClause:
		loop, ok := node.Loop.(*syntax.WordIter)
		if !ok || !slices.ContainsFunc(loop.Items, isPathGlob) || slices.ContainsFunc(loop.Items, mayHoldBackslash) {
			return
		}
		source := fmt.Sprintf(`case $%[1]s in */*) ;; *) %[1]s=${%[1]s//\\//} ;; esac`, loop.Name.Value)
		if first, err := syntax.NewParser().Parse(strings.NewReader(source), ""); err == nil {
			node.Do = append(first.Stmts, node.Do...)
		}
	}
}

func isPathGlob(word *syntax.Word) bool {
	var isGlob, hasSlash bool
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			isGlob = isGlob || strings.ContainsAny(part.Value, "*?[")
			hasSlash = hasSlash || strings.Contains(part.Value, "/")
		case *syntax.SglQuoted:
			hasSlash = hasSlash || strings.Contains(part.Value, "/")
		case *syntax.DblQuoted:
			hasSlash = hasSlash || slices.ContainsFunc(part.Parts, func(inner syntax.WordPart) bool {
				text, ok := inner.(*syntax.Lit)
				return ok && strings.Contains(text.Value, "/")
			})
		}
	}
	return isGlob && hasSlash
}

// mayHoldBackslash reports whether a word may give a \ that the script meant.
func mayHoldBackslash(word *syntax.Word) bool {
	return !isPathGlob(word) && (word.Lit() == "" || strings.Contains(word.Lit(), `\`))
}

// withSlashes finishes the work of [keepSlashes] on a command's arguments.
func withSlashes(args []string) []string {
	kept, inGlob := args[:0], false
	for _, arg := range args {
		switch {
		case arg == globEdge:
			inGlob = !inGlob
		case inGlob && !strings.Contains(arg, "/"):
			kept = append(kept, filepath.ToSlash(arg))
		default:
			kept = append(kept, arg)
		}
	}
	return kept
}
