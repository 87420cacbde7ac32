// Package web is the web workspace and the HTTP API that ax serve offers. Each file serves one resource;
// the pages are the ES modules in assets, and use nothing but that API.
package web

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"ax/dsl/source"
	"ax/engine/failure"
	"ax/internal/app"
	"ax/internal/app/daemon"
	"ax/internal/app/follow"
	"ax/internal/app/live"
	"ax/internal/journal"
)

// largestBody bounds a request. It leaves room for the largest playbook.
const largestBody = 32 << 20

type site struct {
	app       *app.App
	hub       *live.Hub
	runs      *follow.Runs
	workspace string // where a request that names none works
	gate      gate
	chats     openChats
	activity  activityCache
}

// Site serves the pages and the API of a daemon. A request that names no workspace works in this one.
func Site(workspace string) func(*daemon.Daemon) http.Handler {
	return func(d *daemon.Daemon) http.Handler { return newSite(d.Hub, d.Address.Token, workspace) }
}

func newSite(hub *live.Hub, token, workspace string) http.Handler {
	s := &site{app: hub.App, hub: hub, runs: follow.New(hub), workspace: workspace}
	s.gate = gate{token: token, browserKey: rand.Text(), opened: time.Now(), spent: map[string]bool{}}
	api := http.NewServeMux()
	for pattern, endpoint := range map[string]endpoint{
		"GET /api/runs":                   s.listRuns,
		"POST /api/runs":                  s.play,
		"GET /api/runs/{run}":             s.onRun(s.showRun),
		"GET /api/runs/{run}/graph":       s.onRun(s.runGraph),
		"GET /api/runs/{run}/preview":     s.onRun(s.previewOfRun),
		"GET /api/runs/{run}/playbook":    s.onRun(s.distilRun),
		"POST /api/runs/{run}/answer":     s.onRun(s.answerRun),
		"POST /api/runs/{run}/resume":     s.onRun(s.resumeRun),
		"POST /api/runs/{run}/pause":      s.onRun(s.pauseRun),
		"POST /api/runs/{run}/cancel":     s.onRun(s.cancelRun),
		"POST /api/runs/{run}/undo":       s.onRun(s.undoRun),
		"GET /api/inbox":                  s.inbox,
		"GET /api/stats":                  s.stats,
		"GET /api/tools":                  s.listTools,
		"POST /api/tools/{tool}":          s.callTool,
		"GET /api/playbooks":              s.listPlaybooks,
		"GET /api/playbooks/{name...}":    s.showPlaybook,
		"PUT /api/playbooks/{name...}":    s.savePlaybook,
		"DELETE /api/playbooks/{name...}": s.removePlaybook,
		"POST /api/check":                 s.checkPlaybook,
		"GET /api/schedules":              s.listSchedules,
		"POST /api/schedules":             s.addSchedule,
		"GET /api/schedules/upcoming":     s.upcoming,
		"PATCH /api/schedules/{id}":       s.pauseSchedule,
		"DELETE /api/schedules/{id}":      s.removeSchedule,
		"GET /api/chats":                  s.listChats,
		"POST /api/chats":                 s.newChat,
		"PATCH /api/chats/{chat}":         s.onChat(setTab),
		"DELETE /api/chats/{chat}":        s.onChat(s.deleteChat),
		"GET /api/chats/{chat}/complete":  s.onChat(complete),
		"GET /api/chats/{chat}/preview":   s.onChat(s.previewOfChat),
		"POST /api/chats/{chat}/send":     s.onChat(send),
		"POST /api/chats/{chat}/answer":   s.onChat(answerChat),
		"POST /api/chats/{chat}/pause":    s.onChat(pauseChat),
		"POST /api/chats/{chat}/stop":     s.onChat(stopChat),
		"GET /api/settings":               s.settings,
		"PATCH /api/settings":             s.changeSettings,
		"GET /api/checklists":             s.checklists,
		"PUT /api/checklists":             s.changeChecklists,
		"GET /api/doctor":                 s.doctor,
		"GET /api/folders":                s.folders,
	} {
		api.Handle(pattern, endpoint)
	}
	api.HandleFunc("GET /api/events", s.events)
	api.Handle("/api/", endpoint(func(r *http.Request) (any, error) {
		return nil, refusal{http.StatusNotFound, fmt.Errorf("the API has no %s %s", r.Method, r.URL.Path)}
	}))

	all := http.NewServeMux()
	all.Handle("/api/", s.gate.signedIn(api))
	all.Handle("POST /api/session", endpoint(s.gate.signIn))
	all.HandleFunc("GET /files/{pass}/{name}", s.serveFile)
	all.HandleFunc("GET /theme.css", s.serveThemes)
	all.HandleFunc("/", serveAsset)
	return guarded(http.MaxBytesHandler(all, largestBody))
}

// endpoint answers a request with JSON.
type endpoint func(*http.Request) (any, error)

func (e endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	result, err := e(r)
	if result == nil {
		result = struct{}{}
	}
	var body []byte
	if err == nil {
		body, err = encode(result)
	}
	if err != nil {
		refuse(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(append(body, '\n')) // the client has gone
}

// encode writes durations in nanoseconds, and leaves out what the tags call empty as encoding/json would.
func encode(v any) ([]byte, error) {
	return json.Marshal(v, jsonv1.FormatDurationAsNano(true), jsonv1.OmitEmptyWithLegacySemantics(true), jsontext.AllowInvalidUTF8(true))
}

// bodyOf reads a request's JSON. No body is an empty object, and a name that is not known is an error.
func bodyOf[T any](r *http.Request) (body T, err error) {
	if r.ContentLength == 0 {
		return body, nil
	}
	err = json.UnmarshalRead(r.Body, &body, json.RejectUnknownMembers(true), jsontext.AllowInvalidUTF8(true))
	if _, isLarge := errors.AsType[*http.MaxBytesError](err); isLarge {
		return body, refusal{http.StatusRequestEntityTooLarge, fmt.Errorf("the request is larger than the limit of %d MB", largestBody>>20)}
	}
	return body, app.Invalid(err)
}

// refusal is an error with its status.
type refusal struct {
	status int
	error
}

type problem struct {
	Error  string        `json:"error"`
	Kind   failure.Kind  `json:"kind,omitempty"`
	Faults source.Faults `json:"faults,omitempty"`
}

func refuse(w http.ResponseWriter, err error) {
	status, p := http.StatusInternalServerError, problem{Error: err.Error()}
	p.Faults, _ = errors.AsType[source.Faults](err)
	if refused, ok := errors.AsType[refusal](err); ok {
		status = refused.status
	} else if _, ok := errors.AsType[app.InvalidError](err); ok {
		status = http.StatusBadRequest
	} else if failed, ok := errors.AsType[*failure.Error](err); ok {
		status, p.Kind = http.StatusUnprocessableEntity, failed.Kind
	} else if errors.Is(err, journal.ErrHeld) {
		status = http.StatusConflict
	} else if errors.Is(err, fs.ErrNotExist) {
		status = http.StatusNotFound
	}
	body, _ := encode(p) // it holds only text and numbers
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n'))
}

// notFound gives that status to the error of looking up a name that a user gave.
func notFound(err error) error {
	if _, isInvalid := errors.AsType[app.InvalidError](err); isInvalid {
		return refusal{http.StatusNotFound, err}
	}
	return err
}
