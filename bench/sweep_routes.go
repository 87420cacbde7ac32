package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

type object = map[string]any

// route is a way to call a tool. It returns the result as JSON.
type route struct {
	name string
	call func(o *office, c toolCase, arguments object) (sample, string, error)
}

const (
	byCLI      = "CLI"
	byPlaybook = "playbook"
	// longestCommand is a little under what Windows allows.
	longestCommand = 30_000
)

var (
	routes   = []route{{byCLI, (*office).viaCLI}, {byPlaybook, (*office).viaPlaybook}, {"API", (*office).viaAPI}, {"MCP", (*office).viaMCP}}
	errNoWay = errors.New("this route cannot make the call")
)

// call makes one call, with an empty out/.
func (o *office) call(c toolCase, r route) (sample, error) {
	if (c.first != "" || c.needsRun) && r.name != byPlaybook && r.name != "MCP" {
		return sample{}, errNoWay
	}
	o.check(cmp.Or(os.RemoveAll(o.path("out")), os.Mkdir(o.path("out"), 0o700)))
	if c.setup != "" {
		if _, _, err := o.run(nil, "play", o.playbook("setup", nil, o.parse(c.setup))); err != nil {
			return sample{}, fmt.Errorf("setting up: %w", err)
		}
	}
	arguments := object{}
	if err := json.Unmarshal(asJSON(o.parse(c.arguments)), &arguments); err != nil {
		return sample{}, err
	}
	taken, result, err := r.call(o, c, arguments)
	if want := o.words.Replace(c.gives); err == nil && !strings.Contains(result, want) {
		err = fmt.Errorf("the result lacks %s: %.300s", want, result)
	}
	return taken, cmp.Or(o.err, err)
}

// parse reads a case's YAML, and puts the inputs in the places of their names.
func (o *office) parse(text string) (parsed any) {
	o.check(yaml.Unmarshal([]byte(o.words.Replace(text)), &parsed))
	var fill func(any) any
	fill = func(v any) any {
		switch v := v.(type) {
		case string:
			if input, named := o.inputs[v]; named {
				return input
			}
		case []any:
			for i := range v {
				v[i] = fill(v[i])
			}
		case object:
			for key := range v {
				v[key] = fill(v[key])
			}
		}
		return v
	}
	return fill(parsed)
}

func asJSON(v any) []byte {
	data, _ := json.Marshal(v) // it holds only what YAML or JSON gave
	return data
}

// playbook writes a playbook of these steps, called s1, s2 and so on, and returns its path. Its output is the last one's result.
func (o *office) playbook(name string, inputs object, steps ...any) string {
	text := ""
	if len(inputs) > 0 {
		text = fmt.Sprintf("inputs: %s\n", asJSON(inputs))
	}
	text += "states:\n"
	for i, step := range steps {
		text += fmt.Sprintf("  s%d: %s\n", i+1, asJSON(step))
	}
	o.write("../"+name+".yaml", text+fmt.Sprintf("outputs:\n  result: ${{ states.s%d }}\n", len(steps)))
	return o.path("../" + name + ".yaml")
}

func (o *office) steps(c toolCase, arguments object) (steps []any) {
	if c.first != "" {
		steps = o.parse("[" + c.first + "]").([]any)
	}
	step := object{"tool": c.tool, "with": arguments}
	if c.dir != "" {
		step["dir"] = c.dir
	}
	return append(steps, step)
}

func (o *office) viaCLI(c toolCase, arguments object) (sample, string, error) {
	words := []string{"tool", c.tool, "--json"}
	for name, v := range arguments {
		text, isText := v.(string)
		if !isText {
			text = string(asJSON(v))
		}
		words = append(words, name+"="+text)
	}
	if len(strings.Join(words, " ")) > longestCommand {
		return sample{}, "", errNoWay
	}
	return o.run(nil, words...)
}

func (o *office) viaPlaybook(c toolCase, arguments object) (sample, string, error) {
	return o.run(nil, "play", "--json", o.playbook("case", nil, o.steps(c, arguments)...))
}

func (o *office) viaAPI(c toolCase, arguments object) (sample, string, error) {
	request, err := http.NewRequest(http.MethodPost, o.daemon.URL+"/api/tools/"+c.tool, bytes.NewReader(asJSON(object{"arguments": arguments})))
	if err != nil {
		return sample{}, "", err
	}
	request.Header.Set("Authorization", "Bearer "+o.daemon.Token)
	began := time.Now()
	response, err := o.client.Do(request)
	if err != nil {
		return sample{}, "", err
	}
	defer response.Body.Close()
	result, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, result)
	}
	return sample{Wall: time.Since(began)}, string(result), err
}

// viaMCP times the first call of a server that is ready, and whose playbook takes the arguments as its inputs.
func (o *office) viaMCP(c toolCase, arguments object) (sample, string, error) {
	inputs, given, passed := object{}, object{}, object{}
	for name, v := range arguments {
		if passed[name] = v; !bytes.Contains(asJSON(v), []byte("${{")) {
			inputs[name], given[name], passed[name] = object{"type": typeOf(v)}, v, "${{ inputs."+name+" }}"
		}
	}
	server := o.command([]string{o.ax, "mcp", o.playbook("case", inputs, o.steps(c, passed)...), "--permissions", "bypass", "--allow", c.tool})
	var complaints bytes.Buffer
	server.Stderr = &complaints
	requests, inErr := server.StdinPipe()
	replies, outErr := server.StdoutPipe()
	if err := cmp.Or(inErr, outErr, server.Start()); err != nil {
		return sample{}, "", err
	}
	lines := bufio.NewReader(replies)
	exchange := func(method string, params object) (time.Duration, []byte, error) {
		request := append(asJSON(object{"jsonrpc": "2.0", "id": method, "method": method, "params": params}), '\n')
		began := time.Now()
		_, sendErr := requests.Write(request)
		reply, err := lines.ReadBytes('\n')
		return time.Since(began), reply, cmp.Or(sendErr, err)
	}
	_, _, helloErr := exchange("initialize", object{"protocolVersion": "2025-06-18", "capabilities": object{}, "clientInfo": object{"name": "bench", "version": "1"}})
	fmt.Fprintln(requests, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	wall, line, callErr := exchange("tools/call", object{"name": "case", "arguments": given})
	if err := cmp.Or(helloErr, callErr, requests.Close(), server.Wait()); err != nil {
		return sample{}, "", fmt.Errorf("%w: %s", err, &complaints)
	}
	var reply struct {
		Result struct {
			IsError           bool
			StructuredContent json.RawMessage
		}
	}
	if json.Unmarshal(line, &reply) != nil || reply.Result.IsError || reply.Result.StructuredContent == nil {
		return sample{}, "", errors.New(string(line))
	}
	return sample{Wall: wall}, string(reply.Result.StructuredContent), nil
}

func typeOf(v any) string {
	switch v.(type) {
	case []any:
		return "list"
	case object:
		return "object"
	case bool:
		return "bool"
	case float64:
		return "int"
	}
	return "string"
}

// run times a command, and returns its output.
func (o *office) run(stdin []byte, args ...string) (taken sample, output string, err error) {
	j := job{command: slices.Concat([]string{o.ax}, args), verify: func(stdout, _ string) error { output = stdout; return nil }}
	if stdin != nil {
		j.stdin = "../stdin"
		o.write(j.stdin, string(stdin))
	}
	taken, err = o.time(j)
	return taken, output, err
}
