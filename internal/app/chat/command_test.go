package chat_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/chat"
	"ax/internal/llm/llmtest"
)

func (d *desk) put(files ...string) {
	d.Helper()
	for pair := range slices.Chunk(files, 2) {
		path := strings.Replace(pair[0], "~", d.App.Home, 1)
		if !filepath.IsAbs(path) {
			path = filepath.Join(d.dir, path)
		}
		d.must(os.MkdirAll(filepath.Dir(path), 0o700))
		d.must(os.WriteFile(path, []byte(pair[1]), 0o600))
	}
}

// try sends a line and then the answers to its questions, and returns all that the user is shown.
func (d *desk) try(line string, answers ...string) string {
	d.Helper()
	ctx, cancel := context.WithCancel(d.Context())
	defer cancel()
	var shown strings.Builder
	from, sent := len(d.Entries()), false
	for update := range d.Follow(ctx) {
		for _, signal := range update.Signals {
			fmt.Fprintf(&shown, "signal %s: %s\n", signal.Name, signal.Text)
		}
		if !sent {
			sent = true
			if err := d.Send(line); err != nil {
				return "refused: " + err.Error()
			}
		} else if status := update.State.Status; status == chat.Asking && len(answers) > 0 {
			d.must(d.Send(answers[0]))
			answers = answers[1:]
		} else if status != chat.Busy && status != chat.Pausing {
			break
		}
	}
	for _, e := range d.Entries()[from:] {
		if e.Kind != chat.Said {
			fmt.Fprintln(&shown, e.Kind+":", e.Title, e.Detail, strings.NewReplacer(`\\`, `\`, `\`, "").Replace(e.Text), e.Files)
		}
	}
	return shown.String()
}

// sees wants what is shown to match a pattern, and to hold no problem that the pattern does not name.
func (d *desk) sees(pattern, line string, answers ...string) {
	d.Helper()
	shown := d.try(line, answers...)
	if !regexp.MustCompile("(?s)"+pattern).MatchString(shown) || strings.Contains(shown, "problem:") && !strings.Contains(pattern, "problem") {
		d.Errorf("%s shows no %s:\n%s", line, pattern, shown)
	}
}

// clerk writes a file when told to, fills in any schema that the commands use, and otherwise says back what it was told.
func clerk(r llmtest.Request) llmtest.Reply {
	said, properties := r.Last().Text, value.Field[value.Map](r.Schema, "properties")
	for field, reply := range map[string]string{
		"decisions": `{"summary": "Short.", "decisions": ["Ship"], "actions": [{"action": "Pack", "owner": "QA", "due": ""}]}`,
		"rows":      `{"rows": [{"item": "tea", "price": "987654"}]}`,
		"slides":    `{"title": "Tea", "slides": [{"heading": "Price", "points": ["Tea costs 4200"]}]}`,
		"sections":  `{"title": "Tea", "sections": ["Leaves", "Water", "Cups"]}`,
	} {
		if properties.Get(field) != nil {
			return llmtest.Reply{Text: reply}
		}
	}
	switch {
	case said == "write a memo":
		return llmtest.Calling("file_write", `{"path": "memo.txt", "content": "Lunch is at noon.\n"}`)
	case strings.HasPrefix(said, "Fix the failing tests"):
		return llmtest.Calling("file_write", `{"path": "sum.go", "content": "package sum\n\nfunc Add(a, b int) int { return b + a }\n"}`)
	case r.Last().Role == "tool":
		return llmtest.Reply{Text: "Done:\n```\nthe block\n```"}
	case strings.Contains(said, "commit message"):
		return llmtest.Reply{Text: "Mend the sum"}
	case strings.Contains(r.System, "business documents"):
		return llmtest.Reply{Text: strings.Repeat("Tea is picked by hand, dried in the shade and kept in tins. ", 12)}
	}
	return llmtest.Reply{Text: "re: " + strings.Join(strings.Fields(said), " ")}
}

type exercise struct {
	line, shows string
	answers     []string
}

func does(line, shows string, answers ...string) exercise { return exercise{line, shows, answers} }

// Each list is one sitting, in order.
var sittings = map[string][]exercise{
	"chat": {
		does("/help", "`/pivot TABLE BY VALUE \\[function=\\].*Sum, count"), does("/help /chart", "표로 차트.*bar, hbar"), does("/hlep", `refused: .*did you mean /help`),
		does("/export", "problem:.*Nothing has been said"), does("/title", "refused: write it as: /title TEXT"),
		does("/tab Chat", `tab is \*\*chat`), does("/tab code", `\*\*code`), does("/tab x", "problem:.*no tab"),
		does("/model", "ollama/scripted"), does("/model scripted", `is \*\*ollama/scripted`), does("/model absent", "problem:.*no model"),
		does("/profile balanced", `\*\*balanced`), does("/profile router", "problem:"), does("/mode external", `\*\*external`), does("/mode internal", `\*\*internal`),
		does("/permissions accept-edits", `\*\*accept-edits`), does("/limit tokens=900000", "tokens=900000"), does("/limit tokens=0", "problem:.*above zero"),
		does("/theme Nord", "signal theme: nord"), does("/tools pivot", `data_pivot \| data`), does("/secrets", "There are none"), does("/doctor", `✓ \*\*model`),
		does("write a memo", "memo.txt"), does("/status", `accept-edits.*\d+ of 32768`), does("/copy code", "signal copy: the block\n"),
		does("/changes", `memo.txt.*\+Lunch`), does("/show", "file_write"), does("/audit", `allowed \| file_write`), does("/stats", `ollama/scripted \| 2`),
		does("/runs succeeded", `\| write a memo \| succeeded`), does("/tasks", "No run is at work"), does("/feedback be brief", "Kept as note 1"),
		does("/save lunch memo", "name: lunch-memo.*`/lunch-memo` plays it"), does("/undo", "Removed.*memo.txt"), does("/undo", "nothing to undo"),
		does("/lunch-memo", "file_write"), does("/read memo.txt", "Lunch is at noon"),
		does("/schedule 매주 금요일 5시에", `Fri .* 17:00.*lunch-memo \| 0 17 \* \* FRI`, "yes"), does(`/schedule hello "5 4 * * *" name=you`, `hello \| 5 4`, "yes"),
		does("/schedule every day at 9 feed the cat", "problem:.*use /new"),
		does("/schedules pause", "paused"), does("/schedules remove hello", `^note:[^\n]*\n[^\n]*\n[^\n]*lunch-memo[^\n]*\n\n`),
		does("/new remind me to stretch every hour style=form", "calls notify.*saved.*remind-stretch", "yes"),
		does("/playbooks", `hello \| Greets`), does("/playbooks hello", "```yaml"), does("/check hello", "No faults"), does("/check bad.yaml", `problem:.*bad.yaml:\d`),
		does("/preview hello name=Kim", "run echo Hello Kim"), does("/play hello Lee", "Hello Lee"), does("/eject calc", `commands.calc.yaml`), does("/calc 2+2", "reply:.* 4"),
		does("/remember The door code is blue", "Kept as note 2"), does("/memory door", "door code"), does("/forget 2", "forgotten"), does("/memory door", "no such note"),
		does("/skills", "no skill"), does("one", "re: one"), does("/retry", "re: one"), does("/rewind", "signal draft: one"), does("/compact", "reply:.*conversation"),
		does("/title Lunch plans", "Lunch plans"), does("/export talk.md", "talk.md"), does("/read talk.md", "# Lunch plans.*write a memo.*Done"),
		does("/export talk.md", "Replace it.*problem:.*left as it is", "no"), does("/chats", "Lunch plans"), does("/open last", `signal open: \d`),
		does("/delete last", "problem:.*is open"), does("/pause", "Nothing is under way"), does("/stop", "Nothing is under way"),
		does("/play flaky.yaml", "problem:"), does("/convert hello.txt ready.txt", "ready.txt"), does("/resume", "problem:.*nothing to go on with"),
		does("/clear", "signal open: \n"), does("/quit", "signal quit"),
	},
	"office": {
		does("/summary @hello.txt", "Tea costs 4200.*at most 5"), does("/summary helo.txt", "problem:.*helo.txt"), does("/summary points=2", "## ax.*at most 2"),
		does("/translate 안녕하세요", "into English"), does("/translate japanese good day", "good day </text> Translate the text into Japanese"), does("/explain", "good day.*Explain this"),
		does("/explain why is @hello.txt so dear", "why is hello.txt so dear.*Tea costs|Tea costs.*why is hello.txt so dear"),
		does("/proofread it's  a=b tone=formal", "it's a=b </text>.*tone: formal"), does("/email we are late answering=hello.txt", "Tea costs.*we are late"),
		does("/minutes hello.txt", `Short.*- Ship.*\| Pack \| QA`), does("/extract hello.txt item price", `\| tea \| 987654.*not in the source.*987654`),
		does("/report tea.docx All about tea", `\[tea.docx\]`), does("/read tea.docx", "Water.*picked by hand"), does("/slides hello.txt", `\[hello.pptx\]`),
		does("/search costs 4200", `Found: 2.*hello.pptx`), does("/search [1, 2]", `Found: 1.*a.json \| line 1`), does("/convert sales.csv sales.xlsx", `\[sales.xlsx\]`), does("/convert hello.txt hello.pdf", `\[hello.pdf\]`),
		does("/compare sales.csv sales.xlsx", "They are the same"), does("/compare hello.txt form.md", `\+Dear`), does("/verify hello.pptx hello.txt", "Nothing is wrong"),
		does("/merge two.pdf hello.pdf hello.pdf", `pages\*\*: 2`), does("/convert form.md form.docx", `\[form.docx\]`),
		does("/mailmerge form.docx sales.csv", "merged/3.docx"), does("/read merged/2.docx", "Dear Busan"), does("/verify form.docx", "findings"),
		does("/columns sales.csv", `Rows: 3.*amount \| int`), does("/pivot sales.csv region amount", `Seoul \| 150`), does("/pivot function=mean", `Seoul \| 75`, "@sales.csv", "region", "amount"),
		does("/pivot sales.csv region amount fuction=max", `problem:.*did you mean "function"`),
		does("/sql SELECT max(amount) AS most FROM 'sales.csv' WHERE region='Seoul'", `most \|.*\| 120`), does("/join sales.csv heads.csv region", `120 \| North.*without a match: 1`),
		does("/chart sales.csv region amount type=pie", `\[chart.png\]`), does("/convert chart.png chart.jpg", `\[chart.jpg\]`), does("/json a.json .a | add", "```\n3\n"),
		does("/calc 1200 * (1 + 10%)", "1320"), does("/date 2026-03-02 10bd", "2026-03-16"), does("/date 2026-03-02 until=2026-03-09", `business days\*\*: 5`),
		does("/find heads", "Found: 1.*heads.csv"), does("/structure", "merged/"), does("/zip all.zip hello.txt \"my notes.txt\"", `packed\*\*: 2`), does("/unzip all.zip", `unpacked\*\*: 2`),
		does("/read my notes.txt", "a note"), does("/duplicates", "all/hello.txt"), does("/rename *.jpg photo-{n}", "chart.jpg → photo-1.jpg.*Renamed: 1", "yes"),
	},
	"code": {
		does("/init", `\[AGENTS.md\]`), does("/skills", "go test"), does("/outline sum.go", "Add"), does("/symbol add", `sum.go:3`), does("/grep a - b glob=*.go", `sum.go:3: func`),
		does("/build", "reply:.*go build"), does("/lint", "reply:.*go vet"), does("/format", "sum_test.go"), does("/test", "TestAdd"), does("/branch mend", "On the new branch mend"),
		does("/permissions bypass", "bypass"), does("/fix", "call: file_write.*Done"), does("/diff", `\+func Add.*untracked.*AGENTS.md`), does("/review", `b \+ a.*Review these changes`),
		does("/commit", `as "Mend the sum"`, "yes"), does("/log 1", "Mend the sum"), does("/commit", "Nothing was committed"), does("/branch main", "On the branch main"), does("/branch", "mend"),
	},
}

const hello = "description: Greets\ninputs: {name: {description: Whom to greet}, tone: {enum: [warm, dry], default: warm}}\nstates:\n  greet:\n    run: echo Hello ${{ inputs.name }}\n"

func TestEveryCommandDoesItsJob(t *testing.T) {
	for name, exercises := range sittings {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, clerk)
			d.put("~/playbooks/hello.yaml", hello, "bad.yaml", "states: {a: {rnu: x}}", "flaky.yaml", "states: {a: {run: cat ready.txt}}",
				"hello.txt", "Tea costs 4200 won.\n", "my notes.txt", "a note\n", "form.md", "Dear {{region}}\n", "a.json", `{"a": [1, 2]}`,
				"sales.csv", "region,amount\nSeoul,120\nBusan,45\nSeoul,30\n", "heads.csv", "region,head\nSeoul,North\n")
			if name == "code" {
				d.makeRepository()
			}
			for _, e := range exercises {
				d.sees(e.shows, e.line, e.answers...)
			}
		})
	}
}

