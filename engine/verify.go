package engine

import (
	"context"
	"fmt"
	"strconv"

	"ax/dsl"
	"ax/dsl/reference"
	"ax/dsl/value"
)

// verify runs a state's checks, and returns what they found. A check that errors has failed.
// Reviews come last, and only once all else passes, since each costs model calls.
func (f *frame) verify(ctx context.Context, gate site, s *dsl.State, task string, result any) ([]string, error) {
	var findings []string
	for _, reviews := range []bool{false, true} {
		if len(findings) > 0 {
			break
		}
		for i, check := range s.Verify {
			if (check.Kind == dsl.CheckReview) != reviews {
				continue
			}
			at := gate.beside("!check" + strconv.Itoa(i+1))
			found, err := f.check(f.env(ctx, at, "!with").after(s, result), check, task)
			if stop := catchable(err); stop != nil {
				found = []string{fmt.Sprintf("%s: %s", describeCheck(check), stop.Message)}
			} else if err != nil {
				return nil, err
			}
			for _, finding := range found {
				findings = append(findings, reference.Masked(finding))
			}
		}
	}
	return findings, nil
}

func describeCheck(check dsl.Check) string {
	text := value.Shorten(check.Body.Source(), 200)
	if check.Kind != dsl.CheckTrue {
		text = string(check.Kind) + ": " + text
	}
	return "the check `" + text + "` failed"
}

func (f *frame) check(env *env, check dsl.Check, task string) ([]string, error) {
	at := env.at
	switch check.Kind {
	case dsl.CheckTrue:
		if passes, err := env.holds(check.Body); passes || err != nil {
			return nil, err
		}
		return []string{describeCheck(check)}, nil
	case dsl.CheckRun, dsl.CheckPlaybook:
		w := &work{frame: f, at: at, step: check.Step, checks: env}
		outputs, err := w.do(env.ctx)
		if w.skipped {
			return []string{describeCheck(check) + ": it was interrupted, and skipped"}, nil
		}
		if stop := catchable(err); stop != nil && check.Kind == dsl.CheckRun {
			// What a test prints is what a repair needs.
			result, _ := outputs.(value.Map)
			if stdout := []rune(value.Field[string](result, "stdout")); len(stdout) > 0 {
				stop.Message += "\n" + string(stdout[max(0, len(stdout)-2000):])
			}
		}
		return findingsIn(outputs), err
	}
	text, err := env.text(check.Body)
	if err != nil {
		return nil, err
	}
	gate, inputs := dsl.FileGate, value.MapOf("path", text)
	if check.Kind == dsl.CheckReview {
		work, _ := value.Text(env.result)
		if result, ok := env.result.(value.Map); ok && task != "" {
			work, _ = value.Text(result.Without("conversation").Without("iterations"))
		}
		gate, inputs = dsl.ReviewGate, value.MapOf("criteria", reference.Masked(text), "task", task, "result", reference.Masked(work), "files", filesOf(env.result))
	}
	at.builtin, at.scope.Idempotent = true, false
	outputs, err := f.child(env.ctx, at, gate, inputs)
	return findingsIn(outputs), err
}

func findingsIn(outputs any) []string {
	m, _ := outputs.(value.Map)
	list, isList := m.Get("findings").([]any)
	if text, _ := value.Text(m.Get("findings")); !isList && text != "" && text != "{}" {
		return []string{text}
	}
	findings := make([]string, len(list))
	for i, finding := range list {
		findings[i], _ = value.Text(finding)
	}
	return findings
}

// filesOf is what an agent wrote, or nil for any other result.
func filesOf(result any) any {
	fields, _ := result.(value.Map)
	if files, isList := fields.Get("files").([]any); isList && fields.Get("iterations") != nil {
		return files
	}
	return nil
}
