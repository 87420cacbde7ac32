package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// rewrite restates the constructs that the interpreter runs differently from
// other shells, in ones that it runs rightly. The names that it brings in have
// a space in them, so that no script can use them.
func rewrite(file *syntax.File) {
	honourBreaks(file)
	// Collected first, so that what is built here is not rewritten again.
	for i, node := range slices.Collect(syntax.Preorder(file)) {
		if onWindows {
			keepSlashes(node)
		}
		switch node := node.(type) {
		case *syntax.File:
			spareCompounds(node.Stmts, false)
		case *syntax.Block:
			spareCompounds(node.Stmts, false)
		case *syntax.Subshell:
			spareCompounds(node.Stmts, false)
		case *syntax.IfClause:
			spareCompounds(node.Then, false)
		case *syntax.CaseItem:
			spareCompounds(node.Stmts, false)
		case *syntax.WhileClause:
			spareCompounds(node.Do, true)
		case *syntax.CmdSubst:
			spareCompounds(node.Stmts, false)
			// $(<file) would be read past the limit on size.
			if len(node.Stmts) == 1 && node.Stmts[0].Cmd == nil && len(node.Stmts[0].Redirs) == 1 && node.Stmts[0].Redirs[0].Op == syntax.RdrIn {
				node.Stmts[0].Cmd = simple(literal(ownPrefix + "cat")).Cmd
			}
		case *syntax.Redirect:
			if node.Op == syntax.RdrClob {
				node.Op = syntax.RdrOut
			}
		case *syntax.BinaryArithm:
			guardDivisor(node)
		case *syntax.Stmt:
			if loop, ok := node.Cmd.(*syntax.ForClause); ok {
				spareCompounds(loop.Do, true)
				if counting, ok := loop.Loop.(*syntax.CStyleLoop); ok {
					node.Cmd = asWhile(counting, loop.Do, "loop "+strconv.Itoa(i))
				}
			}
			if node.Negated && node.Cmd != nil {
				// A failure under ! must not end the script, and left of && it does not.
				node.Cmd = &syntax.BinaryCmd{Op: syntax.AndStmt, X: &syntax.Stmt{Cmd: node.Cmd}, Y: succeed()}
			}
			if node.Background {
				*node = asJob(*node)
			}
		}
	}
}

// spareCompounds keeps `if c; then a && b; fi` from ending the script when a
// fails, unless it is the last statement and so gives the list its status.
func spareCompounds(stmts []*syntax.Stmt, repeated bool) {
	for i, stmt := range stmts {
		if repeated || i < len(stmts)-1 {
			spare(stmt.Cmd)
		}
	}
}

func spare(compound syntax.Command) {
	endWell := func(stmts *[]*syntax.Stmt) {
		if len(*stmts) == 0 {
			return
		}
		last := (*stmts)[len(*stmts)-1]
		if list, ok := last.Cmd.(*syntax.BinaryCmd); last.Negated || ok && list.Op == syntax.AndStmt {
			*stmts = append(*stmts, succeed())
		} else {
			spare(last.Cmd)
		}
	}
	switch compound := compound.(type) {
	case *syntax.Block:
		endWell(&compound.Stmts)
	case *syntax.ForClause:
		endWell(&compound.Do)
	case *syntax.IfClause:
		for branch := compound; branch != nil; branch = branch.Else {
			endWell(&branch.Then)
		}
	case *syntax.CaseClause:
		for _, item := range compound.Items {
			endWell(&item.Stmts)
		}
	}
}

// guardDivisor makes division by zero fail; the interpreter only prints a message, and goes on.
func guardDivisor(division *syntax.BinaryArithm) {
	switch division.Op {
	case syntax.Quo, syntax.Rem, syntax.QuoAssgn, syntax.RemAssgn:
	default:
		return
	}
	const divisor = "last divisor"
	fail := &syntax.Word{Parts: []syntax.WordPart{&syntax.ParamExp{
		Param: &syntax.Lit{Value: "shell arithmetic"},
		Exp:   &syntax.Expansion{Op: syntax.ErrorUnset, Word: literal("division by zero")},
	}}}
	division.Y = &syntax.BinaryArithm{
		Op: syntax.TernQuest,
		X:  &syntax.BinaryArithm{Op: syntax.Assgn, X: literal(divisor), Y: division.Y},
		Y:  &syntax.BinaryArithm{Op: syntax.TernColon, X: variable(divisor), Y: fail},
	}
}

func literal(text string) *syntax.Word {
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: text}}}
}

func variable(name string) *syntax.Word {
	return &syntax.Word{Parts: []syntax.WordPart{&syntax.DblQuoted{Parts: []syntax.WordPart{
		&syntax.ParamExp{Param: &syntax.Lit{Value: name}},
	}}}}
}

func simple(words ...*syntax.Word) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.CallExpr{Args: words}}
}

func succeed() *syntax.Stmt { return simple(literal(":")) }

func assign(name string, value *syntax.Word) *syntax.Stmt {
	return &syntax.Stmt{Cmd: &syntax.CallExpr{Assigns: []*syntax.Assign{{Name: &syntax.Lit{Value: name}, Value: value}}}}
}
