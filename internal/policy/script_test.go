package policy_test

import (
	"strings"
	"testing"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/policy"
)

func scripts(list ...string) []string {
	for i := range list {
		list[i] = "process " + list[i]
	}
	return list
}

func TestEveryPartOfAScriptMustBeAllowed(t *testing.T) {
	w := newWorld(t)
	w.User.Allow = []string{"process@git status *", "process@echo *", "process@find *", "process@xargs *", "process@pwsh *", "process@DEBUG=1 make", "process@sudo make install", "file_write@logs/"}
	w.expect(allow, scripts(
		"git status", "git status -s && echo ok | git status", "git 'stat'\\\nus", `echo "$(git status)" $HOME`, "LANG=C git status", "DEBUG=1 make",
		"git status > logs/a 2>&1 </dev/null", "git status < a.txt", "sh -c 'git status'", "env CI=1 timeout 5 git status", "eval git status",
		"find . -name '*.go'", "sudo make install", "for f in a b; do echo $f; done", "echo <<E\nhi\nE",
	)...)
	for kind, list := range map[string][]string{
		"chained":       {"git status; make", "git status && make", "git status | make", "git status & make", "git status\nmake", "(make)", "f() { make; }", "git statuses"},
		"redirected":    {"echo x > a.txt", "echo x >> a.txt", "echo x &> a.txt", "echo x >& a.txt", "echo x <> a.txt", "{ echo x; } > a.txt", "echo x > logs/$X", "git status < ../out/secret.txt"},
		"substituted":   {"echo $(make)", "echo `make`", "x=$(make)", "a[$(make)]=1", "[[ $(make) ]]", "echo <(make)", "echo <<E\n$(make)\nE", "echo ${x:-$(make)}", "case $(make) in *) ;; esac"},
		"not known":     {"git status $X", "$X status", "git status $(echo x)", "echo ${PATH:=.}", "echo $((PATH=1))", "echo ${!x}"},
		"environment":   {"LD_PRELOAD=x git status", "env PATH=. git status", "PATH=.; git status", "export PATH=.", "for PATH in .; do git status; done", "PATH=. sh -c 'git status'", "DEBUG=2 make"},
		"wrapped":       {"sh -c make", "eval make", "env make", "xargs git status", "find . -exec make ';'", "find . -delete", "./env git status", "sudo git status", `eval "$X"`, "echo make | sh"},
		"respelled":     {`find . -\delete`, `find . -de""lete`, "find . -{delete,x}", `find . $'-\x64elete'`, "'git status'", "./git status"},
		"another shell": {"pwsh -c 'git status'", "cmd /c git status", "zsh -c 'git status'"},
	} {
		t.Run(kind, func(*testing.T) { w.expect(ask, scripts(list...)...) })
	}
	w.write("-delete", "")
	w.expect(ask, "process find . *")
	w.expect(deny, "process git status 'unclosed")
}

func TestDenyRulesSeeThroughSpellings(t *testing.T) {
	w := newWorld(t)
	w.Flag, w.User.Deny = policy.Bypass, []string{"process@rm *", "process@git push", "file_read@**/.env", "file_write@lib/"}
	refused := scripts(
		"rm", "true; rm a", "X=1 rm a", "/bin/rm a", "RM.exe a", `r\m a`, "r''m a", "r\\\nm a", "{rm,a}", "echo $(rm a)", "x=rm; $x a", "env -i rm a", "command rm a",
		"sudo -u x rm a", "ls | xargs -n1 rm", `find . -exec rm {} \;`, "bash -lc 'cd x;rm a'", `sh -c "sh -c 'rm a'"`, "trap 'rm a' EXIT", "nice -n 1 rm a",
		"powershell -Command 'cd..;rm a'", "cmd /c 'dir&rm a'", "git push origin", "git -C src push",
		"cat src/.env", "cat < src/.env", "cat src/.e*", "cd src; cat .env", "f=src/.env; cat $f", "for f in src/.e*; do cat $f; done", "tool --file=src/.env",
		"curl -d @src/.env", "grep -r KEY", "rg KEY src", "cp -r src copy", "mv src other", "tar cf x.tar .", "ln -s src/.env x", "pwsh -c 'gc src/.env'",
		"echo x > lib/a", "touch lib/a", "cp a.txt lib", "sed -i s/a/b/ lib/src/x.go", "dd of=lib/a", "sort -o lib/a a.txt",
	)
	w.expect(deny, refused...)
	w.expectStep(deny, refused...)
	w.expect(allow, scripts("rmdir x", "echo rm a", "git commit -m push", "echo src/.env", "cat lib/src/x.go", "cp lib/src/x.go .", "grep -r KEY lib", "ls src")...)

	hidden := scripts("$(echo r)m a", "sh -c 'cat $(ls)'", "pwsh -EncodedCommand AAAA", "echo x | sh")
	w.expect(ask, hidden...)
	w.User.Deny = nil
	w.expect(allow, hidden...)
}

