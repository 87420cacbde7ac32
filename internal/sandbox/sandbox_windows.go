package sandbox

import (
	"errors"
	"io/fs"
	"os"

	"ax/internal/shell/process"
)

// Mechanism names the OS's sandbox.
const Mechanism = "none"

var errNone = errors.New("ax has none for Windows")

func launcher() (string, error) { return "", errNone }

func (*Box) wrap(spec process.Spec) (process.Spec, error) { return spec, errNone }

func (*Box) start(process.Spec) (*process.Tree, error) { return nil, errNone }

// OpenFile opens a resolved path.
func OpenFile(path string, flag int, perm fs.FileMode) (*os.File, error) {
	return os.OpenFile(path, flag, perm)
}
