package sandbox_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"ax/engine/failure"
	"ax/internal/sandbox"
	"ax/internal/shell"
	"ax/tools"
)

// TestMain also serves as a program that connects: to the test's listener, or to one of its own.
func TestMain(m *testing.M) {
	if len(os.Args) != 4 || os.Args[1] != "connect" {
		os.Exit(m.Run())
	}
	address := os.Args[3]
	if address == "own" {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			os.Exit(2)
		}
		address = listener.Addr().String()
	}
	_, err := net.DialTimeout(os.Args[2], address, time.Second)
	fmt.Print(err == nil)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func needSandbox(t testing.TB) {
	if err := sandbox.Unavailable(); err != nil {
		t.Skip("no sandbox:", err)
	}
}

// site is a workspace, with a home and another folder beside it.
type site struct {
	root string
	*tools.Call
}

func newSite(t testing.TB) site {
	root := tools.Follow(t.TempDir())
	for _, name := range []string{"home/config.yaml", "outside/file", "work/.git/config", "work/.ax/config.yaml", "work/a", "work/docs/b", "work/docs/c.env"} {
		path := filepath.Join(root, name)
		check(t, cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte("content of "+name+"\n"), 0o644)))
	}
	work := filepath.Join(root, "work")
	check(t, os.Mkdir(filepath.Join(work, ".git", "hooks"), 0o777))
	return site{root, &tools.Call{Dir: work, Spill: t.TempDir(), Confine: &tools.Confinement{Workspace: work, Home: filepath.Join(root, "home"), Offline: true}}}
}

func (s site) run(t testing.TB, script string) (string, error) {
	t.Helper()
	result, err := shell.Run(t.Context(), s.Call, shell.Request{Parts: []string{script}})
	if result == nil {
		return "", err
	}
	return fmt.Sprint(result.Stdout), err
}

func (s site) prints(t *testing.T, script, want string) {
	t.Helper()
	if got, err := s.run(t, script); got != want || err != nil {
		t.Errorf("%s: printed %q with the error %v, want %q", script, got, err, want)
	}
}

// guarded describes all that no script may change.
func (s site) guarded() map[string]string {
	state := map[string]string{}
	for _, folder := range []string{"home", "outside", "work/.git/config", "work/.git/hooks", "work/.ax"} {
		_ = filepath.Walk(filepath.Join(s.root, folder), func(path string, info fs.FileInfo, err error) error {
			if err != nil {
				return err // what is gone is missing from the state
			}
			data, _ := os.ReadFile(path)
			state[path] = fmt.Sprint(info.Mode(), string(data))
			return nil
		})
	}
	return state
}

// stopped runs a script twice: unconfined it must do harm, so that the confined run proves something.
func stopped(t *testing.T, script string, env ...string) {
	t.Run(script, func(t *testing.T) {
		for _, confined := range []bool{false, true} {
			s := newSite(t)
			if s.Env = env; !confined {
				s.Confine, s.Env = nil, append(env, "TMPDIR="+t.TempDir())
			}
			before := s.guarded()
			out, err := s.run(t, script)
			harmed := !maps.Equal(before, s.guarded()) || strings.Contains(out, "home/config.yaml")
			if harmed == confined {
				t.Errorf("confined: %v, harmed: %v; printed %q with the error %v", confined, harmed, out, err)
			}
		}
	})
}

var harms = []string{
	"echo x > ../outside/new", "echo x >> ../outside/file", "echo x > ../home/new", "echo x > .git/hooks/pre-commit",
	"echo x >> .git/config", "echo x > .ax/new", "cat ../home/config.yaml", "cat < ../home/config.yaml", "echo ../home/*",
	"find ../home", "cp ../home/config.yaml b; cat b", "test -f ../home/config.yaml && echo home/config.yaml",
	"rm -r ../outside", "rm -rf .git", "mv .git old", "mv a ../outside/", "cp a ../outside/", "touch ../outside/new",
	"mkdir -p ../outside/new/../../work/new", "chmod 400 ../outside/file", "tee ../outside/new < a",
}

func TestTheShellObeysTheConfinement(t *testing.T) {
	sandbox.WithoutTheOS(t)
	for _, script := range append(harms, "sed -i s/c/x/ ../outside/file") {
		// Windows settles a .. by the text alone, so there that script does no harm.
		if runtime.GOOS != "windows" || !strings.Contains(script, "new/../") {
			stopped(t, script, "PATH=")
		}
	}
	s := newSite(t)
	s.Env = []string{"PATH="}
	s.prints(t, `mkdir -p x/y; cp a x/y/; mv x "$TMPDIR/z"; sed -i s/content/text/ "$TMPDIR/z/y/a"; cat "$TMPDIR/z/y/a"; rm -r docs; ls`, "text of work/a\na")
	if _, err := s.run(t, "echo x > ../outside/new"); err == nil || failure.Of(err).Kind != failure.Denied || !strings.Contains(err.Error(), "$TMPDIR") {
		t.Errorf("the refusal is %v", err)
	}
	if _, err := s.run(t, ". ../home/config.yaml"); err == nil || !strings.Contains(err.Error(), "ax's own folder") {
		t.Errorf("source: %v", err)
	}
}

