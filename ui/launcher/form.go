package launcher

import (
	"slices"
	"strings"
	"sync"

	"ax/dsl/value"
	"ax/internal/app"
)

// Field is one input of a playbook.
type Field struct {
	Name     string   `json:"name"`
	Kind     string   `json:"kind"`
	Help     string   `json:"help,omitempty"`
	Value    string   `json:"value"`
	Choices  []string `json:"choices"`
	Required bool     `json:"required,omitempty"`
	Problem  string   `json:"problem,omitempty"`
}

// form asks for a playbook's inputs.
type form struct {
	l      *Launcher
	screen *screen
	inputs []value.Property
	start  func(value.Map) error

	mutex  sync.Mutex
	fields []Field // one for each input
}

func (l *Launcher) newForm(title, description, submit string, inputs []value.Property, start func(value.Map) error) *form {
	f := &form{l: l, inputs: inputs, start: start}
	for _, input := range inputs {
		field := Field{Name: input.Name, Kind: input.Type.Kind.String(), Help: input.Doc, Value: asTyped(input.Default), Required: isRequired(input)}
		if len(input.Type.Enum) > 0 {
			field.Choices = input.Type.Choices()
		} else if input.Type.Kind == value.Bool && input.Default == nil && input.Optional {
			field.Kind, field.Choices = "string", []string{"true", "false"} // a switch could not leave it out
		}
		f.fields = append(f.fields, field)
	}
	f.screen = &screen{kind: formKind, title: title, prompt: description, form: f, stays: func() bool { return true }, fill: func(v *View) {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		v.Fields, v.Submit = slices.Clone(f.fields), submit
	}}
	return f
}

func isRequired(input value.Property) bool { return !input.Optional && input.Default == nil }

func asTyped(v any) string {
	if v == nil {
		return ""
	}
	text, _ := value.Text(v)
	return text
}

func (f *form) keep(values map[string]string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for i, field := range f.fields {
		if text, isGiven := values[field.Name]; isGiven {
			f.fields[i].Value, f.fields[i].Problem = text, ""
		}
	}
}

func (f *form) submit() error {
	given, fits := f.read()
	if !fits {
		f.l.retype("") // a new turn, so that the keyboard goes to the fault
		return nil
	}
	return f.start(given)
}

// read gives the inputs, or marks the fields that do not fit.
func (f *form) read() (given value.Map, fits bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	fits = true
	for i, input := range f.inputs {
		field := &f.fields[i]
		text := field.Value
		if input.Type.Kind == value.Path {
			text = unquoted(text)
		}
		switch isBlank := strings.TrimSpace(text) == ""; {
		case isBlank && field.Required:
			field.Problem, fits = f.l.say("This is needed."), false
		case text == asTyped(input.Default), isBlank && (input.Default == nil || input.Type.Kind != value.String):
			// left to the playbook
		default:
			v, err := app.ParseValue(input.Type, text)
			if given = given.With(input.Name, v); err != nil {
				field.Problem, fits = err.Error(), false
			}
		}
	}
	return given, fits
}

// unquoted takes off the quotes that Explorer's "Copy as path" adds.
func unquoted(path string) string {
	path = strings.TrimSpace(path)
	if len(path) > 2 && path[0] == '"' && path[len(path)-1] == '"' {
		return path[1 : len(path)-1]
	}
	return path
}

// browse fills a field from the search for files.
func (f *form) browse(name string) {
	f.l.push(f.l.newChooser(name, false, func(path string) error {
		f.keep(map[string]string{name: path})
		return nil
	}))
}
