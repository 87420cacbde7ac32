package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAScheduleIsJudgedByItsTimes(t *testing.T) {
	for cron, isRight := range map[string]bool{"0 9 * * MON": true, "0 9 * * TUE": false, "0 9 * * *": false, "": false} {
		if err := runsAt([]byte(`triggers: [{schedule: "0 9 * * 1"}]`), cron); (err == nil) != isRight {
			t.Errorf("against %q: %v", cron, err)
		}
	}
	if runsAt([]byte("name: x"), "0 9 * * MON") == nil {
		t.Error("a playbook with no schedule passes")
	}
}

func TestJudgesCanFail(t *testing.T) {
	o := office{root: t.TempDir()}
	t.Setenv("AX_HOME", t.TempDir())
	if err := o.furnish(); err != nil {
		t.Fatal(err)
	}
	moved := leaves("a.pdf", "!inbox/a.pdf")
	if moved(o) == nil || os.Rename(o.path("inbox/a.pdf"), filepath.Join(o.path(""), "a.pdf")) != nil || moved(o) != nil {
		t.Error("a move is misjudged")
	}
	if matches("a", "nut bolt", []string{"nut", "!bolt"}) == nil || matches("a", "Nut", []string{"nut", "!bolt"}) != nil {
		t.Error("a text is misjudged")
	}
	if row := map[string]any{"a": "Seoul", "b": 150.0}; !hasCells(row, []string{"Seoul", "150"}) || hasCells(row, []string{"Seoul", "15"}) {
		t.Error("a row is misjudged")
	}
}
