package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"ax/internal/network"
)

// office is a workspace with inputs of one size, a home, a daemon and the mocks.
type office struct {
	*desk
	n      size
	inputs object            // arguments, by the names that stand for them in cases
	words  *strings.Replacer // of the names that stand for a part of a text
	client *http.Client
	daemon struct{ URL, Token string }

	hasHistory bool
}

func (l *lab) inOffice(n size, work func(*office)) error {
	o := l.newOffice(n)
	if o.err == nil {
		work(o)
	}
	for _, cleanup := range o.cleanup {
		cleanup()
	}
	return o.err
}

// newOffice makes, for each unit of size: 100 rows of a table, 100 lines of text, 10 rows of arguments, 2 files, and a tenth of a page.
// So the usual is 10,000 rows, 200 files or 10 pages.
func (l *lab) newOffice(n size) *office {
	root, count := filepath.Join(l.root, fmt.Sprint("sweep-", n)), int(n)
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	// Nothing of the user's is in reach: not their home, their keyring or their model.
	o := &office{n: n, client: network.New(network.OS(), network.Policy{}, network.ForModels).Client(), desk: &desk{
		lab: l, dir: filepath.Join(root, "work"), err: err, records: "..", env: []string{
			"AX_HOME=" + filepath.Join(root, "home"), "AX_SECRET_KEY=" + strings.Repeat("0f", 32), "GOCACHE=" + strings.TrimSpace(string(cache)),
			"HOME=" + filepath.Join(root, "user"), "USERPROFILE=" + filepath.Join(root, "user"), "APPDATA=" + filepath.Join(root, "user"),
		},
	}}
	site, mailPort := o.serveSite(), o.serveMail()
	o.write("../user/.gitconfig", "[user]\nname = Bench\nemail = bench@example.com\n")
	o.write("../home/config.yaml", fmt.Sprintf("model: bench/instant\nproviders: {bench: {kind: vllm, url: %s/v1}}\nallow_hosts: [127.0.0.1]\n"+
		"mail: {host: 127.0.0.1, port: %s, from: bench@example.com}\nlauncher: {folders: [%q]}\n", site, mailPort, o.path("tree")))
	o.words = strings.NewReplacer("$SITE", site, "$ROWS", fmt.Sprint(100*count), "$FILES", fmt.Sprint(2*count), "$N", fmt.Sprint(count))
	o.makeInputs(count)
	o.writeFiles(count)
	o.must(o.ax, "play", o.playbook("setup", nil, o.parse(madeFiles).([]any)...))
	o.must("git", "init", "--quiet")
	o.must("git", "add", ".")
	o.must("git", "commit", "--quiet", "--message", "Begin")
	for i := range 1 + count/10 {
		o.write(fmt.Sprintf("tree/%d/file%d.go", i%20, i), goSource(i, 11))
	}
	o.startDaemon()
	o.cleanup = append(o.cleanup, func() { _ = o.command([]string{o.ax, "serve", "stop"}).Run() }) // a case may have stopped it
	return o
}

// must runs an untimed command, unless an earlier one has failed.
func (o *office) must(command ...string) string {
	if o.err != nil {
		return ""
	}
	process, complaints := o.command(command), new(bytes.Buffer)
	process.Stderr = complaints
	output, err := process.Output()
	if err != nil {
		o.check(fmt.Errorf("%s: %w\n%.2000s", strings.Join(command, " "), err, complaints))
	}
	return string(output)
}

func (o *office) startDaemon() {
	if said := o.must(o.ax, "serve", "--detach", "--json", "--port", o.freePort()); said != "" {
		o.check(json.Unmarshal([]byte(said), &o.daemon))
	}
}

