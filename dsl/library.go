package dsl

import (
	"sync"

	"ax/dsl/source"
	"ax/dsl/value"
)

// Source is the text of a playbook.
type Source struct {
	ID   string `json:"id"`   // the same for the same file, however it was reached
	Name string `json:"name"` // what messages call it
	Text string `json:"text"`
}

// Catalog is what a playbook can refer to.
type Catalog interface {
	// Playbook finds a name, or a path relative to the playbook with the ID from.
	Playbook(ref, from string) (Source, error)
	// Tool returns the types of a tool's arguments and result.
	Tool(name string) (args, result *value.Type, err error)
}

// Library compiles playbooks on demand, each once. It is safe for concurrent use.
type Library struct {
	catalog Catalog

	mutex  sync.Mutex
	byID   map[string]*Playbook
	byRef  map[reference]*Playbook
	proven map[*Playbook]bool // no fault in it or under it
}

type reference struct{ ref, from string }

// NewLibrary makes an empty library.
func NewLibrary(catalog Catalog) *Library {
	return &Library{catalog: catalog, byID: map[string]*Playbook{}, byRef: map[reference]*Playbook{}, proven: map[*Playbook]bool{}}
}

// Load returns a playbook that is ready to run. If it, or any playbook that
// it names, has faults, the error is the [source.Faults] of all of them.
func (l *Library) Load(ref, from string) (*Playbook, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	book, err := l.compile(ref, from)
	if err != nil {
		return nil, err
	}
	if !l.proven[book] {
		if faults := book.faults(map[*Playbook]bool{}); len(faults) > 0 {
			return nil, faults
		}
		l.proven[book] = true
	}
	return book, nil
}

func (l *Library) compile(ref, from string) (*Playbook, error) {
	if book := l.byRef[reference{ref, from}]; book != nil {
		return book, nil
	}
	src, err := l.catalog.Playbook(ref, from)
	if err != nil {
		return nil, err
	}
	book := l.byID[src.ID]
	if book == nil {
		book = parse(src)
		l.byID[src.ID] = book // before the check, so that a playbook may name itself
		check(book, l)
	}
	l.byRef[reference{ref, from}] = book
	return book, nil
}

func (p *Playbook) faults(seen map[*Playbook]bool) source.Faults {
	if seen[p] {
		return nil
	}
	seen[p] = true
	faults := append(source.Faults{}, p.file.Faults()...)
	for _, child := range p.children {
		faults = append(faults, child.faults(seen)...)
	}
	return faults
}

// File is what messages call the playbook's source.
func (p *Playbook) File() string { return p.file.Name }

// Describe reads only what lists show of a playbook, without checking it.
func Describe(src Source) (name, description string) {
	book := parse(src)
	return book.Name, book.Description
}
