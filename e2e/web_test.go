//go:build e2e

package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ax/internal/llm/llmtest"
)

// webOffice is a user's computer: a home, a workspace, a scripted model, ax serve and a browser.
type webOffice struct {
	*browser
	ax, home, work string
	url, link      string
	outsider       string // a server that nothing may reach
	reached        *atomic.Int32
}

func newWebOffice(t *testing.T) webOffice {
	dir := t.TempDir()
	o := webOffice{ax: builtAx(t), home: filepath.Join(dir, "home"), work: filepath.Join(dir, "Sales 2026"), reached: new(atomic.Int32)}
	for from, to := range map[string]string{"home": o.home, "work": o.work} {
		if err := os.CopyFS(to, os.DirFS(filepath.Join("testdata", "web", from))); err != nil {
			t.Fatal(err)
		}
	}
	outsider := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { o.reached.Add(1) }))
	t.Cleanup(outsider.Close)
	o.outsider = outsider.URL
	model := llmtest.New(t, o.answer)
	o.browser = newBrowser(t, 1360, 860)
	o.write(filepath.Join(o.home, "config.yaml"), fmt.Sprintf("model: local/%s\nproviders:\n  local: {kind: vllm, url: %q, api_key: not-for-the-screen}\n", llmtest.ModelName, model.URL))

	daemon := o.command("serve", "--json")
	output, err := daemon.StdoutPipe()
	if err == nil {
		err = daemon.Start()
	}
	var address struct{ URL, Link string }
	if err == nil {
		t.Cleanup(func() { _, _ = daemon.Process.Kill(), daemon.Wait() })
		err = json.NewDecoder(bufio.NewReader(output)).Decode(&address)
	}
	if err != nil {
		t.Fatal(err)
	}
	o.url, o.link = address.URL, address.Link
	return o
}

func (o webOffice) command(args ...string) *exec.Cmd {
	command := exec.Command(o.ax, args...)
	command.Dir, command.Env = o.work, append(os.Environ(), "AX_HOME="+o.home)
	return command
}

func (o webOffice) write(path, content string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		o.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		o.t.Fatal(err)
	}
}

func (o webOffice) has(name string) bool {
	_, err := os.Stat(filepath.Join(o.work, name))
	return err == nil
}

func (o webOffice) visit(page string) {
	o.t.Helper()
	o.run(fmt.Sprintf("location.hash = %q", "#/"+page))
}

func (o webOffice) check(holds bool, what string) {
	if o.t.Helper(); !holds {
		o.t.Fatal("not so: " + what)
	}
}

const webTotals = "| Region | Sales |\n|---|--:|\n| Seoul | 4,200 |\n| Busan | 2,600 |\n| Daegu | 1,500 |\n"

const webReport = "# Sales by region\n\n## Summary\n\nSeoul leads the quarter with 4,200, ahead of Busan with 2,600 and Daegu with 1,500.\n\n## Totals\n\n" + webTotals

func (o webOffice) answer(r llmtest.Request) llmtest.Reply {
	call := func(tool string, arguments map[string]any) llmtest.Reply {
		text, _ := json.Marshal(arguments)
		return llmtest.Calling(tool, string(text))
	}
	last := r.Last()
	switch {
	case r.Schema.Len() > 0 || strings.Contains(last.Text, "Are the criteria met?"):
		return llmtest.Reply{Text: `{"passed": true, "findings": []}`}
	case last.Role == "tool" && r.Messages[len(r.Messages)-2].Calls[0].Name == "data_pivot":
		return call("docx_create", map[string]any{"path": "Sales by region.docx", "markdown": webReport})
	case last.Role == "tool" && r.Messages[len(r.Messages)-2].Calls[0].Name == "docx_create":
		return llmtest.Reply{Text: "The report is ready. **Seoul** leads, ahead of Busan and Daegu.\n\n" + webTotals}
	case last.Role == "tool":
		return llmtest.Reply{Text: "It is written."}
	case strings.Contains(last.Text, "Total the sales"):
		return call("data_pivot", map[string]any{"path": "sales.csv", "rows": []string{"region"}, "values": map[string]any{"amount": "sum"}})
	case strings.Contains(last.Text, "Leave a note"):
		return call("file_write", map[string]any{"path": "note.txt", "content": "매출 보고서는 금요일까지\nSend it to finance.\n"})
	case strings.Contains(last.Text, "Show markup"):
		return llmtest.Reply{Text: fmt.Sprintf("<img src=%[1]s/a onerror=\"window.broken=1\">\n\n![chart](%[1]s/b) [run](javascript:window.broken=1) **over**", o.outsider)}
	}
	return llmtest.Reply{Text: "No findings."}
}

