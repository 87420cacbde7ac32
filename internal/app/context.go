package app

import (
	"slices"

	"ax/dsl/value"
	"ax/internal/journal"
	"ax/internal/memory"
	"ax/internal/model"
	"ax/tools"
	"ax/tools/workflow"
)

// addContextTools registers the tools that decide what a model has before it.
func (s *Session) addContextTools() {
	s.cuts = model.NewCuts(sessionObjects{s}, s.recordedObjects)
	notes := s.app.Memory(s.header.Workspace)
	guides := workflow.Guides{Home: s.app.Home, Workspace: s.header.Workspace, Trusted: s.TrustedFiles(), Memory: notes}
	for _, tool := range slices.Concat(
		[]*tools.Tool{s.cuts.Tool(), s.cuts.CondenseTool(), model.InformTool(sessionObjects{s}), workflow.SearchTool(s.Registry)},
		guides.Tools(), workflow.MemoryTools(notes, func() string { return s.header.ID }),
	) {
		s.Registry[tool.Name] = tool
	}
}

// Clip holds a tool's result to about this many tokens. It keeps the head and the tail, and names the reference that result_read takes.
func (s *Session) Clip(text string, tokens int) (string, error) { return s.cuts.Clip(text, tokens) }

func (s *Session) recordedObjects() (names []string, err error) {
	if shared, isShared := s.objects.(sharedObjects); isShared {
		return shared.names(), nil
	} else if s.writer == nil {
		return nil, nil
	}
	records, err := journal.Read(s.writer.Dir())
	for _, record := range records {
		if record.Kind == journal.Object {
			names = append(names, record.Key)
		}
	}
	return append(names, s.inherited.names(s.app, s.header.Follows)...), err
}

// Memory is the notes that a workspace sees.
func (a *App) Memory(workspace string) memory.Memory {
	return memory.Memory{Home: a.Home, Workspace: workspace, Store: a.Store}
}

// Feedback keeps the user's words on a run, for the tasks that its agents had.
func (a *App) Feedback(id, text string, global bool) (memory.Note, error) {
	note := memory.Note{Kind: memory.Feedback, Text: a.Masked(text), Run: id}
	records, err := journal.Read(a.runFolder(id))
	if err != nil {
		return note, err
	}
	h, err := readHeader(records)
	if err != nil {
		return note, err
	}
	// Backward, since a note keeps its last tasks, and a run's first are its main ones.
	for _, record := range slices.Backward(records) {
		if record.Kind != journal.Request {
			continue
		}
		var request value.Map
		if err := record.Into(&request); err != nil {
			return note, err
		}
		if request.Get("name") == workflow.AgentContext {
			note.Tasks = append(note.Tasks, a.Masked(value.Field[string](value.Field[value.Map](request, "args"), "task")))
		}
	}
	if len(note.Tasks) == 0 {
		return note, invalidf("no agent worked in the run %s, so there is no task to keep this with: ax memory add keeps a note by itself", id)
	}
	return a.Memory(h.Workspace).Save(note, global)
}
