package policy_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"ax/dsl"
	"ax/dsl/value"
	"ax/engine"
	"ax/internal/policy"
	"ax/tools"
	"ax/tools/files"
)

const (
	allow = policy.Allow
	ask   = policy.Ask
	deny  = policy.Deny
)

// world is a workspace between a folder that is outside it and an ax home.
type world struct {
	testing.TB
	policy.Policy
	scope engine.Scope
	root  string
}

func declare[A any](name, bucket string, effect tools.Effect) *tools.Tool {
	return tools.New(tools.Spec{Name: name, Bucket: bucket, Effect: effect}, func(context.Context, *tools.Call, A) (*struct{}, error) { return nil, nil })
}

func newWorld(t testing.TB) *world {
	type script struct {
		Command string `json:"command" command:"true"`
	}
	type request struct {
		Host string `json:"host"`
	}
	type turn struct {
		Files []string `json:"files" path:"read"`
	}
	fetch, git := declare[request]("fetch", "web", tools.Network), declare[request]("git", "code", tools.Dangerous)
	fetch.Subject = func(args value.Map) string { return value.Field[string](args, "host") }
	git.Subject = fetch.Subject
	git.EffectOf = func(args value.Map) tools.Effect {
		if args.Get("host") == "status" {
			return tools.Read
		}
		return tools.Dangerous
	}
	w := &world{TB: t, root: tools.Follow(t.TempDir())}
	w.Policy = policy.Policy{
		Workspace: filepath.Join(w.root, "work"), Home: filepath.Join(w.root, "home"), OS: runtime.GOOS, Sandboxed: func() bool { return true },
		Registry: tools.NewRegistry(files.Tools(), []*tools.Tool{
			fetch, git, declare[script]("process", "system", tools.Dangerous), declare[turn]("model_turn", "engine", tools.Read),
		}),
	}
	w.scope = engine.Scope{Dir: w.Workspace, Permissions: []*dsl.Permissions{nil}}
	for _, name := range []string{"a.txt", "src/main.go", "src/.env", "lib/src/x.go", ".git/config", "../out/secret.txt", "../home/config.yaml"} {
		w.write(name, "KEY=1\n")
	}
	return w
}

func (w *world) write(name, content string) {
	path := filepath.Join(w.Workspace, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		w.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		w.Fatal(err)
	}
}

func (w *world) link(name, target string) {
	path := filepath.Join(w.Workspace, name)
	err := os.Symlink(filepath.FromSlash(target), path)
	if err == nil {
		_, err = os.Lstat(path) // Wine reports success, and makes nothing
	}
	if err != nil {
		w.Skip("this computer makes no links:", err)
	}
}

// request reads a call that is written as the tool's name and its main argument.
func (w *world) request(call string) policy.Request {
	name, argument, _ := strings.Cut(call, " ")
	args := map[string]value.Map{
		"file_read": value.MapOf("path", argument), "file_write": value.MapOf("path", argument, "content", "x"),
		"file_edit": value.MapOf("path", argument, "old", "1", "new", "2"), "grep": value.MapOf("pattern", "KEY", "path", argument),
		"glob": value.MapOf("pattern", argument), "process": value.MapOf("command", argument),
		"fetch": value.MapOf("host", argument), "git": value.MapOf("host", argument), "model_turn": value.MapOf("files", []any{argument}),
	}[name]
	args, err := w.Registry[name].Validate(args)
	if err != nil {
		w.Fatal(err)
	}
	return policy.RequestFor(w.Registry[name], args, w.scope)
}

func (w *world) decide(call string) policy.Decision {
	request := w.request(call)
	request.Chosen = true
	return w.Decide(request)
}

func (w *world) expect(want policy.Verdict, calls ...string) {
	w.Helper()
	for _, call := range calls {
		if got := w.decide(call); got.Verdict != want {
			w.Errorf("%s: got %s by %s %q, want %s", call, got.Verdict, got.By, got.Reasons, want)
		}
	}
}

func (w *world) expectStep(want policy.Verdict, calls ...string) {
	w.Helper()
	for _, call := range calls {
		if got := w.Decide(w.request(call)); got.Verdict != want {
			w.Errorf("the step %s: got %s by %s %q, want %s", call, got.Verdict, got.By, got.Reasons, want)
		}
	}
}

