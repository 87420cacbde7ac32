package app

import (
	"time"

	"ax/dsl/value"
	"ax/internal/journal"
)

// What became of a call.
const (
	allowed = "allowed"
	asked   = "asked"
	refused = "refused"
)

// Permit is the payload of a permit record: one decision on one call.
type Permit struct {
	Time    time.Time `json:"time,omitzero"`
	State   string    `json:"state"`
	Caller  string    `json:"caller"` // model or author
	Tool    string    `json:"tool"`
	Call    string    `json:"call"` // the arguments in a line; the journal's request has them whole
	Outcome string    `json:"outcome"`
	By      string    `json:"by"` // a rule, a mode or a person
	Note    string    `json:"note,omitempty"`
}

func (s *Session) audit(a attempt, outcome, by, note string) {
	if s.writer == nil {
		return
	}
	permit := Permit{State: a.effect.State, Caller: "author", Tool: a.Tool, Call: brief(s.secrets.Mask(a.shown).(value.Map)), Outcome: outcome, By: by, Note: note}
	if a.ByModel() {
		permit.Caller = "model"
	}
	_, _ = s.journalOf(a.effect.Key).Append(journal.Permit, a.effect.Key, value.Encode(nil, permit)) // a failure sticks, and stops the call before it changes anything
}

// Audit lists a run's decisions, in order.
func (a *App) Audit(id string) ([]Permit, error) {
	records, err := journal.Read(a.runFolder(id))
	permits := []Permit{}
	for i := 0; i < len(records) && err == nil; i++ {
		if r := &records[i]; r.Kind == journal.Permit {
			permit := Permit{Time: r.Time}
			err = r.Into(&permit)
			permits = append(permits, permit)
		}
	}
	return permits, err
}
