package web

import (
	"net/http"

	"ax/internal/app"
)

type checkedSheet struct {
	app.Sheet
	Shape app.Shape `json:"shape"`
}

func (s *site) listPlaybooks(r *http.Request) (any, error) {
	workspace, err := s.queriedFolder(r)
	if err != nil {
		return nil, err
	}
	return s.app.List(workspace), nil
}

func (s *site) showPlaybook(r *http.Request) (any, error) {
	workspace, err := s.queriedFolder(r)
	if err != nil {
		return nil, err
	}
	sheet, err := s.app.Sheet(workspace, r.PathValue("name"))
	if err != nil {
		return nil, notFound(err)
	}
	shape, err := s.app.CheckDraft(workspace, sheet.Name, sheet.Text)
	return checkedSheet{sheet, shape}, err
}

func (s *site) checkPlaybook(r *http.Request) (any, error) {
	body, err := bodyOf[struct {
		Name string `json:"name"`
		Text string `json:"text"`
	}](r)
	if err != nil {
		return nil, err
	}
	workspace, err := s.queriedFolder(r)
	if err != nil {
		return nil, err
	}
	return s.app.CheckDraft(workspace, body.Name, body.Text)
}

func (s *site) savePlaybook(r *http.Request) (any, error) {
	body, err := bodyOf[struct {
		Text    string `json:"text"`
		Version string `json:"version"`
	}](r)
	if err != nil {
		return nil, err
	}
	workspace, err := s.queriedFolder(r)
	if err != nil {
		return nil, err
	}
	if _, err := s.app.SaveSheet(workspace, r.PathValue("name"), body.Text, body.Version); err != nil {
		return nil, err
	}
	return s.showPlaybook(r)
}

func (s *site) removePlaybook(r *http.Request) (any, error) {
	workspace, err := s.queriedFolder(r)
	if err != nil {
		return nil, err
	}
	return nil, s.app.RemoveSheet(workspace, r.PathValue("name"))
}
