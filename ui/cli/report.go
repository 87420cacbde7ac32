package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"ax/dsl/value"
	"ax/engine"
	"ax/engine/failure"
	"ax/internal/app"
	"ax/ui/term"
)

// attend shows a session of a run, and then how it ended.
func (c *cli) attend(prompter *term.Prompter, perform func(app.Audience) (app.Report, error)) error {
	progress := term.NewProgress(os.Stderr)
	audience := app.Audience{Opened: progress.Opened, Watch: progress.Watch, Abort: c.abort}
	if prompter != nil {
		audience.Prompt = func(ctx context.Context, q engine.Question, complaint string) (string, error) {
			return prompter.Ask(ctx, q, complaint, progress.Pause)
		}
	}
	report, err := perform(audience)
	if progress.Close(); err != nil && report.Status != engine.Interrupted {
		return err
	}
	if err != nil {
		report.Status, report.Error = engine.Failed, &engine.Failure{Kind: "error", Message: err.Error()}
	}
	fmt.Fprintln(os.Stderr, ending(progress.Style, report))
	if c.json {
		err = printJSON(resultJSON(report.Run, report.Result))
	} else if report.Status == engine.Succeeded {
		err = printOutputs(report)
	}
	if code := exitCodes[report.Status]; code != 0 {
		return code
	}
	return err
}

var exitCodes = map[engine.Status]exitCode{engine.Failed: exitFailed, engine.Waiting: exitWaiting, engine.Cancelled: exitCancelled}

func resultJSON(run string, result engine.Result) value.Map {
	object := value.MapOf("run", run, "status", string(result.Status), "outputs", result.Outputs, "error", value.From(result.Error))
	var questions []any
	for _, q := range result.Waits.Questions {
		questions = append(questions, value.Merge(value.MapOf("id", app.QuestionID(q)), value.From(q).(value.Map).Without("key")))
	}
	if len(questions) > 0 {
		object = object.With("questions", questions)
	}
	if !result.Waits.Until.IsZero() {
		object = object.With("until", value.From(result.Waits.Until))
	}
	if len(result.Waits.Doubts) > 0 {
		object = object.With("doubts", value.From(result.Waits.Doubts))
	}
	return object
}

// ending says how a run stands, and what the user can do about it.
func ending(style term.Style, report app.Report) string {
	resume := "ax resume " + report.Run
	hint := func(format string, args ...any) string {
		return "\n  " + style.Paint(term.Dim, fmt.Sprintf(format, args...))
	}
	switch report.Status {
	case engine.Succeeded:
		return style.Paint(term.Green, "Succeeded") + " in " + term.Duration(report.Elapsed)
	case engine.Cancelled:
		return style.Paint(term.Yellow, "Cancelled") + hint("To go on: %s", resume)
	case engine.Interrupted:
		return style.Paint(term.Yellow, "Interrupted") + hint("To go on: %s", resume)
	case engine.Failed:
		text := style.Paint(term.Red, "Failed")
		if report.Error.State != "" {
			text += " at " + style.Paint(term.Bold, report.Error.State)
		}
		if report.Error.Where != "" {
			text += " (" + report.Error.Where + ")"
		}
		if text += ": " + term.Safe(report.Error.Message); report.Error.Kind == failure.Limit && strings.HasPrefix(report.Error.Message, "the run passed") {
			return text + hint("To go on with a higher one: %s --limit NAME=VALUE", resume)
		}
		return text + hint("To try again from there: %s (add --reload after an edit)", resume)
	}
	lines := []string{style.Paint(term.Yellow, map[bool]string{true: "Running", false: "Waiting"}[report.Status == engine.Running])}
	if report.Waits.Paused {
		lines[0] = style.Paint(term.Yellow, "Paused") + hint("To go on: %s", resume)
	}
	if until := report.Waits.Until; !until.IsZero() && !report.Waits.NeedsPerson() {
		lines[0] += " until " + spellTime(until.Local()) + hint("ax serve goes on with it then. To wait here instead: %s", resume)
	}
	for _, q := range report.Waits.Questions {
		which := ""
		if len(report.Waits.Questions) > 1 {
			which = " --id " + app.QuestionID(q)
		}
		lines = append(lines, style.Question(q)+hint("To answer: ax answer %s%s VALUE", report.Run, which))
	}
	for _, doubt := range report.Waits.Doubts {
		lines = append(lines, fmt.Sprintf("%s %s  is in doubt: it started, and may or may not have finished\n  %s",
			style.Mark(term.Waiting), style.Paint(term.Bold, doubt.State), term.Safe(doubt.What)))
	}
	if len(report.Waits.Doubts) > 1 {
		return strings.Join(lines, "\n") + hint("To run them again: %s --redo", resume) + hint("To go past them:   %s --skip", resume) +
			hint("To decide for one, add: --id %q", report.Waits.Doubts[0].State)
	} else if len(report.Waits.Doubts) > 0 {
		return strings.Join(lines, "\n") + hint("To run it again: %s --redo", resume) + hint("To go past it:   %s --skip", resume)
	}
	return strings.Join(lines, "\n")
}

// printOutputs writes the outputs or, if the playbook declares none, the last state's text.
func printOutputs(report app.Report) error {
	if fields, isMap := report.Outputs.(value.Map); report.HasOutputs && isMap {
		return writeFields(os.Stdout, "", fields)
	} else if report.HasOutputs {
		return printResult(report.Outputs)
	}
	return printResult(report.Last)
}

// printResult writes a result's text. Of a list of such results, as a for_each gives, it writes each one's.
func printResult(result any) error {
	if items, isList := result.([]any); isList && len(items) > 0 && allHaveText(items) {
		var all strings.Builder
		for _, item := range items {
			if text, _ := textOf(item); text != "" {
				all.WriteString(text + "\n")
			}
		}
		result = all.String()
	}
	fields, _ := result.(value.Map)
	if spill := value.Field[string](fields, "stdout_file"); spill != "" {
		file, err := os.Open(spill)
		if err != nil {
			return err
		}
		_, err = io.Copy(os.Stdout, file)
		return errors.Join(err, file.Close())
	}
	text, hasText := textOf(result)
	if !hasText {
		var err error
		if text, err = value.Text(result); err != nil {
			return err
		}
	}
	if text == "" {
		return nil
	}
	_, err := fmt.Fprintln(os.Stdout, shown(strings.TrimSuffix(text, "\n")))
	return err
}

func textOf(result any) (string, bool) {
	fields, _ := result.(value.Map)
	if text, isText := fields.Get("stdout").(string); isText {
		return text, true
	}
	text, isText := fields.Get("text").(string)
	return text, isText
}

func allHaveText(items []any) bool {
	for _, item := range items {
		if _, hasText := textOf(item); !hasText && item != nil {
			return false
		}
	}
	return true
}

// shown leaves text exact for a pipe, and makes it harmless for a terminal.
func shown(text string) string {
	if term.StyleFor(os.Stdout).Terminal {
		return term.Safe(text)
	}
	return text
}

// writeFields writes a map as name: value lines.
func writeFields(out io.Writer, margin string, fields value.Map) error {
	for name, v := range fields.All() {
		text, err := value.Text(v)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if text = " " + shown(strings.TrimRight(text, "\n")); strings.Contains(text, "\n") {
			text = strings.ReplaceAll("\n"+text[1:], "\n", "\n"+margin+"  ")
		}
		if _, err := fmt.Fprintf(out, "%s%s:%s\n", margin, name, strings.TrimRight(text, " ")); err != nil {
			return err
		}
	}
	return nil
}
