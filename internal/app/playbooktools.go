package app

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"time"

	"ax/dsl"
	"ax/dsl/source"
	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/journal"
	"ax/internal/text"
	"ax/tools"
)

// versionMark parts a path from a hash of the file. A session compiles each
// reference once, and a model may well edit a playbook between two plays of it.
const versionMark = "\x00"

// addPlaybookTools registers the tools by which a model plays, checks and saves playbooks.
func (s *Session) addPlaybookTools() {
	spec := func(name string, effect tools.Effect, description string) tools.Spec {
		return tools.Spec{Name: name, Bucket: "workflow", Effect: effect, Description: description}
	}
	save := tools.New(spec("playbook_save", tools.Write, "Save a playbook, if it has no faults."), s.savePlaybook)
	save.Preview = tools.PreviewWith(func(_ context.Context, call *tools.Call, args saveArgs) (tools.Preview, error) {
		before, _ := readPlaybook(call, args.Path) // it may be new
		return tools.Preview{Changes: []tools.Change{{Path: args.Path, Before: before.Text, After: args.YAML}}}, nil
	})
	for _, tool := range []*tools.Tool{
		// A read in itself: each of the playbook's steps then passes the gate as the model's own call.
		tools.New(spec("playbook", tools.Read, "Play a playbook, and get its outputs."), s.playPlaybook),
		tools.New(spec("playbook_check", tools.Read, "Find the faults in a playbook."), s.checkPlaybook),
		save,
	} {
		s.Registry[tool.Name] = tool
	}
}

func readPlaybook(call *tools.Call, path string) (dsl.Source, error) {
	data, err := call.ReadFile(path, source.MaxSize)
	if err != nil {
		return dsl.Source{}, err
	}
	content, _, err := text.Decode(data)
	return dsl.Source{ID: call.Abs(path), Name: call.Rel(path), Text: content}, err
}

// draftCatalog serves a draft and its children. It reads files as the call may, since faults quote their lines.
type draftCatalog struct {
	catalog
	call  *tools.Call
	draft dsl.Source
}

func (c draftCatalog) Playbook(ref, from string) (dsl.Source, error) {
	switch {
	case from == "":
		return c.draft, nil
	case !isPath(ref):
		return c.finder.find(ref, from)
	}
	return readPlaybook(c.call, (&tools.Call{Dir: filepath.Dir(from)}).Abs(ref))
}

func (s *Session) compileDraft(call *tools.Call, draft dsl.Source) error {
	_, err := dsl.NewLibrary(draftCatalog{catalog{s}, call, draft}).Load(draft.Name, "")
	return err
}

type checkArgs struct {
	Path string `json:"path,omitempty" path:"read"`
	YAML string `json:"yaml,omitempty" doc:"in place of a file"`
}

type checkResult struct {
	Findings []string `json:"findings"`
	Text     string   `json:"text"`
}

func (s *Session) checkPlaybook(_ context.Context, call *tools.Call, args checkArgs) (_ *checkResult, err error) {
	draft := dsl.Source{ID: call.Abs("draft.yaml"), Name: "draft.yaml", Text: args.YAML}
	if (args.Path == "") == (args.YAML == "") {
		return nil, failure.New(failure.Input, "give either path or yaml")
	} else if args.Path != "" {
		if draft, err = readPlaybook(call, args.Path); err != nil {
			return nil, err
		}
	}
	faults, _ := errors.AsType[source.Faults](s.compileDraft(call, draft))
	result := &checkResult{Text: "No faults."}
	for _, fault := range faults {
		result.Findings = append(result.Findings, fault.String())
	}
	if len(faults) > 0 {
		result.Text = faults.Error()
	}
	return result, nil
}

type saveArgs struct {
	Path string `json:"path" path:"write"`
	YAML string `json:"yaml"`
}

type saveResult struct {
	Path string `json:"path"`
}

func (s *Session) savePlaybook(_ context.Context, call *tools.Call, args saveArgs) (*saveResult, error) {
	if extension := strings.ToLower(filepath.Ext(args.Path)); extension != ".yaml" && extension != ".yml" {
		return nil, failure.New(failure.Input, "path: %q must end in .yaml", args.Path)
	}
	if err := s.compileDraft(call, dsl.Source{ID: call.Abs(args.Path), Name: call.Rel(args.Path), Text: args.YAML}); err != nil {
		return nil, failure.New(failure.Input, "it was not saved:\n%v", err)
	}
	return &saveResult{call.Rel(args.Path)}, call.WriteFile(args.Path, func(file io.Writer) error {
		_, err := io.WriteString(file, args.YAML)
		return err
	})
}

type playArgs struct {
	Name   string    `json:"name,omitempty" doc:"as ax list shows it"`
	Path   string    `json:"path,omitempty" path:"read" doc:"in place of a name"`
	Inputs value.Map `json:"inputs,omitempty"`
}

type playResult struct {
	Outputs any      `json:"outputs"`
	Files   []string `json:"files,omitempty" doc:"Those that it wrote"`
}

func (s *Session) playPlaybook(ctx context.Context, call *tools.Call, args playArgs) (*playResult, error) {
	if call.Reply.Len() > 0 {
		written, err := s.writtenSince(ctx, call, value.Field[time.Time](call.Reply, "memo"))
		return &playResult{call.Reply.Get("outputs"), written}, errors.Join(call.ChildError(), err)
	}
	request := &tools.Request{Playbook: args.Name, Inputs: args.Inputs, ByModel: call.Confine != nil, Memo: value.From(time.Now())}
	switch {
	case (args.Name == "") == (args.Path == ""):
		return nil, failure.New(failure.Input, "give either name or path")
	case isPath(args.Name):
		return nil, failure.New(failure.Input, "%q is a file: give it as path", args.Name)
	case args.Name != "":
		return nil, request
	}
	draft, err := readPlaybook(call, args.Path)
	if err == nil {
		err = s.compileDraft(call, draft)
	}
	if err != nil {
		return nil, err
	}
	request.Playbook = draft.ID + versionMark + journal.Hash([]byte(draft.Text))[:16]
	return nil, request
}
