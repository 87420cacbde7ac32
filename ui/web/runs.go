package web

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
	"ax/internal/app/distil"
	"ax/internal/app/live"
	"ax/internal/local"
	"ax/internal/store"
)

const (
	usualPage   = 50
	largestPage = 1000
	// countedDays is how far back the statistics count runs.
	countedDays = 30
)

func (s *site) onRun(serve func(r *http.Request, id string) (any, error)) endpoint {
	return func(r *http.Request) (any, error) {
		id, err := s.app.FindRun(r.PathValue("run"))
		if err != nil {
			return nil, notFound(err)
		}
		return serve(r, id)
	}
}

func (s *site) listRuns(r *http.Request) (any, error) {
	query := r.URL.Query()
	limit, err := strconv.Atoi(cmp.Or(query.Get("limit"), strconv.Itoa(usualPage)))
	if err != nil || limit < 1 || limit > largestPage {
		return nil, app.Invalid(fmt.Errorf("limit is a number from 1 to %d", largestPage))
	}
	var page struct {
		Runs []store.Run `json:"runs"`
		Next string      `json:"next,omitempty"`
	}
	page.Runs, err = s.app.History(store.PageFilter{Status: query.Get("status"), Playbook: query.Get("playbook"), Words: query.Get("q"), After: query.Get("after"), Limit: limit + 1})
	if len(page.Runs) > limit {
		page.Runs, page.Next = page.Runs[:limit], page.Runs[limit-1].ID
	}
	return page, err
}

// order is a playbook to play, now or on a schedule.
type order struct {
	Playbook  string            `json:"playbook"`
	Workspace string            `json:"workspace"`
	Inputs    value.Map         `json:"inputs"`
	Form      map[string]string `json:"form"` // inputs as they are typed on the command line
	Options   value.Map         `json:"options"`
}

type choices struct {
	Model       string `json:"model,omitempty"`
	Permissions string `json:"permissions,omitempty" enum:"default,accept-edits,plan,bypass,deny"`
	Mode        string `json:"mode,omitempty" enum:"internal,external"`
}

func optionsOf(given value.Map) (app.Options, error) {
	var chosen choices
	valid, err := value.TypeFor[choices]().Coerce(given)
	if err == nil {
		err = value.Into(valid, &chosen)
	}
	if err != nil {
		return app.Options{}, app.Invalid(fmt.Errorf("options: %w", err))
	}
	return app.Options{Model: chosen.Model, Permissions: chosen.Permissions, Mode: chosen.Mode}, nil
}

func (s *site) request(o order) (request live.Request, err error) {
	request = live.Request{Ref: o.Playbook, Inputs: o.Inputs}
	if request.Workspace, err = s.folder(o.Workspace); err != nil {
		return request, err
	}
	if request.Options, err = optionsOf(o.Options); err != nil || len(o.Form) == 0 {
		return request, err
	}
	typed, err := s.app.TypedInputs(request.Workspace, o.Playbook, o.Form)
	request.Inputs = value.Merge(typed, o.Inputs)
	return request, err
}

type ending struct {
	Run     string          `json:"run"`
	Status  engine.Status   `json:"status"`
	Outputs any             `json:"outputs,omitzero"`
	Error   *engine.Failure `json:"error,omitempty"`
	Elapsed time.Duration   `json:"elapsed,omitempty"`
}

func (s *site) play(r *http.Request) (any, error) {
	body, err := bodyOf[struct {
		order
		Wait bool `json:"wait"`
	}](r)
	if err != nil {
		return nil, err
	}
	request, err := s.request(body.order)
	if err != nil {
		return nil, err
	}
	if !body.Wait {
		id, err := s.hub.Play(request)
		return ending{Run: id, Status: engine.Running}, err
	}
	id, ended := app.NewRunID(time.Now()), make(chan live.Notice, 1)
	defer s.hub.Listen(func(notice live.Notice) {
		if notice.Report != nil && notice.Run == id && len(ended) == 0 {
			ended <- notice
		}
	})()
	request.Origin.Run = id
	if _, err := s.hub.Play(request); err != nil {
		return nil, err
	}
	select {
	case notice := <-ended:
		report := notice.Report
		if !report.HasOutputs {
			report.Outputs = report.Last
		}
		return ending{id, report.Status, asJSON(report.Outputs), report.Error, report.Elapsed}, notice.Err
	case <-r.Context().Done(): // the run goes on
		return nil, r.Context().Err()
	}
}

func (s *site) showRun(_ *http.Request, id string) (any, error) {
	overview, err := s.app.Overview(id)
	overview.Outputs = asJSON(overview.Outputs)
	return overview, err
}

func (s *site) runGraph(_ *http.Request, id string) (any, error) { return s.app.ShapeOfRun(id) }

func (s *site) answerRun(r *http.Request, id string) (any, error) {
	body, err := bodyOf[struct {
		Question string `json:"question"`
		Text     string `json:"text"`
	}](r)
	if err != nil {
		return nil, err
	}
	return nil, s.hub.Answer(id, body.Question, body.Text)
}

func (s *site) resumeRun(r *http.Request, id string) (any, error) {
	body, err := bodyOf[struct {
		Doubts string   `json:"doubts"`
		States []string `json:"states"`
		Reload bool     `json:"reload"`
	}](r)
	if err != nil {
		return nil, err
	}
	doubts, isKnown := map[string]local.Doubts{"": local.Park, "redo": local.Redo, "skip": local.Skip}[body.Doubts]
	if !isKnown {
		return nil, app.Invalid(fmt.Errorf("doubts is redo or skip, not %q", body.Doubts))
	}
	return nil, s.hub.Resume(id, app.Resumption{Doubts: doubts, Doubted: body.States, Reload: body.Reload})
}

// A page that is closed must not cut short what it asked for, so these three outlive their requests.

func (s *site) pauseRun(r *http.Request, id string) (any, error) {
	status, err := s.app.Pause(context.WithoutCancel(r.Context()), id)
	return ending{Run: id, Status: status}, err
}

func (s *site) cancelRun(r *http.Request, id string) (any, error) {
	status, err := s.hub.Cancel(context.WithoutCancel(r.Context()), id)
	return ending{Run: id, Status: status}, err
}

func (s *site) undoRun(r *http.Request, id string) (any, error) {
	body, err := bodyOf[struct {
		To     string `json:"to"`
		DryRun bool   `json:"dry_run"`
		Force  bool   `json:"force"`
	}](r)
	if err != nil {
		return nil, err
	}
	return s.app.Undo(context.WithoutCancel(r.Context()), id, app.Undoing(body))
}

func (s *site) distilRun(r *http.Request, id string) (any, error) {
	draft, err := distil.Runs(s.app, []string{id}, r.URL.Query().Get("name"))
	return map[string]any{"name": draft.Name, "text": draft.YAML, "notes": draft.Notes}, err
}

func (s *site) inbox(*http.Request) (any, error) { return s.app.Awaiting() }

func (s *site) stats(*http.Request) (any, error) {
	year, month, day := time.Now().Date()
	counts, err := s.app.RunCounts(time.Date(year, month, day-countedDays+1, 0, 0, 0, 0, time.Local))
	if err != nil {
		return nil, err
	}
	tallies, err := s.app.Stats()
	return map[string]any{"days": countedDays, "counts": counts, "tallies": tallies}, err
}
