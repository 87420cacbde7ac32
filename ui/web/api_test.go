package web

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"ax/internal/app"
	"ax/internal/store"
)

func TestPlayAndCall(t *testing.T) {
	s := serve(t)
	s.write("sum.yaml", "inputs: {n: int, code: string}\nstates: {a: {value: '${{ inputs.n + 1 }}'}}\noutputs: {n: '${{ states.a }}', code: '${{ inputs.code }}'}")
	s.expect(200, "POST /api/runs", `{"playbook": "sum.yaml", "inputs": {"n": 9007199254740992}, "form": {"code": "06236"}, "wait": true}`).
		has(`"status":"succeeded"`, `"outputs":{"n":9007199254740993,"code":"06236"}`)
	s.expect(200, "GET /api/runs/last", "").has(`"playbook":"sum"`, `"code":"06236"`)
	s.expect(400, "POST /api/runs", `{"playbook": "sum.yaml"}`).has("required")
	s.expect(400, "POST /api/runs", `{"playbook": "sum.yaml", "options": {"permissions": "all"}}`).has("options")
	s.expect(404, "GET /api/runs/none", "")

	s.expect(200, "POST /api/tools/file_read", `{"arguments": {"path": "sum.yaml"}}`).has("inputs.n")
	s.expect(400, "POST /api/tools/file_read", "").has("path")
	s.expect(422, "POST /api/tools/file_read", `{"arguments": {"path": "none"}}`).has(`"kind"`)
	s.expect(404, "POST /api/tools/file_raed", "").has("file_read")
	s.expect(200, "GET /api/tools", "").has(`"name":"data_pivot"`)
}

func TestFollowAnswerAndUndo(t *testing.T) {
	s := serve(t)
	id := s.play("states:\n  ask: {ask: 'Which?', with: {options: [a, b]}}\n  keep: {tool: file_write, with: {path: out.txt, content: '${{ states.ask.answer }}'}}")
	s.expect(200, "GET /api/inbox", "").has(id, `"choices":["a","b"]`)
	s.expect(200, "GET /api/runs/"+id+"/graph", "").has(`"path":"keep"`, `"edges":[{"to":1,"kind":"next"}]`)
	await := s.listen("run=" + id)
	await(`"status":"waiting"`, `"ask":"running"`)
	s.expect(400, "POST /api/runs/"+id+"/answer", `{"text": "c"}`).has("not one of")
	s.expect(200, "POST /api/runs/"+id+"/answer", `{"text": "b"}`)
	await(`"status":"succeeded"`)
	whole := s.listen("run="+id)(`"overview"`).has(`"ask":"done"`, `"keep":"done"`)
	if steps := strings.Count(whole.text, `"kind":"step"`); steps != 2 {
		t.Errorf("%d steps in %s", steps, whole.text)
	}
	s.expect(200, "GET /api/inbox", "").lacks(id)
	s.expect(200, "POST /api/runs/"+id+"/undo", "").has(`"removed":["out.txt"]`)
	s.expect(200, "GET /api/runs/"+id, "").has("undone_by")
	s.expect(200, "GET /api/stats", "").has(`"day":"`+time.Now().Format(time.DateOnly), `"playbook":"undo"`)
}

func TestARunningRunIsAnsweredFromTheInbox(t *testing.T) {
	s := serve(t)
	s.write("both.yaml", "states:\n  both:\n    parallel:\n      ask: {ask: 'Go on?'}\n      work: {run: 'until [ -f end ]; do sleep 0.02; done'}")
	id := s.expect(200, "POST /api/runs", `{"playbook": "both.yaml"}`).field("run")
	await := s.listen("run=" + id)
	await(`"status":"running"`, `"questions"`)
	s.expect(200, "GET /api/inbox", "").has("Go on?")
	s.expect(200, "POST /api/runs/"+id+"/answer", `{"text": "yes"}`)
	s.expect(200, "POST /api/runs/"+id+"/cancel", "").has("cancelled")
}

