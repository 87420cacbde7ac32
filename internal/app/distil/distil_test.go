package distil_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ax/dsl/source"
	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
	"ax/internal/app/distil"
	"ax/internal/llm/llmtest"
)

const (
	firstSales = "region,quantity,amount\nBusan,5,400000\nSeoul,2,1280000\nDaegu,9,190000\nSeoul,1,456000\n"
	laterSales = "region,quantity,amount\nJeju,1,9000000\nBusan,2,1000\nUlsan|East,4,50000\nAnyang,3,700000\n"
)

type chatCase struct {
	Name     string              `json:"name"`
	Tab      string              `json:"tab,omitempty"`
	Playbook string              `json:"playbook,omitempty"`
	Files    map[string]string   `json:"files,omitempty"`
	Changed  map[string]string   `json:"changed,omitempty"` // an empty file is removed
	Chat     []any               `json:"chat"`
	OnlyLast bool                `json:"only_last,omitempty"` // of the runs is saved
	Forget   bool                `json:"forget,omitempty"`    // the first run is removed
	Unplayed bool                `json:"unplayed,omitempty"`
	Has      []string            `json:"has,omitempty"`
	Lacks    []string            `json:"lacks,omitempty"`
	Needs    string              `json:"needs,omitempty"`
	Reply    string              `json:"reply,omitempty"`
	Inputs   value.Map           `json:"inputs,omitzero"`
	Then     map[string][]string `json:"then,omitempty"`
}

// desk is a user's home and folder, with a scripted model.
type desk struct {
	testing.TB
	app     *app.App
	dir     string
	server  *llmtest.Server
	mutex   sync.Mutex
	replies []llmtest.Reply
	script  []llmtest.Reply // of the last message
	follows string
}

func newDesk(t testing.TB) *desk {
	d := &desk{TB: t, dir: t.TempDir()}
	d.server = llmtest.New(t, func(r llmtest.Request) llmtest.Reply {
		d.mutex.Lock()
		defer d.mutex.Unlock()
		if strings.Contains(r.System, "You review") {
			return llmtest.Reply{Text: `{"passed": true, "findings": []}`}
		} else if len(d.replies) == 0 {
			return llmtest.Reply{Text: "Done."}
		}
		reply := d.replies[0]
		d.replies = d.replies[1:]
		return reply
	})
	t.Setenv("AX_HOME", t.TempDir())
	t.Setenv("OLLAMA_HOST", d.server.URL)
	d.app = must(app.New())(t)
	t.Cleanup(func() { _ = d.app.Close() })
	return d
}

func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
		return v
	}
}

func (d *desk) write(files map[string]string) {
	for name, content := range files {
		path := filepath.Join(d.dir, name)
		err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
		if content == "" {
			err = os.Remove(path)
		}
		must(0, err)(d)
	}
}

func (d *desk) play(ref string, inputs value.Map, options app.Options) app.Report {
	d.Helper()
	session := must(d.app.Open(d.dir, options))(d)
	session.Origin.Follows = d.follows
	must(0, session.Load(ref))(d)
	report := must(session.Play(d.Context(), inputs, app.Audience{}))(d)
	if report.Status != engine.Succeeded {
		d.Fatalf("%s %s: %v %v", ref, report.Status, report.Error, report.Waits)
	}
	return report
}

func (d *desk) read(name string) string {
	session := must(d.app.Open(d.dir, app.Options{}))(d)
	result := must(session.CallTool(d.Context(), "document_read", value.MapOf("path", name)))(d)
	return strings.ReplaceAll(value.Field[string](result.(value.Map), "text"), "\r", "")
}

