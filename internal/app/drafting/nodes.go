package drafting

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ax/dsl"
	"ax/dsl/source"
	"ax/dsl/value"
	"ax/engine/failure"
	"ax/tools"
)

// Desk is what the nodes need of a session.
type Desk struct {
	Registry tools.Registry
	Folder   string // where the user's playbooks are kept
	// Named finds a playbook that has a name.
	Named func(name string) (dsl.Source, error)
}

// Tools returns the nodes.
func (d Desk) Tools() []*tools.Tool {
	spec := func(name, description string) tools.Spec {
		return tools.Spec{Name: name, Bucket: "engine", Effect: tools.Read, Description: description}
	}
	return []*tools.Tool{
		tools.New(spec("draft_read", "Read a request for a playbook: its schedule, its tables, and a free name and path."), d.read),
		tools.New(spec("draft_form", "Write a playbook for a request, or give the questions that a model must answer first."), d.form),
		tools.New(spec("draft_guide", "Gather the tools, the example and the facts that a model needs to write a playbook."), d.guide),
		tools.New(spec("draft_review", "Check a drafted playbook, and say what it may touch and when it will run."), d.review),
		tools.New(spec("draft_confirm", "Ask for a yes or a no, with a long text shown as it is."), confirm),
	}
}

type readArgs struct {
	Request string `json:"request"`
	Output  string `json:"output,omitempty" doc:"The file to save it in; else one among the user's playbooks"`
}

type readResult struct {
	Task   string   `json:"task" doc:"The request without its schedule"`
	Name   string   `json:"name"`
	Path   string   `json:"path"`
	Ref    string   `json:"ref" doc:"What ax play takes"`
	Tables []string `json:"tables" doc:"Those that it names and that exist"`
}

func (d Desk) read(_ context.Context, call *tools.Call, args readArgs) (*readResult, error) {
	if len(args.Request) > longestRequest {
		return nil, failure.New(failure.Input, "the request is over %d bytes: say it more briefly, and name the files that hold the rest", longestRequest)
	}
	r := readRequest(call, args.Request)
	if !pattern(`[\pL\pN]`).MatchString(r.Task) {
		return nil, failure.New(failure.Input, "the request does not say what to do")
	}
	result := &readResult{Task: r.Task, Name: r.slug(), Path: args.Output, Ref: args.Output, Tables: r.tables()}
	if args.Output != "" {
		if !hasFormat(args.Output, "yaml yml") {
			return nil, failure.New(failure.Input, "%s must end in .yaml", args.Output)
		}
		result.Name = strings.TrimSuffix(filepath.Base(args.Output), filepath.Ext(args.Output))
		return result, nil
	}
	for n := 2; d.isTaken(call, result.Name); n++ {
		result.Name = fmt.Sprintf("%s-%d", r.slug(), n)
	}
	result.Path, result.Ref = filepath.Join(d.Folder, result.Name+".yaml"), result.Name
	return result, nil
}

func (d Desk) isTaken(call *tools.Call, name string) bool {
	_, missing := d.Named(name)
	_, absent := call.Stat(filepath.Join(d.Folder, name+".yaml"))
	return missing == nil || absent == nil
}

type formArgs struct {
	Request string      `json:"request"`
	Name    string      `json:"name"`
	Tables  []value.Map `json:"tables,omitempty" doc:"What table_read gave for each of draft_read's"`
	Answers value.Map   `json:"answers,omitempty" doc:"To all the questions so far"`
}

type formResult struct {
	YAML    string    `json:"yaml" doc:"Empty while there are questions"`
	Prompt  string    `json:"prompt"`
	Schema  value.Map `json:"schema"`
	General bool      `json:"general" doc:"The form has no job for it, and leaves it to an agent"`
	Unclear bool      `json:"unclear" doc:"It has a schedule that the form cannot read, and leaves out"`
	Unread  []string  `json:"unread" doc:"Words that the form's playbook does nothing about"`
}

