// Package workflow holds the tools by which an agent manages its own work.
package workflow

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"ax/internal/memory"
	"ax/tools"
)

type memorySaveArgs struct {
	Text   string `json:"text"`
	Kind   string `json:"kind,omitempty" enum:"fact,lesson,feedback"`
	Task   string `json:"task,omitempty" doc:"The task that it helps with"`
	Global bool   `json:"global,omitempty" doc:"For every workspace"`
}

type memoryChange struct {
	ID   int    `json:"id"`
	Text string `json:"text"`
}

type memorySearchArgs struct {
	Query string `json:"query"`
}

type memorySearchResult struct {
	Notes []memory.Note `json:"notes"`
	Text  string        `json:"text"`
}

type memoryForgetArgs struct {
	ID int `json:"id"`
}

const mostNotesFound = 8

// MemoryTools are the tools over a workspace's notes. run gives the id of the run under way.
func MemoryTools(notes memory.Memory, run func() string) []*tools.Tool {
	return []*tools.Tool{
		tools.New(tools.Spec{
			Name: "memory_save", Bucket: "workflow", Effect: tools.Write, Description: "Remember a note for later tasks.",
		}, func(_ context.Context, _ *tools.Call, args memorySaveArgs) (*memoryChange, error) {
			// No Touch: a note that is saved again merges, so a crash leaves nothing in doubt.
			note, err := notes.Save(memory.Note{Kind: cmp.Or(args.Kind, memory.Fact), Text: args.Text, Tasks: []string{args.Task}, Run: run()}, args.Global)
			if err != nil {
				return nil, err
			}
			return &memoryChange{note.ID, fmt.Sprintf("Saved as note %d.", note.ID)}, nil
		}),
		tools.New(tools.Spec{
			Name: "memory_search", Bucket: "workflow", Effect: tools.Read, Description: "Recall notes from earlier tasks.",
		}, func(_ context.Context, _ *tools.Call, args memorySearchArgs) (*memorySearchResult, error) {
			found, err := notes.Search(args.Query, mostNotesFound)
			if err != nil {
				return nil, err
			}
			lines := make([]string, len(found))
			for i, note := range found {
				lines[i] = fmt.Sprintf("note %d (%s): %s", note.ID, note.Kind, note.Text)
			}
			return &memorySearchResult{found, cmp.Or(strings.Join(lines, "\n"), "No note is about that.")}, nil
		}),
		tools.New(tools.Spec{
			Name: "memory_forget", Bucket: "workflow", Effect: tools.Write, Description: "Delete a remembered note.",
		}, func(_ context.Context, call *tools.Call, args memoryForgetArgs) (*memoryChange, error) {
			if err := call.Touch(); err != nil {
				return nil, err
			}
			if err := notes.Forget(memory.Visible, args.ID); err != nil {
				return nil, err
			}
			return &memoryChange{args.ID, fmt.Sprintf("Deleted note %d.", args.ID)}, nil
		}),
	}
}
