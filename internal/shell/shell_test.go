package shell_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/shell"
)

func TestResultAndFailure(t *testing.T) {
	call := newCall(t)
	call.Env = append(call.Env, "WHO=first", "WHO=세상")
	result, err := shell.Run(t.Context(), call, shell.Request{
		Parts: []string{`read -r greeting; echo "$greeting $WHO"; cat; echo; seq 30 >&2; grep x /dev/null; echo no`},
		Stdin: "안녕\nrest\n",
	})
	if result.Stdout != "안녕 세상\nrest" || result.ExitCode != 1 || !strings.HasPrefix(result.Stderr.(string), "1\n2\n") {
		t.Errorf("got %+v", result)
	}
	wantFailure(t, err, failure.Exit, "grep ended with exit status 1: 21\n22\n")
}

func TestWhatCannotStart(t *testing.T) {
	call := newCall(t)
	_, err := shell.Run(t.Context(), call, request("echo a\necho 'b"))
	wantFailure(t, err, failure.Input, "line 2: shell syntax")
	_, err = shell.Run(t.Context(), call, request("eval §", "echo"))
	wantFailure(t, err, failure.Input, "env")
	_, err = shell.Run(t.Context(), call, request("echo §", value.Unreadable{Reason: "too large"}))
	wantFailure(t, err, failure.Expression, "too large")
	call.Dir += "/gone"
	_, err = shell.Run(t.Context(), call, request("echo"))
	wantFailure(t, err, failure.Input, "gone")
}

func TestReaderThatStopsEarlyIsNoFailure(t *testing.T) {
	for _, producer := range []string{
		"yes", "seq 999999999 | sed s/.*/y/", "yes | cat | tr a b | grep y | cut -c1", "while :; do echo y; done",
		"for ((;;)); do printf 'y\\n'; done", "yes | while read -r x; do echo $x; done", "yes | xargs -n1",
	} {
		result, err := run(t, newCall(t), producer+" | head -1; echo end")
		if err != nil || result.Stdout != "y\nend" || result.Stderr != "" {
			t.Errorf("%s: got %+v, %v", producer, result, err)
		}
	}
}

func TestGlobsKeepTheirSlashes(t *testing.T) {
	for script, want := range map[string]string{
		`echo d/* 'a\b' */e/ "d/"? none/*'\'`:                  `d/e d/가 a\b d/e/ d/e d/가 none/*\`,
		`for f in x d/*/*; do echo "$f ${f##*/}"; done`:        "x x\nd/e/f f",
		`for f in none/*'\'; do echo "$f"; done`:               `none/*\`,
		`v=d; f() { echo $# "$1"; }; f "$v"/e/*; [ -f d/e/* ]`: "1 d/e/f",
		`ls d/e/* | xargs echo; find d -name f`:                "d/e/f\nd/e/f",
	} {
		if result, err := run(t, newCall(t), "mkdir -p d/e; touch d/가 d/e/f; "+script); err != nil || result.Stdout != want {
			t.Errorf("%s: got %q, %v", script, result.Stdout, err)
		}
	}
}

func TestCancel(t *testing.T) {
	for _, script := range []string{
		"while :; do :; done", "for ((;;)); do x=1; done", "sleep 100", "sleep 100 | read x", "sleep 100 & wait",
		"yes > /dev/null", "echo | sed ':a;ba'", "x=$(sleep 100)", "sleep 100 | cat",
	} {
		cause := errors.New("time is up")
		ctx, cancel := context.WithTimeoutCause(t.Context(), 50*time.Millisecond, cause)
		result, err := shell.Run(ctx, newCall(t), request("echo before; "+script+"; echo after"))
		cancel()
		if !errors.Is(err, cause) || result.Stdout != "before" && result.Stdout != "" {
			t.Errorf("%s: got %+v, %v", script, result, err)
		}
	}
}

func TestTouch(t *testing.T) {
	for script, touches := range map[string]int{
		"echo a; printf b > /dev/null; x=$(seq 3 | sort); [ -d . ]; ls; echo c > /dev/stderr": 0,
		"echo a > f; echo b >> f": 1, "mkdir d": 1, "echo a | tee f": 1, "touch f": 1, "echo a | sort -o f": 1,
	} {
		call := newCall(t)
		_, err := run(t, call, script)
		if got := call.Run.(*recorder).touches; err != nil || got != touches {
			t.Errorf("%s: touched %d times, %v", script, got, err)
		}
		if touches == 0 {
			continue
		}
		call = newCall(t)
		refusal := errors.New("the journal's disk is full")
		call.Run = &recorder{refusal: refusal}
		_, err = run(t, call, script+" || echo")
		if left, _ := os.ReadDir(call.Dir); !errors.Is(err, refusal) || len(left) > 0 {
			t.Errorf("%s: after a failed touch, got %v and the files %v", script, err, left)
		}
	}
}

