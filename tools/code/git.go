package code

import (
	"context"
	"errors"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/git"
	"ax/tools"
)

func (s Session) open(call *tools.Call) (*git.Repo, error) {
	repo, err := git.Open(call)
	repo.Internal = s.Internal()
	return repo, err
}

func (s Session) openFor(call *tools.Call, request git.Request) (*git.Repo, error) {
	repo, err := s.open(call)
	if request.Action == "init" && errors.Is(err, git.ErrNoRepository) {
		err = nil
	}
	return repo, err
}

func (s Session) gitTool() *tools.Tool {
	tool := tools.New(spec("git_tool", tools.Dangerous, "Use git. It never discards uncommitted work."),
		func(ctx context.Context, call *tools.Call, request git.Request) (*git.Result, error) {
			repo, err := s.openFor(call, request)
			if err != nil {
				return nil, err
			}
			return repo.Do(ctx, request)
		})
	tool.Subject = field("action")
	tool.EffectOf = func(args value.Map) tools.Effect {
		switch request := (git.Request{Action: value.Field[string](args, "action"), Ref: value.Field[string](args, "ref")}); {
		case request.Reads():
			return tools.Read
		case request.Stages():
			return tools.Write
		case request.Calls():
			return tools.Network
		}
		return tools.Dangerous
	}
	tool.Preview = tools.PreviewWith(func(ctx context.Context, call *tools.Call, request git.Request) (tools.Preview, error) {
		repo, err := s.openFor(call, request)
		if err != nil {
			return tools.Preview{}, err
		}
		repo.Wary, repo.Internal = true, false // nothing is approved yet, so it must not try the remote
		text, err := repo.Preview(ctx, request)
		return tools.Preview{Text: text}, err
	})
	return tool
}

type enterArgs struct {
	Name string `json:"name,omitempty"`
	Base string `json:"base,omitempty" doc:"commit to start from"`
}

func (s Session) enterWorktree(ctx context.Context, call *tools.Call, args enterArgs) (*git.Worktree, error) {
	repo, err := s.open(call)
	if err != nil {
		return nil, err
	}
	return repo.Enter(ctx, args.Name, args.Base)
}

func (s Session) exitWorktree(ctx context.Context, call *tools.Call, _ struct{}) (*git.Worktree, error) {
	if _, err := call.Stat("."); err != nil {
		return nil, failure.New(failure.Input, "the worktree %s is gone already", call.Dir)
	}
	repo, err := s.open(call)
	if err != nil {
		return nil, err
	}
	repo.Wary = true // its removal runs outside the sandbox, over what a model may have written
	return repo.Exit(ctx)
}
