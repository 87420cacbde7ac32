package code_test

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"ax/dsl/value"
	"ax/internal/network"
	"ax/internal/sandbox"
)

// newRepo has a.txt and the given files in one commit on main.
func newRepo(t *testing.T, namesAndContents ...string) *bench {
	b := newBench(t, append(namesAndContents, "a.txt", "one\n")...)
	b.needs("git")
	b.Env = []string{"GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C"}
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		b.Env = append(b.Env, "GIT_"+role+"_NAME=Tester", "GIT_"+role+"_EMAIL=tester@example.com")
	}
	b.git("init", "-b", "main")
	b.git("add", ".")
	b.git("commit", "-m", "First")
	return b
}

func (b *bench) git(args ...string) string {
	b.Helper()
	command := exec.Command("git", args...)
	command.Dir, command.Env = b.Dir, append(os.Environ(), b.Env...)
	output, err := command.CombinedOutput()
	if err != nil {
		b.Fatalf("git %v: %s", args, output)
	}
	return strings.TrimSpace(string(output))
}

func (b *bench) does(pattern, action string, args ...any) {
	b.Helper()
	b.says(pattern, "git_tool", append(args, "action", action)...)
}

func TestGitWorkflow(t *testing.T) {
	b := newRepo(t)
	b.asModel()
	b.does("", "branch", "ref", "기능")
	b.does("On 기능", "switch", "ref", "기능")
	b.write("a.txt", "two\n", "-한 글[1].txt", "x\n", "other.txt", "x\n")
	b.does(`modified: a.txt\nuntracked: -한 글\[1\].txt`, "status")
	b.does(`-one\n\+two.*untracked: other.txt`, "diff")
	b.does(`added: other.txt \(staged\)`, "add", "paths", []string{"other.txt"})
	b.does(`2 files changed.*added: other.txt`, "commit", "message", "--amend $(x)", "paths", []string{"a.txt", "-한 글[1].txt"})
	b.does(`untracked: other.txt`, "unstage", "paths", []string{"."})
	b.does(`^\w{8} \S+ Tester: --amend \$\(x\)$`, "log", "ref", "main..HEAD")
	b.does(`Tester.*two`, "blame", "paths", []string{"a.txt"})
	b.does(`\+two`, "show")
	b.does("Nothing to commit", "stash")
	b.does("On main", "switch", "ref", "main")
	b.does("untracked: other.txt", "unstash")
	b.refuses("not fully merged", "git_tool", "action", "delete_branch", "ref", "기능")

	b.write("a.txt", "three\n")
	b.does("", "commit", "message", "Three", "paths", []string{"a.txt"})
	b.refuses("CONFLICT", "git_tool", "action", "merge", "ref", "기능")
	b.says(`a.txt:1: a conflict marker`, "code_review")
	b.write("a.txt", "four\n")
	b.does("Merged", "commit", "message", "Merged", "paths", []string{"a.txt"})
	b.does("Deleted", "delete_branch", "ref", "기능")
	b.does(`^\* main$`, "branch")
	b.does("", "tag", "ref", "v1")
	b.does("v1", "tag")

	b.does("", "commit", "message", "Other", "paths", []string{"."})
	b.does("delete mode", "revert", "ref", "HEAD")
	b.does("create mode", "cherry_pick", "ref", "HEAD~1")
}

func TestGitGivesNoAdviceInKorean(t *testing.T) {
	b := newRepo(t, ".gitignore", "*.log\n")
	b.write("a.log", "x\n")
	b.Env = append(b.Env, "LC_ALL=C.UTF-8", "LANGUAGE=ko")
	if _, err := b.try("git_tool", "action", "add", "paths", []string{"a.log"}); err == nil || !strings.HasSuffix(err.Error(), "a.log") {
		t.Errorf("got %v", err)
	}
}

func TestADetachedHeadIsNoBranch(t *testing.T) {
	b := newRepo(t)
	b.git("switch", "--detach")
	listed := b.says("detached", "git_tool", "action", "branch")
	b.equal(listed.Get("branch"), "")
	b.equal(len(value.Field[[]any](listed, "names")), 1)
}

