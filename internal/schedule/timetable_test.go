package schedule_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ax/internal/schedule"
)

func TestTimes(t *testing.T) {
	const york = "America/New_York"
	for _, c := range []struct{ name, spec, zone, from, want string }{
		{"a skipped time comes at the change", "30 2 * * *", york, "2031-03-08T12:00:00-05:00", "03-09 03:00 -04, 03-10 02:30 -04"},
		{"two skipped times come once", "0,30 2,3 * * *", york, "2031-03-09T00:00:00-05:00", "03-09 03:00 -04, 03-09 03:30 -04, 03-10 02:00 -04"},
		{"a repeated time comes once", "30 1 * * *", york, "2031-11-01T12:00:00-04:00", "11-02 01:30 -04, 11-03 01:30 -05"},
		{"also from inside the repeat", "30 1 * * *", york, "2031-11-02T01:10:00-05:00", "11-03 01:30 -05"},
		{"every hour goes by real time", "30 * * * *", york, "2031-11-02T01:00:00-04:00", "11-02 01:30 -04, 11-02 01:30 -05, 11-02 02:30 -05"},
		{"and makes up no hour", "30 * * * *", york, "2031-03-09T01:00:00-05:00", "03-09 01:30 -05, 03-09 03:30 -04"},
		{"a skipped midnight", "@daily", "America/Havana", "2031-03-08T12:00:00-05:00", "03-09 01:00 -04, 03-10 00:00 -04"},
		{"the end of a leap year", "0 9 * * *", york, "2040-12-30T12:00:00-05:00", "12-31 09:00 -05, 01-01 09:00 -05"},
		{"weekday 7", "0 9 * * 7", "Asia/Seoul", "2031-01-01T00:00:00+09:00", "01-05 09:00 +09, 01-12 09:00 +09"},
		{"7 in a range", "0 9 * * 6-7", "Asia/Seoul", "2031-01-01T00:00:00+09:00", "01-04 09:00 +09, 01-05 09:00 +09, 01-11 09:00 +09"},
		{"7 with a step", "0 9 * * 5-7/2", "Asia/Seoul", "2031-01-01T00:00:00+09:00", "01-03 09:00 +09, 01-05 09:00 +09, 01-10 09:00 +09"},
		{"SUN ends a range", "0 9 * * SAT-SUN", "Asia/Seoul", "2031-01-01T00:00:00+09:00", "01-04 09:00 +09, 01-05 09:00 +09, 01-11 09:00 +09"},
		{"days", "@every 1d", york, "2031-03-08T12:00:00-05:00", "03-09 13:00 -04"},
	} {
		timetable, err := schedule.Parse(c.spec, c.zone)
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		from, _ := time.Parse(time.RFC3339, c.from)
		var got []string
		for _, next := range timetable.Upcoming(from, from, strings.Count(c.want, ",")+1) {
			got = append(got, next.Format("01-02 15:04 -07"))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: %v, want %s", c.name, got, c.want)
		}
	}
}

func TestLatestAgreesWithNext(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := rapid.SampledFrom([]string{"30 2 * * *", "*/20 1-3 * * *", "15 * * * *", "0 0 * * 7", "@every 7h"}).Draw(t, "spec")
		zone := rapid.SampledFrom([]string{"Europe/Berlin", "America/Santiago", "Australia/Lord_Howe", "Asia/Seoul"}).Draw(t, "zone")
		since := time.Unix(rapid.Int64Range(1.8e9, 2.4e9).Draw(t, "since"), 0)
		now := since.Add(time.Duration(rapid.IntRange(0, 200*24*60).Draw(t, "minutes")) * time.Minute)
		timetable, _ := schedule.Parse(spec, zone)
		var want time.Time
		for next := timetable.Next(since); !next.After(now); next = timetable.Next(next) {
			if !next.After(want) {
				t.Fatalf("%v follows %v", next, want)
			}
			want = next
		}
		if got := timetable.Latest(since, now); !got.Equal(want) {
			t.Fatalf("%v, want %v", got, want)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"0 9 * * 1-7/2", "TZ=x", "@every 1d", "0 0 30 2 *", "* * * * -sun/", "* * * * ,"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		from := time.Date(2031, 3, 9, 6, 0, 0, 0, time.UTC)
		if timetable, err := schedule.Parse(spec, "America/New_York"); err == nil && !timetable.Next(from).After(from) {
			t.Errorf("%q is accepted, and gives %v", spec, timetable.Next(from))
		}
	})
}

func TestScan(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"a.xlsx", "B.XLSX", "~$a.xlsx", ".~lock.a.xlsx#", "c.xlsx.crdownload", "d.tmp", "sub/e.xlsx", ".git/f.xlsx", "g.txt"} {
		path := filepath.Join(dir, "in [new]", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil || os.WriteFile(path, []byte("x"), 0o600) != nil {
			t.Fatal(name, err)
		}
	}
	for spec, want := range map[string]string{"*.xlsx": "B.XLSX a.xlsx", ".": "B.XLSX a.xlsx g.txt", `**\*.xlsx`: "B.XLSX a.xlsx sub/e.xlsx", "g.txt": "g.txt"} {
		files, err := schedule.NewPattern(filepath.Join(dir, "in [new]"), spec).Scan()
		var names []string
		for name := range files {
			names = append(names, name)
		}
		if slices.Sort(names); err != nil || strings.Join(names, " ") != want {
			t.Errorf("%s: %v, %v; want %s", spec, names, err, want)
		}
	}
	if _, err := schedule.NewPattern(dir, "gone/*.csv").Scan(); err == nil {
		t.Error("a folder that is gone looks empty")
	}
}

func TestAnOpenFileIsBeingWritten(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "slow.csv"))
	if err != nil {
		t.Fatal(err)
	}
	whileOpen := schedule.BeingWritten(file.Name())
	if file.Close(); schedule.BeingWritten(file.Name()) {
		t.Error("a closed file counts as being written")
	}
	if !whileOpen && runtime.GOOS == "windows" {
		t.Error("an open file counts as whole")
	} else if !whileOpen {
		t.Skip("this file system does not tell")
	}
}
