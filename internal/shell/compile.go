package shell

import (
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"ax/dsl/script"
	"ax/engine/failure"
)

// program is a script ready to run, any number of times at once.
type program struct {
	*script.Script
	functions map[string]bool
}

// cacheLimit bounds the cached source, in bytes, in a daemon that runs models' commands for months.
const cacheLimit = 1 << 20

var cache struct {
	sync.Mutex
	programs map[string]*program
	size     int
}

func compile(parts []string) (*program, error) {
	key := strings.Join(parts, "\xff") // not UTF-8, so no valid script holds it
	cache.Lock()
	known := cache.programs[key]
	cache.Unlock()
	if known != nil && strings.Count(key, "\xff") == len(parts)-1 {
		return known, nil
	}

	parsed, faults := script.Parse(parts)
	if len(faults) > 0 {
		line := 1 + strings.Count(strings.Join(parts[:faults[0].Part], "")+parts[faults[0].Part][:faults[0].Offset], "\n")
		return nil, failure.New(failure.Input, "line %d: %s", line, faults[0].Message)
	}
	compiled := &program{Script: parsed}
	for node := range syntax.Preorder(parsed.File) {
		if function, ok := node.(*syntax.FuncDecl); ok && function.Name != nil {
			if compiled.functions == nil {
				compiled.functions = map[string]bool{}
			}
			compiled.functions[function.Name.Value] = true
		}
	}
	rewrite(parsed.File)

	cache.Lock()
	defer cache.Unlock()
	if cache.size += len(key); cache.programs == nil || cache.size > cacheLimit {
		cache.programs, cache.size = map[string]*program{}, len(key)
	}
	cache.programs[key] = compiled
	return compiled, nil
}
