package policy

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"ax/dsl/script"
	"ax/dsl/value"
	"ax/tools"
)

// Past these, a script counts as one that cannot be known.
const (
	mostNesting = 8 // of sh -c and eval
	mostDirs    = 32
	mostWords   = 20_000
)

const (
	notKnown = "has a part that is not known until it runs"
	tooLarge = "is too large to check"
)

// analysis gathers all that a script may run and touch, whichever way its branches go.
type analysis struct {
	*judge
	commands []command
	mentions []mention

	dirs      []string  // every folder that the script may be in by now
	variables variables // a guess, good for finding what to refuse and never for allowing
	inherited []string  // the assignments in front of the sh -c that this is inside
	nesting   int
	words     int
}

// word is an argument after expansion.
type word struct {
	text    string
	known   bool
	matches []string // the files that it stands for, if it is a glob
}

func (j *judge) newAnalysis(dir string) *analysis {
	return &analysis{judge: j, dirs: []string{dir}, variables: variables{}}
}

func (j *judge) analyse(s Script) (*analysis, error) {
	a := j.newAnalysis(j.Scope.Dir)
	for name, v := range j.Scope.Env.All() {
		text, _ := value.Text(v)
		if a.variables.guess(name, text); j.Scope.ByModel { // then the model may have written the env too
			a.inherited = append(a.inherited, name+"="+text)
		}
	}
	parsed, faults := script.Parse(s.Parts)
	if len(faults) > 0 {
		return a, errors.New(faults[0].Message)
	}
	values, err := parsed.Bind(s.Values)
	if err != nil {
		return a, err
	}
	for _, v := range values {
		a.variables[v.Name] = expand.Variable{Set: true, Kind: expand.Indexed, List: v.Words}
	}
	syntax.Walk(parsed.File, a.visit)
	return a, nil
}

// nested analyses the text that a command hands to a shell.
func (a *analysis) nested(env []string, text string) {
	parsed, faults := script.Parse([]string{text})
	if len(faults) > 0 || a.nesting >= mostNesting {
		a.opaque(env, []word{{text: text}}, "cannot be read as a POSIX script")
		return
	}
	outer := a.inherited
	a.inherited, a.nesting = slices.Concat(outer, env), a.nesting+1
	syntax.Walk(parsed.File, a.visit)
	a.inherited, a.nesting = outer, a.nesting-1
}

func (a *analysis) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.CallExpr:
		var env []string
		for _, assign := range node.Assigns {
			env = append(env, a.assignment(assign))
		}
		if words := a.expand(node.Args...); len(words) > 0 {
			a.run(env, words)
		} else {
			a.assign(env...)
		}
	case *syntax.DeclClause:
		words := []word{{text: node.Variant.Value, known: true}}
		for _, assign := range node.Args {
			text := a.assignment(assign)
			words = append(words, word{text: text, known: !strings.Contains(text, unknown)})
		}
		a.add(nil, words, "", false)
	case *syntax.WordIter:
		items := a.expand(node.Items...)
		a.assign(node.Name.Value + "=" + unknown)
		var all []string
		for _, item := range items {
			all = append(append(all, item.text), item.matches...)
		}
		a.variables.guess(node.Name.Value, strings.Join(all, " "))
	case *syntax.Redirect:
		a.redirect(node)
	case *syntax.ParamExp:
		if node.Exp != nil || node.Excl || node.Slice != nil || node.Index != nil && !isValue(node) {
			a.construct("${…}") // it can assign, or read a variable's text as code
		}
	case *syntax.ArithmExp, *syntax.ArithmCmd, *syntax.LetClause, *syntax.CStyleLoop:
		a.construct("((…))")
	case *syntax.TestClause:
		a.construct("[[…]]")
	case *syntax.CoprocClause:
		a.construct("coproc")
	}
	return true
}

func (a *analysis) construct(name string) { a.add(nil, []word{{text: name}}, notKnown, false) }

// assignment spells NAME=value, with a mark where the value is not known.
func (a *analysis) assignment(assign *syntax.Assign) string {
	text, known := "", assign.Array == nil && assign.Index == nil && !assign.Append
	if assign.Value != nil {
		text, known = a.literal(assign.Value), known && isKnown(assign.Value.Parts)
	}
	switch {
	case assign.Name == nil:
	case assign.Naked:
		text = assign.Name.Value
	default:
		a.variables.guess(assign.Name.Value, text)
		text = assign.Name.Value + "=" + text
	}
	if !known {
		return text + unknown
	}
	return text
}

