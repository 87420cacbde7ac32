package app

import (
	"cmp"
	"context"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/undo"
	"ax/tools"
)

// followFiles starts the record of what the session does to files. The journal must be open.
func (s *Session) followFiles() {
	s.files = undo.NewRecorder(undo.Options{Journal: s.writer, Home: s.app.Home, Seal: s.secrets.Cipher, Key: s.app.Secrets().Cipher})
}

// track lets undo see what one effect does to files, until end is called.
func (n nodes) track(ctx context.Context, call *tools.Call, effect engine.Effect) (_ context.Context, end func()) {
	if call.Run == nil {
		return ctx, func() {}
	}
	step := n.files.Step(call.Run.Touch)
	call.Preserve = func(path string) error {
		if err := n.sparingSecrets(effect, path); err != nil {
			return err
		}
		return step.Preserve(path)
	}
	if tool := n.toolOf(effect); effect.Name == engine.Shell || tool != nil && tool.Effect == tools.Dangerous {
		call.Run = commandRun{call.Run, step}
	}
	return undo.With(ctx, step), step.End
}

// toolOf is the tool that an effect calls, or has a model's call to. It is nil for the language's own effects.
func (s *Session) toolOf(effect engine.Effect) *tools.Tool {
	if effect.Name == toolCall {
		return s.toolNamed(value.Field[string](value.Field[value.Map](effect.Args, "call"), "name"))
	}
	return s.toolNamed(effect.Name)
}

// commandRun is the run of a call that may change files without saying which.
type commandRun struct {
	tools.Run
	step *undo.Step
}

func (r commandRun) Touch() error { return cmp.Or(r.step.Command(), r.Run.Touch()) }
