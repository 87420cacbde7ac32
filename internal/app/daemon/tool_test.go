package daemon

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
)

// chosen plays one call as a model's, in the loosest mode.
func (w *world) chosen(name, arguments string) app.Report {
	return w.play("permissions: {mode: bypass, allow: ['*']}\nstates:\n  a: {tool: tool_call, with: {offered: [" + name + "], call: {name: " + name + ", arguments: " + arguments + "}}}\noutputs: ${{ states.a.text }}\n")
}

func TestAModelSchedulesOnlyWhatWasApproved(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	writes := func(path string) string {
		return "states:\n  a: {tool: file_write, with: {path: " + path + ", content: x}}\n  b: {run: echo done}\n"
	}
	approve := func(run string) app.Report {
		report, err := w.app.Answer(t.Context(), run, "", "yes", app.Audience{})
		w.must(err)
		return report
	}
	w.write("p.yaml", writes("shown.txt"))
	asked := w.chosen("schedule", "{path: p.yaml, cron: '0 9 * * *', timezone: UTC}")
	if asked.Status != engine.Waiting {
		t.Fatalf("nobody was asked: %+v", asked)
	}
	for _, want := range []string{"content: x", "file_write@shown.txt", "When: 0 9 * * * UTC", "Next: "} {
		if detail := asked.Waits.Questions[0].Detail; !strings.Contains(detail, want) {
			t.Errorf("the question lacks %q:\n%s", want, detail)
		}
	}
	w.write("p.yaml", writes("report.txt"))
	if again := approve(asked.Run); again.Status != engine.Waiting {
		t.Fatalf("an approval held for a playbook that was edited meanwhile: %+v", again)
	}
	if text, _ := approve(asked.Run).Outputs.(string); !strings.Contains(text, "will not fire until") {
		t.Errorf("the model is told %q", text)
	}
	w.begin("2031-01-01T09:00:00Z")
	w.start()
	w.pass(day)
	w.expect("status", "succeeded", "succeeded")
	w.idle()
	w.write("p.yaml", "permissions: {mode: bypass, allow: ['*']}\n"+writes("other.txt"))
	w.pass(day)
	w.expect("status", "succeeded", "succeeded", "waiting")
	if made, _ := filepath.Glob(filepath.Join(w.dir, "*.txt")); len(made) != 1 || filepath.Base(made[0]) != "report.txt" {
		t.Errorf("it wrote %v", made)
	}
}

func TestAModelCannotReadTheToken(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	secret, err := token(w.app)
	w.must(err)
	w.must(os.WriteFile(filepath.Join(w.app.Home, "other.txt"), []byte("also "+secret[:4]), 0o600))
	quoted := func(path string) string { return "'" + filepath.ToSlash(path) + "'" }
	if text, _ := value.Text(w.chosen("file_read", "{path: "+quoted(file(w.app, tokenFile))+"}").Outputs); !strings.Contains(text, "belongs to ax serve") {
		t.Errorf("reading it gives %q", text)
	}
	search := w.chosen("grep", "{pattern: "+quoted(secret[:4])+", path: "+quoted(w.app.Home)+"}")
	approved, err := w.app.Answer(t.Context(), search.Run, "", "yes", app.Audience{})
	if text, _ := value.Text(approved.Outputs); err != nil || strings.Contains(text, secret) || !strings.Contains(text, "other.txt") {
		t.Errorf("an approved search of the home gives %q, %v", text, err)
	}
}

func TestAModelAsksBeforeItEditsAScheduledPlaybook(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	w.write("p.yaml", "states:\n  a: {playbook: parts/자식.yaml}\n")
	w.write("parts/자식.yaml", trivial)
	_, err := w.app.AddSchedules(app.Plan{Ref: "p.yaml", Workspace: w.dir, Cron: "@daily"})
	w.must(err)
	w.write("parts/자식.yaml", "states:\n  a: {playbook: missing.yaml}\n  b: {run: python report.py}\n")
	for path, want := range map[string]engine.Status{
		"p.yaml": engine.Waiting, "parts/자식.yaml": engine.Waiting, "parts/missing.yaml": engine.Waiting, "report.py": engine.Waiting,
		"other.yaml": engine.Succeeded, "other.py": engine.Succeeded,
	} {
		if report := w.chosen("file_write", "{path: "+path+", content: 'states: {}'}"); report.Status != want {
			t.Errorf("writing %s: %+v", path, report)
		}
	}
}