// TestWebWorkspace is one sitting, since a browser is slow to start; each part builds on those before it.
func TestWebWorkspace(t *testing.T) {
	o := newWebOffice(t)
	for _, part := range []func(webOffice){
		signInToWeb, chatAndApprove, keepModelsTextInert, pauseAndStop, watchTheGraph, answerParkedRuns, settleADoubt, editAndSchedule, changeWebSettings, seeEveryPage, scrollALongChat,
	} {
		part(o)
	}
	o.check(o.reached.Load() == 0, "no page reached another server")
}

func signInToWeb(o webOffice) {
	o.open(o.url)
	o.sees("h2", "sign in")
	o.shoot("signed-out")
	o.open(o.link)
	o.sees("h2", "What shall we get done?")
	o.check(evaluate[bool](o.browser, `location.search == "" && document.cookie == ""`), "the ticket has left the address, and there is no cookie")
	o.shoot("new-chat")
	for page, text := range map[string]string{"inbox": "Nothing needs you", "runs": "No runs yet", "schedules": "Nothing is scheduled", "stats": "No figures yet", "runs/none": "cannot be opened"} {
		o.visit(page)
		o.sees(".empty h2", text)
		o.shoot("empty-" + strings.ReplaceAll(page, "/", "-"))
	}
	o.keys("gc")
	o.sees("h2", "What shall we get done?")
}

func chatAndApprove(o webOffice) {
	o.keys("Total the sales in @sal")
	o.sees(".choice", "sales.csv")
	o.keys("\t")
	o.keys("by region, and write a Word report")
	o.run(`document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", isComposing: true, bubbles: true}))`)
	o.check(evaluate[bool](o.browser, `document.activeElement.value.includes("@sales.csv")`), "Enter within a composition sends nothing")
	o.keys("\r")
	o.sees(".question", "Allow docx_create")
	o.check(!o.has("Sales by region.docx"), "nothing is written before the approval")
	o.sees(".sidebar .count", "1")
	o.shoot("approval")
	o.click(".question button", "Allow")
	o.sees(".outcome", "Succeeded")
	o.sees(".step .badge", "Passed")
	o.check(o.has("Sales by region.docx"), "the approved file is written")
	o.click(".outcome .file", "Sales by region.docx")
	o.sees(".preview td", "4,200")
	o.until(`!document.querySelector(".count.urgent").textContent`)
	o.shoot("chat-preview")
	o.keys(kb.Escape)
	o.click(".outcome a", "")
	o.sees(".run .step", "local/scripted")
	o.sees(".run .step .badge", "Passed")
	o.shoot("agent-run")
	o.run("history.back()")

	o.click(".outcome button", "Save as playbook")
	o.sees("dialog", "Name")
	o.keys("regions\r")
	o.sees(".graph", "data_pivot")
	o.shoot("saved")
	o.run(`document.querySelector("dialog[open]")?.close()`)
	o.keys("s", kb.ModifierCtrl)
	o.sees(".toast", "Saved")

	o.keys("k", kb.ModifierCtrl)
	o.sees(".palette .choice", "regions")
	o.shoot("palette")
	o.keys("new chat\r")
	o.sees("h2", "What shall we get done?")
	o.keys("/")
	o.sees(".composer .choice", "/")
	o.shoot("commands")
	o.keys("help\r")
	o.sees(".note", "/clear")
	o.shoot("help")
	o.keys("/theme sepia\r")
	o.until(`document.documentElement.dataset.theme == "sepia"`)
	o.keys("Leave a note\r")
	o.sees(".question .added", "금요일")
	o.keys("yes\r")
	o.click(".outcome button", "Undo")
	o.sees("dialog", "note.txt")
	o.shoot("undo")
	o.click("dialog .primary", "Undo")
	o.sees(".toast", "put back")
	o.check(!o.has("note.txt"), "undo removes the note")
}

