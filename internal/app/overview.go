package app

import (
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/journal"
	"ax/internal/store"
)

// History returns one page of the runs, newest first.
func (a *App) History(filter store.PageFilter) ([]store.Run, error) {
	db, err := a.indexed()
	if err != nil {
		return nil, err
	}
	return db.Page(filter)
}

// RunCounts counts the runs from a time on.
func (a *App) RunCounts(since time.Time) ([]store.RunCount, error) {
	db, err := a.indexed()
	if err != nil {
		return nil, err
	}
	return db.CountRuns(since)
}

// Overview is how a run stands, as a person or a program is shown it.
type Overview struct {
	store.Run
	Inputs    value.Map       `json:"inputs"`
	Outputs   any             `json:"outputs,omitempty"`
	Error     *engine.Failure `json:"error,omitempty"`
	Questions []Asked         `json:"questions,omitempty"`
	Doubts    []engine.Doubt  `json:"doubts,omitempty"`
	Paused    bool            `json:"paused,omitempty"`
	Until     time.Time       `json:"until,omitzero"` // when it goes on by itself
	UndoneBy  string          `json:"undone_by,omitempty"`
}

// Asked is a question that waits.
type Asked struct {
	ID      string   `json:"id"`
	State   string   `json:"state"`
	Text    string   `json:"text"`
	Detail  string   `json:"detail,omitempty"`
	Type    string   `json:"type,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Default string   `json:"default,omitempty"`
}

// Overview reads a run, without its timeline.
func (a *App) Overview(id string) (Overview, error) {
	held, err := a.isHeld(id)
	if err != nil {
		return Overview{}, err
	}
	records, err := journal.Read(a.runFolder(id))
	if err != nil {
		return Overview{}, err
	}
	detail, err := summarize(records, held)
	result := detail.Result
	overview := Overview{
		Run: detail.Run, Inputs: detail.Inputs, Outputs: result.Outputs, Error: result.Error,
		Doubts: result.Waits.Doubts, Paused: result.Waits.Paused, Until: result.Waits.Until, UndoneBy: a.undoneBy(id),
	}
	for _, q := range result.Waits.Questions {
		given, _ := value.Text(q.Default)
		overview.Questions = append(overview.Questions, Asked{QuestionID(q), q.State, q.Text, q.Detail, q.Type, Choices(q), given})
	}
	return overview, err
}

// Tail follows the journal of a run, whichever process has it.
func (a *App) Tail(id string) *journal.Tail { return &journal.Tail{Dir: a.runFolder(id)} }

// IsHeld reports whether some process is at work on a run.
func (a *App) IsHeld(id string) bool {
	held, _ := a.isHeld(id) // a run that cannot be locked cannot be worked on
	return held
}

// mostUnfinished bounds each of the lists of running and of waiting runs.
const mostUnfinished = 500

// Unfinished lists the runs that are running, and then those that wait.
func (a *App) Unfinished() ([]store.Run, error) {
	db, err := a.indexed()
	if err != nil {
		return nil, err
	}
	running, err := db.Page(store.PageFilter{Status: string(engine.Running), Limit: mostUnfinished})
	if err != nil {
		return nil, err
	}
	waiting, err := db.Page(store.PageFilter{Status: string(engine.Waiting), Limit: mostUnfinished})
	return append(running, waiting...), err
}

// Awaiting lists the runs that need a person, parked or not.
func (a *App) Awaiting() ([]Overview, error) {
	unfinished, err := a.Unfinished()
	awaiting := []Overview{}
	for _, run := range unfinished {
		if !run.NeedsPerson {
			continue
		}
		// One damaged run must not hide the others.
		if overview, err := a.Overview(run.ID); err == nil && len(overview.Questions)+len(overview.Doubts) > 0 {
			awaiting = append(awaiting, overview)
		}
	}
	return awaiting, err
}
