// Package system is the bucket of tools that work with the computer itself, and with other hosts.
package system

import (
	"context"
	"slices"
	"time"

	"ax/engine/failure"
	"ax/tools"
)

const bucket = "system"

func spec(name string, effect tools.Effect, description string) tools.Spec {
	return tools.Spec{Name: name, Description: description, Bucket: bucket, Effect: effect}
}

// Tools lists the part of the bucket that needs no [Session].
func Tools() []*tools.Tool {
	return slices.Concat([]*tools.Tool{processTool()}, desktopTools(), infoTools())
}

// Session is what the rest of the bucket needs of one run. The zero value works, without mail.
type Session struct {
	// Mail gives the server, with its variables and secrets filled in.
	Mail func() (MailServer, error)
	// Denied, if set, holds a call to the deny rules for a subject that its own did not show, such as a redirect's host.
	Denied func(ctx context.Context, call *tools.Call, tool, subject string) error

	jobs jobs
}

// Tools lists the tools that depend on the session.
func (s *Session) Tools() []*tools.Tool {
	return slices.Concat(s.jobs.tools(), s.webTools(), []*tools.Tool{s.mailTool()})
}

// Close ends the background processes.
func (s *Session) Close() { s.jobs.stopAll() }

func (s *Session) denied(ctx context.Context, call *tools.Call, tool, subject string) error {
	if s.Denied == nil {
		return nil
	}
	return s.Denied(ctx, call, tool, subject)
}

func byModel(call *tools.Call) bool { return call.Confine != nil }

// within applies a tool's timeout argument.
func within(ctx context.Context, timeout time.Duration, what string) (context.Context, func(), error) {
	if timeout <= 0 {
		return nil, nil, failure.New(failure.Input, "timeout must be more than 0, such as 90s")
	}
	late := failure.New(failure.Timeout, "%s was stopped after %s: give a longer timeout if it needs one", what, timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, late)
	return ctx, cancel, nil
}
