package main

import (
	"fmt"

	"ax/condenser"
)

// toolCase is one call of a tool. Its texts are YAML, in which a name with $ stands for an input: see [office.makeInputs].
type toolCase struct {
	tool, arguments string
	gives           string // a part of the result's JSON

	setup    string // a step that is played beforehand, untimed
	first    string // steps that the call needs in its own run, which are timed with it
	dir      string
	needsRun bool
}

func calling(tool, arguments, gives string) toolCase {
	return toolCase{tool: tool, arguments: arguments, gives: gives}
}

func (c toolCase) given(setup string) toolCase { c.setup = setup; return c }
func (c toolCase) after(first string) toolCase { c.first = first; return c }
func (c toolCase) in(dir string) toolCase      { c.dir = dir; return c }
func (c toolCase) inRun() toolCase             { c.needsRun = true; return c }

func toolCases() []toolCase {
	const (
		copiedTree  = `{run: cp -r tree out/tree}`
		copiedNotes = `{run: cp notes.txt out/notes.txt}`
		started     = `{tool: process_start, with: {command: "cat notes.txt; echo ready; sleep 60", wait_for: ready}}`
		talked      = `{tool: conversation_add, with: {text: $text}}`
		noted       = `{tool: memory_save, with: {text: The budget is in notes.txt}}`
		request     = `"sum amount by region in sales.csv into out/sums.xlsx"`
	)
	return []toolCase{
		calling("build_run", `{path: project}`, `"passed":true`),
		calling("code_outline", `{path: large.go}`, `Total0Of1`),
		calling("code_review", `{}`, `Total0Of11`),
		calling("code_search", `{query: Total1Of5, path: tree}`, `file1.go`),
		calling("enter_worktree", `{}`, `"branch"`),
		calling("exit_worktree", `{}`, `"branch"`).after(`{tool: enter_worktree}`).in("${{ states.s1.dir }}"),
		calling("format_run", `{path: project, check: true}`, `"files"`),
		calling("git_tool", `{action: diff}`, `Total0Of11`),
		calling("lint_run", `{path: project}`, `"passed":true`),
		calling("project_info", `{}`, `go build`),
		calling("script_create", `{path: out/say.sh, content: $script}`, `say.sh`),
		calling("syntax_check", `{paths: [large.go, sales.json]}`, `"passed":true`),
		calling("test_loop", `{path: project}`, `"passed":true`),

		calling("data_convert", `{path: sales.csv, output: out/sales.xlsx}`, `"count":$ROWS`),
		calling("data_pivot", `{path: sales.csv, rows: [day], columns: [region], values: {amount: [sum, median]}}`, `서울_amount_sum`),
		calling("date_tool", `{date: "2026-03-02", add: $Nbd}`, `"business_day":true`),
		calling("encode_tool", `{format: base64, path: notes.txt, output: out/notes.b64}`, `notes.b64`),
		calling("json_tool", `{path: sales.json, query: "map(.order) | max"}`, `"value":$ROWS`),
		calling("math_tool", `{numbers: $numbers}`, `"statistics"`),
		calling("regex_tool", `{path: notes.txt, pattern: '\w+@\w+\.com'}`, `"count":$ROWS`),
		calling("schema_validate", `{path: sales.csv, schema: {type: object, properties: {amount: {type: integer}}}}`, `"valid":true`),
		calling("sql_tool", `{query: "SELECT count(*) AS n, sum(amount) FROM 'sales.csv'"}`, `"n":$ROWS`),
		calling("table_diff", `{before: sales.csv, after: changed.csv, key: [order]}`, `"added":0`),
		calling("table_join", `{left: sales.csv, right: changed.csv, "on": [order], output: out/joined.csv}`, `"count":$ROWS`),
		calling("table_profile", `{path: sales.csv}`, `"count":$ROWS`),
		calling("table_read", `{path: sales.csv}`, `"count":$ROWS`),
		calling("xml_tool", `{path: items.xml, xpath: //item, fields: {id: "@id", name: name}}`, `"count":$ROWS`),

		calling("chart_create", `{path: out/chart.png, rows: $points, columns: [name, amount], type: line}`, `chart.png`),
		calling("csv_create", `{path: out/rows.csv, rows: $rows}`, `"count":$N0`),
		calling("document_assemble", `{path: out/plan.docx}`, `plan.docx`).given(`{states: {
			a: {tool: document_plan, with: {path: out/plan.docx, title: Plan, sections: [One]}},
			b: {tool: file_write, with: {path: out/plan.docx.drafts/01.md, content: $markdown}}}}`),
		calling("document_check", `{path: documents/report.docx, sources: [$text]}`, `Section 1.`),
		calling("document_diff", `{old: documents/report.docx, new: template.docx}`, `"same":false`),
		calling("document_plan", `{path: out/plan.docx, title: Plan, sections: [One, Two, Three]}`, `03.md`),
		calling("document_read", `{path: documents/report.pdf}`, `Section 1.`),
		calling("document_search", `{query: Section 1., path: documents}`, `deck.pptx`),
		calling("docx_create", `{path: out/a.docx, markdown: $markdown}`, `a.docx`),
		calling("docx_edit", `{path: documents/report.docx, old: sales, new: orders, all: true, output: out/a.docx}`, `a.docx`),
		calling("html_create", `{path: out/a.html, markdown: $markdown}`, `a.html`),
		calling("image_edit", `{path: picture.png, output: out/a.jpg, width: 80}`, `"width":80`),
		calling("image_read", `{path: picture.png}`, `"format":"png"`),
		calling("markdown_create", `{path: out/a.md, markdown: $markdown}`, `a.md`),
		calling("pdf_create", `{path: out/a.pdf, markdown: $markdown}`, `a.pdf`),
		calling("pdf_pages", `{paths: [documents/report.pdf, documents/report.pdf], rotate: 90, output: out/a.pdf}`, `a.pdf`),
		calling("pptx_create", `{path: out/a.pptx, markdown: $deck}`, `a.pptx`),
		calling("pptx_edit", `{path: documents/deck.pptx, old: Section, new: Part, all: true, output: out/a.pptx}`, `a.pptx`),
		calling("template_fill", `{path: template.docx, values: {name: Kim}, output: out/a.docx}`, `a.docx`),
		calling("xlsx_create", `{path: out/a.xlsx, rows: $rows, totals: true}`, `"count":$N0`),
		calling("xlsx_edit", `{path: book.xlsx, rows: $rows, output: out/a.xlsx}`, `a.xlsx`),

		calling("agent_context", `{task: $task}`, `Writes report`),
		calling("code_changes", `{files: [project/total.go]}`, `project`),
		calling("code_findings", `{task: $task, failures: $failures}`, `"findings"`),
		calling("conversation_add", `{text: $text}`, `"tokens"`).inRun(),
		calling("document_findings", `{task: $task, paths: [documents/report.docx], findings: [[]], calls: []}`, `"findings"`),
		calling("draft_form", `{request: `+request+`, name: sums}`, `"yaml"`),
		calling("draft_guide", `{request: `+request+`, name: sums}`, `"example"`),
		calling("draft_read", `{request: `+request+`}`, `sales.csv`),
		calling("draft_review", `{request: say the numbers, draft: $playbook}`, `"touches"`),
		calling("model_info", `{}`, `"window":2000000`),
		calling("model_turn", `{say: $text}`, `Hello.`).inRun(),
		calling("permission_mode", `{}`, `"mode"`),
		calling("plan_approval", `{plan: $note}`, `"approved":true`),
		calling("promised_files", `{task: $task}`, `summary.md`),
		calling("report", `{text: $note}`, ``),
		calling("steering", `{}`, `"messages"`).inRun(),
		calling("tool_call", `{call: {name: file_read, arguments: {path: notes.txt}}, offered: [file_read], tokens: 2000}`, `"ok":true`).inRun(),
		calling("track_plan", `{steps: $steps, calls: []}`, `Read part 0`),
		calling("unsourced_figures", `{text: $markdown, sources: $rows}`, `"figures"`),

		calling("archive_create", `{paths: [tree], output: out/a.zip}`, `"files":$FILES`),
		calling("archive_extract", `{path: tree.zip, to: out/tree}`, `"files":$FILES`),
		calling("batch_rename", `{path: out, glob: "*.go", replace: "{name}.txt"}`, `"count":$FILES`).given(`{run: "cp tree/*/*.go out"}`),
		calling("dir_create", `{path: out/a/b}`, `"created":true`),
		calling("file_copy", `{from: tree, to: out/tree}`, `"files":$FILES`),
		calling("file_delete", `{path: out/tree, recursive: true}`, `"files":$FILES`).given(copiedTree),
		calling("file_diff", `{before: notes.txt, after: changed.txt}`, `"added":$N`),
		calling("file_duplicates", `{path: tree}`, `"count":0`),
		calling("file_edit", `{path: out/notes.txt, old: "Line 50: ", new: "Fifty: "}`, `"line":50`).given(copiedNotes),
		calling("file_hash", `{path: notes.txt}`, `"hash"`),
		calling("file_info", `{path: notes.txt}`, `"lines":$ROWS`),
		calling("file_move", `{from: out/tree, to: out/moved}`, `moved`).given(copiedTree),
		calling("file_patch", `{patch: $patch}`, `notes.txt`).given(copiedNotes),
		calling("file_read", `{path: notes.txt}`, `Line $ROWS:`),
		calling("file_write", `{path: out/a.txt, content: $text}`, `a.txt`),
		calling("folder_map", `{path: tree}`, `"files":$FILES`),
		calling("glob", `{pattern: "**/*.go", path: tree}`, `file1.go`),
		calling("grep", `{pattern: 'func Total1Of\d', path: tree}`, `file1.go`),

		calling("clipboard_history", `{}`, `"items"`),
		calling("launcher_search", `{query: file1, folder: tree}`, `file1.go`),
		calling("note_add", `{text: $note}`, `"id"`),
		calling("snippet", `{action: save, name: greeting, text: $note}`, ``),

		calling("download", `{url: "$SITE/notes.txt", path: out/notes.txt}`, `"sha256"`),
		calling("email_send", `{to: [kim@example.com], subject: Sales, body: $note, attachments: [sales.csv]}`, `"message_id"`),
		calling("env_tool", `{name: PATH}`, `PATH`),
		calling("http_tool", `{url: "$SITE/sales.json"}`, `"status":200`),
		calling("process", `{command: "sort notes.txt | wc -l"}`, `$ROWS`),
		calling("process_list", `{}`, `running`).after(started),
		calling("process_output", `{id: "${{ states.s1.id }}"}`, `ready`).after(started),
		calling("process_start", `{command: "cat notes.txt; echo ready; sleep 60", wait_for: ready}`, `ready`).inRun(),
		calling("process_stop", `{id: "${{ states.s1.id }}"}`, `"status"`).after(started),
		calling("system_info", `{}`, `"cpus"`),
		calling("web_fetch", `{url: "$SITE/page.html", links: true}`, `Point 1,`),

		calling("checkpoint", `{path: tree}`, `"files":$FILES`).inRun(),
		calling("condense", `{conversation: "${{ states.s1.conversation }}", budget: 1000000}`, `"tokens"`).after(talked),
		calling("memory_forget", `{id: "${{ states.s1.id }}"}`, `Deleted`).after(noted),
		calling("memory_save", `{text: $note}`, `"id"`),
		calling("memory_search", `{query: budget notes}`, `budget`).given(noted),
		calling("plan_update", `{steps: $steps}`, `Read part 0`),
		calling("playbook", `{path: long.yaml}`, `"outputs"`).inRun(),
		calling("playbook_check", `{path: long.yaml}`, `"findings":[]`),
		calling("playbook_save", `{path: out/long.yaml, yaml: $playbook}`, `long.yaml`),
		calling("result_read", `{ref: "${{ split(states.s1.text, 'ref=')[1][:`+fmt.Sprint(condenser.RefLength)+`] }}", search: "Line 50:"}`, `kim50@`).
			after(`{tool: tool_call, with: {call: {name: file_read, arguments: {path: notes.txt}}, offered: [file_read], tokens: 300}}`),
		calling("schedule", `{action: list}`, `"text"`),
		calling("skill_load", `{name: skill0}`, `Write it.`),
		calling("spawn_agent", `{role: research, task: Say hello}`, `Hello.`).inRun(),
		calling("tool_search", `{query: join two tables}`, `table_join`),
	}
}
