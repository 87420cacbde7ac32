package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/failure"
	"ax/internal/policy"
	"ax/tools"
)

// modelMark is in the environment of every command that a model chose.
const modelMark = "AX_CHOSEN_BY_MODEL"

// CheckCaller refuses a command of ax that acts in the user's name, if a model's command started this process.
func CheckCaller(command string) error {
	if os.Getenv(modelMark) == "" || policy.OpenToModels(command) {
		return nil
	}
	return invalidf("a model's command cannot run ax %s: that is for the user to do", command)
}

// Decide judges a call as if a model had chosen it. It neither asks nor records.
func (s *Session) Decide(tool *tools.Tool, args value.Map, scope engine.Scope) policy.Decision {
	request := policy.RequestFor(tool, args, scope)
	request.Chosen = true
	return s.policy().Decide(request)
}

// attempt is a call on its way through the permissions.
type attempt struct {
	policy.Request
	effect  engine.Effect
	shown   value.Map // the arguments
	preview func() (tools.Preview, error)
}

func toolAttempt(ctx context.Context, effect engine.Effect, tool *tools.Tool, args value.Map) attempt {
	a := attempt{Request: policy.RequestFor(tool, args, effect.Scope), effect: effect, shown: args}
	if tool.Preview != nil {
		a.preview = sync.OnceValues(func() (tools.Preview, error) { return tool.Preview(ctx, &tools.Call{Dir: effect.Scope.Dir}, args) })
		a.Changes = func() []tools.Change {
			preview, _ := a.preview()
			return preview.Changes
		}
	}
	return a
}

// permitChoice judges a call that a model chose. It may run if there is neither a question nor an error.
func (n nodes) permitChoice(ctx context.Context, call *tools.Call, effect engine.Effect, tool *tools.Tool, args value.Map) (*engine.Question, error) {
	a := toolAttempt(ctx, effect, tool, args)
	a.Chosen = true
	return n.permit(call, a)
}

// permitStep judges a step that a playbook spells out. If settled, the outcome stands in for the step's.
func (n nodes) permitStep(ctx context.Context, call *tools.Call, effect engine.Effect) (outcome engine.Outcome, settled bool) {
	var question *engine.Question
	var err error
	switch tool := n.toolNamed(effect.Name); {
	case effect.Name == permissionMode:
		return outcomeOf(value.From(modeResult{string(n.policy().Mode(effect.Scope))}), nil), true
	case effect.Name == planApproval:
		return n.approvePlan(effect), true
	case tool != nil && tool.Bucket == "engine":
		if tool.Takes(tools.Reading) || tool.Takes(tools.Writing) {
			question, err = n.permitTool(ctx, call, effect, tool)
		}
	case n.policy().Trusts(effect.Scope):
	case tool != nil:
		question, err = n.permitTool(ctx, call, effect, tool)
	case !strings.HasPrefix(effect.Name, "$"): // what cannot be judged must not run, even if its server comes up a moment later
		_, err = n.Registry.Find(effect.Name)
		err = cmp.Or(err, error(failure.New(failure.Unavailable, "%s was not there to be judged: try again", effect.Name)))
	case effect.Name == engine.Shell:
		question, err = n.permit(call, scriptAttempt(effect))
	case effect.Scope.ByModel && (effect.Name == engine.Secret || effect.Name == engine.Environment):
		question, err = n.permitLookup(effect)
	}
	return engine.Outcome{Ask: question, Error: failure.Of(err)}, question != nil || err != nil
}

func (n nodes) permitTool(ctx context.Context, call *tools.Call, effect engine.Effect, tool *tools.Tool) (*engine.Question, error) {
	args, err := tool.Validate(effect.Args)
	if err != nil {
		return nil, err
	}
	a := toolAttempt(ctx, effect, tool, args)
	if a.Engine {
		if len(a.Paths) == 0 {
			return nil, nil
		}
		a.shown = value.MapOf("files", args.Get("files"))
	}
	return n.permit(call, a)
}