// chat plays each message, and returns the runs.
func (d *desk) chat(c chatCase) (runs []string) {
	var conversation any
	for i, entry := range c.Chat {
		request, isRequest := entry.(string)
		if !isRequest {
			continue
		}
		for _, next := range c.Chat[i+1:] {
			step, isStep := next.(value.Map)
			if !isStep {
				break
			}
			text, _ := value.Text(step.Values()[0])
			if name := step.Keys()[0]; name == "answer" {
				d.replies = append(d.replies, llmtest.Reply{Text: text})
			} else {
				d.replies = append(d.replies, llmtest.Calling(name, text))
			}
		}
		d.script = d.replies
		ref, inputs := "do", value.MapOf("task", request, "tab", cmp.Or(c.Tab, "cowork"), "profile", "balanced")
		if c.Playbook != "" {
			ref, inputs = "own.yaml", value.Map{}
			d.write(map[string]string{ref: c.Playbook})
		}
		if d.follows != "" {
			inputs = inputs.With("conversation", conversation)
		}
		report := d.play(ref, inputs, app.Options{Permissions: "bypass", Mode: "external"})
		outputs, _ := report.Outputs.(value.Map)
		runs, d.follows, conversation = append(runs, report.Run), report.Run, outputs.Get("conversation")
	}
	return runs
}

func (d *desk) check(c chatCase) {
	d.write(map[string]string{"sales.csv": firstSales})
	d.write(c.Files)
	runs := d.chat(c)
	if c.Forget {
		must(0, os.RemoveAll(filepath.Join(d.app.Home, "runs", runs[0])))(d)
	}
	if c.OnlyLast {
		runs = runs[len(runs)-1:]
	}
	draft := must(distil.Runs(d.app, runs, ""))(d)
	text := draft.YAML + strings.Join(draft.Notes, "\n")
	d.Log("\n" + text)
	for _, part := range c.Has {
		if !strings.Contains(text, part) {
			d.Errorf("the playbook lacks %q", part)
		}
	}
	for _, part := range c.Lacks {
		if strings.Contains(draft.YAML, part) {
			d.Errorf("the playbook has %q", part)
		}
	}
	for _, action := range []string{"llm", "agent"} {
		if has := strings.Contains(draft.YAML, " "+action+": "); has != (c.Needs == action) {
			d.Fatalf("has an %s state: %v", action, has)
		}
	}
	if says := strings.Contains(text, " needs a model: "); says != (c.Needs != "") {
		d.Errorf("the notes say that a step needs a model: %v", says)
	}
	path := must(distil.Save(d.app, draft, ""))(d)
	if c.Unplayed {
		return
	}
	d.write(map[string]string{"sales.csv": laterSales})
	d.write(c.Changed)
	before := len(d.server.Requests())
	d.replies = []llmtest.Reply{{Text: cmp.Or(c.Reply, "Done.")}}
	if c.Needs == "agent" { // the same calls must get through with nobody to ask
		if d.replies = d.script; c.Playbook == "" && !c.OnlyLast {
			d.write(c.Files)
			d.play(path, c.Inputs, app.Options{})
		}
		return
	}
	report := d.play(path, c.Inputs, app.Options{})
	requests := d.server.Requests()[before:]
	if c.Needs == "" && len(requests) > 0 || c.Needs == "llm" && c.Tab != "chat" && !strings.Contains(requests[0].Last().Text, "Jeju") {
		d.Errorf("the model was asked %d times, or without the new data", len(requests))
	}
	for name, parts := range c.Then {
		got, _ := value.Text(report.Outputs)
		if name != "outputs" {
			got = d.read(name)
		}
		for _, part := range parts {
			if !strings.Contains(got, part) {
				d.Errorf("%s lacks %q:\n%s", name, part, got)
			}
		}
	}
}

func TestSavedChatsStayRightOnNewData(t *testing.T) {
	text := strings.NewReplacer("TODAY", time.Now().Format(time.DateOnly), "LASTYEAR", fmt.Sprint(time.Now().Year()-1)).Replace(string(must(os.ReadFile("testdata/cases.yaml"))(t)))
	file := source.Parse("cases.yaml", text)
	if faults := file.Faults(); len(faults) > 0 {
		t.Fatal(faults)
	}
	var cases []chatCase
	must(0, value.Into(file.Value(file.Root, value.AnyType, "cases"), &cases))(t)
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { newDesk(t).check(c) })
	}
}

