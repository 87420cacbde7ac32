package app

import (
	"context"
	"errors"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/policy"
	"ax/tools"
)

const (
	permissionMode = "permission_mode"
	planApproval   = "plan_approval"
	planApproved   = "!plan approved" // the key of the record, which belongs to no state and so outlives their failures
)

type modeResult struct {
	Mode string `json:"mode" enum:"default,accept-edits,plan,bypass,deny"`
}

type planArgs struct {
	Plan string `json:"plan"`
}

type planResult struct {
	Approved bool   `json:"approved"`
	Reason   string `json:"reason" doc:"What the person added to their answer"`
}

// permissionNodes declares the nodes that [nodes.permitStep] performs.
func permissionNodes() []*tools.Tool {
	outsideRun := errors.New("this node works only as a playbook's own step")
	return []*tools.Tool{
		tools.New(tools.Spec{
			Name: permissionMode, Bucket: "engine", Effect: tools.Read, Description: "Tell which permission mode holds here.",
		}, func(context.Context, *tools.Call, struct{}) (*modeResult, error) { return nil, outsideRun }),
		tools.New(tools.Spec{
			Name: planApproval, Bucket: "engine", Effect: tools.Read,
			Description: "In plan mode, put a plan to a person. Their yes turns plan into accept-edits for the rest of the run. In any other mode it approves unasked, and changes nothing.",
		}, func(context.Context, *tools.Call, planArgs) (*planResult, error) { return nil, outsideRun }),
	}
}

func (n nodes) approvePlan(effect engine.Effect) engine.Outcome {
	result := func(approved bool, reason string) engine.Outcome {
		return outcomeOf(value.From(planResult{approved, reason}), nil)
	}
	a := attempt{Request: policy.Request{Tool: planApproval}, effect: effect, shown: effect.Args}
	person, reason := value.Field[string](effect.Answer, "by"), value.Field[string](effect.Answer, "reason")
	switch p := n.policy(); {
	case effect.Answer.Get("answer") == answerNo:
		n.audit(a, refused, person, reason)
		return result(false, reason)
	case p.Mode(effect.Scope) != policy.Plan:
		return result(true, "")
	case policy.Mode(p.Admin.Mode) == policy.Plan:
		return result(false, "the administrator allows no mode looser than plan")
	case effect.Answer.Get("answer") != answerYes:
		plan, _ := value.Text(effect.Args.Get("plan"))
		return engine.Outcome{Ask: &engine.Question{Type: engine.Approval, Text: "Carry out this plan? Edits in the workspace will then run unasked.", Detail: plan}}
	}
	n.audit(a, allowed, person, "the mode plan becomes accept-edits")
	if err := n.revisePolicy(func(p *policy.Policy) error {
		p.PlanApproved = true
		return n.host.Record(planApproved, true)
	}); err != nil {
		return outcomeOf(nil, err)
	}
	return result(true, reason)
}

func (s *Session) planWasApproved() bool {
	if s.host == nil {
		return false
	}
	approved, _, _ := s.host.Recall(planApproved)
	return approved == true
}
