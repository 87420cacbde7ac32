package app

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/journal"
)

// sessionObjects lets the model nodes be made before the journal that they will use.
type sessionObjects struct{ *Session }

func (o sessionObjects) Put(v any) (string, error) { return o.objects.Put(v) }

// Get copies what it finds in the runs that this one follows, so that this journal is whole by itself.
func (o sessionObjects) Get(ref string) (any, error) {
	v, err := o.objects.Get(ref)
	if err == nil || o.header.Follows == "" {
		return v, err
	}
	record, lost := o.inherited.find(o.app, o.header.Follows, ref)
	if record == nil && lost != "" {
		return nil, failure.New(failure.Input, "the conversation so far was in run %s, which is gone or damaged: start a new one (in a chat, with /clear)", lost)
	} else if record == nil {
		return nil, err
	}
	if v, err = record.Value(); err == nil {
		_, err = o.objects.Put(v)
	}
	return v, err
}

// inherited is the objects of earlier runs, read no further back than is needed.
type inherited struct {
	mutex   sync.Mutex
	objects map[string]*journal.Record
	next    string
	lost    string // the run that could not be read
}

func (in *inherited) find(a *App, latest, ref string) (_ *journal.Record, lost string) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.readBackTo(a, latest, ref)
	return in.objects[ref], in.lost
}

func (in *inherited) names(a *App, latest string) []string {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.readBackTo(a, latest, "")
	return slices.Collect(maps.Keys(in.objects))
}

func (in *inherited) readBackTo(a *App, latest, ref string) {
	if in.objects == nil {
		in.objects, in.next = map[string]*journal.Record{}, latest
	}
	for in.objects[ref] == nil && in.next != "" {
		records, _ := journal.Read(a.runFolder(in.next)) // a run that was pruned ends the line
		h, err := readHeader(records)
		if err != nil {
			in.lost = in.next
		}
		in.next = h.Follows
		for i := range records {
			if records[i].Kind == journal.Object {
				in.objects[records[i].Key] = &records[i]
			}
		}
	}
}

// memoryObjects serves a single tool call, which has no journal.
type memoryObjects map[string]any

func (m memoryObjects) Put(v any) (string, error) {
	ref := journal.Hash(value.Encode(nil, v))
	m[ref] = v
	return ref, nil
}

func (m memoryObjects) Get(ref string) (any, error) {
	if v, ok := m[ref]; ok {
		return v, nil
	}
	return nil, fmt.Errorf("%q belongs to a run, and this call is outside any", ref)
}
