package loop

import (
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/tools"
)

func run(t *testing.T, name, args string) string {
	t.Helper()
	given, err := value.ParseJSON([]byte(args))
	if err != nil {
		t.Fatal(err)
	}
	result, err := tools.NewRegistry(Tools())[name].Run(t.Context(), &tools.Call{Dir: t.TempDir()}, given.(value.Map))
	if err != nil {
		t.Fatal(err)
	}
	text, _ := value.Text(result)
	return text
}

func TestTrackPlan(t *testing.T) {
	const read, write = `{"name":"file_read","arguments":{"path":"in/a.csv"}}`, `{"name":"xlsx_create","arguments":{"path":"b.xlsx"}}`
	for args, want := range map[string]string{
		`{"text":"Plan:\n1. **Read** a.csv\n   1. detail\n2) Save b.xlsx\n","calls":[` + read + `]}`: `[{"text":"Read a.csv","done":true},{"text":"Save b.xlsx"}]`,
		`{"text":"1단계: 표를 읽는다\n2단계: 보고서 작성","calls":[` + write + `]}`:                                `[{"text":"표를 읽는다"},{"text":"보고서 작성","done":true}]`,
		`{"steps":[{"text":"Read a.csv","done":true},{"text":"Fix a.csv"}],"calls":[` + read + `]}`:  `[{"text":"Read a.csv","done":true},{"text":"Fix a.csv"}]`,
		`{"text":"` + "```" + `\n1. code\n2. code\n` + "```" + `\n2026. 3. 1. is a date"}`:           `[]`,
	} {
		if got := run(t, "track_plan", args); got != `{"steps":`+want+`}` {
			t.Errorf("%s\n got %s\nwant %s", args, got, want)
		}
	}
}

func TestPromisedFiles(t *testing.T) {
	for task, want := range map[string]string{
		"Write out/report.docx, a summary of sales.csv":         "out/report.docx",
		"Read a.txt and save its first line to first.txt.":      "first.txt",
		"Create a file named 'x.json'. Then make y.md too":      "x.json y.md",
		"sales.csv를 읽고 합계를 out/합계.xlsx로 저장해 줘":                  "out/합계.xlsx",
		"If a test fails, write failures.txt":                   "",
		"Write errors.log if anything is wrong":                 "",
		"Do not create tmp.txt. Delete old.txt":                 "",
		"Write a script that saves its results to results.csv.": "",
		"오류가 있으면 errors.txt에 저장해":                               "",
	} {
		quoted, _ := value.AppendJSON(nil, task)
		list, _ := value.Text(value.From(strings.Fields(want)))
		if got := run(t, "promised_files", `{"task":`+string(quoted)+`}`); !strings.HasPrefix(got, `{"missing":`+list+`,`) {
			t.Errorf("%s: %s", task, got)
		}
	}
}

func FuzzNumberedSteps(f *testing.F) {
	f.Add("1. a\n2. b\nWrite c.txt")
	f.Fuzz(func(t *testing.T, text string) {
		if len(numberedSteps(text)) > mostSteps {
			t.Error("too many steps")
		}
		for _, name := range promised(text) {
			if !strings.Contains(text, name) {
				t.Errorf("%q is not in the task", name)
			}
		}
	})
}
