package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine"
	"ax/internal/journal"
	"ax/internal/local"
)

// reply is an answer on its way to a run.
type reply struct {
	Question engine.Question `json:"question"`
	Answer   value.Map       `json:"answer"`
}

// QuestionID is the short name by which a person picks one of several waiting questions.
func QuestionID(q engine.Question) string { return journal.Hash([]byte(q.Key))[:6] }

// Choices lists the answers that a question allows, if it allows only some.
func Choices(q engine.Question) []string {
	if len(q.Always) > 0 {
		return []string{answerYes, answerAlways, answerNo}
	}
	if q.Type == engine.Approval || q.Type == "bool" && len(q.Options) == 0 {
		return []string{"yes", "no"}
	}
	return (&value.Type{Enum: q.Options}).Choices()
}

// parseAnswer reads what a person typed as the answer to a question.
func parseAnswer(q engine.Question, text string) (value.Map, error) {
	answer := value.MapOf("answer", nil, "by", cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"), "user"))
	if q.Type == engine.Approval {
		return parseApproval(q, text, answer)
	}
	kind, _ := value.KindNamed(cmp.Or(q.Type, "string"))
	if len(q.Options) > 0 {
		option, err := pick(q, strings.TrimSpace(text))
		if err == nil && q.Type != "" {
			option, err = dsl.KindType(kind).Coerce(option)
		}
		return answer.With("answer", option), err
	}
	v, err := ParseValue(dsl.KindType(kind), text)
	return answer.With("answer", v), err
}

// The answers to an approval.
const (
	answerYes    = "yes"
	answerAlways = "always"
	answerNo     = "no"
)

func parseApproval(q engine.Question, text string, answer value.Map) (value.Map, error) {
	word, reason, _ := strings.Cut(strings.TrimSpace(text), " ")
	word = strings.ToLower(strings.TrimRight(word, ",:"))
	agrees, err := value.BoolType.Coerce(word)
	switch isAlways := word == answerAlways || word == "항상"; {
	case isAlways && len(q.Always) == 0:
		return answer, errors.New("no rule could allow this for always: answer yes for this once, or no")
	case isAlways:
		word = answerAlways
	case word == "once" || agrees == true:
		word = answerYes
	case err == nil && agrees == false:
		word = answerNo
	default:
		return answer, fmt.Errorf("answer %s, with a reason if you like", strings.Join(Choices(q), " or "))
	}
	return answer.With("answer", word).With("reason", strings.TrimSpace(reason)).With("seal", q.Seal), nil
}

// IsNumbered reports whether an option may be picked by its number, as it may unless some option is a number itself.
func IsNumbered(q engine.Question) bool {
	return !slices.ContainsFunc(Choices(q), func(choice string) bool {
		_, err := strconv.Atoi(choice)
		return err == nil
	})
}

func pick(q engine.Question, text string) (any, error) {
	choices := Choices(q)
	at := slices.Index(choices, text)
	if at < 0 {
		at = slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, text) })
	}
	if n, err := strconv.Atoi(text); err == nil && IsNumbered(q) {
		at = n - 1
	}
	if at < 0 || at >= len(choices) {
		return nil, fmt.Errorf("%q is not one of: %s", text, strings.Join(choices, ", "))
	}
	return q.Options[at], nil
}

// Prompt asks the person who is present, and returns the answer as typed. A complaint says why the last one did not fit.
type Prompt func(ctx context.Context, q engine.Question, complaint string) (string, error)

// Consult puts a question until the answer fits, and returns {answer, by}.
func Consult(ctx context.Context, q engine.Question, prompt Prompt) (value.Map, error) {
	for complaint := ""; ; {
		text, err := prompt(ctx, q, complaint)
		if err != nil {
			return value.Map{}, err
		}
		answer, err := parseAnswer(q, text)
		if err == nil {
			return answer, nil
		}
		complaint = err.Error()
	}
}

// Answer answers a waiting question, named by its id or its state if there are several, and goes on with the run.
// If another process has the run, that one goes on, and the report says running.
func (a *App) Answer(ctx context.Context, id, which, text string, audience Audience) (Report, error) {
	q, err := a.question(id, which)
	if err != nil {
		return Report{Run: id}, err
	}
	answer, err := parseAnswer(q, text)
	if err != nil {
		return Report{Run: id}, Invalid(err)
	}
	return a.deliver(ctx, id, &reply{q, answer}, audience)
}

func (a *App) deliver(ctx context.Context, id string, given *reply, audience Audience) (Report, error) {
	if a.IsShared(id) {
		return a.order(ctx, id, order{message: message{Reply: given}}, audience)
	}
	if taken, err := a.send(ctx, id, message{Reply: given}); taken || err != nil {
		return Report{Run: id, Result: engine.Result{Status: engine.Running}}, err
	}
	return a.Resume(ctx, id, Resumption{answer: given}, audience)
}

func (a *App) question(id, which string) (engine.Question, error) {
	records, err := journal.Read(a.runFolder(id))
	if err != nil {
		return engine.Question{}, err
	}
	history, err := local.NewHistory(records)
	if err != nil {
		return engine.Question{}, err
	}
	questions, err := history.Questions()
	if err != nil {
		return engine.Question{}, err
	}
	var matches []engine.Question
	var list strings.Builder
	for _, q := range questions {
		if fmt.Fprintf(&list, "\n  %s  %s: %s", QuestionID(q), q.State, q.Text); which == "" || which == QuestionID(q) || which == q.State {
			matches = append(matches, q)
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case len(questions) == 0:
		return engine.Question{}, invalidf("run %s has no question waiting", id)
	}
	return engine.Question{}, invalidf("choose one of the waiting questions with --id:%s", list.String())
}
