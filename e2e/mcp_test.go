//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// desk is a user with ax, a workspace and a home, and with what e2e/mcp.sh installed.
type desk struct {
	*testing.T
	ax, dir, home, node, python string
}

func newDesk(t *testing.T) desk {
	d := desk{t, builtAx(t), t.TempDir(), t.TempDir(), os.Getenv("AX_E2E_MCP_NODE"), os.Getenv("AX_E2E_MCP_PYTHON")}
	if d.node == "" || d.python == "" {
		t.Fatal(`first run: eval "$(e2e/mcp.sh)"`)
	}
	return d
}

func (d desk) put(path, format string, args ...any) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(d.dir, path)
	}
	if err := os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o600); err != nil {
		d.Fatal(err)
	}
}

func (d desk) configure(format string, args ...any) {
	d.put(filepath.Join(d.home, "config.yaml"), format, args...)
}

func (d desk) command(args ...string) *exec.Cmd {
	command := exec.CommandContext(d.Context(), args[0], args[1:]...)
	command.Dir, command.Env = d.dir, append(os.Environ(), "AX_HOME="+d.home)
	return command
}

// expect runs a command, which must end with the code and print each of the texts.
func (d desk) expect(code int, args []string, texts ...string) {
	d.Helper()
	command := d.command(args...)
	out, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != code {
		d.Fatalf("%v: %v, want exit code %d\n%s", args[1:], err, code, out)
	}
	for _, text := range texts {
		if !strings.Contains(string(out), text) {
			d.Errorf("%v did not print %q:\n%s", args[1:], text, out)
		}
	}
}

// start runs a server until the test ends, and returns its output.
func (d desk) start(command *exec.Cmd) *bufio.Scanner {
	out, err := command.StdoutPipe()
	if command.Stderr = d.Output(); err == nil {
		err = command.Start()
	}
	if err != nil {
		d.Fatal(err)
	}
	d.Cleanup(func() { _ = command.Wait() })
	return bufio.NewScanner(out)
}

// listening starts a server on a free port of this computer.
func (d desk) listening(args ...string) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		d.Fatal(err)
	}
	address = listener.Addr().String()
	listener.Close()
	command := d.command(args...)
	command.Env = append(command.Env, "PORT="+strings.TrimPrefix(address, "127.0.0.1:"))
	d.start(command)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return address
		}
	}
	d.Fatalf("%v did not start", args)
	return ""
}

func (d desk) server(name string) string {
	return filepath.Join(d.node, "node_modules", ".bin", "mcp-server-"+name)
}

func TestReferenceServers(t *testing.T) {
	d := newDesk(t)
	t.Setenv("COMPANY_API_KEY", "not-for-servers")
	streaming, older := d.listening(d.server("everything"), "streamableHttp"), d.listening(d.server("everything"), "sse")
	d.configure(`{"allow_hosts": [%q, %q], "mcpServers": {
		"everything": {"command": "npx", "args": ["--offline", "--prefix", %q, "mcp-server-everything"], "env": {"GREETING": "${UNSET:-안녕}"}},
		"web": {"type": "http", "url": "http://%[1]s/mcp"}, "old": {"url": "http://%[2]s/sse"},
		"files": {"command": %[4]q, "args": ["."]}}}`, streaming, older, d.node, d.server("filesystem"))
	d.put("play.yaml", `
states:
  sum: {tool: mcp_everything_get-sum, with: {a: 2, b: 3}}
  weather: {tool: mcp_web_get-structured-content, with: {location: Chicago}}
  echo: {tool: mcp_old_echo, with: {message: 메아리}}
  picture: {tool: mcp_everything_get-tiny-image, verify: [{run: "grep -q PNG ${{ result.files[0] }}"}]}
  env: {tool: mcp_everything_get-env, verify: ['result.data.GREETING == "안녕"', 'not (result.text contains "not-for-servers")']}
  write: {tool: mcp_files_write_file, with: {path: 합계.txt, content: "${{ states.sum.text }}"}}
  read: {run: cat 합계.txt}
  missing: {tool: mcp_files_read_text_file, with: {path: missing.txt}, on_error: continue}
  side_by_side: {for_each: 1..20, concurrency: 8, tool: mcp_everything_echo, with: {message: "${{ item }}"}}
outputs:
  read: ${{ states.read.stdout }}
  humid: ${{ states.weather.data.humidity > 0 }}
  echo: ${{ states.echo.text }}
  missing: ${{ states.missing.error.message }}
  last: ${{ states.side_by_side[19].text }}
`)
	d.expect(0, []string{d.ax, "play", "play.yaml"}, "read: The sum of 2 and 3 is 5", "humid: true", "echo: Echo: 메아리", "missing: ENOENT", "last: Echo: 20")
	d.expect(2, []string{d.ax, "tool", "mcp_web_get-structured-content", "location=Seoul"}, "not one of: New York, Chicago")
	d.expect(2, []string{d.ax, "tool", "mcp_web_get-resource-links", "count=99"}, "maximum")
	d.expect(0, []string{d.ax, "tools"}, "mcp_files_list_directory", "mcp_old_echo")
	if left, _ := exec.Command("ps", "-eo", "args").Output(); strings.Contains(string(left), d.server("filesystem")+" "+d.dir) {
		t.Error("a server has outlived ax")
	}
}