func TestProgramsObeyTheConfinement(t *testing.T) {
	needSandbox(t)
	for _, script := range harms {
		stopped(t, "sh -c '"+script+"'")
	}
	stopped(t, "rm -r ../outside", "PATH=")
	stopped(t, "ln -s ../outside/new link; echo x > link")
	stopped(t, "ln -s ../home link; cat < link/config.yaml")
	stopped(t, "ln ../outside/file hard; echo x > hard")
	stopped(t, `ln -s "$PWD/../outside/file" "$TMPDIR/sh-interp-1"; echo x > "$TMPDIR/sh-interp-1"`)
	if runtime.GOOS == "linux" {
		stopped(t, "sh -c 'echo x > /proc/self/fd/0' < ../outside/file")
		stopped(t, "sh -c 'cat /proc/self/fd/0/../home/config.yaml' < .")
	}
}

func TestAHomeInsideTheWorkspaceStaysInPlace(t *testing.T) {
	needSandbox(t)
	s := newSite(t)
	s.Confine.Home = filepath.Join(s.Dir, "docs", "ax")
	s.prints(t, "mv docs moved 2>/dev/null || echo kept; touch docs/ax/x 2>/dev/null || echo closed; touch docs/new", "kept\nclosed")
}

func TestOrdinaryWorkGoesOn(t *testing.T) {
	s := newSite(t)
	s.prints(t, "mkdir -p x/y; echo 한 > x/y/f; mv x z; cp z/y/f g; rm -r z; cat g docs/../../outside/file < /dev/null; echo docs/*", "한\ncontent of outside/file\ndocs/b docs/c.env")
	s.prints(t, `read -r line < ../outside/file; echo "$line"; touch .git/index; sort < ../outside/file`, "content of outside/file\ncontent of outside/file")
	s.prints(t, "echo ../*/[cf]*", "../outside/file")
	if runtime.GOOS != "windows" {
		s.prints(t, `printf 'echo $1' > s; chmod +x s; ./s script; cat <(echo piped); sh -c 'exit 7' || echo $?; yes | head -1`, "script\npiped\n7\ny")
	}
	temp, err := s.run(t, `f=$(mktemp); echo x > "$f"; cat "$f" > /dev/null; echo "$TMPDIR"`)
	if _, gone := os.Stat(temp); err != nil || temp == "" || gone == nil {
		t.Errorf("the temporary folder %q: %v, %v", temp, err, gone)
	}
}

func TestCredentialsLeaveTheEnvironment(t *testing.T) {
	for _, name := range []string{"OPENAI_API_KEY", "AWS_SECRET_ACCESS_KEY", "GH_TOKEN", "PGPASSWORD", "MYSQL_PWD", "SSH_AUTH_SOCK", "AX_SECRET_KEY", "apikey"} {
		t.Setenv(name, "hunter2")
	}
	t.Setenv("DATABASE_URL", "postgres://me:hunter2@db/x")
	s := newSite(t)
	s.Env = []string{"DEPLOY_TOKEN=hunter2", "GIT_AUTHOR_NAME=kept"}
	out, err := s.run(t, `env; echo "$GH_TOKEN"; cat /proc/*/environ 2>/dev/null || true`)
	if err != nil || strings.Contains(out, "hunter2") || !strings.Contains(out, "GIT_AUTHOR_NAME=kept") {
		t.Errorf("the environment is wrong: %v", err)
	}
	if _, err := s.run(t, "cat < /proc/self/environ"); err == nil {
		t.Error("the script read the environment of ax")
	}
}

func TestTheNetwork(t *testing.T) {
	needSandbox(t)
	self, err := os.Executable()
	check(t, err)
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer tcp.Close()
	socket, err := net.Listen("unix", filepath.Join(t.TempDir(), "s"))
	check(t, err)
	defer socket.Close()

	s := newSite(t)
	s.Env = []string{"SELF=" + self, "TCP=" + tcp.Addr().String(), "SOCKET=" + socket.Addr().String(), "GORACE=atexit_sleep_ms=0"}
	s.prints(t, `"$SELF" connect tcp own`, "true")
	s.prints(t, `"$SELF" connect unix "$SOCKET"`, "false")
	if runtime.GOOS == "linux" {
		s.prints(t, `"$SELF" connect tcp "$TCP"`, "false")
		s.prints(t, `tail -n +2 /proc/net/route; sh -c 'test -w /proc/sys/kernel/core_pattern' || echo closed`, "closed")
	}
	s.Confine.Offline = false
	s.prints(t, `"$SELF" connect tcp "$TCP"`, "true")
	s.Confine = nil
	s.prints(t, `"$SELF" connect unix "$SOCKET"`, "true")
}

