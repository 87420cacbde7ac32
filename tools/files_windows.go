package tools

import (
	"io"
	"os"
)

func (f *Folder) openFile(name string) (io.ReadCloser, error) {
	if f.root != nil {
		return f.root.Open(name)
	}
	return open(within(f.reached, name))
}

func (f *Folder) openFolder(name string) (*Folder, error) {
	inner := &Folder{call: f.call, path: within(f.path, name), reached: within(f.reached, name)}
	if f.root == nil {
		var err error
		inner.file, err = open(inner.reached)
		return inner, err
	}
	root, err := enter(f.root, name)
	if err != nil {
		return nil, err
	}
	return inner, inner.hold(root)
}

// hold takes a folder over from its root.
func (f *Folder) hold(root *os.Root) (err error) {
	f.root = root
	if f.file, err = root.Open("."); err != nil {
		_ = root.Close()
	}
	return err
}
