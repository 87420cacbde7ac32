package web

import (
	"context"
	"net/http"

	"ax/dsl/value"
	"ax/internal/app"
)

// session opens a workspace for one request. It must be closed.
func (s *site) session(ctx context.Context, folder string, given value.Map) (*app.Session, error) {
	workspace, err := s.folder(folder)
	if err != nil {
		return nil, err
	}
	options, err := optionsOf(given)
	if err != nil {
		return nil, err
	}
	session, err := s.app.Open(workspace, options)
	if err == nil {
		session.Under(ctx)
	}
	return session, err
}

func (s *site) listTools(r *http.Request) (any, error) {
	session, err := s.session(r.Context(), r.URL.Query().Get("workspace"), value.Map{})
	if err != nil {
		return nil, err
	}
	defer session.Close()
	var described []value.Map
	for _, tool := range session.Registry.Sorted() {
		described = append(described, value.From(tool.Spec).(value.Map).With("arguments", tool.Args().Schema()).With("result", tool.Result().Schema()))
	}
	return described, nil
}

func (s *site) callTool(r *http.Request) (any, error) {
	body, err := bodyOf[struct {
		Workspace string    `json:"workspace"`
		Arguments value.Map `json:"arguments"`
		Options   value.Map `json:"options"`
	}](r)
	if err != nil {
		return nil, err
	}
	session, err := s.session(r.Context(), body.Workspace, body.Options)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	tool, err := session.Registry.Find(r.PathValue("tool"))
	if err != nil {
		return nil, refusal{http.StatusNotFound, err}
	}
	if _, err := tool.Validate(body.Arguments); err != nil {
		return nil, app.Invalid(err)
	}
	result, err := session.CallTool(r.Context(), tool.Name, body.Arguments)
	return asJSON(result), err
}

// playbookValue is written as ax play --json writes it.
type playbookValue struct{ value any }

func (v playbookValue) MarshalJSON() ([]byte, error) { return value.AppendJSON(nil, v.value) }

func asJSON(v any) any {
	if v == nil {
		return nil
	}
	return playbookValue{v}
}