func (o *office) makeInputs(count int) {
	var markdown, deck string
	for _, p := range pagesOf("docx", 1+count/10) {
		markdown += p.markdown()
	}
	for _, p := range pagesOf("pptx", 1+count/10) {
		deck += p.markdown()
	}
	var rows, numbers, failures, steps []any
	for i := range 10 * count {
		rows = append(rows, object{"name": fmt.Sprint("품목 ", i), "amount": i * 37 % 1000, "day": fmt.Sprintf("2026-03-%02d", 1+i%28)})
		numbers = append(numbers, float64(i*37%1000)/4)
	}
	for i := range count {
		failures = append(failures, object{"file": fmt.Sprint(i, ".go"), "line": i, "test": fmt.Sprint("Test", i), "message": "wrong", "old": i%2 == 0})
	}
	for i := range 1 + count/50 {
		steps = append(steps, object{"text": fmt.Sprint("Read part ", i)})
	}
	patch := "--- a/out/notes.txt\n+++ b/out/notes.txt\n"
	for i := range count {
		patch += fmt.Sprintf("@@ -%d,1 +%[1]d,1 @@\n-"+noteLine+"+Changed %[1]d\n", 100*i+50)
	}
	o.inputs = object{
		"$markdown": "# Report\n\n" + markdown, "$deck": deck, "$rows": rows, "$points": rows[:1+count/5], "$numbers": numbers,
		"$failures": failures, "$steps": steps, "$patch": patch, "$text": repeat(10*count, noteLine), "$note": repeat(1+count/100, noteLine),
		"$playbook": "states:\n" + repeat(count, "  step%[1]d:\n    run: echo said %[1]d\n"), "$script": repeat(count, "echo said %d\n"),
		"$task": "Read notes.txt and sales.csv, and write out/summary.md. " + repeat(count/10, "Mind point %d. "),
	}
}

const noteLine = "Line %[1]d: 회의에서 예산 1,200원을 논의했습니다, see kim%[1]d@example.com\n"

func goSource(file, functions int) string {
	return "package tree\n" + repeat(functions, fmt.Sprintf("\n// Total%dOf%%[1]d adds.\nfunc Total%[1]dOf%%[1]d(n int) int {\n\treturn n + %%[1]d\n}\n", file))
}

func (o *office) writeFiles(count int) {
	o.writeSales(100 * count)
	sales, notes := o.read("sales.csv"), repeat(100*count, noteLine)
	o.write("changed.csv", strings.ReplaceAll(sales, ",Product 7,", ",Product 70,"))
	o.write("notes.txt", notes)
	o.write("changed.txt", strings.ReplaceAll(notes, "50: ", "50; "))
	o.write("items.xml", "<items>"+repeat(100*count, `<item id="%[1]d"><name>품목 %[1]d</name></item>`)+"</items>")
	o.write("page.html", "<html><title>Notes</title><body>"+repeat(10*count, `<p>Point %[1]d, with <a href="/%[1]d">a link</a>.</p>`)+"</body></html>")
	o.write("large.go", goSource(0, 10*count))
	o.write("long.yaml", o.inputs["$playbook"].(string))
	o.write(".gitignore", "out/\n")
	o.write("project/go.mod", "module project\n\ngo 1.21\n")
	o.write("project/total.go", goSource(0, count))
	o.write("project/total_test.go", "package tree\n\nimport \"testing\"\n\nfunc TestTotal(t *testing.T) {\n\tif Total0Of1(1) != 2 {\n\t\tt.Fail()\n\t}\n}\n")
	for i := range 2 * count {
		o.write(fmt.Sprintf("tree/%d/file%d.go", i%20, i), goSource(i, 10))
	}
	for i := range 1 + count/10 {
		o.write(fmt.Sprintf("../home/skills/skill%d/SKILL.md", i), fmt.Sprintf("---\nname: skill%d\ndescription: Writes report %[1]d\n---\nWrite it.\n", i))
	}
	side := int(100 * math.Sqrt(float64(count))) // a megapixel is usual
	picture, encoded := image.NewRGBA(image.Rect(0, 0, side, side)), new(bytes.Buffer)
	for i := range picture.Pix {
		picture.Pix[i] = byte(i/4%side/8 + i/4/side/8*(i%4))
		if i%4 == 3 {
			picture.Pix[i] = 0xff
		}
	}
	o.check(cmp.Or((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(encoded, picture), os.WriteFile(o.path("picture.png"), encoded.Bytes(), 0o600)))
}

// madeFiles are the inputs that ax makes itself.
const madeFiles = `
- {tool: docx_create, with: {path: documents/report.docx, markdown: $markdown}}
- {tool: pdf_create, with: {path: documents/report.pdf, markdown: $markdown}}
- {tool: pptx_create, with: {path: documents/deck.pptx, markdown: $deck}}
- {tool: docx_edit, with: {path: documents/report.docx, old: 매출은, new: "{{name}}", all: true, output: template.docx}}
- {tool: xlsx_create, with: {path: book.xlsx, rows: $rows}}
- {tool: data_convert, with: {path: sales.csv, output: sales.json}}
- {tool: archive_create, with: {paths: [tree], output: tree.zip}}
`