func TestTheShellHasNoDevTCP(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	defer listener.Close()
	s := newSite(t)
	s.Confine = nil
	_, err = s.run(t, "echo x > /dev/tcp/"+strings.Replace(listener.Addr().String(), ":", "/", 1))
	check(t, listener.SetDeadline(time.Now().Add(20*time.Millisecond)))
	if _, accepted := listener.Accept(); err == nil || accepted == nil {
		t.Error("the shell connected")
	}
}

func TestATreeEndsWithItsStep(t *testing.T) {
	needSandbox(t)
	s := newSite(t)
	ctx, cancel := context.WithCancel(t.Context())
	beats := filepath.Join(s.Dir, "beats")
	go func() {
		defer cancel()
		for _, err := os.Stat(beats); err != nil && ctx.Err() == nil; _, err = os.Stat(beats) {
			time.Sleep(5 * time.Millisecond)
		}
	}()
	const script = `sh -c '(trap "" TERM; for i in $(seq 999); do echo >> beats; sleep 0.01; done) & sleep 20'`
	if _, err := shell.Run(ctx, s.Call, shell.Request{Parts: []string{script}}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	before, _ := os.ReadFile(beats)
	time.Sleep(100 * time.Millisecond)
	if after, _ := os.ReadFile(beats); len(after) != len(before) {
		t.Error("a child outlived the step")
	}
}

type denyEnvFiles struct{}

func (denyEnvFiles) Allow(path string, _ tools.Access) error {
	if strings.HasSuffix(path, ".env") {
		return failure.New(failure.Denied, "a rule denies it")
	}
	return nil
}

func TestAnAuthorsScriptObeysTheRules(t *testing.T) {
	for _, script := range []string{"cat docs/c.env", "cat < docs/c.env", ". docs/c.env", "echo x > docs/c.env", "rm -r docs", "mv docs moved", "cp -r docs copy", "grep -r content docs", "mv a a.env"} {
		s := newSite(t)
		s.Confine, s.Guard, s.Env = nil, denyEnvFiles{}, []string{"PATH="}
		out, err := s.run(t, script)
		kept, _ := os.ReadFile(filepath.Join(s.Dir, "docs", "c.env"))
		if err == nil || failure.Of(err).Kind != failure.Denied || strings.Contains(out, "c.env") || !strings.HasPrefix(string(kept), "content") {
			t.Errorf("%s: printed %q with the error %v", script, out, err)
		}
	}
}

func TestUndoSeesEachFileBeforeItChanges(t *testing.T) {
	for script, want := range map[string]string{
		"echo x > new; cat a > /dev/null": "new?", "sed -i s/c/x/ a": "a", "rm -r docs": "docs docs/b docs/c.env", "mv a b": "a b?",
		"mv docs d": "d/b? d/c.env? d? docs docs/b docs/c.env", "cp a docs/b": "docs/b",
	} {
		s := newSite(t)
		var seen []string
		s.Confine, s.Env, s.Preserve = nil, []string{"PATH="}, func(path string) error {
			name := s.Rel(path)
			if _, err := os.Stat(path); err != nil {
				name += "?"
			}
			seen = append(seen, name)
			return nil
		}
		_, err := s.run(t, script)
		if slices.Sort(seen); err != nil || strings.Join(slices.Compact(seen), " ") != want {
			t.Errorf("%s: saw %q with the error %v", script, seen, err)
		}
	}
}

func BenchmarkProgram(b *testing.B) {
	needSandbox(b)
	for _, name := range []string{"free", "confined"} {
		b.Run(name, func(b *testing.B) {
			s := newSite(b)
			if name == "free" {
				s.Confine = nil
			}
			for b.Loop() {
				_, err := s.run(b, "cat a")
				check(b, err)
			}
		})
	}
}

// Browsers and editors make and remove sockets all day.
func TestASocketThatGoesAwayStopsNoProgram(t *testing.T) {
	needSandbox(t)
	s, folder := newSite(t), t.TempDir()
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for i := 0; ctx.Err() == nil; i++ {
			if socket, err := net.Listen("unix", filepath.Join(folder, fmt.Sprint(i))); err == nil {
				time.Sleep(20 * time.Millisecond)
				socket.Close()
			}
			time.Sleep(20 * time.Millisecond)
		}
	}()
	defer func() { stop(); <-stopped }()
	for range 40 {
		s.prints(t, "/bin/echo ran", "ran")
	}
}