func TestEveryModeAgainstEveryEffect(t *testing.T) {
	calls := []string{"file_read a.txt", "file_write a.txt", "process make", "fetch example.com", "file_read ../out/secret.txt", "file_write ../out/new.txt"}
	for mode, verdicts := range map[policy.Mode][]policy.Verdict{
		policy.Default:     {allow, ask, ask, ask, ask, ask},
		policy.AcceptEdits: {allow, allow, ask, ask, ask, ask},
		policy.Plan:        {allow, deny, deny, deny, ask, deny},
		policy.Bypass:      {allow, allow, allow, allow, allow, allow},
		policy.ReadOnly:    {allow, deny, deny, deny, ask, deny},
	} {
		for _, setBy := range []string{"flag", "playbook", "user"} {
			for _, internal := range []bool{false, true} {
				t.Run(fmt.Sprint(mode, " ", setBy, " ", internal), func(t *testing.T) {
					w := newWorld(t)
					switch w.Internal = internal; setBy {
					case "flag":
						w.Flag, w.scope.Permissions[0] = mode, &dsl.Permissions{Mode: "default"}
					case "playbook":
						w.User.Mode, w.scope.Permissions[0] = "default", &dsl.Permissions{Mode: string(mode)}
					default:
						w.User.Mode = string(mode)
					}
					for i, call := range calls {
						want, author := verdicts[i], allow
						if internal && want == allow && strings.Contains(call, "../") {
							want = ask
						}
						if setBy == "flag" && want == deny {
							author = deny
						}
						w.expect(want, call)
						w.expectStep(author, call)
						w.scope.ByModel = true
						w.expectStep(want, call)
						w.scope.ByModel = false
					}
					w.expectStep(allow, "model_turn a.txt")
					w.expect(deny, "model_turn a.txt")
				})
			}
		}
	}
}

func TestDenyBeatsAskBeatsAllow(t *testing.T) {
	w := newWorld(t)
	w.Flag = policy.Bypass
	w.User = dsl.Permissions{Allow: []string{"*"}, Ask: []string{"file_*@src/**", "fetch"}, Deny: []string{"file_read@**/.env", "fetch@*.example.org"}}
	w.expect(allow, "file_write a.txt")
	w.expect(ask, "grep src/main.go", "file_edit src/main.go", "fetch example.com")
	w.expect(deny, "grep src/.env", "file_edit src/.env", "file_read ../out/.env", "fetch WWW.example.org")
	w.expectStep(deny, "file_read src/.env", "model_turn src/.env")
	w.expectStep(allow, "file_read src/main.go")
}

func TestSubjectsAndEffectsComeFromArguments(t *testing.T) {
	w := newWorld(t)
	w.User.Allow = []string{"git@commit", "fetch@*.example.com"}
	w.expect(allow, "git status", "git commit", "fetch www.example.com")
	w.expect(ask, "git push", "fetch www.example.com.example.org")
	w.Flag = policy.ReadOnly
	w.expect(allow, "git status")
	w.expect(deny, "git commit")
}

func TestAnAskRuleFindsOneSubjectAmongSeveral(t *testing.T) {
	w := newWorld(t)
	w.User.Allow, w.User.Ask = []string{"fetch"}, []string{"fetch@*.example.org"}
	w.expect(allow, "fetch (a.example.com b.example.com)")
	w.expect(ask, "fetch (a.example.com b.example.org)", "fetch (a.example.org b.example.com)")
}

func TestInnerPermissionsOnlyNarrow(t *testing.T) {
	w := newWorld(t)
	w.scope.Permissions = []*dsl.Permissions{nil, {Mode: "bypass", Allow: []string{"*"}}}
	w.expect(ask, "file_write a.txt", "process make")
	w.scope.Permissions = []*dsl.Permissions{{Mode: "bypass", Allow: []string{"process@make"}}, {Mode: "default", Allow: []string{"file_write@src/**"}, Deny: []string{"glob"}}}
	w.expect(allow, "file_write src/a.go", "process make")
	w.expect(ask, "file_write a.txt")
	w.expect(deny, "glob *")
	w.scope.Permissions = append(w.scope.Permissions, &dsl.Permissions{Mode: "deny"})
	w.expect(deny, "process make")

	w.User.Allow, w.scope = []string{"file_write@*.go"}, engine.Scope{Dir: filepath.Join(w.Workspace, "src"), ByModel: true}
	w.expectStep(ask, "file_write main.go")
}

func TestNothingOutranksTheAdministrator(t *testing.T) {
	w := newWorld(t)
	w.Admin = dsl.Permissions{Mode: "accept-edits", Deny: []string{"file_read@a.txt"}}
	w.Flag, w.User.Deny, w.Granted = policy.Bypass, []string{"file_read"}, []string{"file_read@a.txt"}
	w.expect(ask, "process make")
	w.expectStep(deny, "grep a.txt")
	if by := w.decide("grep a.txt").By; by != "the administrator's deny rule file_read@a.txt" {
		t.Errorf("refused by %s", by)
	}
	if by := w.decide("file_read a.txt").By; !strings.Contains(by, "administrator") {
		t.Errorf("refused by %s", by)
	}
	w.Flag, w.PlanApproved = policy.Plan, true
	w.expect(allow, "file_write b.txt")
	w.Admin.Mode = "plan"
	w.expect(deny, "file_write b.txt")
}

