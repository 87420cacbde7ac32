//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"ax/internal/llm/llmtest"
)

// newTerminalDesk is a desk with one of the programs that e2e/terminal.sh installed.
func newTerminalDesk(t *testing.T, variable string) (d desk, program string) {
	d = desk{T: t, ax: builtAx(t), dir: t.TempDir(), home: t.TempDir()}
	if program = os.Getenv(variable); program == "" {
		t.Fatal(`first run: eval "$(e2e/terminal.sh)"`)
	}
	t.Setenv("LC_ALL", "C.UTF-8")
	return d, program
}

// pane is a shell in a tmux server of the test's own.
type pane struct {
	desk
	tmux []string
}

func newPane(d desk, tmux string) pane {
	p := pane{d, []string{tmux, "-u", "-f", os.DevNull, "-S", filepath.Join(d.home, "tmux")}}
	p.do("new-session", "-d", "-x", "100", "-y", "30", "env PS1='shell$ ' sh")
	d.Cleanup(func() { _ = exec.Command(tmux, append(p.tmux[1:], "kill-server")...).Run() })
	return p
}

func (p pane) do(args ...string) string {
	p.Helper()
	out, err := p.command(append(p.tmux, args...)...).CombinedOutput()
	if err != nil {
		p.Fatalf("tmux %v: %v: %s", args, err, out)
	}
	return string(out)
}

// until waits for what a tmux command prints to hold a text.
func (p pane) until(text string, args ...string) (shown string) {
	p.Helper()
	for deadline := time.Now().Add(30 * time.Second); !strings.Contains(shown, text); time.Sleep(50 * time.Millisecond) {
		if shown = p.do(args...); time.Now().After(deadline) {
			p.Fatalf("no %q in:\n%s", text, shown)
		}
	}
	return shown
}

// sees looks at the screen and the scrollback.
func (p pane) sees(text string) string {
	p.Helper()
	return p.until(text, "capture-pane", "-p", "-J", "-S", "-")
}

func (p pane) enter(line string) {
	p.Helper()
	p.do("send-keys", "-l", line)
	p.sees(" " + line)
	p.do("send-keys", "Enter")
}

func TestAChatBecomesAPlaybook(t *testing.T) {
	d, tmux := newTerminalDesk(t, "AX_E2E_TMUX")
	replies := []llmtest.Reply{
		llmtest.Calling("table_read", `{"path":"매출.csv"}`),
		llmtest.Calling("data_pivot", `{"path":"매출.csv","rows":["지역"],"values":{"금액":"sum"}}`),
		llmtest.Calling("xlsx_create", `{"path":"합계.xlsx","rows":[{"지역":"부산","금액":70},{"지역":"서울","금액":350}]}`),
		{Text: "**합계.xlsx**를 만들었습니다.\n\n| 지역 | 금액 |\n|---|--:|\n| 부산 | 70 |\n| 서울 | 350 |"},
	}
	server := llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
		if !slices.Contains(r.Tools, "xlsx_create") { // the gate's reviewer, which may only read
			return llmtest.Reply{Text: `{"passed":true,"findings":[]}`}
		}
		turn := 0
		for _, message := range r.Messages {
			if message.Role == "tool" {
				turn++
			}
		}
		return replies[min(turn, len(replies)-1)]
	})
	t.Setenv("OLLAMA_HOST", server.URL)
	d.put("매출.csv", "지역,금액\n부산,70\n서울,100\n서울,250\n")
	p := newPane(d, tmux)
	p.sees("shell$")
	p.enter(d.ax + " chat")
	p.sees("[Cowork]")

	p.do("send-keys", "-l", "한글😀")
	p.until("8\n", "display-message", "-p", "#{cursor_x}")
	p.do("send-keys", "BSpace", "BSpace", "BSpace")
	p.enter("매출.csv의 금액을 지역별로 합쳐서 합계.xlsx로 만들어 줘")
	p.sees("Allow xlsx_create")
	p.sees("Choose, then enter")
	p.enter("1")
	p.sees("│ 서울 │  350 │")
	p.sees("gate  document passed")
	p.sees("wrote 합계.xlsx")

	p.do("resize-window", "-x", "70", "-y", "20")
	p.until("\n"+strings.Repeat("─", 69)+"\n>", "capture-pane", "-p")
	p.enter("/save totals")
	if all := p.sees("Saved as"); strings.Count(all, "[Cowork]") != 1 || strings.Count(all, "│ 서울 │  350 │") != 1 {
		t.Errorf("the scrollback has a part twice:\n%s", all)
	}
	p.do("send-keys", "C-d")
	p.sees("ax chat --resume")

	calls := len(server.Requests())
	d.put("매출.csv", "지역,금액\n대구,5\n부산,1000\n서울,20\n부산,234\n")
	p.enter(d.ax + " play totals")
	p.sees("Succeeded in")
	if more := len(server.Requests()) - calls; more != 0 {
		t.Errorf("the playbook made %d model calls", more)
	}
	book, err := excelize.OpenFile(filepath.Join(d.dir, "합계.xlsx"))
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	rows, err := book.GetRows(book.GetSheetName(0), excelize.Options{RawCellValue: true})
	if want := [][]string{{"지역", "금액"}, {"대구", "5"}, {"부산", "1234"}, {"서울", "20"}}; err != nil || !reflect.DeepEqual(rows, want) {
		t.Errorf("the workbook has %v (%v), want %v", rows, err, want)
	}
}

func TestNeovimGetsAFaultAtItsColumn(t *testing.T) {
	d, nvim := newTerminalDesk(t, "AX_E2E_NVIM")
	client, err := filepath.Abs("testdata/lsp_client.lua")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("AX", d.ax)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	d.put("주간 보고.yaml", "inputs:\r\n  month: {type: int, description: 보고할 달}\r\nstates:\r\n  first:\r\n    value: 1\r\n")
	d.expect(0, []string{nvim, "--headless", "--clean", "-n", "주간 보고.yaml", "-c", "luafile " + client, "-c", "quitall!"},
		`line 7 marks [mnth] inputs has no field "mnth"`, "안녕하세요 😀 ${{ inputs.month }} 끝", "보고할 달", "clean true")
}