func TestEditingAPlaybook(t *testing.T) {
	s := serve(t)
	s.expect(200, "POST /api/check", `{"name": "draft", "text": "states: {a: {tool: globb}}"}`).has(`"file":"draft.yaml"`, `"line":1`, "glob")
	const text = `"text": "inputs: {who: {type: string, default: me}}\nstates: {a: {value: 1}}"`
	version := s.expect(200, "PUT /api/playbooks/보고", "{"+text+"}").has(`"name":"who"`, `"default":"me"`).field("version")
	s.expect(400, "PUT /api/playbooks/보고", "{"+text+"}").has("already")
	s.expect(200, "PUT /api/playbooks/보고", `{"text": "states: {b: {value: 2}}", "version": "`+version+`"}`)
	s.expect(400, "PUT /api/playbooks/보고", "{"+text+`, "version": "`+version+`"}`).has("changed elsewhere")
	s.expect(400, "PUT /api/playbooks/..%2Fconfig", "{"+text+"}").has("cannot be")
	s.expect(200, "DELETE /api/playbooks/보고", "")
	s.expect(404, "GET /api/playbooks/보고", "")

	builtin := s.expect(200, "GET /api/playbooks/agent", "").lacks(`"faults"`).field("version")
	s.expect(400, "PUT /api/playbooks/agent", `{"text": "states: 1", "version": "`+builtin+`"}`).has(`"faults"`)
	s.expect(400, "DELETE /api/playbooks/agent", "")
}

func TestSettingsKeepSecretsAndPolicy(t *testing.T) {
	policy := filepath.Join(t.TempDir(), "policy.yaml")
	t.Setenv("AX_EXTRA_POLICY", policy)
	if err := os.WriteFile(policy, []byte("mode: internal\npermissions: {mode: default}"), 0o600); err != nil {
		t.Fatal(err)
	}
	s := serve(t)
	s.expect(200, "PATCH /api/settings", `{"providers.gpu.kind": "vllm", "providers.gpu.url": "http://me:hidden@gpu.test/v1", "providers.gpu.api_key": "hidden"}`).
		has(`"url":"http://gpu.test/v1"`, `"has_key":true`).lacks("hidden")
	s.expect(400, "PATCH /api/settings", `{"mode": "external"}`).has("administrator")
	s.expect(400, "PATCH /api/settings", `{"permissions.mode": "bypass"}`).has("administrator")
	s.expect(400, "PATCH /api/settings", `{"mcpServers.x.command": "x"}`)
	s.expect(400, "PATCH /api/settings", `{"permissions.deny": ["file_raed"]}`).has("file_read")
	s.expect(200, "PATCH /api/settings", `{"permissions.deny": ["file_read@**/.env"], "permissions.allow": null}`).has("**/.env")

	s.expect(200, "PUT /api/checklists", `{"document": ["금액: 원 단위 # 필수"], "code": []}`)
	s.expect(200, "GET /api/checklists", "").has("금액: 원 단위 # 필수")
}

func TestPreviewOfAKoreanCSV(t *testing.T) {
	s := serve(t)
	s.write("a.csv", "\xc1\xf6\xbf\xaa;\xb8\xc5\xc3\xe2\n"+strings.Repeat("\xbc\xad\xbf\xef;007\n", mostRows+1))
	s.write("bad.docx", "words")
	preview := "GET /api/runs/" + s.play("states: {a: {value: 1}}") + "/preview?path="
	s.expect(200, preview+"a.csv", "").has(`[{"text":"서울"}],[{"text":"007"}]`, `"cut":true`)
	s.expect(200, preview+"bad.docx", "").has(`"problem"`, `"url"`)
}

