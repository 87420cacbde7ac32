package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/network"
	"ax/tools"
)

const behaviourVariable = "AX_TEST_SERVER"

func TestMain(m *testing.M) {
	switch behaviour := os.Getenv(behaviourVariable); behaviour {
	case "":
		os.Exit(m.Run())
	case "dies":
		fmt.Fprintln(os.Stderr, strings.Repeat("noise\n", 1<<20)+"bad token", os.Getenv("TOKEN"))
		os.Exit(7)
	case "hangs":
		for bufio.NewScanner(os.Stdin).Scan() {
		}
	default:
		fmt.Print("Listening...\n{\"level\":\"info\"}\n[1]\n\n")
		fmt.Fprint(os.Stderr, strings.Repeat("log\n", 1<<20))
		_ = newServer(behaviour).Run(context.Background(), &sdk.StdioTransport{})
	}
}

// orderSchema is as Python's servers write theirs.
const orderSchema = `{"type":"object","required":["item"],"$defs":{"Item":{"type":"object","required":["count"],
	"properties":{"count":{"type":"integer","minimum":1},"parent":{"$ref":"#/$defs/Item"}}},"Loop":{"$ref":"#/$defs/Loop"}},
	"properties":{"item":{"$ref":"#/$defs/Item"},"loop":{"$ref":"#/$defs/Loop"},
	"size":{"anyOf":[{"type":"string","enum":["S","L"]},{"type":"null"}],"description":"Of the box"}}}`

func newServer(version string) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "test"}, &sdk.ServerOptions{PageSize: 2, SupportedProtocolVersions: []string{version}})
	say := func(text string) []sdk.Content { return []sdk.Content{&sdk.TextContent{Text: text}} }
	for _, name := range []string{"order", "env", "fail", "exit", "hang", "picture"} {
		tool := &sdk.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}}
		if name == "order" {
			tool.InputSchema = json.RawMessage(orderSchema)
		}
		server.AddTool(tool, func(ctx context.Context, r *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			switch name {
			case "env":
				dir, _ := os.Getwd()
				return &sdk.CallToolResult{Content: say(fmt.Sprint(dir, os.Args[1:], os.Environ()))}, nil
			case "fail":
				return &sdk.CallToolResult{Content: say("out of stock"), IsError: true}, nil
			case "exit":
				os.Exit(9)
			case "hang":
				<-ctx.Done()
			case "picture":
				return &sdk.CallToolResult{Content: []sdk.Content{&sdk.ImageContent{MIMEType: "image/png", Data: []byte("PNG")}}}, nil
			}
			return &sdk.CallToolResult{StructuredContent: r.Params.Arguments}, nil
		})
	}
	return server
}

func program(behaviour string, more ...any) value.Map {
	self, _ := os.Executable()
	env := value.MapOf(behaviourVariable, behaviour, "TOKEN", "${TOKEN}", "GORACE", "atexit_sleep_ms=0")
	return value.Merge(value.MapOf("command", self, "args", []any{"."}, "env", env, "autoApprove", []any{"order"}), value.MapOf(more...))
}

func newPool(t *testing.T, server value.Map, allowed ...string) *Pool {
	hosts, _ := network.ParseHosts(allowed)
	pool := NewPool(value.MapOf("shop", server), Host{
		Workspace: t.TempDir(), Folder: t.TempDir(), Network: network.New(network.OS(), network.Policy{Hosts: hosts}, network.ForTools),
		Expand: func(text string) (string, []string, error) {
			return strings.ReplaceAll(text, "${TOKEN}", "hunter2"), []string{"hunter2"}, nil
		},
		Context: t.Context, Found: func(Function) error { return nil }, Permit: func(context.Context, *tools.Call, string) error { return nil },
	})
	t.Cleanup(pool.Close)
	return pool
}

func callOn(t *testing.T, pool *Pool, function, arguments string) (value.Map, error) {
	tool, err := pool.Find("mcp_shop_" + function)
	if err != nil {
		return value.Map{}, err
	}
	args, _ := value.ParseJSON([]byte(arguments))
	output, err := tool.Run(t.Context(), &tools.Call{Spill: t.TempDir()}, args.(value.Map))
	result, _ := output.(value.Map)
	return result, err
}

func wantFailure(t *testing.T, pool *Pool, function, arguments string, kind failure.Kind, pattern string) {
	t.Helper()
	_, err := callOn(t, pool, function, arguments)
	if err == nil || failure.Of(err).Kind != kind || !regexp.MustCompile("(?s)"+pattern).MatchString(err.Error()) || len(err.Error()) > 1000 {
		t.Errorf("%s: got %#v, want %s with %q", function, failure.Of(err), kind, pattern)
	}
}

