package live_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ax/engine"
	"ax/internal/app"
	"ax/internal/app/live"
)

func TestARunFromStartToEnd(t *testing.T) {
	t.Setenv("AX_HOME", t.TempDir())
	a, err := app.New()
	dir := t.TempDir()
	if err = errors.Join(err, os.WriteFile(filepath.Join(dir, "p.yaml"), []byte("states:\n  q: {ask: 'Go?'}\n  w: {wait: 1h}\n"), 0o600)); err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	hub, ended, sleeping := live.New(a), make(chan engine.Status, 4), make(chan bool, 1)
	hub.Listen(func(n live.Notice) {
		if n.Report != nil {
			ended <- n.Report.Status
		} else if n.Event != nil && n.Event.State == "w" && len(sleeping) == 0 {
			sleeping <- true
		}
	})
	if _, err := hub.Play(live.Request{Ref: "missing.yaml", Workspace: dir}); err == nil {
		t.Error("a missing playbook began")
	}
	id, err := hub.Play(live.Request{Ref: "p.yaml", Workspace: dir})
	if err != nil || <-ended != engine.Waiting {
		t.Fatalf("the question did not park the run: %v", err)
	}
	if _, err := hub.Play(live.Request{Ref: "p.yaml", Workspace: dir, Origin: app.Origin{Run: id}}); !errors.Is(err, os.ErrExist) {
		t.Errorf("an id was played twice: %v", err)
	}
	if err := hub.Answer(id, "", "yes"); err != nil {
		t.Fatal(err)
	}
	if <-sleeping; !slices.Equal(hub.Running(), []string{id}) {
		t.Errorf("with no daemon to wake it the run must stay, but %v run", hub.Running())
	}
	if status, err := hub.Cancel(t.Context(), id); status != engine.Cancelled || err != nil || <-ended != engine.Cancelled {
		t.Errorf("cancelling gave %s, %v", status, err)
	}
	hub.Close(t.Context())
	if err := hub.Resume(id, app.Resumption{}); !errors.Is(err, live.ErrClosed) || len(hub.Running()) > 0 {
		t.Errorf("a closed hub gives %v, and runs %v", err, hub.Running())
	}
}