func FuzzMarkdownLinksAreSafe(f *testing.F) {
	for _, seed := range []string{"[a](javascript:x) [b](HTTPS://a.test) <b>", "![a](http://a.test/a.png) ![b](b.png)", "[a](data:text/html,x) [b](/api/runs) [c](tel:1)", "|a|\n|-|\n|[x](file:///a)|"} {
		f.Add(seed)
	}
	unsafe := regexp.MustCompile(`(?i)"(link|source)":"`)
	safe := regexp.MustCompile(`(?i)"link":"(https?|mailto):|"source":"data:image/`)
	f.Fuzz(func(t *testing.T, text string) {
		data, err := encode(markdownBlocks(t.Context(), text, nil))
		if err != nil || len(unsafe.FindAll(data, -1)) != len(safe.FindAll(data, -1)) {
			t.Errorf("%s: %v", data, err)
		}
	})
}

func TestEveryTextHasItsKorean(t *testing.T) {
	texts := func(pattern, source string, into map[string]bool) map[string]bool {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(source, -1) {
			into[match[1]] = true
		}
		return into
	}
	used := map[string]bool{}
	_ = fs.WalkDir(assets, ".", func(path string, _ fs.DirEntry, _ error) error {
		source, _ := assets.ReadFile(path)
		texts(`\bt\("([^"]+)"`, string(source), used)
		return nil
	})
	source, _ := assets.ReadFile("assets/lib/korean.js")
	known := texts(`(?m)^  "([^"]+)": "[^"]`, string(source), map[string]bool{})
	for _, text := range slices.Concat(slices.Collect(maps.Keys(used)), slices.Collect(maps.Keys(known))) {
		if used[text] != known[text] {
			t.Errorf("%q: used %v, translated %v", text, used[text], known[text])
		}
	}
	if len(used) < 100 {
		t.Errorf("found only %d texts", len(used))
	}
}

// fillHistory adds runs, ten to each instant.
func fillHistory(t testing.TB, a *app.App, count int) {
	runs, now := make([]store.Run, count), time.Now()
	for i := range runs {
		runs[i] = store.Run{ID: fmt.Sprintf("run%06d", i), Playbook: fmt.Sprint("Report-", i%7), Status: []string{"succeeded", "failed"}[i%2], Started: now.Add(time.Duration((i/10)*10-count) * time.Minute)}
	}
	db, err := a.Store()
	if err == nil {
		err = db.PutRuns(runs)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestPagesMissNoRun(t *testing.T) {
	s := serve(t)
	fillHistory(t, s.app, 100)
	for filter, want := range map[string]int{"": 100, "status=failed": 50, "q=report-3": 14, "playbook=Report-0&status=failed": 7} {
		var ids []string
		for after, more := "", true; more; more = after != "" {
			page := s.expect(200, "GET /api/runs?limit=7&"+filter+"&after="+after, "")
			ids, after = append(ids, regexp.MustCompile(`"run":"\w+"`).FindAllString(page.text, -1)...), page.field("next")
		}
		if slices.Reverse(ids); len(ids) != want || !slices.IsSorted(ids) || len(slices.Compact(ids)) != want {
			t.Errorf("%s gave %v", filter, ids)
		}
	}
	s.expect(400, "GET /api/runs?limit=0", "")
}

func BenchmarkAPI(b *testing.B) {
	s := serve(b)
	fillHistory(b, s.app, 100_000)
	s.write("one.yaml", "states: {a: {run: echo hi}}")
	for _, request := range [][3]string{
		{"FirstPage", "GET /api/runs"}, {"LastPage", "GET /api/runs?after=run000040"}, {"SearchAll", "GET /api/runs?q=nothing"}, {"Stats", "GET /api/stats"},
		{"Tool", "POST /api/tools/file_read", `{"arguments": {"path": "one.yaml"}}`}, {"Play", "POST /api/runs", `{"playbook": "one.yaml", "wait": true}`},
	} {
		b.Run(request[0], func(b *testing.B) {
			s.TB = b
			for b.Loop() {
				s.expect(200, request[1], request[2])
			}
		})
	}
}