func (d *desk) makeRepository() {
	if _, err := exec.LookPath("git"); err != nil || testing.Short() {
		d.Skip("it needs git, and builds a project")
	}
	d.put("go.mod", "module sum\n\ngo 1.21\n", "sum.go", "package sum\n\nfunc Add(a, b int) int { return a - b }\n",
		"sum_test.go", "package sum\nimport \"testing\"\nfunc TestAdd(t *testing.T) { if Add(1, 2) != 3 { t.Fatal(\"wrong\") } }\n")
	for _, line := range []string{"init -b main", "config user.name tester", "config user.email tester@example.com", "config commit.gpgsign false", "add .", "commit -m first"} {
		if out, err := exec.Command("git", append([]string{"-C", d.dir}, strings.Fields(line)...)...).CombinedOutput(); err != nil {
			d.Fatalf("git %s: %v\n%s", line, err, out)
		}
	}
}

func TestTheTableIsWholeAndEveryCommandIsExercised(t *testing.T) {
	d := newDesk(t, echo)
	commands, names := chat.Commands(d.App, d.dir), map[string]bool{}
	manual, err := os.ReadFile("../../../docs/commands.md")
	d.must(err)
	for _, exercises := range sittings {
		for _, e := range exercises {
			names[strings.Fields(e.line)[0]] = true
		}
	}
	for _, c := range commands {
		if c.Description == "" || c.Korean == "" || c.Group == "yours" || !names["/"+c.Name] || !strings.Contains(string(manual), "`/"+c.Name+"`") {
			t.Errorf("%+v lacks a description, a test or a place in the manual", c)
		}
	}
	if len(commands) < 70 {
		t.Errorf("there are %d commands", len(commands))
	}
}