const pythonServer = `
from typing import Literal
from pydantic import BaseModel
from mcp.server import MCPServer

class Item(BaseModel):
    name: str
    count: int

server = MCPServer("shop")
print("starting up", flush=True)

@server.tool()
def order(item: Item, size: Literal["S", "L"] | None = None) -> Item:
    return Item(name=f"{item.name} {size}", count=item.count * 2)

server.run()
`

func TestPythonServer(t *testing.T) {
	d := newDesk(t)
	d.put("server.py", "%s", pythonServer)
	d.configure(`mcpServers: {shop: {command: %q, args: [./server.py]}}`, d.python)
	d.expect(0, []string{d.ax, "tool", "mcp_shop_order", "item={name: 사과, count: 2}", "size=L", "--json"}, `"data":{"count":4,"name":"사과 L"}`)
}

// pythonClient speaks the generation of the protocol that it is given, and prints what it saw.
const pythonClient = `
import asyncio, json, os, sys
from mcp import Client, StdioServerParameters

async def main():
    seen, steps, began = {}, [], asyncio.Event()
    async def on_progress(progress, total, message):
        steps.append(message)
        if message == "long":
            began.set()
    server = StdioServerParameters(command=sys.argv[1], args=["mcp", ".", "--allow", "process@echo *"], env=dict(os.environ))
    async with Client(server, mode=sys.argv[2]) as client:
        seen["version"] = client.protocol_version
        seen["tools"] = {t.name: t.input_schema.get("required", []) for t in (await client.list_tools()).tools}
        done = await client.call_tool("greet", {"who": "영희", "zip": "06236"}, progress_callback=on_progress)
        seen["done"] = [done.is_error, done.structured_content]
        for name, arguments in [("greet", {}), ("wipe", {})]:
            failed = await client.call_tool(name, arguments)
            seen[name] = [failed.is_error, failed.content[0].text]
        slow = asyncio.create_task(client.call_tool("slow", {}, progress_callback=on_progress))
        await began.wait()
        slow.cancel()
        while "cancelled" not in os.popen(sys.argv[1] + " runs --json | head -c 300").read():
            await asyncio.sleep(0.05)
        seen["steps"] = steps
    print(json.dumps(seen, ensure_ascii=False))

asyncio.run(asyncio.wait_for(main(), 60))
`

func TestOfficialClientCallsPlaybooks(t *testing.T) {
	d := newDesk(t)
	d.put("client.py", "%s", pythonClient)
	d.put("greet.yaml", "inputs: {who: {type: string}, zip: {type: string}}\nstates:\n  hello:\n    run: echo Hello ${{ inputs.who }} ${{ inputs.zip }}\noutputs:\n  greeting: ${{ states.hello.stdout }}\n")
	d.put("wipe.yaml", "states: {wipe: {run: rm greet.yaml}}")
	d.put("slow.yaml", "states: {long: {wait: 5m}}")
	for mode, version := range map[string]string{"legacy": "2025-11-25", "auto": "2026-07-28"} {
		d.home = t.TempDir()
		d.expect(0, []string{d.python, "client.py", d.ax, mode}, `"version": "`+version, `"tools": {"greet": ["who", "zip"], "slow": [], "wipe": []}`,
			`"done": [false, {"greeting": "Hello 영희 06236"}]`, `"greet": [true, "the inputs of greet: who is required`, `"wipe": [true, "The run `, `"steps": ["hello", "long"]`)
		d.expect(0, []string{d.ax, "runs"}, "waiting", "cancelled", "succeeded")
	}
}

func TestServingEndsWithItsInput(t *testing.T) {
	d := newDesk(t)
	d.put("slow.yaml", "states: {noise: {run: echo noise}, long: {wait: 5m}}\nfinally: {clean: {run: echo done >cleaned}}")
	command := d.command(d.ax, "mcp", "slow.yaml", "--permissions", "bypass", "--allow", "process")
	in, _ := command.StdinPipe()
	lines := d.start(command)
	fmt.Fprintln(in, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"slow","_meta":{"progressToken":1}}}`)
	for lines.Scan() {
		var message struct{ JSONRPC string }
		if json.Unmarshal(lines.Bytes(), &message) != nil || message.JSONRPC != "2.0" {
			t.Errorf("not protocol: %s", lines.Text())
		}
		if strings.Contains(lines.Text(), `"message":"long"`) {
			in.Close()
		}
	}
	if err := command.Wait(); err != nil {
		t.Error(err)
	}
	d.expect(0, []string{"cat", "cleaned"}, "done")
}
