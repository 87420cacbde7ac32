package workflow

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"ax/internal/text"
	"ax/tools"
)

const mostGuideBytes = 4 << 20

// guide is a file or a folder of instructions, under the ax home, the workspace or its .ax folder.
type guide struct {
	root, path string
	// foreign means that someone else may have written it. So it is under the
	// permissions, and a link must not lead the model to a file outside root.
	foreign bool
	trusted fs.FS // if set, it is read from this copy of root
}

func (g Guides) inWorkspace(path string) guide {
	return guide{root: g.Workspace, path: path, foreign: true}
}

func (g guide) abs() string { return filepath.Join(g.root, g.path) }

func (g guide) join(name string) guide {
	g.path = filepath.Join(g.path, name)
	return g
}

func (g guide) folder() fs.FS {
	if sub, err := fs.Sub(g.trusted, filepath.ToSlash(g.path)); g.trusted != nil && err == nil {
		return sub
	}
	return os.DirFS(g.abs())
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func (g guide) read(call *tools.Call) (string, error) {
	data, err := g.bytes(call)
	if err != nil {
		return "", err
	}
	content, _, err := text.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", call.Rel(g.abs()), err)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content), nil
}

func (g guide) bytes(call *tools.Call) ([]byte, error) {
	if g.trusted != nil {
		return fs.ReadFile(g.trusted, filepath.ToSlash(g.path))
	}
	if _, err := os.Lstat(g.abs()); err != nil {
		return nil, err
	}
	if !g.foreign { // not through call, whose permissions keep a model out of the ax home
		return (&tools.Call{Dir: call.Dir}).ReadFile(g.abs(), mostGuideBytes)
	}
	root, err := os.OpenRoot(g.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if _, err := root.Stat(g.path); err != nil {
		return nil, fmt.Errorf("%s: a link must be relative, and lead to something inside the workspace", filepath.ToSlash(g.path))
	}
	return call.ReadFile(g.abs(), mostGuideBytes)
}
