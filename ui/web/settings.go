package web

import (
	"net/http"

	"ax/dsl/value"
	"ax/internal/app"
)

func (s *site) settings(*http.Request) (any, error) { return s.app.Preferences() }

func (s *site) changeSettings(r *http.Request) (any, error) {
	changes, err := bodyOf[value.Map](r)
	if err == nil {
		err = s.app.Prefer(changes)
	}
	if err != nil {
		return nil, err
	}
	return s.app.Preferences()
}

func (s *site) checklists(*http.Request) (any, error) { return s.app.Checklists(s.workspace) }

func (s *site) changeChecklists(r *http.Request) (any, error) {
	lists, err := bodyOf[app.Checklists](r)
	if err != nil {
		return nil, err
	}
	return lists, s.app.SetChecklists(s.workspace, lists)
}

func (s *site) doctor(r *http.Request) (any, error) {
	workspace, err := s.queriedFolder(r)
	if err != nil {
		return nil, err
	}
	return s.app.Diagnose(r.Context(), workspace), nil
}