func TestPatternsAreAnchoredAndNormalised(t *testing.T) {
	w := newWorld(t)
	w.User.Allow = []string{"file_write@./src/**", "file_write@*.md", "file_edit@docs/"}
	w.expect(allow, "file_write src/a/b.go", "file_edit src/main.go", "file_write a.md", "file_edit docs/a/b")
	w.expect(ask, "file_write lib/src/x.go", "file_write srcs/a", "file_write src/../a.txt", "file_write a.md/b", "file_write docs/a")
	for _, pattern := range []string{"src", "src/", "./src/**", "s*c", filepath.ToSlash(w.Workspace) + "/src/"} {
		w.User.Deny = []string{"file_read@" + pattern}
		w.expect(deny, "file_read src/main.go", "grep src", "file_read lib/../src/main.go")
		w.expect(allow, "file_read lib/src/x.go")
	}
	w.User.Deny, w.scope.Dir = []string{"file_read@src/**"}, filepath.Join(w.Workspace, "lib")
	w.expect(deny, "file_read src/x.go", "file_read ../src/main.go")

	w.scope.Dir, w.User.Deny = w.Workspace, []string{"file_read@급여/**", "file_read@[2024] plans/", "file_read@**/work/**"}
	w.expect(deny, "file_read "+norm.NFD.String("급여/1월.csv"), "file_read [2024] plans/a")
	w.expect(allow, "file_read a.txt")
}

func TestWindowsNames(t *testing.T) {
	w := newWorld(t)
	w.OS, w.Flag, w.User.Deny = "windows", policy.Bypass, []string{"file_read@**/.env"}
	w.expect(deny, "file_read SRC/.ENV", "file_read src/.env.", "file_read src/.env ", "file_read a.txt:stream", "file_read C:a.txt", "file_write nul.txt",
		"file_read src/COM1", `file_read \\host.invalid\share\a`, `file_read \??\C:\a`, `file_read \\.\pipe\a`, `file_read \\?\C:\a`,
		"glob //host.invalid/share/*", "process cat //host.invalid/share/a", "process echo x > //host.invalid/share/a")
	w.expectStep(deny, "file_read src/.env::$DATA")
	w.expect(ask, "file_write .GIT./config")
	w.expect(allow, "file_read console.txt", "process grep // a.txt", "process echo x > NUL")
}

func TestLinksAreJudgedAtBothEnds(t *testing.T) {
	w := newWorld(t)
	w.link("door", "../out")
	w.link("plain.txt", "src/.env")
	w.link("dangling", "../out/new.txt")
	w.link(".env", "a.txt")
	w.link("settings", ".git")
	w.link("loop", "loop")
	w.Flag, w.Internal, w.User.Deny = policy.Bypass, true, []string{"file_read@**/.env"}
	w.expect(deny, "file_read plain.txt", "process cat plain.txt", "file_read .env")
	w.expect(ask, "file_read door/secret.txt", "file_write door/new/a.txt", "file_write dangling", "file_write settings/config", "glob door/*",
		"process cat door/../home/config.yaml")
	w.expect(allow, "file_read loop")
	if got, want := w.decide("file_write door/new.txt").Paths[0].Resolved, filepath.Join(w.root, "out", "new.txt"); got != want {
		t.Errorf("the question would show %s, want %s", got, want)
	}
	w.link("build", "src")
	w.Flag, w.User.Allow = policy.Default, []string{"file_write@build/**"}
	w.expect(ask, "file_write build/main.go")
}

func TestOwnSettingsAlwaysAsk(t *testing.T) {
	w := newWorld(t)
	w.Flag, w.User.Allow = policy.Bypass, []string{"*"}
	w.write("nightly.yaml", "'triggers': []\n")
	for _, call := range []string{
		"file_write .git/hooks/x", "file_write lib/.git", "file_write .AX/playbooks/a", "file_write ../home/config.yaml", "file_read ../home/config.yaml",
		"file_edit nightly.yaml", "process echo x >> .git/config", "process cp a.txt .ax/a", "process rm -rf .", "process cd .git && touch x",
		"process sed -i s/a/b/ nightly.yaml", "process cp a.txt new.yml",
	} {
		if got := w.decide(call); got.Verdict != ask || got.Always != nil {
			t.Errorf("%s: got %s, with %q for always", call, got.Verdict, got.Always)
		}
	}
	w.expect(allow, "file_read .git/config", "file_write .gitignore", "process rm -rf lib", "process cat nightly.yaml")
	for content, want := range map[string]policy.Verdict{"name: triggers": allow, `{"\x74riggers": []}`: ask, "a: &a {triggers: []}\n<<: *a": ask} {
		request := w.request("file_write new.yaml")
		request.Chosen, request.Changes = true, func() []tools.Change { return []tools.Change{{Path: "new.yaml", After: content}} }
		if got := w.Decide(request).Verdict; got != want {
			t.Errorf("writing %s: got %s, want %s", content, got, want)
		}
	}
}

func TestAlwaysIsTheNarrowestRule(t *testing.T) {
	w := newWorld(t)
	for call, want := range map[string][]string{
		"file_write [a]*.txt":                       {"file_write@[[]a][*].txt"},
		"process LANG=C go test ./... > log":        {"process@go test ./...", "file_write@log"},
		`process X=1 git commit -m "it's *" && pwd`: {`process@X=1 git commit -m 'it'"'"'s *'`, "process@pwd"},
		"fetch example.com":                         {"fetch@example.com"},
		"process cat $FILE":                         nil,
		"process ls | xargs rm":                     nil,
	} {
		if got := w.decide(call).Always; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", call, got, want)
		}
	}
}
