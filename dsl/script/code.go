package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// codeFinder finds the holes whose values would be evaluated.
type codeFinder struct {
	*source
	faults []Fault
}

func findCode(s *source, file *syntax.File) []Fault {
	f := codeFinder{source: s}
	syntax.Walk(file, f.visit)
	return f.faults
}

// refuse reports each hole under node, once.
func (f *codeFinder) refuse(node syntax.Node, message string) {
	if node == nil {
		return
	}
	for _, hole := range f.holesIn(node) {
		if !slices.ContainsFunc(f.faults, func(fault Fault) bool { return fault.Part == hole }) {
			f.faults = append(f.faults, f.holeFault(hole, message))
		}
	}
}

func runBy(program string) string {
	return program + " would run this value as code: " + useEnv
}

func (f *codeFinder) visit(node syntax.Node) bool {
	const arithmetic = "shell arithmetic would evaluate this value: compute it inside ${{ }}, or " + useEnv
	const naming = "this value would name a variable: write NAME=${{ }}, or " + useEnv
	switch node := node.(type) {
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop:
		f.refuse(node, arithmetic)
	case *syntax.ParamExp:
		f.refuse(node.Index, arithmetic)
		if node.Slice != nil {
			f.refuse(node.Slice.Offset, arithmetic)
			f.refuse(node.Slice.Length, arithmetic)
		}
		if node.Exp != nil && node.Exp.Op == syntax.OtherParamOps {
			f.refuse(node, misplaced)
		}
	case *syntax.Assign:
		f.refuse(node.Index, arithmetic)
	case *syntax.ArrayElem:
		f.refuse(node.Index, arithmetic)
	case *syntax.BinaryTest:
		switch node.Op {
		case syntax.TsEql, syntax.TsNeq, syntax.TsLeq, syntax.TsGeq, syntax.TsLss, syntax.TsGtr:
			f.refuse(node, "[[ ]] compares numbers by shell arithmetic, which would evaluate this value: use [ ], or "+useEnv)
		}
	case *syntax.DeclClause:
		for _, assign := range node.Args {
			if assign.Name == nil {
				f.refuse(assign, naming)
				if assign.Value != nil && hasOption(assign.Value.Lit(), "i") {
					f.refuse(node, arithmetic)
				}
			}
		}
	case *syntax.Redirect:
		if node.Op == syntax.Hdoc || node.Op == syntax.DashHdoc {
			f.refuse(node.Word, misplaced)
		}
	case *syntax.CallExpr:
		f.call(node)
	case *syntax.Stmt:
		f.input(node)
	case *syntax.BinaryCmd:
		if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
			if program := f.runsItsInput(node.Y); program != "" {
				f.refuse(node.X, runBy(program))
			}
		}
	}
	return true
}

func (f *codeFinder) call(call *syntax.CallExpr) {
	if len(call.Args) == 0 {
		return
	}
	if literals, _ := f.split(f.spelling(call.Args[0])); strings.Join(literals, "") == "" {
		f.refuse(call.Args[0], `this value would be run as a command: name the program in the script, or pass it in env and write "$NAME"`)
	}
	for _, use := range f.uses(call) {
		for _, word := range use.code {
			f.refuse(word, runBy(use.program))
		}
	}
}

// input checks what a statement's redirections feed to it.
func (f *codeFinder) input(stmt *syntax.Stmt) {
	for _, redirect := range stmt.Redirs {
		if redirect.Hdoc == nil && redirect.Op != syntax.WordHdoc && (redirect.Op != syntax.RdrIn || !isProcess(redirect.Word)) {
			continue
		}
		if program := f.runsItsInput(stmt); program != "" {
			f.refuse(redirect, runBy(program))
		}
	}
}

// runsItsInput names a program in stmt that reads code from the statement's standard input.
func (f *codeFinder) runsItsInput(stmt *syntax.Stmt) string {
	for node := range syntax.Preorder(stmt) {
		if call, ok := node.(*syntax.CallExpr); ok {
			for _, use := range f.uses(call) {
				if use.runsInput {
					return use.program
				}
			}
		}
	}
	return ""
}

func isProcess(word *syntax.Word) bool {
	_, ok := word.Parts[0].(*syntax.ProcSubst)
	return ok
}

// spelling is a word without its quotes; what only a run can know reads as $.
func (f *codeFinder) spelling(word *syntax.Word) string {
	var text strings.Builder
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.Word, *syntax.DblQuoted:
			return true
		case *syntax.Lit:
			text.WriteString(node.Value)
		case *syntax.SglQuoted:
			text.WriteString(node.Value)
		default:
			text.WriteByte('$')
		}
		return false
	})
	return text.String()
}
