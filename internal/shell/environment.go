package shell

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"mvdan.cc/sh/v3/expand"

	"ax/dsl/script"
)

const onWindows = runtime.GOOS == "windows"

// foldName is the name by which the OS tells variables apart.
func foldName(name string) string {
	if onWindows {
		return strings.ToUpper(name)
	}
	return name
}

// environment is one layer of variables, over another.
type environment struct {
	below     *environment
	variables map[string]namedVariable
}

type namedVariable struct {
	name string
	expand.Variable
}

func layer(below *environment, pairs []string) *environment {
	e := &environment{below: below, variables: make(map[string]namedVariable, len(pairs))}
	for _, pair := range pairs {
		if name, text, ok := strings.Cut(pair, "="); ok && name != "" {
			e.variables[foldName(name)] = namedVariable{name, expand.Variable{Set: true, Exported: true, Kind: expand.String, Str: text}}
		}
	}
	return e
}

type snapshot struct {
	pairs []string
	*environment
}

var inherited atomic.Pointer[snapshot]

func inheritedEnvironment() *environment {
	base := inherited.Load()
	if current := os.Environ(); base == nil || !slices.Equal(base.pairs, current) {
		base = &snapshot{current, layer(nil, current)}
		inherited.Store(base)
	}
	return base.environment
}

func (s *step) newEnvironment(values []script.Variable) *environment {
	var e *environment
	switch {
	case s.box != nil:
		e = layer(nil, s.box.Environment(append(os.Environ(), s.call.Env...)))
	case len(s.call.Env)+len(values) == 0:
		return inheritedEnvironment()
	default:
		e = layer(inheritedEnvironment(), s.call.Env)
	}
	for _, v := range values {
		e.variables[foldName(v.Name)] = namedVariable{v.Name, expand.Variable{Set: true, Kind: expand.Indexed, List: v.Words}}
	}
	return e
}

func (e *environment) Get(name string) expand.Variable {
	for name = foldName(name); e != nil; e = e.below {
		if v, ok := e.variables[name]; ok {
			return v.Variable
		}
	}
	return expand.Variable{}
}

// Each yields a variable after any that it hides.
func (e *environment) Each(yield func(string, expand.Variable) bool) {
	more := true
	if e.below != nil {
		e.below.Each(func(name string, v expand.Variable) bool {
			more = yield(name, v)
			return more
		})
	}
	for _, v := range e.variables {
		if more = more && yield(v.name, v.Variable); !more {
			return
		}
	}
}

// exported lists what a program inherits, as NAME=value.
func exported(env expand.Environ) []string {
	const usual = 64
	pairs, places := make([]string, 0, usual), make(map[string]int, usual)
	for name, v := range env.Each {
		pair := ""
		if v.Exported && v.IsSet() && v.Kind == expand.String && !isInternal(name) {
			pair = name + "=" + v.Str
		}
		if place, ok := places[foldName(name)]; ok {
			pairs[place] = pair
		} else if pair != "" {
			places[foldName(name)] = len(pairs)
			pairs = append(pairs, pair)
		}
	}
	return slices.DeleteFunc(pairs, func(pair string) bool { return pair == "" })
}

// isInternal tells the variables of [rewrite], which set -a would export, from those that Windows names with a space.
func isInternal(name string) bool {
	return strings.Contains(name, " ") && os.Getenv(name) == ""
}