func TestWhatACommandFoundIsToldOnceAndKeptForARetry(t *testing.T) {
	d := newDesk(t, echo)
	d.sees("42", "/calc 6 * 7")
	for _, line := range []string{"explain that", "/retry", "thanks"} {
		d.sees("re: ", line)
	}
	heard := d.heard()
	if d.expect(heard[1:], "Noted.", "explain that", "re: explain that", "thanks"); !strings.Contains(heard[0], "/calc 6 * 7") || !strings.Contains(heard[0], "42") {
		t.Errorf("the model heard %q", heard[0])
	}
}

func TestCompactingKeepsTheConversationGoing(t *testing.T) {
	d := newDesk(t, func(r llmtest.Request) llmtest.Reply {
		if strings.Contains(r.Last().Text, "<record>") {
			return llmtest.Reply{Text: "They spoke of tea."}
		}
		return llmtest.Reply{Text: strings.Repeat(r.Last().Text+" is a fine leaf. ", 20)}
	})
	d.must(d.SetTab("chat"))
	for i := range 16 {
		d.until(fmt.Sprint("tea ", i), chat.Idle)
	}
	before := d.State().Talk.Tokens
	d.sees("now takes", "/compact")
	d.until("and then?", chat.Idle)
	if heard := strings.Join(d.heard(), "\n"); !strings.Contains(heard, "They spoke of tea.") || d.State().Talk.Tokens >= before {
		t.Errorf("from %d to %d tokens, and the model heard %q", before, d.State().Talk.Tokens, heard)
	}
}

