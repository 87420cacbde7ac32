package script_test

import (
	"testing"

	"ax/dsl/script"
)

func TestACheckedTreeGoesToOneTakerOfTheSameScript(t *testing.T) {
	parts := []string{"echo checked ", ""}
	if faults := script.Check(parts); len(faults) > 0 {
		t.Fatal(faults)
	}
	longer, _ := script.Parse([]string{parts[0], "; true"})
	first, _ := script.Parse(parts)
	second, _ := script.Parse(parts)
	if len(longer.File.Stmts) != 2 || len(first.File.Stmts) != 1 || first.File == second.File {
		t.Error("a tree was given out twice, or for another script")
	}
}
