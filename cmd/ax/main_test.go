package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"go.yaml.in/yaml/v3"

	"ax/dsl/value"
	"ax/internal/llm/llmtest"
	"ax/internal/sandbox"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"ax": main}) }

// TestScripts plays the sessions in testdata as a user would type them.
func TestScripts(t *testing.T) { testscript.Run(t, scriptParams(t)) }

func scriptParams(t *testing.T) testscript.Params {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			// The home is outside the workspace, as a user's is.
			env.Setenv("AX_HOME", t.TempDir())
			env.Setenv("USER", "tester")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			// No script may reach this computer's keyring.
			env.Setenv("AX_SECRET_KEY", strings.Repeat("0123456789abcdef", 4))
			// Git for Windows comes set to change line ends, and programs there count on these variables.
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			for _, name := range []string{"ComSpec", "PATHEXT", "SystemRoot"} {
				if setting, ok := os.LookupEnv(name); ok {
					env.Setenv(name, setting)
				}
			}
			// No script may find an Ollama that happens to run on this computer.
			gone := llmtest.Start(nil)
			gone.Close()
			env.Setenv("OLLAMA_HOST", gone.URL)
			return os.CopyFS(filepath.Join(env.WorkDir, "examples"), os.DirFS(examples))
		},
		Condition: func(name string) (bool, error) {
			if name != "sandbox" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return sandbox.Available(), nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "model": serveModel, "request": showRequest},
	}
}

// exits CODE COMMAND ARG... runs a command that must end with this code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		code = failed.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// scriptedReply is an entry of the file that the command model reads.
type scriptedReply struct {
	Text, Finish, Error, Wait string
	Status, Tokens            int
	Times                     int // how often it is given; once by default
	Calls                     []map[string]any
}

var servers sync.Map // *testscript.TestScript → *llmtest.Server

// model FILE [WINDOW] starts a local Ollama that gives the replies in FILE, in order.
func serveModel(ts *testscript.TestScript, _ bool, args []string) {
	var script []scriptedReply
	ts.Check(yaml.Unmarshal([]byte(ts.ReadFile(args[0])), &script))
	var replies []llmtest.Reply
	for _, entry := range script {
		reply := llmtest.Reply{Text: entry.Text, Finish: entry.Finish, Error: entry.Error, Status: entry.Status, Input: entry.Tokens, RetryAfter: entry.Wait}
		for _, call := range entry.Calls {
			for name, arguments := range call {
				reply.Calls = append(reply.Calls, llmtest.Call{Name: name, Arguments: toJSON(arguments)})
			}
		}
		for range max(1, entry.Times) {
			replies = append(replies, reply)
		}
	}
	var mutex sync.Mutex
	server := llmtest.Start(func(llmtest.Request) llmtest.Reply {
		mutex.Lock()
		defer mutex.Unlock()
		if len(replies) == 0 {
			return llmtest.Reply{Status: 400, Error: "the script has no more replies"}
		}
		reply := replies[0]
		replies = replies[1:]
		return reply
	}, func(server *llmtest.Server) {
		if len(args) > 1 {
			server.Models[0].Window, _ = strconv.Atoi(args[1])
		}
		spare := server.Models[0]
		spare.Name = "spare"
		server.Models = append(server.Models, spare)
	})
	ts.Defer(server.Close)
	servers.Store(ts, server)
	ts.Setenv("OLLAMA_HOST", server.URL)
}

// request N prints the Nth request that the model got; "request count" prints how many there were.
func showRequest(ts *testscript.TestScript, _ bool, args []string) {
	server, _ := servers.Load(ts)
	requests := server.(*llmtest.Server).Requests()
	if args[0] == "count" {
		fmt.Fprintln(ts.Stdout(), len(requests))
		return
	}
	n, _ := strconv.Atoi(args[0])
	if n < 1 || n > len(requests) {
		ts.Fatalf("there were %d requests", len(requests))
	}
	r := requests[n-1]
	fmt.Fprintf(ts.Stdout(), "model: %s\ntools: %s\noptions: %s\nsystem: %s\n", r.Model, strings.Join(r.Tools, " "), toJSON(r.Body.Get("options")), r.System)
	for _, message := range r.Messages {
		fmt.Fprintf(ts.Stdout(), "%s: %s\n", message.Role, message.Text)
	}
}

func toJSON(v any) string {
	data, _ := value.AppendJSON(nil, value.From(v))
	return string(data)
}