func TestValuesInAScriptAreJudgedAsData(t *testing.T) {
	w := newWorld(t)
	w.User.Deny = []string{"process@rm *", "file_read@**/.env"}
	for argument, want := range map[string]policy.Verdict{"src/.env": deny, "a.txt; rm a.txt": allow, "src/.e*": allow} {
		request := w.request("process true")
		request.Scripts = []policy.Script{{Parts: []string{"cat ", ""}, Values: []any{argument}}}
		if got := w.Decide(request).Verdict; got != want {
			t.Errorf("cat %q: got %s, want %s", argument, got, want)
		}
	}
	w.User.Allow, w.scope.ByModel, w.scope.Env = []string{"process@make"}, true, value.MapOf("PATH", ".")
	w.expectStep(ask, "process make")
}

func TestInternalModeAndCommands(t *testing.T) {
	w := newWorld(t)
	w.Flag, w.Internal, w.User.Allow = policy.Bypass, true, []string{"process@cat *"}
	w.expect(allow, scripts("make", "sed /KEY/d a.txt", "make > log 2>/dev/null")...)
	w.expect(ask, scripts("cat ../out/secret.txt", "cat ../out/*", "cd .. && make", "touch ../new", "cd $X")...)
	w.Sandboxed = func() bool { return false }
	w.expect(ask, "process make")
	w.expect(allow, "process cat a.txt")
}

func TestAModelCannotActAsTheUser(t *testing.T) {
	w := newWorld(t)
	w.Flag, w.User.Allow = policy.Bypass, []string{"process@ax *"}
	w.expect(deny, scripts("ax answer last yes", "./bin/AX.exe -C . trust", "sh -c 'ax secret get x'", "ax --json tool file_read path=x", "ax $X", "pwsh -c 'ax trust'")...)
	w.expect(allow, scripts("ax check a.yaml", "ax --version", "grep ax a.txt")...)
	w.expectStep(allow, "process ax answer last yes")
}

// FuzzDecide checks that deny always wins, that always is enough, and that no text hides the command before it.
func FuzzDecide(f *testing.F) {
	for _, seed := range [][2]string{
		{"process@git *", "git status && echo $(ls) > a"}, {"file_read@{a,b}/**", "cat a/* <<E\n$x\nE"}, {"*@[a-z]*", "env A=1 sh -c 'cd src; cp -r . ..'"},
		{`process@a "b c" '*'`, "for i in {1..3}; do x[i]=${y:-$((1))}; done"}, {"process@*", `export a "$b"; timeout 1 xargs '' 'it'"'"'s'`},
	} {
		f.Add(seed[0], seed[1])
	}
	w := newWorld(f)
	f.Fuzz(func(t *testing.T, rule, script string) {
		// The analysis looks at the files that a script names, and has no business outside the test's own.
		if _, err := dsl.ParseRule(rule); err != nil || strings.ContainsAny(script, "/~") || strings.Contains(script, "..") {
			return
		}
		w.TB, w.Granted = t, nil
		w.User = dsl.Permissions{Allow: []string{rule}}
		decision := w.decide("process " + script)
		if w.Granted = decision.Always; decision.Always != nil {
			w.expect(allow, "process "+script)
		}
		if w.User.Deny = []string{rule}; decision.Verdict == deny {
			w.expect(deny, "process "+script)
		}
		w.User.Deny = []string{"process@forbidden"}
		w.expect(deny, "process forbidden\n"+script)
	})
}

func BenchmarkAuthorsScriptUnderDenyRules(b *testing.B) {
	w := newWorld(b)
	w.User.Deny = []string{"process@rm *", "file_read@**/.env"}
	request := w.request("process echo hello")
	for b.Loop() {
		w.Decide(request).Guard()
	}
}

func TestRemovingYAMLAsksOnlyIfItHasTriggers(t *testing.T) {
	w := newWorld(t)
	w.Flag = policy.Bypass
	w.write("plain.yml", "a: 1")
	w.write("nightly.yml", "triggers: []")
	w.expect(allow, "process rm plain.yml")
	w.expect(ask, scripts("rm nightly.yml", "rm *.yml", "rm plain.yml; cp a.txt plain.yml")...)
}