func wantWorking(t *testing.T, pool *Pool) {
	t.Helper()
	result, err := callOn(t, pool, "order", `{"item":{"count":"9007199254740993"}}`)
	if text := `{"item":{"count":9007199254740993}}`; result.Get("text") != text {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestBothGenerationsOverEachTransport(t *testing.T) {
	for _, version := range generations {
		get := func(*http.Request) *sdk.Server { return newServer(version) }
		handlers := map[string]http.Handler{"/mcp": sdk.NewStreamableHTTPHandler(get, &sdk.StreamableHTTPOptions{Stateless: version == generations[1]})}
		if version == generations[0] {
			handlers["/sse"] = sdk.NewSSEHandler(get, nil)
		}
		pools := []*Pool{newPool(t, program(version))}
		for path, handler := range handlers {
			site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.Header.Get("Authorization") != "Bearer hunter2" {
					w.WriteHeader(http.StatusUnauthorized)
					return
				}
				handler.ServeHTTP(w, r)
			}))
			t.Cleanup(site.Close)
			bare, address := value.MapOf("url", site.URL+path), site.Listener.Addr().String()
			wantFailure(t, newPool(t, bare), "order", "{}", failure.Denied, "^the MCP server shop: internal mode.*allow_hosts")
			wantFailure(t, newPool(t, bare, address), "order", "{}", failure.Tool, "401.*token")
			pools = append(pools, newPool(t, bare.With("headers", value.MapOf("Authorization", "Bearer ${TOKEN}")), address))
		}
		for _, pool := range pools {
			all, err := pool.List()
			if len(all) != 6 || slices.ContainsFunc(all, func(tool *tools.Tool) bool { return tool.Effect != tools.Dangerous }) {
				t.Fatalf("%s %v: listed %d, %v", version, pool.remotes[0].written, len(all), err)
			}
			wantWorking(t, pool)
			if spoken := pool.remotes[0].current.session.InitializeResult().ProtocolVersion; spoken != version {
				t.Errorf("spoke %s, not %s", spoken, version)
			}
		}
	}
}

func TestArgumentsAndResults(t *testing.T) {
	t.Setenv("OTHER_SETTING", "private")
	pool := newPool(t, program(generations[0]))
	wantFailure(t, pool, "order", `{"size":"M"}`, failure.Input, "item is required.*not one of: S, L")
	wantFailure(t, pool, "order", `{"item":{"count":0}}`, failure.Input, "count.*minimum")
	wantFailure(t, pool, "ordr", `{}`, failure.Input, `did you mean "mcp_shop_order"`)
	wantFailure(t, pool, "fail", `{}`, failure.Tool, "^out of stock$")
	if doc := pool.known("mcp_shop_order").Args().Field("size").Doc; doc != "Of the box" {
		t.Errorf("described as %q", doc)
	}
	result, _ := callOn(t, pool, "picture", "{}")
	if saved, err := os.ReadFile(value.Field[[]any](result, "files")[0].(string)); string(saved) != "PNG" {
		t.Errorf("saved %q, %v", saved, err)
	}
	result, _ = callOn(t, pool, "env", "{}")
	seen := value.Field[string](result, "text")
	if strings.Contains(seen, "OTHER_SETTING") || !strings.Contains(seen, "TOKEN=hunter2") || !strings.Contains(seen, pool.Folder+"["+pool.Workspace+"]") {
		t.Errorf("the server has the wrong environment, folder or arguments: %.200s", seen)
	}
}

func TestABadServerCostsOneError(t *testing.T) {
	wantFailure(t, newPool(t, program("dies")), "order", "{}", failure.Exit, `shop: it ended with exit status 7.*bad token \*\*\*$`)
	wantFailure(t, newPool(t, program("hangs", "timeout", "100ms")), "order", "{}", failure.Timeout, "did not answer within 100ms")
	wantFailure(t, newPool(t, value.MapOf("command", "no-such-server")), "order", "{}", failure.Tool, "no-such-server: command not found")
	wantFailure(t, newPool(t, value.MapOf("cmd", "x")), "order", "{}", failure.Tool, "either a command or a url")
	wantFailure(t, newPool(t, program("dies", "disabled", true)), "order", "{}", failure.Input, "there are none")

	pool := newPool(t, program(generations[0]))
	wantFailure(t, pool, "exit", "{}", failure.Exit, "exit status 9")
	wantWorking(t, pool)
	hung := pool.remotes[0].current
	hung.call /= 5000
	wantFailure(t, pool, "hang", "{}", failure.Timeout, "did not answer")
	if _, ended := hung.wire.(*pipes).service.Exited(exitPatience); !ended {
		t.Error("the server that hung is still running")
	}
	wantWorking(t, pool)
}

func TestNamesSuitEveryModel(t *testing.T) {
	valid := regexp.MustCompile(`^[A-Za-z0-9_-]{1,40}$`)
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfDistinct(rapid.StringMatching(`(a|_|\.| |검색|조회|x{30}){0,4}`), rapid.ID).Draw(t, "names")
		taken := map[string]bool{}
		for name, spelled := range spellings(names, 40) {
			if !valid.MatchString(spelled) || taken[spelled] || valid.MatchString(name) && spelled != name {
				t.Fatalf("%q became %q", name, spelled)
			}
			taken[spelled] = true
		}
	})
}

func FuzzAnySchemaGivesAType(f *testing.F) {
	f.Add(orderSchema)
	f.Add(`{"$ref":"#","allOf":[{"$ref":"#/allOf"}],"properties":{"$id":{"type":["array","null"],"pattern":"(?!x)"}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		parsed, _ := value.ParseJSON([]byte(text))
		schema, _ := parsed.(value.Map)
		tool := new(Pool).tool(Function{Input: schema, Output: schema})
		_, _ = tool.Validate(value.MapOf("item", value.MapOf("count", 1)))
		if tool.Args().Schema().Get("type") != "object" || tool.Result().Field("data") == nil {
			t.Errorf("the arguments are a %s", tool.Args())
		}
	})
}