func keepModelsTextInert(o webOffice) {
	o.click(".composer textarea", "")
	o.keys("Show markup\r")
	o.sees(".reply strong", "over")
	o.sees(".reply", "<img src=")
	o.check(evaluate[bool](o.browser, `!window.broken && !document.querySelector(".reply img, .reply a[href^=javascript]")`), "a model's markup stays text")

	o.write(filepath.Join(o.work, "page.html"), fmt.Sprintf(`<link rel=stylesheet href=%[1]s/c><meta http-equiv=refresh content="0;%[1]s/d">
		<h1 style="color:teal;background:url(%[1]s/e)">A page</h1><img src=%[1]s/f onerror="parent.broken=1"><script>parent.broken=1;fetch("%[1]s/g")</script>`, o.outsider))
	o.visit("playbooks/samples")
	o.click("button.primary", "Run")
	o.run(`document.documentElement.dataset.theme = "dark"`)
	for file, shown := range map[string]string{"deck.pptx": ".leaf", "book.xlsx": "td", "report.pdf": ".leaf", "report.md": "td", "sales.csv": "td"} {
		o.click(".outputs .file", file)
		o.sees(".preview:has(h2[title='"+file+"']) "+shown, "Seoul")
		o.shoot("preview-" + file)
	}
	o.click(".outputs .file", "chart.svg")
	o.until(`document.querySelector(".preview img")?.naturalWidth > 0`)
	o.run(`document.addEventListener("load", e => window.framed ||= e.target.matches("iframe"), true)`)
	o.click(".outputs .file", "page.html")
	o.until("window.framed")
	o.shoot("preview-html")
	o.check(evaluate[bool](o.browser, `!window.broken && document.querySelector("iframe").contentDocument === null`), "a generated page has an origin of its own")
}

func pauseAndStop(o webOffice) {
	o.write(filepath.Join(o.home, "theme.css"), "color-scheme: dark;\n--bg: #10141c;\n")
	o.open(o.url)
	o.click(".composer textarea", "")
	o.keys("/theme custom\r")
	o.until(`getComputedStyle(document.documentElement).getPropertyValue("--bg") == "#10141c"`)
	o.keys("Leave a note\r")
	o.sees(".question", "Allow file_write")
	o.click(".composer [data-key=pause]", "")
	o.sees(".chat[data-status=paused]", "Not answered")
	o.shoot("paused")
	o.click(".composer [data-key=send]", "")
	o.sees(".question", "Allow file_write")
	o.click(".composer [data-key=stop]", "")
	o.sees(".chat[data-status=idle] .outcome", "Cancelled")
	o.check(!o.has("note.txt"), "a stopped run writes nothing")

	o.write(filepath.Join(o.home, "playbooks", "patient.yaml"), "states:\n  rest: {for_each: 1..600, run: sleep 0.1}\n")
	o.visit("playbooks/patient")
	o.click("button.primary", "Run")
	o.sees("[data-state=rest][data-status=running]", "")
	o.click(".header button", "Pause")
	o.sees(".run", "This run is paused.")
	o.click(".header button", "Cancel run")
	o.sees("h1 .badge", "Cancelled")
	o.visit("runs?q=leave")
	o.sees("a.row", "Leave a note")
	o.shoot("messages")
}

func watchTheGraph(o webOffice) {
	o.visit("playbooks/weekly-report")
	o.click("[name=title]", "")
	o.keys("Week 12")
	o.keys("\r", kb.ModifierCtrl)
	o.sees("[data-state=totals][data-status=done]", "")
	o.sees("[data-state=collect][data-status=running]", "")
	o.sees("[data-state=confirm][data-status='']", "")
	o.shoot("running")
	o.write(filepath.Join(o.work, "arrived.txt"), "")
	o.sees("[data-state=collect][data-status=done]", "")
	o.sees(".question", "Send Week 12 to finance?")
	o.sees(".count.urgent", "1")
	o.shoot("parked")
	o.click(".question button", "send")
	o.sees("[data-state=deliver][data-status=done]", "")
	o.sees("h1 .badge", "Succeeded")
	o.check(o.has("sent.txt"), "the answered run went on")
}

// answerParkedRuns also follows a run that another process has.
func answerParkedRuns(o webOffice) {
	o.check(os.Remove(filepath.Join(o.work, "arrived.txt")) == nil && os.Remove(filepath.Join(o.work, "sent.txt")) == nil, "the files can be removed")
	play := o.command("play", "weekly-report", "title=Week 13")
	o.check(play.Start() == nil, "ax play starts")
	o.visit("runs?status=running")
	o.click("a.row", "weekly-report")
	o.sees("[data-state=collect][data-status=running]", "")
	o.write(filepath.Join(o.work, "arrived.txt"), "")
	o.sees("h1 .badge", "Waiting")
	o.check(play.Wait() != nil && play.ProcessState.ExitCode() == 3, "ax play parks")
	o.click(".sidebar a", "Inbox")
	o.sees(".request", "Send Week 13 to finance?")
	o.click(".request button", "send")
	o.sees(".empty", "Nothing needs you")
	o.visit("runs/last")
	o.sees("h1 .badge", "Succeeded")
	o.check(o.has("sent.txt"), "the parked run went on")
}

