package system_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"ax/engine/failure"
	"ax/tools"
)

// withStandIns puts programs first on PATH that record their arguments, one a line.
func withStandIns(b *bench) {
	for name, more := range map[string]string{
		"xclip":       `if [ "$3" = -in ]; then cat >held; elif [ -e held ]; then cat held; else echo "Error: target STRING not available" >&2; exit 1; fi`,
		"notify-send": "", "xdg-open": `case $1 in *.hwp) echo no app >&2; exit 3; esac`,
	} {
		b.write(name, "#!/bin/sh\ncd \"${0%/*}\"\nprintf '%s\\n' \"$@\" >arguments\n"+more)
	}
	b.Setenv("PATH", b.call.Dir+":"+os.Getenv("PATH"))
	b.Setenv("DISPLAY", "stand-in")
	b.Setenv("WAYLAND_DISPLAY", "")
}

func TestClipboard(t *testing.T) {
	b := newBench(t)
	withStandIns(b)
	b.equal([]any{b.run("clipboard").Get("text"), b.touched}, []any{"", false})
	for _, text := range []string{"-o $(id) '한글'\n\n", ""} {
		b.run("clipboard", "text", text)
		b.equal(b.run("clipboard").Get("text"), text)
	}
	t.Setenv("DISPLAY", "")
	b.fails(failure.Tool, "no clipboard here", "clipboard")
}

func TestNotify(t *testing.T) {
	b := newBench(t)
	withStandIns(b)
	b.run("notify", "title", "--help", "message", `<b>완료</b> C:\new $(id)`)
	b.equal(b.read("arguments"), "--app-name=ax\n--\n--help\n"+`&lt;b&gt;완료&lt;/b&gt; C:\\new $(id)`+"\n")
}

func TestOpenItem(t *testing.T) {
	b, site := newSite(t, func(http.ResponseWriter, *http.Request) {})
	withStandIns(b)
	for _, name := range []string{"-보고서 $x.pdf", "run.sh", "old.hwp"} {
		b.write(name, "")
	}
	b.run("open_item", "path", "-보고서 $x.pdf")
	b.equal(b.read("arguments"), filepath.Join(b.call.Dir, "-보고서 $x.pdf")+"\n")
	b.fails(failure.Tool, "no app", "open_item", "path", "old.hwp")
	b.fails(failure.Tool, "missing.pdf", "open_item", "path", "missing.pdf")
	b.fails(failure.Input, "http://", "open_item", "url", "file:///run.sh")

	b.call.Confine = &tools.Confinement{Offline: true}
	b.fails(failure.Denied, "could run it", "open_item", "path", "run.sh")
	b.fails(failure.Denied, "allow_hosts", "open_item", "url", serve(t, nil).URL)
	b.run("open_item", "url", site+"/?a=1&b=한")
	b.equal(b.read("arguments"), site+"/?a=1&b=%ED%95%9C\n")
}
