//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// programFolder lasts as long as the tests do.
var programFolder string

func TestMain(m *testing.M) {
	var err error
	if programFolder, err = os.MkdirTemp("", "ax-e2e-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(programFolder)
	m.Run()
}

var buildAx = sync.OnceValue(func() error {
	if output, err := exec.Command("go", "build", "-o", programFolder, "ax/cmd/ax").CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build ax: %w\n%s", err, output)
	}
	return nil
})

// builtAx is the path of the program, which is built once for all tests.
func builtAx(t *testing.T) string {
	t.Helper()
	if err := buildAx(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(programFolder, "ax")
}
