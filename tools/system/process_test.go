package system_test

import (
	"testing"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/tools"
	"ax/tools/system"
)

func TestProcess(t *testing.T) {
	process := tools.NewRegistry(system.Tools())["process"]
	if kind := process.Result().Field("stdout").Type.Kind; kind != value.String {
		t.Errorf("stdout is a %s to the checker", kind)
	}
	for _, test := range []struct {
		args   map[string]any
		stdout string
		kind   failure.Kind
	}{
		{map[string]any{"command": "sort", "stdin": "b\na\n"}, "a\nb", ""},
		{map[string]any{"command": "echo '${{ x }}'; exit 2"}, "${{ x }}", failure.Exit},
		{map[string]any{"command": "echo a; sleep 100", "timeout": "200ms"}, "a", failure.Timeout},
	} {
		result, err := process.Run(t.Context(), &tools.Call{Dir: t.TempDir()}, value.From(test.args).(value.Map))
		var kind failure.Kind
		if err != nil {
			kind = failure.Of(err).Kind
		}
		if stdout, _ := result.(value.Map).Lookup("stdout"); stdout != test.stdout || kind != test.kind {
			t.Errorf("%v: got %q, %v", test.args, stdout, err)
		}
	}
}
