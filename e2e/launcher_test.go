//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"ax/internal/config"
	"ax/internal/launcher/clips"
	"ax/internal/launcher/finder"
	"ax/internal/llm/llmtest"
	"ax/ui/launcher"
	"ax/ui/launcher/launchertest"
	"ax/ui/tray"
)

const (
	markupName     = "<img src=x onerror=document.title='run'>.txt"
	reportPlaybook = `
description: Sum up the week's sales, and write the report
inputs:
  sales: {type: path, description: The sheet that the shop exports}
  team: {enum: [Seoul, Busan, Daejeon], default: Seoul}
  weeks: {type: int, default: 4, description: How far back to compare}
  charts: {type: bool, default: true}
states:
  read: {run: "echo ${{ inputs.team }} ${{ inputs.weeks }} ${{ inputs.charts }} > report.txt"}
  sum: {run: echo 3}
  confirm: {ask: "Send the report to the Seoul team?", with: {options: [Send it, Keep it as a draft]}}
outputs: {report: report.txt, decision: "${{ states.confirm.answer }}"}
`
)

// launcherPage is the launcher's page in Chromium, with all the rest behind it.
type launcherPage struct {
	*browser
	home *launchertest.Home
	l    *launcher.Launcher
	desk *launchertest.Desk
	lag  atomic.Int64 // of each event on its way
	seen int          // how many of the desk's deeds have been checked
}

func TestLauncherPage(t *testing.T) {
	model := func(llmtest.Request) llmtest.Reply {
		return llmtest.Reply{Text: "Three things are **due this week**:\n\n1. The `Q4` budget\n2. <script>document.title='run'</script> ![x](x.png)\n\n| Team | Open |\n|---|---|\n| Seoul | 2 |\n| Busan | 1 |"}
	}
	files := map[string]string{
		".ax-home/playbooks/weekly-report.yaml":  reportPlaybook,
		".ax-home/playbooks/tidy-downloads.yaml": "description: Sort the downloads into folders by month\nstates: {a: {run: echo}}",
		".ax-home/theme.css":                     "color-scheme: dark; --bg: #0b2a30; --text: #e6f4f1; --text-muted: #8fb5b0; --accent: #ff9e64;",
		".data/applications/editor.desktop":      "[Desktop Entry]\nType=Application\nName=Report Viewer\nExec=true\n",
		".data/applications/mail.desktop":        "[Desktop Entry]\nType=Application\nName=Mail\nExec=true\n",
	}
	for _, name := range []string{"주간 보고서.docx", "주간 보도.txt", "Q4 report.pptx", "Reports/sales report.xlsx", "Reports/report-chart.png", "Contracts/2026 lease.pdf", markupName} {
		files["Documents/"+name] = ""
	}
	p := &launcherPage{browser: newBrowser(t, launcher.Width, launcher.Height), home: launchertest.NewHome(t, files, model)}
	p.l, p.desk = p.home.Launch()
	p.configure("theme: dark")
	path, site := p.l.Site()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			time.Sleep(time.Duration(p.lag.Load()))
		}
		site.ServeHTTP(w, r)
	}))
	t.Cleanup(func() { _ = server.Config.Close() })
	p.open(server.URL + path)
	p.sees(".row", "weekly-report")
	for _, test := range []func(){p.testKeys, p.testQuickEnter, p.testRepeats, p.testComposition, p.testPlaybook, p.testTextStaysText, p.testLooks} {
		test()
		p.reopen()
	}
}

func (p *launcherPage) configure(settings string) {
	p.home.Write(".ax-home/config.yaml", "allow_hosts: [127.0.0.1]\nlauncher: {"+settings+"}")
	if err := p.l.Refresh(); err != nil {
		p.t.Fatal(err)
	}
}

func (p *launcherPage) reopen() {
	p.l.Hide()
	p.l.Show()
	p.until(`document.body.dataset.kind == "list" && !box.value && document.querySelector("#rows h2")`)
}

// did waits for the desk's next deed, and opens the launcher again.
func (p *launcherPage) did(deed string) {
	p.t.Helper()
	launchertest.Eventually(p.t, deed, func() bool { return len(p.desk.Deeds()) > p.seen && p.desk.Window().Empty() })
	p.reopen()
	if got := p.desk.Deeds()[p.seen:]; !slices.Equal(got, []string{deed}) {
		p.t.Fatalf("the desk did %q, and not %q", got, deed)
	}
	p.seen++
}

