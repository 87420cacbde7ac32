package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// commandCase is one use of a command. In its texts, _ is a space within an argument.
type commandCase struct {
	name, arguments string
	prints          string   // a part of its output
	setup           []string // commands that come first, untimed. They may park or fail, which the timed one then shows.
}

func using(name, arguments, prints string, setup ...string) commandCase {
	return commandCase{name, arguments, prints, setup}
}

func commandCases() []commandCase {
	const (
		played    = "play long.yaml"
		parked    = "play asks.yaml"
		scheduled = "schedule add long.yaml --cron 0_0_29_2_*"
		noted     = "memory add The_budget_is_in_notes.txt"
	)
	return []commandCase{
		using("play", "long.yaml", "said $N"),
		using("runs", "", "long"),
		using("runs prune", "--older-than 1d --dry-run", ""),
		using("show", "last", "step$N", played),
		using("audit", "last", "", played),
		using("stats", "", ""),
		using("resume", "last", "said $N", "play fails.yaml"),
		using("answer", "last yes", "said $N", parked),
		using("steer", "last Be_brief", "", parked),
		using("pause", "last", "", parked),
		using("cancel", "last", "", parked),
		using("undo", "last", "", "play copies.yaml"),
		using("do", "Say_hello", "Hello."),
		using("chat", "Say_hello", "Hello."),
		using("feedback", "last Be_brief", "", "do Say_hello"),
		using("memory add", "The_budget_is_in_notes.txt", ""),
		using("memory", "", "budget", noted),
		using("memory list", "", "budget", noted),
		using("memory delete", "", ""),
		using("memory clear", "", "", noted),

		using("new", "sum_amount_by_region_in_sales.csv_into_out/sums.xlsx --yes --style form -o out/sums.yaml", ""),
		using("check", "long.yaml", ""),
		using("save", "last -o out/saved.yaml", "", "do "+writingTask+" --permissions accept-edits"),
		using("test", "long.yaml", "", played, "test --record last --force"),
		using("graph", "long.yaml", "step$N"),
		using("schema", "", "states"),
		using("lsp", "", "capabilities"),
		using("list", "", "book0"),
		using("eject", "reflect --force", ""),
		using("tools", "", "file_read"),

		using("schedule add", "long.yaml --cron 0_0_29_2_*", ""),
		using("schedule", "", "long", scheduled),
		using("schedule list", "", "long", scheduled),
		using("schedule pause", "--all", "", scheduled),
		using("schedule resume", "--all", "", scheduled),
		using("schedule remove", "long", "", scheduled),
		using("serve stop", "", "has stopped", "serve --detach --port $PORT"),
		using("serve", "--detach --port $PORT", "in the background", "serve stop"),

		using("config", "", "bench/instant"),
		using("config path", "", "config.yaml"),
		using("config get", "model", "bench/instant"),
		using("config set", "mail.user kim", ""),
		using("config unset", "mail.user", "", "config set mail.user kim"),
		using("secret set", "TOKEN", ""),
		using("secret", "", "TOKEN", "secret set TOKEN"),
		using("secret list", "", "TOKEN", "secret set TOKEN"),
		using("secret remove", "TOKEN", "", "secret set TOKEN"),
		using("doctor", "", "bench"),
		using("trust", "", "Trusted"),
	}
}

// makeHistory gives the commands, for each unit of size, a step to show and a tenth of a playbook, and a fifth of a run and of a note.
func (o *office) makeHistory() {
	count, long := int(o.n), o.inputs["$playbook"].(string)
	o.write("asks.yaml", long+"  go:\n    ask: Go on?\n  last:\n    run: echo said "+fmt.Sprint(count)+"\n")
	o.write("fails.yaml", long+"  second:\n    run: test -f out/tried || { touch out/tried; false; }\n  last:\n    run: echo said "+fmt.Sprint(count)+"\n")
	o.write("copies.yaml", "states: {copy: {tool: file_copy, with: {from: tree, to: out/tree}}}\n")
	for i := range 1 + count/10 {
		o.write(fmt.Sprintf("../home/playbooks/book%d.yaml", i), "states:\n"+repeat(10, "  step%d: {run: echo}\n"))
	}
	for range 1 + count/5 {
		o.must(o.ax, "play", "book0")
	}
	o.must(o.ax, "play", o.playbook("setup", nil, o.parse(`{for_each: "0..int($N / 5)", tool: memory_save, with: {text: "Customer ${{ item }} pays on day ${{ item }}"}}`)))
	o.must(o.ax, "play", "long.yaml")
	o.hasHistory = true
}

func (o *office) runCommand(c commandCase) (sample, error) {
	if !o.hasHistory {
		o.makeHistory()
	}
	o.check(os.RemoveAll(o.path("out")))
	o.check(os.Mkdir(o.path("out"), 0o700))
	stdin := []byte{}
	switch {
	case strings.HasPrefix(c.name, "secret"):
		stdin = []byte("correct-horse-battery")
	case c.name == "lsp":
		stdin = o.editorSession()
	case c.name == "trust":
		o.write(".ax/playbooks/long.yaml", o.inputs["$playbook"].(string))
	case c.name == "memory delete":
		_, id, _ := strings.Cut(o.must(o.ax, "tool", "memory_save", "text=To be deleted", "--json"), `"id":`)
		c.arguments, _, _ = strings.Cut(id, ",")
	}
	words := func(line string) []string {
		words := strings.Fields(strings.ReplaceAll(line, "$PORT", o.freePort()))
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "_", " ")
		}
		return words
	}
	for _, line := range c.setup {
		_, _, _ = o.run(stdin, words(line)...)
	}
	taken, output, err := o.run(stdin, words(c.name+" "+c.arguments)...)
	if want := o.words.Replace(c.prints); err == nil && !strings.Contains(output, want) {
		err = fmt.Errorf("the output lacks %s: %.300s", want, output)
	}
	return taken, err
}

// editorSession opens the long playbook, asks for completions in it, and leaves.
func (o *office) editorSession() (framed []byte) {
	uri := "file:///" + strings.TrimPrefix(filepath.ToSlash(o.path("long.yaml")), "/")
	for _, message := range []object{
		{"id": 1, "method": "initialize", "params": object{"capabilities": object{}}},
		{"method": "textDocument/didOpen", "params": object{"textDocument": object{"uri": uri, "version": 1, "text": o.inputs["$playbook"]}}},
		{"id": 2, "method": "textDocument/completion", "params": object{"textDocument": object{"uri": uri}, "position": object{"line": 2, "character": 4}}},
		{"id": 3, "method": "shutdown"},
		{"method": "exit"},
	} {
		message["jsonrpc"] = "2.0"
		framed = fmt.Appendf(framed, "Content-Length: %d\r\n\r\n%s", len(asJSON(message)), asJSON(message))
	}
	return framed
}
