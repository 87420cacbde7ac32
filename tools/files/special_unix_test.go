//go:build unix

package files_test

import (
	"syscall"
	"testing"
)

func TestPipesDoNotHang(t *testing.T) {
	w := newWorkspace(t, "a", "x\n")
	w.must(syscall.Mkfifo(w.abs("pipe"), 0o666))
	w.must(syscall.Mkfifo(w.abs(".gitignore"), 0o666))
	w.refuses("pipe, socket or device", "file_read", "path", "pipe")
	w.refuses("pipe, socket or device", "file_write", "path", "pipe", "content", "x")
	w.refuses("pipe, socket or device", "file_write", "path", "pipe", "content", "x", "append", true)
	w.refuses("pipe, socket or device", "grep", "path", "pipe", "pattern", "x")
	w.refuses("not a directory", "file_read", "path", "pipe/한글")
	w.greps([]string{"a:1:x"}, "pattern", "x")
}
