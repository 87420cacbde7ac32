package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/event"
	"ax/internal/journal"
	"ax/internal/local"
	"ax/internal/shell"
)

// Audience is whoever attends a run. Every field may be left out.
type Audience struct {
	Opened func(run, playbook string)
	Watch  func(event.Event)
	Prompt Prompt
	Abort  context.Context // ends even the cleaning up that follows a cancellation
	Keeper *Keeper         // set in a daemon
}

// Report is how a session of a run ended.
type Report struct {
	Run string
	engine.Result
	HasOutputs bool
	Elapsed    time.Duration
}

func (s *Session) begin(inputs value.Map) error {
	valid, err := s.Playbook.Inputs.Coerce(inputs)
	if err != nil {
		return invalidf("the inputs of %s: %v", s.Playbook.Name, err)
	}
	s.header.Format, s.header.Name, s.header.Started = journal.Format, s.Playbook.Name, time.Now()
	s.header.Inputs, s.header.Follows = valid.(value.Map), s.Origin.Follows
	s.header.Trigger = value.Merge(value.MapOf("kind", "manual"), s.Origin.Trigger)
	return s.concealInputs()
}

func (s *Session) job(history *local.History) engine.Job {
	h := s.header
	return engine.Job{
		ID: h.ID, Started: h.Started, Workspace: h.Workspace, Playbook: s.Playbook, Inputs: h.Inputs, Trigger: h.Trigger,
		Model: s.options.Model, Limits: s.options.Limits, SpentTime: history.SpentTime, SpentUsage: history.SpentUsage,
	}
}

// Preview lists what Play would do, and changes nothing.
func (s *Session) Preview(inputs value.Map) ([]engine.Planned, error) {
	if err := s.begin(inputs); err != nil {
		return nil, err
	}
	return s.maskedPreview(engine.Preview(s.library, s.job(&local.History{}), os.LookupEnv)), nil
}

// Play starts a run of the loaded playbook.
func (s *Session) Play(ctx context.Context, inputs value.Map, audience Audience) (Report, error) {
	if err := s.begin(inputs); err != nil {
		return Report{}, err
	}
	if s.Origin.Queue != nil {
		return s.playShared(ctx, audience)
	}
	history, err := local.NewHistory(nil)
	if err == nil {
		err = s.create()
	}
	if err != nil {
		return Report{}, err
	}
	return s.perform(ctx, history, Resumption{}, audience)
}

// Resumption is how a run is to go on.
type Resumption struct {
	Options
	Doubts     local.Doubts
	Doubted    []string // if not empty, the only states that Doubts decides
	Reload     bool     // take the playbooks as they are now
	Unfinished bool     // refuse a run that has failed or been cancelled meanwhile

	answer *reply
	cancel bool // go on only to clean up
	// unordered is a worker's own doing, after a crash or at the end of a timer.
	unordered bool
}

// Resume goes on with a run after a crash, a failure or a wait.
func (a *App) Resume(ctx context.Context, id string, how Resumption, audience Audience) (Report, error) {
	if a.IsShared(id) {
		return a.order(ctx, id, order{Resume: &how}, audience)
	}
	writer, records, err := journal.Open(a.runFolder(id))
	if err != nil {
		return Report{Run: id}, fmt.Errorf("run %s: %w", id, err)
	}
	s, history, err := a.restore(records, how)
	if err == nil && history.Ending != nil && history.Ending.Status == engine.Succeeded {
		defer s.Close()
		return s.recount(ctx, history), writer.Close()
	}
	if err == nil {
		s.Under(ctx)
		defer s.Close()
		err = s.recover(ctx, history, how)
	}
	if err != nil {
		return Report{Run: id}, errors.Join(err, writer.Close())
	}
	s.writer = writer
	return s.perform(ctx, history, how, audience)
}

// recount reports a run that has succeeded. The last state's result is not recorded as such, so it is replayed for.
func (s *Session) recount(ctx context.Context, history *local.History) Report {
	report := Report{s.header.ID, history.Ending.Result, true, history.Ending.Elapsed}
	loader := s.Offline()
	book, err := loader.Load(s.header.Ref, "")
	if err != nil || book.Outputs != nil { // an undo has no playbook
		return report
	}
	s.Playbook = book
	job := s.job(&local.History{})
	if job.Inputs, err = coerced(book, job.Inputs); err == nil {
		replayed, _ := engine.Run(ctx, local.Replay(history, s.secrets), loader, job) // the run has succeeded, whatever this does
		report.Last, report.HasOutputs = s.maskedResult(replayed).Last, false
	}
	return report
}

