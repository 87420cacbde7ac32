package loop

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"ax/dsl/value"
	"ax/engine/event"
	"ax/internal/lazy"
	"ax/tools"
)

const mostSteps = 50

// Step is one entry of a model's plan.
type Step struct {
	Text string `json:"text"`
	Done bool   `json:"done,omitempty"`
}

// Plan is a model's steps, in order.
type Plan struct {
	Steps []Step `json:"steps"`
}

// Show puts a plan's progress in the timeline, with the steps themselves if they are new.
func (p Plan) Show(call *tools.Call, isNew bool) {
	e := event.Event{Kind: event.Planning, Total: len(p.Steps)}
	for i, step := range p.Steps {
		if step.Done {
			e.Done++
		} else if e.Detail == "" {
			e.Detail = step.Text
		}
		if isNew {
			e.Text += fmt.Sprintf("%d. %s\n", i+1, step.Text)
		}
	}
	call.Emit(e)
}

type planArgs struct {
	Text  string      `json:"text,omitempty" doc:"A reply; a plan in it takes the place of steps"`
	Steps []Step      `json:"steps,omitempty" doc:"The plan so far"`
	Calls []value.Map `json:"calls,omitempty" doc:"The calls that have just succeeded"`
}

func trackPlan(_ context.Context, call *tools.Call, args planArgs) (*Plan, error) {
	plan, written := Plan{args.Steps}, numberedSteps(args.Text)
	changed := len(written) > 1 && !slices.EqualFunc(written, plan.Steps, func(a, b Step) bool { return a.Text == b.Text })
	isNew := changed
	if isNew {
		plan.Steps = written
	}
	for _, done := range args.Calls {
		if i := plan.match(done); i >= 0 {
			plan.Steps[i].Done, changed = true, true
		}
	}
	if changed {
		plan.Show(call, isNew)
	}
	return &plan, nil
}

var stepLine = lazy.Regexp(`(?i)^ ?(?:#+ *)?\**(?:step *|단계 *)?(\d{1,2}) ?(?:단계[.:)]?|[.:)])\**\s+(\S.*)`)

// numberedSteps returns the first list that counts up from 1, outside code blocks.
func numberedSteps(text string) []Step {
	var steps []Step
	inCode := false
	for line := range strings.Lines(text) {
		inCode = inCode != strings.HasPrefix(strings.TrimSpace(line), "```")
		groups := stepLine().FindStringSubmatch(line)
		if inCode || groups == nil {
			continue
		}
		if number, _ := strconv.Atoi(groups[1]); number == len(steps)+1 && number <= mostSteps {
			steps = append(steps, Step{Text: value.Shorten(strings.TrimSpace(strings.ReplaceAll(groups[2], "**", "")), 200)})
		} else if len(steps) > 0 {
			break
		}
	}
	return steps
}

// verbs are the words by which a plan describes a call, under the part of a tool's name that they go with.
var verbs = [][]string{
	{"read", "open", "look", "inspect", "읽", "확인"},
	{"write", "create", "save", "make", "작성", "저장", "만들", "생성"},
	{"edit", "patch", "fix", "change", "update", "replace", "수정", "고치", "바꾸"},
	{"grep", "glob", "search", "map", "find", "list", "찾", "검색"},
	{"process", "run", "test", "build", "실행", "테스트", "빌드"},
	{"pivot", "sum", "total", "group", "합계", "집계"},
}

// match returns the open step that best describes a call, or -1 if none mentions its tool, its kind or its file.
func (p Plan) match(call value.Map) int {
	name := value.Field[string](call, "name")
	file := strings.ToLower(path.Base(value.Field[string](value.Field[value.Map](call, "arguments"), "path")))
	best, bestScore := -1, 0
	for i, step := range p.Steps {
		text, score := strings.ToLower(step.Text), 0
		in := func(whole string) func(string) bool {
			return func(word string) bool { return strings.Contains(whole, word) }
		}
		if strings.Contains(text, name) {
			score += 3
		}
		if file != "." && strings.Contains(text, file) {
			score++
		}
		if slices.ContainsFunc(verbs, func(kind []string) bool {
			return slices.ContainsFunc(kind, in(name)) && slices.ContainsFunc(kind, in(text))
		}) {
			score += 2
		}
		if score > bestScore {
			best, bestScore = i, score
		} else if score == bestScore && best >= 0 && p.Steps[best].Done {
			best = i
		}
	}
	if best < 0 || p.Steps[best].Done {
		return -1
	}
	return best
}
