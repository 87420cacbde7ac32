// Package launcher is the bucket of tools that use the launcher and its data. They work from any process.
package launcher

import (
	"context"
	"time"

	"ax/engine/failure"
	"ax/internal/launcher/clips"
	"ax/internal/launcher/index"
	"ax/internal/store"
	"ax/tools"
)

// Session is what the bucket needs of the user's ax. Nothing is called until a tool is.
type Session struct {
	Home  string
	Scope func() index.Scope
	Store func() (*store.Store, error)
	Clips func() (*clips.History, error)
}

func spec(name string, effect tools.Effect, description string) tools.Spec {
	return tools.Spec{Name: name, Description: description, Bucket: "launcher", Effect: effect}
}

// Tools lists the bucket.
func Tools(s Session) []*tools.Tool {
	return []*tools.Tool{
		s.searchTool(), s.snippetTool(),
		tools.New(spec("launcher_pick", tools.Read, "Have the user pick one of a list, in the launcher if the desktop is running."), s.pick),
		tools.New(spec("large_type", tools.Write, "Show a text in large letters on the user's screen."), s.showLarge),
		// Reading is dangerous: people copy passwords, and not every program marks them.
		tools.New(spec("clipboard_history", tools.Dangerous, "List what the user has copied, newest first."), s.listClips),
		tools.New(spec("note_add", tools.Write, "Add a note to the launcher's quick notes."), s.addNote),
	}
}

func checkLimit(limit, most int) error {
	if limit < 1 || limit > most {
		return failure.New(failure.Input, "limit is from 1 to %d, not %d", most, limit)
	}
	return nil
}

type clipsArgs struct {
	Query string `json:"query,omitempty"`
	Limit int    `json:"limit" default:"10"`
}

type clip struct {
	Text    string `json:"text"` // for an image, its size
	IsImage bool   `json:"is_image"`
	Copied  string `json:"copied"`
}

type clipsResult struct {
	Items []clip `json:"items"`
}

func (s Session) listClips(_ context.Context, _ *tools.Call, args clipsArgs) (*clipsResult, error) {
	if err := checkLimit(args.Limit, 200); err != nil {
		return nil, err
	}
	history, err := s.Clips()
	if err != nil {
		return nil, err
	}
	listed, err := history.List(args.Query, args.Limit)
	result := &clipsResult{[]clip{}}
	for _, c := range listed {
		content := clips.Content{Text: c.Preview}
		if !c.IsImage {
			if content, err = history.Get(c.ID); err != nil {
				return nil, err
			}
		}
		result.Items = append(result.Items, clip{content.Text, c.IsImage, c.Copied.Format(time.RFC3339)})
	}
	return result, err
}

type textArgs struct {
	Text string `json:"text"`
}

type noteResult struct {
	ID int `json:"id"`
}

func (s Session) addNote(_ context.Context, call *tools.Call, args textArgs) (*noteResult, error) {
	db, err := s.Store()
	if err == nil {
		err = call.Touch()
	}
	if err != nil {
		return nil, err
	}
	note, err := db.AddQuickNote(args.Text, time.Now())
	if err != nil {
		return nil, err
	}
	return &noteResult{note.ID}, nil
}
