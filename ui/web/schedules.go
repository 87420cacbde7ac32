package web

import (
	"net/http"

	"ax/internal/app"
	"ax/internal/app/daemon"
)

// foreseenTimes is how many of a cron line's next times a form shows.
const foreseenTimes = 3

func (s *site) listSchedules(*http.Request) (any, error) { return s.app.Schedules() }

func (s *site) addSchedule(r *http.Request) (any, error) {
	body, err := bodyOf[struct {
		order
		Cron     string `json:"cron"`
		Timezone string `json:"timezone"`
		Missed   string `json:"missed"`
		Overlap  string `json:"overlap"`
	}](r)
	if err != nil {
		return nil, err
	}
	request, err := s.request(body.order)
	if err != nil {
		return nil, err
	}
	return s.app.AddSchedules(app.Plan{
		Ref: request.Ref, Workspace: request.Workspace, Inputs: request.Inputs, Options: request.Options,
		Cron: body.Cron, Timezone: body.Timezone, Missed: body.Missed, Overlap: body.Overlap,
	})
}

func (s *site) upcoming(r *http.Request) (any, error) {
	times, err := daemon.Upcoming(r.URL.Query().Get("cron"), r.URL.Query().Get("timezone"), foreseenTimes)
	return times, app.Invalid(err)
}

func (s *site) pauseSchedule(r *http.Request) (any, error) {
	body, err := bodyOf[struct {
		Paused bool `json:"paused"`
	}](r)
	if err != nil {
		return nil, err
	}
	return nil, notFound(s.app.PauseSchedules(r.PathValue("id"), body.Paused))
}

func (s *site) removeSchedule(r *http.Request) (any, error) {
	return nil, notFound(s.app.RemoveSchedules(r.PathValue("id")))
}
