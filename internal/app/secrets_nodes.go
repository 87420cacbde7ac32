package app

import (
	"context"
	"io"
	"strings"

	"ax/dsl/reference"
	"ax/dsl/value"
	"ax/engine"
	"ax/engine/failure"
	"ax/internal/secret"
	"ax/tools"
)

// discreet stands between the interpreter, which holds only references, and the nodes, which get the values.
type discreet struct{ nodes }

func (d discreet) Perform(ctx context.Context, effect engine.Effect, run tools.Run) engine.Outcome {
	switch effect.Name {
	case engine.Secret:
		if outcome, settled := d.permitStep(ctx, &tools.Call{}, effect); settled {
			return outcome
		}
		return outcomeOf(d.secrets.Reference(value.Field[string](effect.Args, "name")))
	case engine.OnceClaim, engine.OnceDone, engine.OnceRelease:
		// The key must be the same in every run.
		effect.Args = secret.Rewrite(d.secrets.Conceal(effect.Args), strings.NewReplacer(d.header.Nonce, "").Replace).(value.Map)
		return d.nodes.Perform(ctx, effect, run)
	}
	if err := d.reveal(&effect); err != nil {
		return outcomeOf(nil, err)
	}
	outcome := d.nodes.Perform(secret.With(ctx, d.secrets), effect, run)
	if !d.secrets.Active() {
		return outcome
	}
	if effect.Name != modelTurn { // which has masked the model's words, and whose other fields are ours
		outcome.Value = withoutLostFiles(d.secrets.Conceal(outcome.Value))
	}
	if outcome.Error != nil {
		outcome.Error.Message = d.secrets.ConcealText(outcome.Error.Message)
	}
	if q := outcome.Ask; q != nil {
		q.Text, q.Detail = d.secrets.MaskText(q.Text), d.secrets.MaskText(q.Detail)
		q.Options, q.Default = d.secrets.Conceal(q.Options).([]any), d.secrets.Conceal(q.Default)
	}
	if child := outcome.Child; child != nil {
		child.Inputs = d.secrets.Conceal(child.Inputs).(value.Map)
	}
	return outcome
}

func (d discreet) reveal(effect *engine.Effect) error {
	args := effect.Args
	switch effect.Name {
	case toolCall, "memory_save": // what a model chose, or will be told
		args = secret.Rewrite(args, reference.Masked).(value.Map)
	case modelTurn:
		if args = secret.Rewrite(args, reference.Masked).(value.Map); args.Get("files") != nil {
			args = args.With("files", effect.Args.Get("files"))
		}
	}
	revealed, err := d.secrets.Reveal([]any{args, effect.Scope.Env, effect.Scope.Dir})
	parts := revealed.([]any)
	effect.Args, effect.Scope.Env, effect.Scope.Dir = parts[0].(value.Map), parts[1].(value.Map), parts[2].(string)
	return err
}

func (d discreet) Describe(effect engine.Effect) string {
	effect.Args = d.secrets.Mask(effect.Args).(value.Map)
	return d.nodes.Describe(effect)
}

// withoutLostFiles makes it an error to read the name of a file of output that is not there, or is masked.
func withoutLostFiles(result any) any {
	fields, _ := result.(value.Map)
	for _, stream := range []string{"stdout", "stderr"} {
		if reason, lost := fields.Get(stream).(value.Unreadable); lost && fields.Get(stream+"_file") == nil {
			fields = fields.With(stream+"_file", reason)
			result = fields
		}
	}
	return result
}

// sparingSecrets refuses to change a file that holds a secret when the step may be copying a model's *** over it.
func (s *Session) sparingSecrets(effect engine.Effect, path string) error {
	if !s.secrets.Active() {
		return nil
	}
	args := effect.Args.Without("parts") // an author's own script
	if effect.Name == toolCall {
		args = value.Field[value.Map](value.Field[value.Map](args, "call"), "arguments")
	}
	var hasMask, hasSecret bool
	secret.Rewrite(args, func(text string) string {
		hasMask, hasSecret = hasMask || strings.Contains(text, reference.Mask), hasSecret || s.secrets.ConcealText(text) != text
		return text
	})
	if !hasMask || hasSecret || args.Get("append") == true || !s.holdsSecret(path) {
		return nil
	}
	return failure.New(failure.Denied, "the file is unchanged: it holds a secret, which is shown as *** and would be lost. "+
		"Use file_edit on the text around it, with no *** in old or new")
}

func (s *Session) holdsSecret(path string) bool {
	file, err := (&tools.Call{}).Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	stream := s.secrets.Stream()
	for piece := make([]byte, 64<<10); err == nil && !stream.Found; {
		var n int
		n, err = io.ReadFull(file, piece)
		stream.Next(piece[:n])
	}
	stream.End()
	return stream.Found
}
