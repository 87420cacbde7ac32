package app_test

import (
	"os"
	"path/filepath"
	"testing"

	"ax/internal/app"
)

func TestANewPolicyBindsAProcessThatIsAlreadyUp(t *testing.T) {
	policy := filepath.Join(t.TempDir(), "policy.yaml")
	t.Setenv("AX_HOME", t.TempDir())
	t.Setenv("AX_EXTRA_POLICY", policy)
	a, err := app.New()
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range []string{"permissions: {mode: bypass}", "mode: internal"} {
		if err := os.WriteFile(policy, []byte(rule), 0o600); err != nil {
			t.Fatal(err)
		}
		session, err := a.Open(t.TempDir(), app.Options{Mode: "external"})
		isExternal := err == nil && !session.Internal()
		if isExternal == (rule == "mode: internal") {
			t.Errorf("under %q, a run that asks for external mode gets it: %v (%v)", rule, isExternal, err)
		}
	}
}
