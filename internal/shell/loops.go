package shell

import (
	"slices"
	"strconv"

	"mvdan.cc/sh/v3/syntax"
)

// honourBreaks makes break and continue skip the rest of an if, a case or a
// block, where the interpreter would run on to the end of the loop's statement.
// Each sets a variable of the loop that it leaves, and what follows is guarded by that.
func honourBreaks(file *syntax.File) {
	path := make([]syntax.Node, 0, 8)     // from the file down to the node at hand
	flags := map[syntax.Node]string{}     // by loop
	leaves := map[*syntax.Stmt][]string{} // the flags that a statement may set, of loops around it
	syntax.Walk(file, func(node syntax.Node) bool {
		if node != nil {
			path = append(path, node)
			return true
		}
		node, path = path[len(path)-1], path[:len(path)-1]
		switch node := node.(type) {
		case *syntax.Stmt:
			at := loopLeftBy(node, path)
			if at < 0 {
				break
			}
			if flags[path[at]] == "" {
				flags[path[at]] = "left loop " + strconv.Itoa(len(flags))
			}
			flag := flags[path[at]]
			node.Cmd = &syntax.Block{Stmts: []*syntax.Stmt{assign(flag, literal("1")), {Cmd: node.Cmd}}}
			for _, outer := range append(slices.Clone(path[at:]), node) {
				if stmt, ok := outer.(*syntax.Stmt); ok {
					leaves[stmt] = append(leaves[stmt], flag)
				}
			}
		case *syntax.Block:
			node.Stmts = guardRest(node.Stmts, leaves)
		case *syntax.IfClause:
			node.Then = guardRest(node.Then, leaves)
		case *syntax.CaseItem:
			node.Stmts = guardRest(node.Stmts, leaves)
		}
		if flag := flags[node]; flag != "" {
			body := loopBody(node)
			*body = append([]*syntax.Stmt{assign(flag, literal("0"))}, *body...)
		}
		return true
	})
}

func loopBody(node syntax.Node) *[]*syntax.Stmt {
	switch loop := node.(type) {
	case *syntax.ForClause:
		return &loop.Do
	case *syntax.WhileClause:
		return &loop.Do
	}
	return nil
}

// loopLeftBy finds, in path, the loop that a break or a continue is about. It is -1 for any other statement.
func loopLeftBy(stmt *syntax.Stmt, path []syntax.Node) int {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 || call.Args[0].Lit() != "break" && call.Args[0].Lit() != "continue" {
		return -1
	}
	levels, found := 1, -1
	if len(call.Args) > 1 {
		levels, _ = strconv.Atoi(call.Args[1].Lit())
	}
	for i := len(path) - 1; i >= 0 && levels > 0; i-- {
		if loopBody(path[i]) != nil {
			levels, found = levels-1, i
		}
	}
	return found
}

// guardRest uses case, the one test that leaves $? as it is.
func guardRest(stmts []*syntax.Stmt, leaves map[*syntax.Stmt][]string) []*syntax.Stmt {
	at := slices.IndexFunc(stmts, func(stmt *syntax.Stmt) bool { return len(leaves[stmt]) > 0 })
	if at < 0 || at == len(stmts)-1 {
		return stmts
	}
	state := &syntax.Word{}
	for _, flag := range leaves[stmts[at]] {
		state.Parts = append(state.Parts, variable(flag).Parts...)
	}
	guard := &syntax.CaseClause{Word: state, Items: []*syntax.CaseItem{
		{Op: syntax.Break, Patterns: []*syntax.Word{literal("*1*")}},
		{Op: syntax.Break, Patterns: []*syntax.Word{literal("*")}, Stmts: guardRest(stmts[at+1:], leaves)},
	}}
	return append(stmts[:at+1:at+1], &syntax.Stmt{Cmd: guard})
}

// asWhile restates for ((init; cond; post)), which neither exit nor return can leave.
func asWhile(loop *syntax.CStyleLoop, body []*syntax.Stmt, counter string) syntax.Command {
	orTrue := func(expr syntax.ArithmExpr) syntax.ArithmExpr {
		if expr == nil {
			return literal("1")
		}
		return expr
	}
	then := func(x, y syntax.ArithmExpr) syntax.ArithmExpr {
		return &syntax.BinaryArithm{Op: syntax.Comma, X: orTrue(x), Y: orTrue(y)}
	}
	again := &syntax.UnaryArithm{Op: syntax.Inc, Post: true, X: literal(counter)}
	advance := &syntax.BinaryArithm{Op: syntax.AndArit, X: again, Y: orTrue(loop.Post)}
	return &syntax.Block{Stmts: []*syntax.Stmt{
		{Cmd: &syntax.ArithmCmd{X: then(loop.Init, nil)}},
		assign(counter, literal("0")),
		{Cmd: &syntax.WhileClause{Cond: []*syntax.Stmt{{Cmd: &syntax.ArithmCmd{X: then(advance, loop.Cond)}}}, Do: body}},
	}}
}