func profiles(r *request, given []value.Map) []profile {
	tables := make([]profile, len(r.tables()))
	for i := range min(len(tables), len(given)) {
		tables[i] = profileOf(given[i])
	}
	return tables
}

func (d Desk) form(_ context.Context, call *tools.Call, args formArgs) (*formResult, error) {
	r := readRequest(call, args.Request)
	tables := profiles(r, args.Tables)
	if r.target.path == "" && len(r.sources) > 0 {
		f := &form{request: r}
		if extension := (meanings{
			{"xlsx", `\b(?:workbook|spreadsheet|excel)\b|엑셀`}, {"docx", `\bword (?:file|doc)|워드`}, {"pdf", `\b(?:to|into|as)(?: an?)? pdf\b|pdf로`},
			{"pptx", `\b(?:slides|powerpoint)\b|슬라이드`}, {"png", `\b(?:chart|graph)\b|차트|그래프`}, {"zip", `\b(?:zip|compress)\b|압축(?:해|하)`},
		}).in(f); extension != "" {
			r.target.path = "out/" + args.Name + "." + extension
		}
	}
	f := &form{request: r, tables: tables, answers: args.Answers}
	result := &formResult{General: f.fill(args.Name) == otherJob, Unclear: r.Unclear}
	if f.questions.Len() > 0 {
		result.Prompt, result.Schema = f.prompt(), f.schema()
		return result, nil
	}
	if !result.General {
		result.Unread = f.unread()
	}
	var err error
	result.YAML, err = f.yaml(args.Name)
	return result, err
}

type guideArgs struct {
	Request string      `json:"request"`
	Name    string      `json:"name"`
	Tables  []value.Map `json:"tables,omitempty" doc:"What table_read gave for each of draft_read's"`
	Tools   []string    `json:"tools,omitempty" doc:"What tool_search found"`
}

type guideResult struct {
	Tools   string `json:"tools" doc:"The arguments and results of those that the request may need"`
	Others  string `json:"others" doc:"The names of the rest"`
	Example string `json:"example"`
	Facts   string `json:"facts"`
}

func (d Desk) guide(_ context.Context, call *tools.Call, args guideArgs) (*guideResult, error) {
	r := readRequest(call, args.Request)
	tables := profiles(r, args.Tables)
	names := r.relevantTools(args.Tools)
	var shown, others []string
	for _, name := range names {
		if tool, err := d.Registry.Find(name); err == nil {
			shown = append(shown, signature(tool))
		}
	}
	for _, tool := range d.Registry.Sorted() {
		if tool.Bucket != "engine" && tool.Bucket != "workflow" && !slices.Contains(names, tool.Name) {
			others = append(others, tool.Name)
		}
	}
	return &guideResult{strings.Join(shown, "\n"), strings.Join(others, " "), nearestExample(names), r.facts(args.Name, tables)}, nil
}

type reviewArgs struct {
	Request string   `json:"request"`
	Draft   string   `json:"draft" doc:"YAML, or a reply that holds it"`
	Unread  []string `json:"unread,omitempty" doc:"What draft_form gave with it"`
}

type reviewResult struct {
	YAML     string   `json:"yaml"`
	Findings []string `json:"findings" doc:"Each must be mended"`
	Warnings []string `json:"warnings" doc:"Where the playbook may not be what was asked"`
	Touches  []string `json:"touches"`
	When     []string `json:"when" doc:"A line for each trigger"`
}

// draftCatalog gives a draft no file by its path: it has no folder yet, and a fault would quote the file to the model.
type draftCatalog struct {
	Desk
	text string
}

func (c draftCatalog) Playbook(ref, from string) (dsl.Source, error) {
	if from == "" {
		return dsl.Source{ID: "draft.yaml", Name: "draft.yaml", Text: c.text}, nil
	}
	return c.Named(ref)
}

func (c draftCatalog) Tool(name string) (args, result *value.Type, err error) {
	tool, err := c.Registry.Find(name)
	if err != nil {
		return nil, nil, err
	}
	return tool.Args(), tool.Result(), nil
}