func TestGitStartsARepository(t *testing.T) {
	b := newRepo(t)
	b.Dir = b.TempDir()
	b.write("b.txt", "new\n")
	b.refuses("not in a git repository", "git_tool", "action", "status")
	b.does("untracked: b.txt", "init")
	b.does("No commits", "log")
	b.does("staged", "add", "paths", []string{"b.txt"})
	b.does(`\+new`, "diff")
	b.refuses("needs one to start from", "enter_worktree")
}

func TestGitKeepsUncommittedWork(t *testing.T) {
	b := newRepo(t)
	b.git("switch", "-c", "other")
	b.write("local.env", "theirs\n", "a.txt", "two\n")
	b.git("add", ".")
	b.git("commit", "-m", "Other")
	b.git("switch", "main")
	b.write(".gitignore", "*.env\n", "local.env", "mine\n")
	b.git("add", ".")
	b.git("commit", "-m", "Ignore")
	for _, action := range []string{"switch", "merge", "cherry_pick"} {
		b.refuses("local.env", "git_tool", "action", action, "ref", "other")
		b.equal(b.read("local.env"), "mine\n")
	}
	b.git("clean", "-fx")
	b.write("a.txt", "unsaved\n")
	for _, action := range []string{"switch", "merge", "cherry_pick"} {
		b.refuses("a.txt", "git_tool", "action", action, "ref", "other")
	}
	b.refuses("no branch", "git_tool", "action", "switch", "ref", "a.txt")
	b.equal(b.read("a.txt"), "unsaved\n")
	for _, action := range []string{"diff", "log", "show", "branch", "switch", "merge", "fetch", "push", "unstash"} {
		for _, ref := range []string{"--output=out.txt", "HEAD:a.txt", "+main"} {
			b.refuses("options cannot be passed", "git_tool", "action", action, "ref", ref)
		}
	}
}

func TestAModelsReadRunsNothingOfTheRepository(t *testing.T) {
	b := newRepo(t, ".gitattributes", "*.txt filter=own diff=own\n")
	mark := filepath.ToSlash(b.Abs(".git/ran"))
	for _, key := range []string{"core.fsmonitor", "core.pager", "diff.external", "diff.own.textconv", "diff.own.command", "filter.own.clean"} {
		b.git("config", key, "echo >'"+mark+"'; cat")
	}
	b.write("a.txt", "two\n", ".git/hooks/post-index-change", "#!/bin/sh\necho >'"+mark+"'\n")
	b.asModel()
	for _, action := range []string{"status", "diff", "log", "show", "blame"} {
		b.does("a.txt|First|two", action, "paths", []string{"a.txt"})
	}
	b.says("two", "code_review")
	b.equal(b.read(mark), "")
}

func TestRemotesAreHeldToAllowHosts(t *testing.T) {
	b := newRepo(t)
	root := b.TempDir()
	b.git("init", "--bare", "-b", "main", filepath.Join(root, "r.git"))
	git, _ := exec.LookPath("git")
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=tester"}}
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); strings.HasPrefix(r.URL.Path, "/moved") {
			http.Redirect(w, r, strings.Replace(r.URL.String(), "/moved", "/r.git", 1), http.StatusFound)
			return
		}
		backend.ServeHTTP(w, r)
	}))
	defer server.Close()
	b.git("remote", "add", "origin", server.URL+"/r.git")
	b.git("remote", "add", "moved", server.URL+"/moved")
	b.asModel()

	b.Network = network.New(network.OS(), network.Policy{}, network.ForTools)
	for _, action := range []string{"fetch", "pull", "push"} {
		b.refuses("allow_hosts", "git_tool", "action", action)
	}
	b.equal(requests.Load(), int32(0))

	hosts, _ := network.ParseHosts([]string{server.Listener.Addr().String()})
	b.Network = network.New(network.OS(), network.Policy{Hosts: hosts}, network.ForTools)
	b.write("a.txt", "two\n")
	b.git("commit", "-am", "Second")
	b.does(`On main\.\.\.origin/main`, "push")
	b.refuses("302", "git_tool", "action", "fetch", "ref", "moved")
	b.git("reset", "--hard", "HEAD~1")
	b.refuses("rejected", "git_tool", "action", "push")
	b.does("Fast-forward", "pull")
	b.equal(b.read("a.txt"), "two\n")

	b.write(".git/hooks/pre-push", "#!/bin/sh\n")
	b.refuses("pre-push", "git_tool", "action", "push")
	b.git("config", "core.sshCommand", "true")
	b.refuses("core.sshcommand", "git_tool", "action", "fetch")
}

