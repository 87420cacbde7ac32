package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"ax/internal/store"
)

func newMemory(t testing.TB) Memory {
	home := t.TempDir()
	db, err := store.Open(filepath.Join(home, "ax.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return Memory{Home: home, Workspace: t.TempDir(), Store: func() (*store.Store, error) { return db, nil }}
}

func save(t testing.TB, m Memory, kind, text string, tasks ...string) Note {
	t.Helper()
	note, err := m.Save(Note{Kind: kind, Text: text, Tasks: tasks}, false)
	if err != nil {
		t.Fatal(err)
	}
	return note
}

// Each row is tasks of one kind. They and their grouping were written by a model.
var alike = [][]string{
	{"3월 매출 보고서를 엑셀로 만들어줘", "4월 매출보고서 작성해 주세요", "지난달 매출을 정리해서 보고서로 만들어", norm.NFD.String("매출 보고서")},
	{"회의록을 요약해서 팀에 메일로 보내줘", "어제 회의록 요약해줘", "주간 회의록을 세 줄로 요약하세요"},
	{"다운로드 폴더의 중복 사진을 지워줘", "중복된 사진 찾아서 정리해"},
	{"거래처별 미수금 현황을 표로 정리해줘", "미수금이 있는 거래처 목록을 뽑아줘"},
	{"계약서를 영어로 번역해줘", "이 임대 계약서 번역 부탁해"},
	{"Make the March sales report from sales.csv", "Create a sales report for April", "Write up last quarter's sales as a report in Excel"},
	{"Fix the failing tests in the parser package", "The parser test fails, please fix it"},
	{"Summarise the meeting notes and email the team", "Write a summary of yesterday's meeting"},
	{"Rename the scanned invoices by date and vendor", "Rename these invoice PDFs"},
	{"Draft release notes from the git log", "Write the release notes for v2.1"},
	{"주간 업무 보고 발표 자료 준비", "이번 주 업무보고 PPT 만들어줘"},
	{"Upgrade the Go dependencies and run the build", "Upgrade our dependencies"},
}

var unlike = []string{
	"휴가 신청서 파일을 만들어줘", "3월 출장 경비를 계산해줘", "오늘 날씨 알려줘", "보안 점검 보고서를 작성해줘", "신입 사원 교육 일정을 메일로 알려줘",
	"Create a file with a poem", "Write the March security report", "Fix the typo in the README", "What is the date today?", "Run the backup", "", "?",
}

func TestRecallsSimilarTasksOnly(t *testing.T) {
	m := newMemory(t)
	want := map[string][]int{}
	for i, tasks := range alike {
		note := save(t, m, Lesson, fmt.Sprint("lesson", strings.Repeat("x", i)), tasks[0])
		for _, task := range tasks {
			want[task] = []int{note.ID}
		}
	}
	for _, task := range unlike {
		want[task] = nil
	}
	for task, ids := range want {
		notes, err := m.Search(task, 9)
		var got []int
		for _, note := range notes {
			got = append(got, note.ID)
		}
		if err != nil || !slices.Equal(got, ids) {
			t.Errorf("%q recalls %v (%v), want %v", task, got, err, ids)
		}
	}
}

func TestOnlyTheSameWordsMerge(t *testing.T) {
	m := newMemory(t)
	first := save(t, m, Feedback, "Round VAT to 1.5 won.", "invoice")
	if again := save(t, m, Lesson, "round  vat to 1.5 WON", "receipt"); again.ID != first.ID || again.Kind != Feedback || len(again.Tasks) != 2 {
		t.Errorf("merged into %+v", again)
	}
	for _, other := range []string{"Round VAT to 15 won.", "Do not round VAT to 1.5 won.", "Round VAT to -1.5 won."} {
		if save(t, m, Fact, other).ID == first.ID {
			t.Errorf("%q took the place of another note", other)
		}
	}
}

func fill(t testing.TB, m Memory, count int) {
	err := m.edit(func(book store.Notebook) error {
		for i := range count {
			task := alike[i%len(alike)][0]
			if err := book.Put(&Note{Kind: Fact, Text: fmt.Sprint(task, " ", task, i), Tasks: []string{task}, Workspace: m.scope()}); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyLessonsArePushedOut(t *testing.T) {
	m := newMemory(t)
	for i := range 9 {
		save(t, m, Lesson, fmt.Sprint("lesson ", i), "the nightly task")
	}
	if notes, _ := m.List(Own); len(notes) != mostLessonsOfTask || notes[0].Text != "lesson 8" {
		t.Fatalf("one task has the lessons %+v", notes)
	}
	fill(t, m, mostNotes-mostLessonsOfTask)
	for i := range mostLessonsOfTask {
		save(t, m, Feedback, fmt.Sprint("feedback ", i))
	}
	_, err := m.Save(Note{Kind: Fact, Text: "one too many"}, false)
	if notes, _ := m.List(Own); len(notes) != mostNotes || err == nil || !strings.Contains(err.Error(), "is full") {
		t.Errorf("%d notes, and the error %v", len(notes), err)
	}
}

func TestNoNotesNoDatabase(t *testing.T) {
	m := newMemory(t)
	save(t, m, Fact, "sales report")
	other := Memory{Home: m.Home, Workspace: t.TempDir(), Store: func() (*store.Store, error) { return nil, os.ErrPermission }}
	if notes, err := other.Search("sales report", 1); notes != nil || err != nil {
		t.Errorf("another workspace got %v, %v", notes, err)
	}
	if _, err := m.Clear(Own); err != nil {
		t.Fatal(err)
	}
	m.Store = other.Store
	if _, err := m.Search("sales report", 1); err != nil {
		t.Error("an emptied memory opened the database")
	}
}

func BenchmarkSearchFull(b *testing.B) {
	m := newMemory(b)
	fill(b, m, mostNotes)
	for b.Loop() {
		if _, err := m.Search("4월 매출보고서 작성해 주세요", 4); err != nil {
			b.Fatal(err)
		}
	}
}