// restore rebuilds a session from a journal.
func (a *App) restore(records []journal.Record, how Resumption) (*Session, *local.History, error) {
	h, err := readHeader(records)
	if err != nil {
		return nil, nil, err
	}
	var last opening
	var sources []recordedSource
	for _, r := range records {
		switch r.Kind {
		case journal.Session:
			last = opening{}
			if err = r.Into(&last); last.Reload {
				sources = nil
			}
		case journal.Source:
			sources = append(sources, recordedSource{})
			err = r.Into(&sources[len(sources)-1])
		}
		if err != nil {
			return nil, nil, err
		}
	}
	s, err := a.reopen(&h, how.over(last.Options), records, how)
	if err != nil {
		return nil, nil, err
	}
	if s.header = h; !how.Reload {
		s.sources, s.saved = sources, len(sources)
	}
	history, err := local.NewHistory(records)
	return s, history, errors.Join(err, s.restoreSecrets(), s.recallFunctions(records))
}

func readHeader(records []journal.Record) (h header, err error) {
	if len(records) == 0 || records[0].Kind != journal.Header {
		return h, errors.New("the run ended before it recorded anything: play the playbook again")
	}
	if err = records[0].Into(&h); h.Format > journal.Format {
		return h, fmt.Errorf("the run is in format %d, from a newer ax: upgrade this one", h.Format)
	}
	return h, err
}

// over returns the earlier options with those that are set here in their place.
func (o Options) over(earlier Options) Options {
	return Options{
		Model: cmp.Or(o.Model, earlier.Model), Permissions: cmp.Or(o.Permissions, earlier.Permissions),
		Mode: cmp.Or(o.Mode, earlier.Mode), Limits: o.Limits.Over(earlier.Limits), Caller: earlier.Caller,
	}
}

// recover readies a restored session to run.
func (s *Session) recover(ctx context.Context, history *local.History, how Resumption) error {
	if (how.cancel || how.Unfinished) && history.Ending != nil && history.Ending.Status != engine.Waiting {
		return invalidf("the run has already ended: it %s", pastTense(history.Ending.Status))
	}
	if err := s.mayResume(how); err != nil {
		return err
	}
	survivors, err := history.Survivors()
	if err != nil {
		return err
	}
	shell.EndSurvivors(survivors)
	if err := errors.Join(history.Reopen(), s.Load(s.header.Ref)); err != nil {
		return err
	}
	// An edited playbook may declare new inputs, with defaults.
	inputs, err := s.Playbook.Inputs.Coerce(s.header.Inputs)
	if err != nil {
		return invalidf("the run's inputs do not fit the edited playbook: %v", err)
	}
	if s.header.Inputs = inputs.(value.Map); !how.Reload {
		return nil
	}
	return Invalid(local.Rehearse(ctx, history, s.secrets, s.library, s.job(history)))
}

func pastTense(status engine.Status) string {
	if status == engine.Cancelled {
		return "was cancelled"
	}
	return string(status)
}

// perform runs the interpreter, and closes the journal.
func (s *Session) perform(ctx context.Context, history *local.History, how Resumption, audience Audience) (report Report, err error) {
	report = Report{Run: s.header.ID, HasOutputs: s.Playbook.Outputs != nil}
	report.Status = engine.Interrupted
	s.followFiles()
	s.writer.Screen = s.screen
	defer func() {
		if closeErr := errors.Join(s.files.Close(), s.writer.Close()); err == nil {
			err = closeErr
		}
	}()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s.Under(ctx)
	defer s.Close()
	options := local.Options{Nodes: overseen{discreet{nodes{s}}}, Secrets: s.secrets, Doubts: how.Doubts, Doubted: how.Doubted, Watch: audience.Watch, Abort: audience.Abort}
	if audience.Prompt != nil {
		options.Prompt = func(ctx context.Context, q engine.Question) (value.Map, error) {
			return Consult(ctx, q, audience.Prompt)
		}
	}
	if how.cancel {
		options.Frontier = cancel
	}
	s.host = local.New(s.writer, history, options)
	s.objects = s.host
	defer s.enlist()()
	defer s.keptBy(audience.Keeper)()
	_ = s.record(journal.Session, opening{s.options, how.Reload, audience.Keeper != nil}) // a failure sticks
	if err := cmp.Or(s.saveSources(), s.recordFunctions(), s.writer.Flush(), s.app.markChanged(s.header.ID)); err != nil {
		return report, err
	}
	if how.cancel {
		s.noteCancel()
	}
	if audience.Opened != nil {
		audience.Opened(s.header.ID, s.header.Name)
	}
	if how.answer != nil {
		if err := s.host.Answer(how.answer.Question, how.answer.Answer); err != nil {
			return report, err
		}
	}
	stopListening := s.listen(cancel)
	result, err := engine.Run(ctx, s.host, s.library, s.job(history))
	if stopListening(); err != nil {
		return report, err
	}
	result = s.maskedResult(result)
	if err := s.dismiss(result); err != nil {
		return report, err
	}
	ending, err := s.host.End(result)
	if err == nil {
		report.Result, report.Elapsed = result, ending.Elapsed
	}
	return report, err
}