func TestWorktree(t *testing.T) {
	b := newRepo(t, ".gitignore", "*.env\nbuild/\n")
	b.asModel()
	b.write("a.txt", "unsaved\n")
	checkout, before := b.Dir, b.git("status", "--porcelain", "--branch")
	b.refuses("not in a worktree", "exit_worktree")
	b.refuses("only letters", "enter_worktree", "name", "../x")
	tree := value.Field[string](b.says("ax/수정", "enter_worktree", "name", "수정"), "dir")
	b.equal(b.git("status", "--porcelain", "--branch"), before)

	b.Dir = tree
	b.equal(b.read("a.txt"), "one\n")
	b.write("new.txt", "x", "local.env", "x", "build/out", "x", filepath.Join(checkout, ".git/hooks/pre-commit"), "#!/bin/sh\necho >../../hook.txt\ntrue\n")
	b.says("is kept.*new.txt, local.env$", "exit_worktree")
	b.does("On ax/수정", "commit", "message", "New", "paths", []string{"new.txt"})
	if sandbox.Available() {
		b.equal(b.read(filepath.Join(checkout, "hook.txt")), "")
	}
	b.says("is kept.*: local.env$", "exit_worktree")
	b.git("clean", "-fx", "local.env")
	b.equal(b.says("commits are on the branch ax/수정", "exit_worktree").Get("dir"), checkout)

	b.Dir = checkout
	b.Dir = value.Field[string](b.says("", "enter_worktree"), "dir")
	b.says("held nothing new", "exit_worktree")
	b.Dir = checkout
	b.equal(b.git("branch"), "ax/수정\n* main")
	b.equal(b.read("a.txt"), "unsaved\n")
}

func TestReview(t *testing.T) {
	b := newRepo(t,
		"a_test.go", "package a\nfunc TestKept(t *T) {\n}\nfunc TestMoved(t *T) {}\nfunc TestGone(t *T) {}\n",
		"ATest.java", "class ATest {\n  @Test\n  void gone() {}\n}\n")
	b.write("a_test.go", "package a\nfunc TestKept(t *T) {\n\tt.Skip()\n}\n", "b_test.go", "func TestMoved(t *T) {}\n", "ATest.java", "class ATest {\n}\n",
		"a.js", "const token = readToken1()\nconsole.log(a)\nconst password = 'hunter22'\nconst secret = '${FROM_ENV1}'\n",
		"old.txt", "\xbe\xc8\xb3\xe7\xc7\xcf\xbc\xbc\xbf\xe4\n")
	b.git("add", "old.txt")
	b.says(`^5 files, \+7 -4. 5 findings.
ATest.java:2: the test gone is removed
a_test.go:3: a test is skipped[^\n]*
a_test.go:5: the test TestGone is removed
a.js:2: [^\n]*debugging
a.js:3: this looks like a secret
.*   3 \+ \tt.Skip.*안녕하세요.*password = '\*\*\*'`, "code_review")
	b.says(`^1 file, \+2 -1. 1 finding.\nx.py:11:`, "code_review", "diff", "--- a/x.py\n+++ b/x.py\n@@ -10,2 +10,3 @@\n a\n--- b\n+breakpoint()\n+++ c\n")
}
