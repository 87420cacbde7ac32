package app

import (
	"strings"

	"ax/dsl/value"
	"ax/internal/journal"
	"ax/internal/model"
)

// Talk is where a conversation stands after a run, and what the run's model calls used.
type Talk struct {
	Conversation string  `json:"conversation,omitempty"`
	Model        string  `json:"model,omitempty"`
	Tokens       int     `json:"tokens,omitempty"` // the conversation's size
	Window       int     `json:"window,omitempty"`
	Spent        int     `json:"spent,omitempty"` // tokens
	Cost         float64 `json:"cost,omitempty"`
}

// Talk follows a conversation through a run, however that ended, from where it stood before.
func (a *App) Talk(id string, before Talk) (Talk, error) {
	records, err := journal.Read(a.runFolder(id))
	if err != nil {
		return before, err
	}
	talk, from := before, map[string]string{} // by key, the conversation that a request went on with
	for i := range records {
		r := &records[i]
		if _, wanted := from[r.Key]; r.Kind != journal.Request && (r.Kind != journal.Result || !wanted) {
			continue
		}
		var fields value.Map
		if err := r.Into(&fields); err != nil {
			return before, err
		}
		if r.Kind == journal.Request {
			if name := fields.Get("name"); name == modelTurn || name == "condense" || name == model.Inform {
				from[r.Key] = value.Field[string](value.Field[value.Map](fields, "args"), "conversation")
			}
			continue
		}
		var result struct {
			Value Talk `json:"value"`
			Usage Talk `json:"usage"`
		}
		if err := value.Into(fields, &result); err != nil {
			return before, err
		}
		talk.Spent, talk.Cost = talk.Spent+result.Usage.Tokens, talk.Cost+result.Usage.Cost
		if value.Field[string](value.Field[value.Map](fields, "value"), "stretch") != "" {
			continue // the condenser starts from the same conversation again, with a summary
		}
		if next := result.Value; next.Conversation != "" && from[r.Key] == talk.Conversation && !strings.Contains(r.Key, "!finally") {
			talk.Conversation, talk.Tokens = next.Conversation, next.Tokens
			if next.Model != "" {
				talk.Model, talk.Window = next.Model, next.Window
			}
		}
	}
	return talk, nil
}