func settleADoubt(o webOffice) {
	o.check(os.Remove(filepath.Join(o.work, "arrived.txt")) == nil && os.Remove(filepath.Join(o.work, "status.txt")) == nil, "the files can be removed")
	play := o.command("play", "weekly-report", "title=Week 14")
	o.check(play.Start() == nil, "ax play starts")
	o.visit("runs?status=running")
	o.click("a.row", "weekly-report")
	o.sees("[data-state=collect][data-status=running]", "")
	_, _ = play.Process.Kill(), play.Wait()
	o.sees("h1 .badge", "Interrupted")
	o.click(".header button", "Resume")
	o.sees(".question", "may or may not have finished")
	o.visit("inbox")
	o.sees(".request", "collect was interrupted")
	o.shoot("doubt")
	o.write(filepath.Join(o.work, "arrived.txt"), "")
	o.click(".request button", "Run it again")
	o.sees(".request", "Send Week 14 to finance?")
}

func editAndSchedule(o webOffice) {
	o.visit("playbooks/samples?edit")
	o.click(".editor textarea", "")
	o.keys(kb.Home, kb.ModifierCtrl)
	o.keys("limts: {steps: 100}\r")
	o.sees(".fault", "limits")
	o.shoot("fault")
	o.click(".fault button", "1:1")
	o.keys(strings.Repeat(kb.ArrowRight, 3) + "i")
	o.sees(".faults", "No problems")
	o.click(".header button", "Save")
	o.until(`!` + finding(".header button", "Save"))
	saved, _ := os.ReadFile(filepath.Join(o.home, "playbooks", "samples.yaml"))
	o.check(strings.HasPrefix(string(saved), "limits: {steps: 100}\n"), "the edit is saved")

	o.visit("playbooks/weekly-report")
	o.click("[name=title]", "")
	o.keys("주간 보고")
	o.click(".form button", "Schedule")
	o.sees("dialog .upcoming time", "9:00")
	o.shoot("schedule-form")
	o.click("dialog button", "Add schedule")
	o.sees(".schedule", "Weekdays at 09:00")
	listed, _ := o.command("schedule", "list", "--json").Output()
	o.check(strings.Contains(string(listed), "0 9 * * 1-5") && strings.Contains(string(listed), "주간 보고"), "the command line lists the schedule")
	o.click(".schedule [role=switch]", "")
	o.sees(".schedule", "Paused")
}

func changeWebSettings(o webOffice) {
	o.write(filepath.Join(o.work, "지점", "a.txt"), "")
	o.visit("chat")
	o.click(".toolbar button", "Sales 2026")
	o.sees("dialog .row", "지점")
	o.shoot("folder")
	o.click("dialog .row", "지점")
	o.sees("dialog", "No folders inside")
	o.click("dialog button", "Use this folder")
	o.sees(".toolbar button", "지점")
	o.visit("playbooks/agent?edit")
	o.sees(".graph .state", "")
	o.shoot("agent")

	o.visit("settings/models")
	o.click(".setting .row button", "Edit")
	o.sees("dialog", "API key")
	o.shoot("server")
	o.click("dialog button", "Save")
	o.until(`!document.querySelector("dialog")`)
	stored, _ := os.ReadFile(filepath.Join(o.home, "config.yaml"))
	o.check(strings.Contains(string(stored), "not-for-the-screen"), "an edit of a server keeps its key")
	o.visit("settings/permissions")
	o.click(".options label", "Plan first")
	o.click("form button", "Save")
	o.until(`document.querySelector("[value=plan]")?.checked && !document.querySelector("[aria-busy=true]")`)
	mode, _ := o.command("config", "get", "permissions.mode").Output()
	o.check(string(mode) == "plan\n", "the mode is stored")
}