// assign notes variables that are set for the rest of the script. One such as PATH changes what later commands mean.
func (a *analysis) assign(assignments ...string) {
	for _, assignment := range assignments {
		name, _, _ := strings.Cut(assignment, "=")
		isOwn := name == strings.ToLower(name) && !strings.Contains(name, "_") // unlike http_proxy
		if !isOwn && !isHarmless(assignment) {
			a.add(nil, []word{{text: assignment, known: !strings.Contains(assignment, unknown)}}, "", false)
		}
	}
}

func (a *analysis) redirect(r *syntax.Redirect) {
	if r.N != nil && strings.HasPrefix(r.N.Value, "{") {
		a.construct(r.N.Value)
	}
	access := tools.Writing
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		return
	case syntax.DplIn, syntax.DplOut:
		if target := r.Word.Lit(); target != "" && strings.Trim(target, "0123456789-") == "" {
			return
		}
	case syntax.RdrIn:
		access = tools.Reading
	}
	// Our shell takes the word as it is, and the one behind sh -c expands it.
	targets := append(a.expand(r.Word), word{text: a.literal(r.Word)})
	if !isKnown(r.Word.Parts) {
		a.add(nil, []word{{text: r.Op.String()}, {}}, notKnown, true)
	}
	for _, target := range targets {
		a.mention(target, mention{access: access, role: redirected})
	}
}

func (a *analysis) config() *expand.Config {
	return &expand.Config{
		Env:       a.variables,
		CmdSubst:  func(io.Writer, *syntax.CmdSubst) error { return nil },
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", nil },
	}
}

func (a *analysis) literal(w *syntax.Word) string {
	text, _ := expand.Literal(a.config(), w)
	return text
}

func (a *analysis) expand(words ...*syntax.Word) (expanded []word) {
	for _, w := range words {
		fields, err := []string(nil), errors.ErrUnsupported
		if a.words < mostWords {
			fields, err = expand.Fields(a.config(), w)
		}
		known := err == nil && isKnown(w.Parts)
		if a.words += len(fields); !known && len(fields) == 0 {
			fields = []string{""}
		}
		matches := a.glob(w, fields)
		for _, field := range fields {
			expanded, matches = append(expanded, word{field, known, matches}), nil
		}
	}
	return expanded
}

func (a *analysis) glob(w *syntax.Word, fields []string) (matches []string) {
	if !strings.ContainsAny(strings.Join(fields, ""), "*?[") {
		return nil
	}
	config := a.config()
	config.ReadDir2 = func(dir string) ([]fs.DirEntry, error) {
		if a.words++; a.words >= mostWords || a.refuseText(dir, false) != nil {
			return nil, fs.ErrNotExist
		}
		folder, err := (&tools.Call{}).ReadDir(dir)
		if err != nil {
			return nil, fs.ErrNotExist
		}
		return folder.Entries, folder.Close()
	}
	for _, dir := range a.dirs {
		a.variables.guess("PWD", dir)
		found, _ := expand.Fields(config, w)
		matches = append(matches, slices.DeleteFunc(found, func(match string) bool { return slices.Contains(fields, match) })...)
	}
	if a.words += len(matches); a.words >= mostWords {
		a.add(nil, []word{{text: fields[0]}}, tooLarge, true)
	}
	return matches
}

// isKnown reports whether the parts of a word come to the same text on every run.
func isKnown(parts []syntax.WordPart) bool {
	return !slices.ContainsFunc(parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.Lit, *syntax.SglQuoted:
			return false
		case *syntax.DblQuoted:
			return !isKnown(part.Parts)
		case *syntax.ParamExp:
			return !isValue(part)
		}
		return true
	})
}

// isValue reports whether an expansion is a playbook's value, whose name has a space so that no script can spell it.
func isValue(p *syntax.ParamExp) bool { return p.Param != nil && strings.Contains(p.Param.Value, " ") }

// variables lie over the process's environment.
type variables map[string]expand.Variable

func (v variables) guess(name, text string) {
	const longest = 1 << 16 // or x=$x$x, again and again, would fill the memory
	v[name] = expand.Variable{Set: true, Kind: expand.String, Str: text[:min(len(text), longest)]}
}

func (v variables) Get(name string) expand.Variable {
	if variable, ok := v[name]; ok {
		return variable
	}
	if text, ok := os.LookupEnv(name); ok {
		return expand.Variable{Set: true, Kind: expand.String, Str: text}
	}
	return expand.Variable{}
}

func (variables) Each(func(string, expand.Variable) bool) {}