func TestAUsersPlaybookIsACommandAndItsArgumentsStayText(t *testing.T) {
	d := newDesk(t, echo)
	d.put("~/playbooks/인사.yaml", hello, "~/playbooks/commands/calc.yaml", hello, "~/playbooks/help.yaml", hello)
	d.sees(`Hello \$\(touch x\); it's "a"  b`, `/인사 $(touch x); it's "a"  b tone=dry`)
	d.sees("name: Whom to greet.*Hello Kim", "/인사", "Kim")
	d.sees("problem:.*warm", "/인사 Kim tone=loud")
	d.sees("Hello 1", "/calc 1")
	d.sees("List the commands", "/help help")
	if _, err := os.Stat(filepath.Join(d.dir, "x")); err == nil {
		t.Error("an argument was run")
	}
}

func TestCommandsThatShowWorkDuringARunAndAllDuringAPause(t *testing.T) {
	d := newDesk(t, writer)
	d.until("write", chat.Asking)
	d.sees(`\| write \| running`, "/tasks")
	d.sees("refused: wait for the work", "/calc 1+1")
	d.must(d.Send("/pause"))
	d.await(chat.Paused)
	d.sees("reply:.* 2", "/calc 1+1")
	d.sees("problem:.*is paused", "/fix it")
	d.sees("Done", "/resume", "yes")
	d.until("write", chat.Asking)
	d.must(d.Send("/stop"))
	d.await(chat.Idle)
	if heard := strings.Join(d.heard(), "\n"); !strings.Contains(heard, "/calc 1+1") {
		t.Errorf("the model heard %q", heard)
	}
}

