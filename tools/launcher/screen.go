package launcher

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/launcher/channel"
	"ax/tools"
)

const (
	mostOptions      = 10_000
	longestLargeType = 2000
)

type pickArgs struct {
	Options []string `json:"options"`
	Prompt  string   `json:"prompt" default:"Pick one"`
}

type pickResult struct {
	Choice string `json:"choice"`
	Index  int    `json:"index"`
}

func (s Session) pick(ctx context.Context, call *tools.Call, args pickArgs) (*pickResult, error) {
	if len(args.Options) == 0 || len(args.Options) > mostOptions {
		return nil, failure.New(failure.Input, "give from 1 to %d options, not %d", mostOptions, len(args.Options))
	}
	question := &tools.Request{Question: args.Prompt, Options: args.Options}
	if call.Reply.Len() > 0 {
		answer, err := value.Text(call.Reply.Get("answer"))
		if at := slices.Index(args.Options, answer); err == nil && at >= 0 {
			return &pickResult{answer, at}, nil
		}
		return nil, failure.New(failure.Input, "the user answered %q, which is none of the options", answer)
	}
	at, err := channel.Ask(ctx, s.Home, channel.Pick{Prompt: args.Prompt, Options: args.Options})
	switch {
	case errors.Is(err, channel.ErrNoDesktop):
		return nil, question
	case err != nil:
		return nil, err
	case at < 0 || at >= len(args.Options):
		return nil, failure.New(failure.Denied, "the user closed the list without picking")
	}
	return &pickResult{args.Options[at], at}, nil
}

func (s Session) showLarge(ctx context.Context, call *tools.Call, args textArgs) (*struct{}, error) {
	if strings.TrimSpace(args.Text) == "" || utf8.RuneCountInString(args.Text) > longestLargeType {
		return nil, failure.New(failure.Input, "give a text of at most %d characters", longestLargeType)
	}
	if err := call.Touch(); err != nil {
		return nil, err
	}
	if err := channel.ShowLarge(ctx, s.Home, args.Text); err != nil {
		return nil, err
	}
	return &struct{}{}, nil
}
