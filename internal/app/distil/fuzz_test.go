package distil_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/distil"
	"ax/internal/llm/llmtest"
)

// FuzzSave saves a chat in which anything was asked and written. The playbook must pass the checker.
func FuzzSave(f *testing.F) {
	f.Add("Sum sales.csv by region for 2026-03 into out.txt", "# March\n| Seoul | 1,736,000원 |\n| Busan | 400000 |\n")
	f.Add(`'서울' 매출을 "${{ x }}" 로: #1`, "C:\\temp\\new ${{ }} 17.2% \u2028Seoul")
	f.Add("Write \"C:\\temp\tx\"", "see d:\nfile")
	f.Fuzz(func(t *testing.T, request, content string) {
		if strings.TrimSpace(request) == "" || !utf8.ValidString(request+content) {
			t.Skip()
		}
		d := newDesk(t)
		d.write(map[string]string{"sales.csv": firstSales})
		d.replies = []llmtest.Reply{
			llmtest.Calling("data_pivot", `{"path": "sales.csv", "rows": ["region"], "values": {"amount": "sum"}}`),
			llmtest.Calling("file_write", must(value.Text(value.MapOf("path", "out.txt", "content", content)))(t)),
		}
		session := must(d.app.Open(d.dir, app.Options{Permissions: "accept-edits"}))(t)
		must(0, session.Load("do"))(t)
		report := must(session.Play(t.Context(), value.MapOf("task", request, "tab", "cowork", "profile", "balanced"), app.Audience{}))(t)
		if report.Error != nil {
			t.Skip(report.Error) // a gate did not like the content
		}
		draft := must(distil.Runs(d.app, []string{report.Run}, ""))(t)
		path := must(distil.Save(d.app, draft, ""))(t)
		must(0, must(d.app.Open(d.dir, app.Options{}))(t).Load(path))(t)
	})
}