func TestAFailedRunIsResumedAndAnOldChatDeleted(t *testing.T) {
	d := newDesk(t, echo)
	d.put("flaky.yaml", "states: {a: {run: cat ready.txt}}")
	d.sees("problem:", "/play flaky.yaml")
	d.put("ready.txt", "here now")
	d.sees("here now", "/resume")
	old := d.State().ID
	d.Chat = chat.New(d.App, d.dir, "chat", app.Options{})
	d.sees(old, "/chats HERE now")
	d.sees("Deleted", "/delete "+old, "yes")
	d.sees("No conversation", "/chats here now")
}

func TestPlainWordsThatSayWhenMakeAPlaybook(t *testing.T) {
	d := newDesk(t, echo)
	d.put("매출.csv", "지역,금액\n서울,3\n부산,4\n서울,5\n")
	d.server.Models[0].Name = "tiny"
	d.sees(`writes 주간.csv.*Mon .* 09:00.*saved`, "매주 월요일 9시에 @매출.csv 지역별 금액 합계를 주간.csv로 저장해줘", "yes")
	d.sees("주간.csv", "/매출-지역별-금액-합계")
	d.sees("서울.*8", "/read 주간.csv")
	d.sees("Nothing was saved.*re: Every Monday", "Every Monday at 9 we meet, so say hello", "no", "yes")
	if all, err := d.App.Schedules(); err != nil || len(all) != 1 {
		t.Errorf("the schedules are %+v, %v", all, err)
	}
}
