package tools

import (
	"context"
	"reflect"
	"strings"

	"ax/dsl/value"
)

// Preview is what a call would do.
type Preview struct {
	Text    string // shown in place of the arguments
	Changes []Change
}

// Change is the text of a file before and after a call.
type Change struct{ Path, Before, After string }

// PreviewWith makes a [Tool.Preview] of a function that takes the tool's typed arguments.
func PreviewWith[A any](preview func(context.Context, *Call, A) (Preview, error)) func(context.Context, *Call, value.Map) (Preview, error) {
	return func(ctx context.Context, call *Call, given value.Map) (Preview, error) {
		var args A
		if err := value.Into(given, &args); err != nil {
			return Preview{}, err
		}
		return preview(ctx, call, args)
	}
}

// Commands lists the shell scripts in validated arguments.
func (t *Tool) Commands(args value.Map) (scripts []string) {
	for _, name := range t.commands() {
		if script, ok := args.Get(name).(string); ok {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

// TakesCommands reports whether some argument is a shell script.
func (t *Tool) TakesCommands() bool { return len(t.commands()) > 0 }

func commandFields[A any]() (names []string) {
	if t := reflect.TypeFor[A](); t.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(t) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.Tag.Get("command") == "true" {
				names = append(names, name)
			}
		}
	}
	return names
}

// Takes reports whether some argument is a path with this access.
func (t *Tool) Takes(access Access) bool { return takes(t.Args(), access) }

func takes(t *value.Type, access Access) bool {
	for _, field := range t.Fields {
		if Access(field.Access) == access || takes(field.Type, access) {
			return true
		}
	}
	return t.Elem != nil && takes(t.Elem, access)
}

// PathUse is a path among a call's arguments.
type PathUse struct {
	Path   string // as it was given
	Access Access
}

// Paths lists the paths in validated arguments.
func (t *Tool) Paths(args value.Map) []PathUse {
	uses := pathsIn(t.Args(), args, "")
	if t.MorePaths != nil {
		uses = append(uses, t.MorePaths(args)...)
	}
	return uses
}

func pathsIn(t *value.Type, v any, access Access) (uses []PathUse) {
	switch v := v.(type) {
	case string:
		if t.Kind == value.Path {
			return []PathUse{{v, access}}
		}
	case []any:
		for i := 0; i < len(v) && t.Element().Kind != value.Any; i++ {
			uses = append(uses, pathsIn(t.Elem, v[i], access)...)
		}
	case value.Map:
		for _, field := range t.Fields {
			uses = append(uses, pathsIn(field.Type, v.Get(field.Name), Access(field.Access))...)
		}
	}
	return uses
}

// Request is returned, as its error, by a tool that needs a person's answer or a
// child playbook. The tool is then called again, with the outcome in [Call.Reply].
type Request struct {
	Question string
	Options  []string
	Detail   string // shown as it is, under the question
	Type     string // of the answer, as an input's

	Playbook string
	Inputs   value.Map
	ByModel  bool // a model chose the playbook, so its steps count as the model's calls
	Memo     any  // comes back in the reply
}

func (*Request) Error() string { return "this tool works only inside a run" }
