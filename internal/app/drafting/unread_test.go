package drafting

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ax/dsl/value"
	"ax/tools"
)

func TestTheFormOwnsUpToWhatItLeavesOut(t *testing.T) {
	call := &tools.Call{Dir: t.TempDir()}
	for _, name := range []string{"sales.csv", "경비.csv", "notes.md", "a.zip", "in/a.pdf", "문서함/a.pdf"} {
		path := filepath.Join(call.Dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	tableOf := func(columns string, rows ...[]any) []value.Map {
		names, all := strings.Fields(columns), []any{}
		for _, row := range rows {
			all = append(all, value.MapOf(names[0], row[0], names[1], row[1], names[2], row[2]))
		}
		return []value.Map{value.MapOf("columns", value.From(names), "rows", all)}
	}
	sales := tableOf("region product amount", []any{"Seoul", "Desk", 5}, []any{"Busan", "Lamp", 7}, []any{"Seoul", "Lamp", 1})
	costs := tableOf("부서 항목 금액", []any{"영업", "도서", 5}, []any{"개발", "식대", 7}, []any{"영업", "식대", 1})
	const agent = "(left to an agent)"
	for request, want := range map[string]string{
		"sum amount by region in sales.csv into a.xlsx":                           "",
		"sum amount by region and product in sales.csv, as a pie chart in a.png":  "",
		"put the rows of sales.csv where amount is more than 3 into a.csv":        "",
		"sort sales.csv by amount, largest first, into a.csv":                     "",
		"move the PDFs from in/ to done/ and notify me":                           "",
		"zip the in folder into b.zip with today's date and email it to a@b.test": "",
		"summarise notes.md politely in French into a.docx":                       "",
		"remind me to water the plants":                                           "",
		"경비.csv의 부서별 금액 합계를 주간.xlsx로 만들어줘":                                        "",
		"경비.csv에서 금액이 5만원 이상인 행만 골라서 a.csv로 저장해 주세요":                              "",
		"경비.csv를 금액이 큰 순으로 정렬해서 a.xlsx로 저장해줘":                                     "",
		"문서함 폴더의 pdf 파일을 보관 폴더로 옮겨줘":                                              "",
		"a.zip 압축을 풀어줘":                                                           "",
		"물 마시라고 알려줘":                                                              "",

		"sum amount by region in sales.csv into a.xlsx and email it to the team": "email team",
		"sum amount by region in sales.csv for March into a.xlsx":                "March",
		"sum amount by region in sales.csv as a percentage":                      "percentage",
		"count the distinct products per region in sales.csv":                    "distinct products",
		"sort sales.csv by region and then amount into a.csv":                    "amount",
		"the row with the highest amount in sales.csv":                           agent,
		"zip the in folder into b.zip with a password":                           "password",
		"copy *.pdf and *.docx to done/":                                         "docx",
		"copy the unsigned PDFs from in/ to done/":                               "unsigned",
		"summarise notes.md into a.docx and print it":                            "print",
		"경비.csv의 부서별 금액 합계를 a.xlsx로 만들고 팀장님께 보내줘":                                "팀장님께 보내줘",
		"경비.csv에서 부서와 항목별 금액 합계를 구해줘":                                            "부서와",
		"경비.csv의 상반기 부서별 금액 합계":                                                  "상반기",
		"경비.csv의 부서별 금액 평균을 반올림해서 a.csv로":                                        "반올림해서",
		"경비.csv에서 금액이 가장 큰 행":                                                    agent,
		"문서함 폴더를 암호 걸어서 b.zip으로 압축해줘":                                            "암호 걸어서",
		"문서함 폴더에서 최신 파일만 보관 폴더로 복사해줘":                                            "최신 파일만",
		"notes.md를 요약해서 슬랙에 올려줘":                                                 "올려줘",
	} {
		args := formArgs{Request: request, Name: "a-b", Tables: sales}
		if strings.Contains(request, "경비") {
			args.Tables = costs
		}
		result, err := Desk{}.form(t.Context(), call, args)
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(result.Unread, " ") + result.Prompt
		if result.General {
			got = agent
		}
		if got != want {
			t.Errorf("%s: got %q, want %q\n%s", request, got, want, result.YAML)
		}
	}
}