// retyped is a chat in which the model copies a pivot of n regions in some spelling of its own.
func retyped(random *rand.Rand, n int) chatCase {
	amounts := random.Perm(9000)[:n]
	csv, order := "region,amount\n", make([]int, n)
	for i, amount := range amounts {
		csv, order[i] = csv+fmt.Sprintf("R%04dx,%d\n", i, 1000*amount+1007), i
	}
	request, newFirst := "Sum amount by region in sales.csv into t.csv", "Anyang"
	if random.IntN(2) == 0 {
		request, newFirst = request+", sorted by amount descending", "Jeju"
		slices.SortFunc(order, func(a, b int) int { return amounts[b] - amounts[a] })
	}
	asLists, asText := random.IntN(2) == 0, random.IntN(2) == 0
	header := [][]any{{"region", "amount"}, {"Area", "Revenue"}}[random.IntN(2)]
	var rows []any
	if asLists {
		rows = []any{header}
	}
	for _, i := range order {
		row := []any{fmt.Sprintf("R%04dx", i), 1000*amounts[i] + 1007}
		if asText {
			row[1] = fmt.Sprint(row[1])
		}
		if asLists {
			rows = append(rows, row)
		} else {
			rows = append(rows, value.MapOf(header[0], row[0], header[1], row[1]))
		}
	}
	return chatCase{
		Files: map[string]string{"sales.csv": csv}, Lacks: []string{"R000"},
		Chat: []any{
			request, value.MapOf("data_pivot", value.MapOf("path", "sales.csv", "rows", []any{"region"}, "values", value.MapOf("amount", "sum"))),
			value.MapOf("csv_create", value.MapOf("path", "t.csv", "rows", rows)),
		},
		Then: map[string][]string{"t.csv": {fmt.Sprint(header[0], ",", header[1], "\n", newFirst), "Ulsan|East,50000"}},
	}
}

func TestAnySpellingOfRowsBecomesAReference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 12 {
		t.Run(fmt.Sprint(i), func(t *testing.T) { newDesk(t).check(retyped(random, 2+random.IntN(8))) })
	}
}

// Each way of asking for the same table saves with no model.
func TestPlainRequestsNeedNoModel(t *testing.T) {
	for _, request := range []string{
		"Could you please make me a pivot table of total amount per region from sales.csv and save it as an Excel workbook, out/t.xlsx?",
		`Read .\sales.csv, group by region, add up the amounts and write the result to out\t.xlsx with the title "Q1 figures"`,
		"I need a spreadsheet showing each region's total sales. The data is in sales.csv. Thanks!",
		"sales.csv 파일을 읽고 지역별 매출 합계를 구해서 out/t.xlsx로 저장해 주세요.",
		"sales.csv의 금액을 지역별로 합쳐서 out/t.xlsx로 만들어 줘",
		"sales.csv에서 region별 amount를 합산한 뒤 엑셀 파일로 정리해줘",
	} {
		t.Run("", func(t *testing.T) {
			newDesk(t).check(chatCase{Then: map[string][]string{"out/t.xlsx": {"Jeju"}}, Chat: []any{
				request, value.MapOf("table_read", value.MapOf("path", "sales.csv")),
				value.MapOf("data_pivot", value.MapOf("path", "sales.csv", "rows", []any{"region"}, "values", value.MapOf("amount", "sum"))),
				value.MapOf("xlsx_create", `{"path": "out/t.xlsx", "rows": [["region", "amount"], ["Busan", 400000], ["Daegu", 190000], ["Seoul", 1736000]]}`),
			}})
		})
	}
}

func BenchmarkSave(b *testing.B) {
	d := newDesk(b)
	c := retyped(rand.New(rand.NewPCG(1, 2)), 150)
	d.write(c.Files)
	runs := d.chat(c)
	for b.Loop() {
		must(distil.Runs(d.app, runs, ""))(b)
	}
}
