package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
	"ax/internal/mcp"
)

// Offers turns playbooks into tools for another program's model. Given no files, folders or names, it takes the
// user's named playbooks. One that was named outright must be sound; any other is left out with a notice.
func (a *App) Offers(ctx context.Context, workspace string, refs []string, options Options, abort context.Context) (offers []mcp.Offer, err error) {
	options.Caller = cmp.Or(options.Caller, &dsl.Permissions{})
	session, err := a.Open(workspace, options)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	session.Under(ctx)
	if err := session.checkGranted(); err != nil {
		return nil, err
	}
	candidates, err := a.servable(workspace, refs)
	taken := map[string]*dsl.Playbook{}
	for _, ref := range candidates {
		if err := session.Load(ref); err != nil && slices.Contains(refs, ref) {
			return nil, err
		} else if err != nil {
			if a.Notice != nil {
				a.Notice(fmt.Sprintf("%s is not served: %v", ref, err))
			}
			continue
		}
		book, name := session.Playbook, ref
		if isPath(ref) {
			name = book.Name
		}
		if other := taken[name]; other == book {
			continue
		} else if other != nil {
			return nil, invalidf("%s and %s are both called %q: change the name in one", other.File(), book.File(), name)
		}
		taken[name] = book
		called := servedCall{a, workspace, ref, options, abort}
		offers = append(offers, mcp.Offer{Name: name, Description: book.Description, Inputs: book.Inputs, Outputs: outputNames(book), Call: called.play})
	}
	if len(offers) == 0 && err == nil {
		err = invalidf("there is no playbook to serve: name files or folders, or put playbooks in %s", a.playbookFolder())
	}
	return offers, err
}

func (s *Session) checkGranted() error {
	for _, text := range s.options.Caller.Allow {
		rule, err := dsl.ParseRule(text)
		if err == nil && !strings.Contains(rule.Tool, "*") {
			_, err = s.Registry.Find(rule.Tool)
		}
		if err != nil {
			return invalidf("--allow %s: %v", text, err)
		}
	}
	return nil
}

func (a *App) servable(workspace string, refs []string) (found []string, err error) {
	if len(refs) == 0 {
		builtin := finder{shelves: builtinShelves}.origins() // an ejected one is still a part of the engine
		for _, book := range a.List(workspace) {
			if builtin[book.Name] == "" {
				found = append(found, book.Name)
			}
		}
	}
	for _, ref := range refs {
		folder := ref
		if !filepath.IsAbs(ref) {
			folder = filepath.Join(workspace, ref)
		}
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			found = append(found, ref)
			continue
		}
		entries, err := os.ReadDir(folder)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if name := entry.Name(); !entry.IsDir() && !strings.HasPrefix(name, ".") && isPath(name) {
				found = append(found, filepath.Join(folder, name))
			}
		}
	}
	return found, nil
}

// outputNames is nil unless the outputs are written as a map.
func outputNames(book *dsl.Playbook) []string {
	if book.Outputs == nil {
		return nil
	}
	sketch, _ := book.Outputs.Sketch(nothingKnown{}).(value.Map)
	return slices.DeleteFunc(slices.Clone(sketch.Keys()), func(name string) bool { return book.Outputs.Entry(name) == nil })
}

// nothingKnown is the scope of expressions before a run.
type nothingKnown struct{}

func (nothingKnown) Value(string) any { return nil }
func (nothingKnown) Entry(string, string) (any, bool, error) {
	return nil, false, errors.ErrUnsupported
}
func (nothingKnown) Now() (time.Time, error) { return time.Time{}, errors.ErrUnsupported }

type servedCall struct {
	app            *App
	workspace, ref string
	options        Options
	abort          context.Context
}

// play has no prompt in its audience: the caller must never be the one who answers.
func (c servedCall) play(ctx context.Context, inputs value.Map, progress func(string)) mcp.Reply {
	s, err := c.app.Open(c.workspace, c.options)
	if err != nil {
		return mcp.Reply{Text: err.Error(), Failed: true}
	}
	defer s.Close()
	s.Under(ctx)
	var report Report
	if err = s.Load(c.ref); err == nil {
		report, err = s.Play(ctx, inputs, Audience{Abort: c.abort, Watch: tellOf(progress)})
	}
	if err != nil {
		return mcp.Reply{Text: s.secrets.MaskText(err.Error()), Run: report.Run, Failed: true}
	}
	return replyOf(report)
}

// tellOf passes on at most a few events a second, and none of a step's output.
func tellOf(progress func(string)) func(event.Event) {
	const burst, pause = 20, 100 * time.Millisecond
	var told atomic.Int64
	began := time.Now()
	return func(e event.Event) {
		text := e.State
		switch e.Kind {
		case event.StateStarted:
		case event.Progress:
			text += fmt.Sprintf(": %d of %d", e.Done, e.Total)
		case event.ToolCall, event.ModelTurn:
			text += ": " + e.Detail
		default:
			return
		}
		if told.Load() < burst+int64(time.Since(began)/pause) {
			told.Add(1)
			progress(text)
		}
	}
}

func replyOf(report Report) mcp.Reply {
	reply := mcp.Reply{Run: report.Run, Failed: report.Status != engine.Succeeded}
	switch report.Status {
	case engine.Succeeded:
		result := report.Outputs
		if !report.HasOutputs {
			result = report.Last
		}
		fields, isMap := result.(value.Map)
		if reply.Data = fields; !isMap {
			reply.Data = value.MapOf("result", result)
		}
		if !report.HasOutputs {
			reply.Text = cmp.Or(value.Field[string](fields, "stdout"), value.Field[string](fields, "text"))
		}
	case engine.Failed:
		reply.Text = fmt.Sprintf("The run %s failed at %s: %s", report.Run, cmp.Or(report.Error.State, "its top"), report.Error.Message)
	case engine.Waiting:
		reply.Text = fmt.Sprintf("The run %s has not finished: it waits for a person.\n", report.Run)
		for _, q := range report.Waits.Questions {
			reply.Text += strings.TrimSpace(q.State+": "+q.Text+"\n"+value.Shorten(q.Detail, 1000)) + "\n"
		}
		reply.Text += fmt.Sprintf("Tell the user, who can see and answer it with: ax show %s. Do not answer for them, and do not call again: that starts a new run.", report.Run)
	default:
		reply.Text = fmt.Sprintf("The run %s was %s.", report.Run, report.Status)
	}
	return reply
}
