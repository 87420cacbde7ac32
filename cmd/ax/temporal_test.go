//go:build e2e && unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"ax/internal/app/temporal/devserver"
)

// onWorkers stands in for ax. Each command that goes on with a run gets a new worker,
// which so has the script's variables and model, and has never seen the run.
const onWorkers = `#!/usr/bin/env bash
ax=%q; queue=(--temporal %q --queue "$TEST_QUEUE")
folder=.; [[ $1 == -C ]] && folder=$2 && shift 2
[[ $1 =~ ^(play|resume|answer|cancel|steer)$ ]] || exec "$ax" -C "$folder" "$@"
[[ " $* " == *" --mode external "* ]] && mode=--mode=external
"$ax" -C "$folder" worker "${queue[@]}" $mode </dev/null >/dev/null 2>&1 &
trap 'kill $!; wait' EXIT
[[ $1 == play ]] && set -- play "${queue[@]}" "${@:2}"
"$ax" -C "$folder" "$@"
`

// TestScriptsOnTemporal holds the second host to the sessions that define the language.
func TestScriptsOnTemporal(t *testing.T) {
	program, built, err := devserver.ForTests()
	if err != nil {
		t.Fatal(err)
	}
	server, err := devserver.Start(program, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Kill)
	shims := t.TempDir()
	shim := fmt.Appendf(nil, onWorkers, filepath.Join(built, "ax"), server.Address)
	if err := os.WriteFile(filepath.Join(shims, "ax"), shim, 0o700); err != nil {
		t.Fatal(err)
	}
	params := scriptParams(t)
	params.Dir = ""
	names := []string{"flow", "items", "handlers", "waiting", "playbooks", "checkpoint"}
	if !testing.Short() {
		names = append(names, "failures", "inputs", "llm", "agent", "secrets_model", "condense", "loop_resume", "mode", "undo")
	}
	for _, name := range names {
		params.Files = append(params.Files, filepath.Join("testdata", name+".txtar"))
	}
	setUp := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("PATH", shims+string(os.PathListSeparator)+env.Getenv("PATH"))
		env.Setenv("TEST_QUEUE", filepath.Base(env.WorkDir))
		return setUp(env)
	}
	testscript.Run(t, params)
}