func (d Desk) review(_ context.Context, call *tools.Call, args reviewArgs) (*reviewResult, error) {
	r, result := readRequest(call, args.Request), &reviewResult{YAML: unfenced(args.Draft)}
	book, err := dsl.NewLibrary(draftCatalog{d, result.YAML}).Load("draft.yaml", "")
	if faults, hasFaults := errors.AsType[source.Faults](err); hasFaults {
		for _, fault := range faults[:min(len(faults), mostFindings)] {
			result.Findings = append(result.Findings, fault.String())
		}
		result.Findings = append(result.Findings, d.unshownTools(result.YAML, faults.Error())...)
		return result, nil
	} else if err != nil {
		return nil, err
	}
	schedules := slices.DeleteFunc(slices.Clone(book.Triggers), func(t dsl.Trigger) bool { return t.Kind != "schedule" })
	if len(schedules) == 0 && r.Cron != "" && r.Certain {
		result.Findings = append(result.Findings, fmt.Sprintf("the request has a schedule, so add: triggers: [{schedule: %q}]", r.Cron))
	}
	for _, input := range book.Inputs.Fields {
		if !input.Optional && slices.ContainsFunc(schedules, func(t dsl.Trigger) bool { return t.With.Entry(input.Name) == nil }) {
			result.Findings = append(result.Findings, "nobody is there to give the input "+input.Name+" on a schedule: give it a default")
		}
	}
	work := pattern(`(?m)^(?:name|description):.*`).ReplaceAllString(result.YAML, "")
	for _, thing := range r.named() {
		if !strings.Contains(work, thing) {
			result.Warnings = append(result.Warnings, "the request names "+thing+", and the playbook does not")
		}
	}
	if len(args.Unread) > 0 {
		result.Warnings = append(result.Warnings, "these words were not understood, and the playbook does nothing about them: "+strings.Join(args.Unread, ", "))
	}
	if len(book.Triggers) == 0 && (r.Unclear || r.Cron != "" || pattern(someTiming).MatchString(withoutNames(r.Task))) {
		result.Warnings = append(result.Warnings, "the request speaks of a time, and the playbook has no schedule")
	} else if len(schedules) > 0 && r.Cron != "" && !sameTimes(schedules[0].Spec, r.Cron) {
		result.Warnings = append(result.Warnings, "the request's schedule reads as "+r.Cron+", and the playbook has "+schedules[0].Spec)
	}
	result.Touches, result.When = touches(d.Registry, book, result.YAML), when(book, time.Now())
	return result, nil
}

const mostFindings = 8

// sameTimes reports whether two cron lines agree on the times to come.
func sameTimes(one, other string) bool {
	first, firstErr := dsl.ParseSchedule(one)
	second, secondErr := dsl.ParseSchedule(other)
	isSame, next := firstErr == nil && secondErr == nil, time.Now()
	for i := 0; isSame && i < 100; i++ {
		isSame, next = first.Next(next).Equal(second.Next(next)), first.Next(next)
	}
	return isSame
}

// unshownTools gives the signatures of the tools that the faults name, as the guide may have had only their names.
func (d Desk) unshownTools(draft, faults string) (signatures []string) {
	for _, tool := range d.Registry.Sorted() {
		if len(signatures) < 3 && strings.Contains(draft, "tool: "+tool.Name+"\n") && strings.Contains(faults, tool.Name) {
			signatures = append(signatures, "for reference, "+signature(tool))
		}
	}
	return signatures
}

type confirmArgs struct {
	Question string `json:"question"`
	Detail   string `json:"detail"`
}

type confirmResult struct {
	Agreed bool `json:"agreed"`
}

func confirm(_ context.Context, call *tools.Call, args confirmArgs) (*confirmResult, error) {
	if call.Reply.Len() == 0 {
		return nil, &tools.Request{Question: args.Question, Detail: args.Detail, Type: value.Bool.String()}
	}
	return &confirmResult{call.Reply.Get("answer") == true}, nil
}
