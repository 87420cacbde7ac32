package app

import (
	"cmp"
	"os"
	"testing"

	"ax/dsl/value"
	"ax/engine"
	"ax/internal/config"
	"ax/tools"
)

func openForPermits(t testing.TB) (nodes, engine.Scope) {
	t.Setenv("AX_HOME", t.TempDir())
	a, err := New()
	if err != nil {
		t.Fatal(err)
	}
	s, err := a.Open(t.TempDir(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return nodes{s}, engine.Scope{Dir: s.header.Workspace}
}

func TestStepsOfAPlaybookThatAModelStartedAsk(t *testing.T) {
	n, scope := openForPermits(t)
	scope.ByModel = true
	for name, args := range map[string]value.Map{
		engine.Shell:       value.MapOf("parts", []any{"echo ", ""}, "values", []any{"hi"}),
		engine.Secret:      value.MapOf("name", "mail"),
		engine.Environment: value.MapOf("name", "OPENAI_API_KEY"),
		"file_write":       value.MapOf("path", "a.txt", "content", "x"),
	} {
		effect := engine.Effect{Name: name, Args: args, Scope: scope}
		outcome, _ := n.permitStep(t.Context(), &tools.Call{}, effect)
		if outcome.Ask == nil {
			t.Fatalf("%s did not ask: %+v", name, outcome)
		}
		for said, wantsRefusal := range map[string]bool{"yes": false, "no": true} {
			effect.Answer, _ = parseAnswer(*outcome.Ask, said)
			if after, settled := n.permitStep(t.Context(), &tools.Call{}, effect); settled != wantsRefusal || after.Ask != nil {
				t.Errorf("%s after %s: %+v", name, said, after)
			}
		}
	}
}

func BenchmarkPermitAuthorsStep(b *testing.B) {
	n, scope := openForPermits(b)
	call, effect := &tools.Call{}, engine.Effect{Name: engine.Shell, Args: value.MapOf("parts", []any{"echo hi"}), Scope: scope}
	for b.Loop() {
		n.permitStep(b.Context(), call, effect)
	}
}

func TestRulesAreParsedAgainOnlyWhenTheyChange(t *testing.T) {
	n, _ := openForPermits(t)
	denied := func(rule string) *string {
		err := os.WriteFile(config.Path(n.app.Home), []byte("permissions: {deny: ["+rule+"]}"), 0o600)
		if err = cmp.Or(err, n.rereadRules()); err != nil {
			t.Fatal(err)
		}
		return &n.policy().User.Deny[0]
	}
	if first := denied("file_read@a"); denied("file_read@a") != first {
		t.Error("the same text was parsed twice")
	}
	n.early.start("", chosenCall{}, func() (any, error) { return "seen", nil })
	if got := *denied("file_read@b"); got != "file_read@b" {
		t.Errorf("after an edit of the same size, the rule is %s", got)
	}
	if n.early.take("", chosenCall{}) != nil {
		t.Error("a read from before the new rule is still on offer")
	}
}