func TestEncodings(t *testing.T) {
	const cp949 = `\xbe\xc8\xb3\xe7\xc7\xcf\xbc\xbc\xbf\xe4 \xb9\xdd\xb0\xa9\xbd\xc0\xb4\xcf\xb4\xd9`
	for script, want := range map[string]string{
		`printf '\xed\x95'; printf '\x9c\xea'; printf '\xb8\x80\r\n'`:  "한글",
		`printf '` + cp949[:12] + `'; printf '` + cp949[12:] + `\r\n'`: "안녕하세요 반갑습니다",
	} {
		call := newCall(t)
		result, err := run(t, call, script)
		live := strings.Join(call.Run.(*recorder).chunks, "")
		if err != nil || result.Stdout != want || live != want+"\r\n" {
			t.Errorf("%s: got %q, shown as %q, %v", script, result.Stdout, live, err)
		}
	}
	if result, _ := run(t, newCall(t), `printf '\x89PNG\0\0\xff\1'`); result.Stdout != "\x89PNG\x00\x00\xff\x01" {
		t.Errorf("binary output became %q", result.Stdout)
	}
}

func TestLargeOutputSpills(t *testing.T) {
	call := newCall(t)
	result, err := run(t, call, "yes 한글 | head -c 21000000")
	check(t, err)
	kept, err := os.ReadFile(result.StdoutFile)
	check(t, err)
	if _, ok := result.Stdout.(value.Unreadable); !ok || string(kept) != strings.Repeat("한글\n", 3_000_000) || !strings.HasPrefix(result.StdoutFile, call.Spill) {
		t.Errorf("got %T, and %d bytes in %s", result.Stdout, len(kept), result.StdoutFile)
	}
	live := strings.Join(call.Run.(*recorder).chunks, "")
	if len(live) > 1<<20+100 || strings.Count(live, "no more output") != 1 || strings.ContainsRune(live, utf8.RuneError) {
		t.Errorf("showed %d bytes, ending in %q", len(live), live[len(live)-100:])
	}
}

func TestLimits(t *testing.T) {
	for script, message := range map[string]string{
		"yes":                        "1 GB",
		"x=$(yes) || echo":           "16 MB",
		"x=$(yes | cat)":             "16 MB",
		"f() { f; }; f":              "call itself",
		"f() { x=$(f); }; f":         "call itself",
		"f() { f | cat; }; f":        "call itself",
		"f() { f & wait; }; f":       "call itself",
		`x='eval "$x"'; eval "$x"`:   "call itself",
		"echo '. ./s' > s; . ./s":    "call itself",
		"f() { f || f; }; f || echo": "call itself",
	} {
		t.Run(script, func(t *testing.T) {
			call := newCall(t)
			_, err := run(t, call, script)
			wantFailure(t, err, failure.Limit, message)
			if left, _ := os.ReadDir(call.Spill); len(left) > 0 {
				t.Errorf("left %v", left)
			}
		})
	}
	if result, err := run(t, newCall(t), `f() { if [ $1 -gt 0 ]; then f $(($1-1)); else echo deep; fi; }; f 1000`); result.Stdout != "deep" {
		t.Errorf("1,000 calls deep: %v", err)
	}
}

func TestOneScriptSideBySide(t *testing.T) {
	var group sync.WaitGroup
	for i := range 12 {
		call := newCall(t)
		group.Go(func() {
			want, _ := value.Text(i)
			if result, err := shell.Run(t.Context(), call, request("for x in {§,}; do echo $x | cat; done", i)); err != nil || result.Stdout != want {
				t.Errorf("item %d: got %+v, %v", i, result, err)
			}
		})
	}
	group.Wait()
}

func BenchmarkEcho(b *testing.B) {
	call, step := newCall(b), request("echo item §", 7)
	b.ReportAllocs()
	for b.Loop() {
		call.Run = &recorder{}
		if _, err := shell.Run(b.Context(), call, step); err != nil {
			b.Fatal(err)
		}
	}
}