func (p *launcherPage) opened(name string) {
	p.t.Helper()
	p.did("open " + p.home.Path("Documents/"+name))
}

const chosen = `[aria-selected="true"]`

func (p *launcherPage) testKeys() {
	p.keys("report")
	p.sees(".row", "report-chart.png")
	p.shoot("launcher-search")
	second := evaluate[string](p.browser, `document.querySelectorAll(".row .name")[1].textContent`)
	p.keys(kb.ArrowDown)
	p.sees(chosen, second)
	p.keys(kb.Escape + "lease")
	p.sees(chosen, "2026 lease.pdf")
	p.keys("k", chromedp.ModifierCtrl)
	p.sees("#menu", "Move to the trash")
	p.shoot("launcher-actions")
	p.keys(kb.ArrowDown + kb.ArrowDown + kb.ArrowDown + "\r")
	p.did("copy " + p.home.Path("Documents/Contracts/2026 lease.pdf"))

	p.keys("~/Documents/Reports/")
	p.keys("3", chromedp.ModifierCtrl)
	p.opened("Reports/sales report.xlsx")
	p.keys(kb.ArrowLeft)
	p.sees(".chip"+chosen, "sales report.xlsx")
	p.keys("\r")
	p.opened("Reports/sales report.xlsx")

	p.keys("1250000*1.1")
	p.sees(".answer", "1,375,000")
	p.shoot("launcher-sum")
	p.keys("\r", chromedp.ModifierShift)
	p.until(`large.textContent == "1,375,000" && large.firstChild.offsetHeight > 100 && large.scrollWidth == large.clientWidth`)
	p.shoot("launcher-large")
	p.keys(kb.Escape)
	p.sees(".answer", "1,375,000")
}

func (p *launcherPage) testQuickEnter() {
	p.keys("s")
	p.sees(chosen, "")
	p.lag.Store(int64(300 * time.Millisecond))
	p.keys(kb.Backspace + "lease\r")
	p.opened("Contracts/2026 lease.pdf")
	p.lag.Store(0)
}

// testRepeats plays a held key and the second half of a double click. The last Enter comes after both.
func (p *launcherPage) testRepeats() {
	p.keys("lease")
	p.sees(chosen, "2026 lease.pdf")
	p.run(`box.dispatchEvent(new KeyboardEvent("keydown", {key: "Delete", code: "Delete", ctrlKey: true, shiftKey: true, repeat: true, bubbles: true}))`)
	p.run(`document.querySelector("#rows .row:last-child").dispatchEvent(new MouseEvent("click", {detail: 2, bubbles: true}))`)
	p.keys("\r")
	p.opened("Contracts/2026 lease.pdf")
}

// testComposition plays the events of a Korean input method whose last syllable is still open at Enter.
// Some then send the Enter again, and some do not.
func (p *launcherPage) testComposition() {
	for _, again := range []bool{true, false} {
		p.run(`box.value = "주간 보"; box.dispatchEvent(new InputEvent("input"))`)
		p.sees(".row", "주간 보도.txt")
		p.run(fmt.Sprintf(`{
			const key = (type, more) => box.dispatchEvent(new KeyboardEvent(type, {key: "Enter", code: "Enter", bubbles: true, ...more}))
			key("keydown", {key: "Process", keyCode: 229, isComposing: true})
			box.value = "주간 보고"
			box.dispatchEvent(new InputEvent("input"))
			box.dispatchEvent(new CompositionEvent("compositionend", {data: "고", bubbles: true}))
			if (%t) key("keydown")
			key("keyup")
		}`, again))
		p.opened("주간 보고서.docx")
	}
}

func (p *launcherPage) testPlaybook() {
	p.keys("weekly\r")
	p.sees("#form", "How far back")
	p.keys("\r")
	p.sees(".problem", "This is needed.")
	p.click(".browse", "Find")
	p.sees("#title", "sales")
	p.until(`document.activeElement == box`)
	p.keys("sales\r")
	p.until(`form.sales?.value.endsWith("sales report.xlsx")`)
	p.shoot("launcher-form")
	p.keys("\t\tB\t\t ")
	p.keys("\r")
	p.sees(".question", "Send the report")
	p.shoot("launcher-question")
	p.keys("\r") // answers nothing, as nothing is chosen
	p.keys("2", chromedp.ModifierCtrl)
	p.sees(".prose", "Keep it as a draft")
	p.shoot("launcher-result")
	if got := p.home.Read("Documents/ax workspace/report.txt"); got != "Busan 4 false\n" {
		p.t.Errorf("the playbook wrote %q", got)
	}
	p.keys("\r")
	p.opened("ax workspace/report.txt")
}