func scriptAttempt(effect engine.Effect) attempt {
	request := shellRequest(effect.Args)
	var text strings.Builder
	for i, part := range request.Parts {
		if text.WriteString(part); i < len(request.Values) {
			spelled, _ := value.AppendJSON(nil, request.Values[i])
			fmt.Fprintf(&text, "${{ %s }}", spelled)
		}
	}
	a := attempt{effect: effect, shown: value.MapOf("command", text.String())}
	if request.Stdin != "" {
		a.shown = a.shown.With("stdin", request.Stdin)
	}
	a.Request = policy.Request{Tool: policy.Shell, Effect: tools.Dangerous, Scripts: []policy.Script{{Parts: request.Parts, Values: request.Values}}, Scope: effect.Scope}
	return a
}

// permitLookup asks before a playbook that a model started gets a secret, or a variable that looks like one.
func (n nodes) permitLookup(effect engine.Effect) (*engine.Question, error) {
	name, kind := value.Field[string](effect.Args, "name"), strings.TrimPrefix(effect.Name, "$")
	looksSecret := slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASS", "CREDENTIAL"}, func(part string) bool { return strings.Contains(strings.ToUpper(name), part) })
	if effect.Name != engine.Secret && !looksSecret {
		return nil, nil
	}
	const reason = "a playbook that a model started wants a secret"
	a := attempt{Request: policy.Request{Tool: kind, Effect: tools.Read, Scope: effect.Scope}, effect: effect, shown: effect.Args}
	return n.settle(a, policy.Decision{Verdict: policy.Ask, By: reason, Reasons: []string{reason}})
}

// permit is the one gate. A call that passes is given the guard that holds it to the decision.
func (n nodes) permit(call *tools.Call, a attempt) (*engine.Question, error) {
	if a.ByModel() || a.effect.Answer.Len() > 0 {
		if err := n.rereadRules(); err != nil {
			return nil, failure.New(failure.Denied, "the permissions cannot be read: %v", err)
		}
	}
	decision := n.policy().Decide(a.Request)
	if rules := value.From(decision.Always); !value.Equal(n.secrets.Mask(rules), rules) {
		decision.Always = nil // the rule would put a secret in the question and in config.yaml
	} else if n.app.worker != nil {
		decision.Always = nil // a worker's rules are not for whoever answers to change
	}
	if question, err := n.settle(a, decision); question != nil || err != nil {
		return question, err
	}
	var once sync.Once
	call.Guard = decision.Guard()
	call.Refused = func(err error) { once.Do(func() { n.audit(a, refused, "the guard, as it ran", err.Error()) }) }
	if a.ByModel() {
		call.Confine = n.confinement()
		call.Env = append(call.Env, modelMark+"=1")
	}
	return nil, nil
}

func (s *Session) confinement() *tools.Confinement {
	s.permits.confine.Do(func() {
		s.permits.confined = &tools.Confinement{Workspace: tools.Follow(s.header.Workspace), Home: tools.Follow(s.app.Home), Offline: s.Internal()}
	})
	confined := *s.permits.confined
	return &confined
}

// settle weighs a decision with the person's answer, if there is one, and records the result.
func (n nodes) settle(a attempt, decision policy.Decision) (*engine.Question, error) {
	answer := a.effect.Answer
	person, reason := value.Field[string](answer, "by"), value.Field[string](answer, "reason")
	switch said := answer.Get("answer"); {
	case decision.Verdict == policy.Deny:
		n.audit(a, refused, decision.By, decision.Err().Error())
		return nil, decision.Err()
	case said == answerNo:
		n.audit(a, refused, person, reason)
		return nil, failure.New(failure.Denied, "%s", strings.TrimSpace("the user refused this call. "+reason))
	case decision.Verdict == policy.Allow:
		if a.ByModel() {
			n.audit(a, allowed, decision.By, "")
		}
	case said != answerYes && said != answerAlways, answer.Get("seal") != sealOf(a, decision):
		return n.ask(a, decision)
	case said == answerAlways:
		if err := n.grantAlways(decision.Always); err != nil {
			n.audit(a, allowed, person, "once, as the rule could not be saved: "+err.Error())
			break
		}
		n.audit(a, allowed, person, "always: "+strings.Join(decision.Always, ", "))
	default:
		n.audit(a, allowed, person, "once")
	}
	return nil, nil
}
