package main

import (
	"path/filepath"
	"testing"
)

// A judge that passes an untouched folder would count doing nothing as success.
func TestNoJudgePassesAnUntouchedTask(t *testing.T) {
	t.Setenv("AX_HOME", t.TempDir())
	for _, task := range tasks {
		root := t.TempDir()
		if err := lay(root, "ax", task); err != nil {
			t.Fatal(err)
		}
		if task.judge(outcome{filepath.Join(root, "work"), "Done."}) == nil {
			t.Errorf("%s passes untouched", task.name)
		}
	}
}