func (p *launcherPage) testTextStaysText() {
	p.keys("onerror")
	p.sees(".row", markupName)
	p.keys(kb.Escape + "what is due this week?\r")
	p.sees(".prose", "<script>document.title='run'</script>")
	p.sees(".prose td", "Busan")
	p.until(`document.body.dataset.busy == "false"`)
	p.shoot("launcher-chat")
	p.keys("/")
	p.sees(".row", "/")
	p.shoot("launcher-commands")
	p.reopen()

	history, err := p.home.App.Clips()
	for _, content := range []clips.Content{{Text: "02-555-0134"}, {PNG: tray.Icon(256, tray.Resting, false)}, {Text: markupName + "\n두 번째 줄"}} {
		if err == nil {
			err = history.Add(content)
		}
	}
	if err != nil {
		p.t.Fatal(err)
	}
	p.keys("clipb\r")
	p.sees("#preview", markupName)
	p.keys(kb.ArrowDown)
	p.until(`preview.querySelector("img")?.naturalWidth == 256`)
	p.shoot("launcher-clips")
	if title := evaluate[string](p.browser, "document.title"); title != "ax" {
		p.t.Errorf("a text ran as a script: the title is %q", title)
	}
}

func (p *launcherPage) testLooks() {
	for _, name := range []string{"Q4 report.pptx", "Contracts", "Reports"} {
		_ = p.l.Launch(finder.PathItem(p.home.Path("Documents/"+name), !strings.Contains(name, ".")))
	}
	_ = p.l.LaunchApp("Mail")
	p.reopen()
	var backgrounds []string
	for _, name := range config.Themes() {
		p.configure("theme: " + name)
		p.until(fmt.Sprintf(`document.documentElement.dataset.theme == %q && document.querySelectorAll(".chip").length == 8`, name))
		backgrounds = append(backgrounds, evaluate[string](p.browser, `getComputedStyle(document.body).backgroundColor`))
		if colours := evaluate[int](p.browser, `new Set([...chips.children].map(chip => getComputedStyle(chip).color)).size`); colours != 3 {
			p.t.Errorf("in %s the chips have %d colours", name, colours)
		}
		p.shoot("launcher-theme-" + name)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(backgrounds))); len(distinct) != len(config.Themes())-1 || !strings.HasSuffix(distinct[0], "0.96)") {
		p.t.Errorf("the backgrounds are %q", backgrounds)
	}

	weather := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"current": {"temperature_2m": 3.2, "relative_humidity_2m": 40, "weather_code": 2}, "daily": {"temperature_2m_max": [6], "temperature_2m_min": [-2]}}`)
	}))
	defer weather.Close()
	var calendar bytes.Buffer
	for hours, title := range map[time.Duration]string{2: "Team meeting", 26: "Budget review", 50: "Visit to Busan"} {
		fmt.Fprintf(&calendar, "BEGIN:VEVENT\r\nUID:%s\r\nDTSTART:%s\r\nSUMMARY:%[1]s\r\nEND:VEVENT\r\n", title, time.Now().Add(hours*time.Hour).UTC().Format("20060102T150000Z"))
	}
	p.home.Write("work.ics", "BEGIN:VCALENDAR\r\nVERSION:2.0\r\n"+calendar.String()+"END:VCALENDAR\r\n")
	p.configure("theme: dark, language: ko, widgets: [performance, pomodoro, note, weather, calendar, battery], calendars: [~/work.ics], weather: {place: '37.57, 126.98', server: '" + weather.URL + "'}")
	p.reopen()
	for _, text := range []string{"CPU", "구름 조금", "Budget review"} {
		p.sees(".widget", text)
	}
	p.click("[data-name=note] button", "추가")
	p.sees("#title", "빠른 메모")
	p.keys("Call the printer\r")
	p.until(`!box.value`)
	p.keys(kb.Escape)
	p.click("[data-name=pomodoro] button", "시작")
	p.sees(".widget", "24:5")
	p.sees(".widget", "Call the printer")
	if os.Getenv("AX_E2E_SHOTS") != "" {
		browse(p.browser, "scale", chromedp.EmulateViewport(launcher.Width, launcher.Height, chromedp.EmulateScale(2)))
		p.shoot("launcher-widgets")
	}
}
