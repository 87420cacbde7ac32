package model

import (
	"context"

	"ax/engine/event"
	"ax/internal/llm"
	"ax/tools"
)

type earlyCallsKey struct{}

// WithEarlyCalls has model_turn tell of each structured call as soon as it is whole: in order, with the id
// that the result will give it, and on the goroutine that reads the reply, so tell must not block.
//
// The result has the last word. The turn may yet fail or be cut off, and a server that
// sends more arguments afterwards leaves the call with a Problem.
func WithEarlyCalls(ctx context.Context, tell func(llm.Call)) context.Context {
	return context.WithValue(ctx, earlyCallsKey{}, tell)
}

// progress passes on the pieces of a reply.
func progress(ctx context.Context, call *tools.Call) func(llm.Piece) {
	tell, _ := ctx.Value(earlyCallsKey{}).(func(llm.Call))
	return func(piece llm.Piece) {
		switch {
		case piece.Thinking:
			call.Emit(event.Event{Kind: event.Thinking, Text: piece.Text})
		case piece.Call == nil:
			call.Emit(event.Event{Kind: event.Reply, Text: piece.Text})
		case tell != nil:
			tell(*piece.Call)
		}
	}
}
