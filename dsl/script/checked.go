package script

import (
	"slices"
	"strings"
	"sync"
)

// checked holds the trees that [Check] made, until the steps run and [Parse] comes for them.
var checked shelf

// What is never run, as in an editor, must not pile up. A tree takes at least 5 KB.
const (
	mostShelved    = 2048
	longestShelved = 1024
)

type shelf struct {
	mutex   sync.Mutex
	scripts map[string]shelved // by their first part
}

type shelved struct {
	parts  []string
	script *Script
}

func (s *shelf) keep(parts []string, script *Script) {
	if len(parts) == 0 || len(strings.Join(parts, "")) > longestShelved {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.scripts == nil || len(s.scripts) == mostShelved {
		s.scripts = map[string]shelved{}
	}
	s.scripts[parts[0]] = shelved{slices.Clone(parts), script}
}

// take gives a script out once only, as its taker changes the tree.
func (s *shelf) take(parts []string) *Script {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(parts) == 0 || !slices.Equal(s.scripts[parts[0]].parts, parts) {
		return nil
	}
	defer delete(s.scripts, parts[0])
	return s.scripts[parts[0]].script
}
