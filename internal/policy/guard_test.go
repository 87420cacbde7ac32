package policy_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/policy"
	"ax/tools"
)

// call is what a tool is given once its call is allowed or approved.
func (w *world) call(decided string) *tools.Call {
	return &tools.Call{Dir: w.Workspace, Guard: w.decide(decided).Guard(), Confine: &tools.Confinement{Workspace: w.Workspace}}
}

func (w *world) expectDenied(errs ...error) {
	w.Helper()
	for i, err := range errs {
		if err == nil || failure.Of(err).Kind != failure.Denied {
			w.Errorf("access %d: got %v, want a refusal", i, err)
		}
	}
}

func (w *world) expectDone(errs ...error) {
	w.Helper()
	for i, err := range errs {
		if err != nil {
			w.Errorf("access %d: %v", i, err)
		}
	}
}

func errOf[T any](_ T, err error) error { return err }

func content(w io.Writer) error { return errOf(io.WriteString(w, "changed")) }

func TestALinkSwappedAfterTheDecision(t *testing.T) {
	w := newWorld(t)
	w.User.Allow, w.User.Deny = []string{"file_write@build/**"}, []string{"file_read@**/.env"}
	reader, writer := w.call("file_read later"), w.call("file_write build/main.go")
	w.link("later", "../out/secret.txt")
	w.link("build", "src")
	w.expectDenied(errOf(reader.Open("later")), errOf(reader.Stat("later")), writer.WriteFile("build/main.go", content), writer.AppendFile("build/main.go", nil))
}

func TestALinkSwappedAfterTheGuardsLastLook(t *testing.T) {
	for _, target := range []string{"../out", ".git"} {
		w := newWorld(t)
		w.Flag = policy.Bypass
		call := w.call("file_write src/config")
		call.Preserve = func(string) error {
			w.expectDone(os.RemoveAll(filepath.Join(w.Workspace, "src")))
			w.link("src", target)
			return nil
		}
		err := call.WriteFile("src/config", content)
		if data, _ := os.ReadFile(filepath.Join(w.Workspace, target, "config")); err == nil || string(data) == "changed" {
			t.Errorf("the write went through a link to %s: %v", target, err)
		}
	}
}

func TestWalkersLeaveOutWhatTheyMayNotRead(t *testing.T) {
	w := newWorld(t)
	w.link("alias", "src/.env")
	w.link("door", "../out/secret.txt")
	w.link("fine", "a.txt")
	w.User.Deny, w.User.Ask = []string{"file_read@**/.env"}, []string{"file_read@lib/"}
	found := func(path string) string {
		result, err := w.Registry["grep"].Run(t.Context(), w.call("grep "+path), value.MapOf("pattern", "KEY", "path", path))
		w.expectDone(err)
		var paths []string
		for _, match := range value.Field[[]any](result.(value.Map), "matches") {
			paths = append(paths, value.Field[string](match.(value.Map), "path"))
		}
		return strings.Join(paths, " ") + value.Field[string](result.(value.Map), "unread")
	}
	for path, want := range map[string]string{".": "a.txt fine src/main.go", "lib": "lib/src/x.go"} {
		if got := found(path); got != want {
			t.Errorf("grep in %s found %q, want %q", path, got, want)
		}
	}
	call := w.call("glob *")
	w.expectDenied(errOf(w.Registry["glob"].Run(t.Context(), call, value.MapOf("pattern", "../out/*"))))
	folder, err := call.ReadDir("src")
	w.expectDone(err)
	defer folder.Close()
	w.expectDenied(errOf(folder.Open(".env")))
	if _, err := folder.Open("../../out/secret.txt"); err == nil {
		t.Error("a folder opened a file that is not its own")
	}
}

func TestMovingAndRemoving(t *testing.T) {
	w := newWorld(t)
	w.Flag, w.User.Deny = policy.AcceptEdits, []string{"file_read@**/.env"}
	call := w.call("file_write a.txt")
	var preserved []string
	call.Preserve = func(path string) error {
		preserved = append(preserved, call.Rel(path))
		return nil
	}
	w.expectDenied(call.Rename("src", "moved"), call.Rename("a.txt", "../out/a.txt"), call.Rename("a.txt", "a.yaml"), call.Remove("src/.env"), call.Remove(".git/config"), call.Mkdir(".ax"))
	w.link("alias", "a.txt")
	w.expectDone(call.Mkdir("new/deep"), call.Remove("alias"), errOf(call.Stat("a.txt")), call.Rename("lib", "other/lib"), errOf(call.Stat("other/lib/src/x.go")))
	if got, want := strings.Join(preserved, " "), "new/deep alias lib lib other/lib lib/src other/lib/src lib/src/x.go other/lib/src/x.go"; got != want {
		t.Errorf("preserved %q, want %q", got, want)
	}
}

func TestAScriptIsGuardedAsItRuns(t *testing.T) {
	w := newWorld(t)
	w.Internal, w.User.Allow, w.User.Deny = true, []string{"process@make"}, []string{"file_read@**/.env", "process@rm *"}
	at := func(name string) string { return filepath.Join(w.Workspace, name) }
	allowed, approved := w.call("process make"), w.call("process cat $X > $Y")
	w.expectDone(allowed.Allow(at("b.txt"), tools.Writing), approved.Allow(at("../out/new"), tools.Writing), allowed.AllowCommand(w.Workspace, []string{"cat", "a.txt"}, nil))
	w.expectDenied(
		allowed.Allow(at("../out/new"), tools.Writing), approved.Allow(at(".git/config"), tools.Writing), approved.Allow(at("src/.env"), tools.Reading),
		approved.AllowCommand(at("src"), []string{"cat", ".env"}, nil), approved.AllowCommand(w.Workspace, []string{"rm", "a.txt"}, nil),
	)
}

func TestBypassJudgesVariablesOnceTheyAreExpanded(t *testing.T) {
	w := newWorld(t)
	w.Flag, w.Internal, w.User.Ask, w.User.Deny = policy.Bypass, true, []string{"process@git push"}, []string{"file_read@**/.env"}
	w.expect(allow, "process cat $X", "process cat $(ls)", `process [ -f "$X" ]`)
	w.expect(ask, "process sh -c 'cat $X'", "process cd $X", "process $X a.txt", "process echo x > $X")
	run := func(command string) error {
		return w.call("process cat $X").AllowCommand(w.Workspace, strings.Fields(command), func(path string) bool { return filepath.Base(path) == "scratch" })
	}
	w.expectDone(run("cat a.txt"), run("rm -r lib"), run("touch ../scratch"))
	w.expectDenied(run("cat ../out/secret.txt"), run("cat src/.env"), run("rm .git/config"), run("git push"), run("find . -delete"))
}
