package calendar

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/korean"
)

const march = `02-27 00:00 to 03-03 00:00 Trip true
03-09 14:00 to 03-09 15:30 Moved false
03-10 22:00 to 03-10 22:30 Call false
03-17 21:00 to 03-17 21:30 Call false
03-20 00:00 to 03-21 00:00 Birthday true
03-22 09:00 to 03-22 10:00 주간 회의, 영업팀3층 false
`

var from = time.Date(2027, 3, 1, 0, 0, 0, 0, time.FixedZone("", 9*3600))

func sample(t testing.TB) string {
	data, err := os.ReadFile("testdata/work.ics")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r", "")
}

func list(t *testing.T, content string) (lines string, err error) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "work.ICS"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	events, err := Between([]string{folder}, from, from.AddDate(0, 1, 0))
	for _, e := range events {
		lines += fmt.Sprintln(e.Start.Format("01-02 15:04"), "to", e.End.Format("01-02 15:04"), e.Title+e.Location, e.AllDay)
	}
	return lines, err
}

func TestACalendarAsPeopleSaveIt(t *testing.T) {
	clean := sample(t)
	legacy, _ := korean.EUCKR.NewEncoder().String(clean)
	for name, content := range map[string]string{
		"clean": clean, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "CP949": legacy, "joined": clean + "\n" + clean,
		"CR": strings.ReplaceAll(clean, "\n", "\r"), "trailing spaces": strings.ReplaceAll(clean, "R\n", "R \n"),
		"folded in a character": strings.Replace(clean, "주", "\xec\r\n \xa3\xbc", 1),
	} {
		if got, err := list(t, content); got != march || err != nil {
			t.Errorf("%s: %v\n%s", name, err, got)
		}
	}
}

func TestAFaultIsNamedAndHidesNoOtherEvent(t *testing.T) {
	for _, c := range [][3]string{
		{"TZID:Customized", "TZID:Other", `"Call" is left out: its time zone "Customized Time Zone" is unknown`},
		{"WEEKLY;COUNT=2", "SECONDLY", "more often than hourly"}, {"20270310T080000", "10/3/2027", `"10/3/2027" is not a date`},
	} {
		if got, err := list(t, strings.Replace(sample(t), c[0], c[1], 1)); strings.Count(got, "\n") != 4 || err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: %v\n%s", c[1], err, got)
		}
	}
	if _, err := list(t, sample(t)[:900]); err == nil {
		t.Error("half a file reads as a whole one")
	}
}

func TestAbsurdEventsAreLeftOut(t *testing.T) {
	for line, want := range map[string]string{"DURATION:PT1H300310080M": "hundred years", "RRULE:FREQ=HOURLY;INTERVAL=2;BYHOUR=9": "never comes"} {
		content := "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:a\nDTSTART:20270309T140000Z\n" + line + "\nEND:VEVENT\nEND:VCALENDAR\n"
		if events, err := parse(content, from, from.AddDate(0, 1, 0)); len(events) > 0 || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, %v", line, events, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample(f))
	f.Fuzz(func(t *testing.T, content string) {
		events, _ := parse(content, from, from.AddDate(0, 1, 0))
		for _, e := range events {
			if e.End.Before(from) {
				t.Errorf("%v is before the span", e)
			}
		}
	})
}