// seeEveryPage opens each page in light, in dark, in Korean and in a narrow window, where nothing may stick out.
func seeEveryPage(o webOffice) {
	_ = o.command("play", "weekly-report", "title=Week 14", "source=none.csv").Run() // fails
	_ = o.command("do", "Leave a note", "--permissions", "default").Run()            // parks
	_ = o.command("schedule", "add", "samples", "--cron", "30 8 1 * *").Run()
	o.sees(".chats a", "Total the sales")
	chat := evaluate[string](o.browser, finding(".chats a", "Total the sales")+`.hash.slice(2)`)
	run := evaluate[string](o.browser, `import("/lib/api.js").then(api => api.get("runs", {status: "failed"})).then(page => "runs/" + page.runs[0].run)`)
	for _, look := range []struct {
		theme, language string
		width           int
	}{{"light", "en", 1360}, {"dark", "en", 1360}, {"light", "ko", 1360}, {"nord", "ko", 420}} {
		o.resize(look.width, 860)
		o.run(fmt.Sprintf(`localStorage["ax.theme"] = %q; localStorage["ax.language"] = %q`, look.theme, look.language))
		o.open(o.url)
		for i, page := range [][2]string{
			{"chat", ".welcome h2"}, {chat, ".outcome"}, {"inbox", ".request"}, {"playbooks", "a.row"}, {"playbooks/weekly-report", ".recent .row"},
			{"playbooks/weekly-report?edit", ".editor"}, {"runs", "a.row .when"}, {run, "[data-status=failed].state"}, {"schedules", ".schedule"}, {"stats", ".daily"},
			{"settings", ".swatch"}, {"settings/models", ".setting .row"}, {"settings/network", "[value=internal]"}, {"settings/permissions", "[value=plan]"}, {"settings/checklists", ".setting textarea:not(.mono)"},
		} {
			o.visit(page[0])
			o.sees("main "+page[1], "")
			o.check(evaluate[bool](o.browser, `[...document.querySelectorAll("main, .pane, .header, .pane > .scroller, .transcript .scroller")].every(e => e.scrollWidth <= e.clientWidth + 1)`), page[0]+" fits the window")
			o.check(!evaluate[bool](o.browser, `document.body.innerHTML.includes("not-for-the-screen")`), "no key is shown")
			o.shoot(fmt.Sprintf("%s-%s-%02d", look.theme, look.language, i))
		}
	}
	o.sees(".header h1", "설정")
	o.resize(1360, 860)
}

func scrollALongChat(o webOffice) {
	const count = 10_000
	var entries strings.Builder
	for id := range count {
		entry := []map[string]any{
			{"kind": "said", "text": fmt.Sprint("질문 ", id)},
			{"kind": "call", "status": "done", "title": "file_edit", "detail": "path=a.txt", "diff": "--- a\n+++ b\n@@ -1 +1 @@\n-old\n+new\n"},
			{"kind": "plan", "text": "1. 자료 읽기\n2. 보고서 쓰기\n", "detail": "보고서 쓰기", "done": 1, "total": 2},
			{"kind": "gate", "status": "found", "title": "code", "text": "a.txt:1: the line is too short"},
			{"kind": "reply", "status": "done", "text": fmt.Sprintf("Answer **%d**\n\n- one\n- two\n\n%s", id, webTotals)},
		}[id%5]
		entry["id"] = id
		_ = json.NewEncoder(&entries).Encode(entry)
	}
	state, _ := json.Marshal(map[string]any{"format": 1, "id": "long", "title": "Long", "tab": "chat", "workspace": o.work})
	o.write(filepath.Join(o.home, "chats", "long", "chat.json"), string(state))
	o.write(filepath.Join(o.home, "chats", "long", "entries.jsonl"), entries.String())
	began := time.Now()
	o.visit("chat/long")
	o.sees(".reply strong", fmt.Sprint(count-1))
	opened := time.Since(began)
	o.shoot("long")
	began = time.Now()
	o.keys("Hello\r")
	o.sees(".outcome", "")
	o.t.Logf("a message in that chat was typed and answered in %v", time.Since(began))
	frames := browse(o.browser, "scroll", chromedp.Evaluate[[]float64](`(async () => {
		const scroller = document.querySelector(".transcript .scroller"), times = []
		for (let i = 0, last = performance.now(); i < 200; i++) {
			scroller.scrollTop -= 200
			await new Promise(requestAnimationFrame)
			times.push(-last + (last = performance.now()))
		}
		scroller.scrollTop = 0
		return times.sort((a, b) => a - b)
	})()`, chromedp.EvalAwaitPromise))
	o.sees(".said", "질문 0")
	elements := evaluate[int](o.browser, `document.querySelectorAll("*").length`)
	o.t.Logf("%d entries opened in %v; a frame of scrolling took %.1f ms, and %.1f at the 95th percentile; %d elements", count, opened, frames[100], frames[190], elements)
	o.check(elements < 4000, "only the entries in view have elements")
}
