package drafting

import (
	"testing"

	"ax/dsl"
)

var timings = map[string]string{
	"every Monday at 9, go": "0 9 * * MON", "go every Tuesday and Thursday at 4:15 pm": "15 16 * * TUE,THU", "At noon on Fridays, go": "0 12 * * FRI",
	"every weekday at 17:30 go": "30 17 * * MON-FRI", "go daily at 12am": "0 0 * * *", "every night at 11 go": "0 23 * * *", "every night at 2, go": "0 2 * * *",
	"every day at 5 go": "0 17 * * *", "every day at 05:00 go": "0 5 * * *", "every Sunday evening go": "0 18 * * SUN", "every 15 minutes go": "*/15 * * * *",
	"every 7 minutes go": "@every 7m", "every 2 hours, go": "0 */2 * * *", "on the 3rd of every month at 8 go": "0 8 3 * *", "monthly, go": "0 9 1 * *",
	"매일 저녁 12시에 go": "0 0 * * *", "every Friday 5pm go": "0 17 * * FRI", "every day 8:30 pm, go": "30 20 * * *",
	"매주 월요일 9시에 go": "0 9 * * MON", "매주 월, 수요일 오후 3시 반에 go": "30 15 * * MON,WED", "일요일마다 go": "0 9 * * SUN", "매주 월수금 10:05에 go": "5 10 * * MON,WED,FRI",
	"매일 아침 6시에 go": "0 6 * * *", "매일 밤 12시에 go": "0 0 * * *", "평일 저녁에 go": "0 18 * * MON-FRI", "매월 15일 9시 30분에 go": "30 9 15 * *", "2시간마다 go": "0 */2 * * *",
}

func TestSchedulesInWords(t *testing.T) {
	for words, cron := range timings {
		if got := ReadTiming(words); got.Cron != cron || got.Task != "go" {
			t.Errorf("%q gives %+v, and not %q", words, got, cron)
		}
	}
	for _, words := range []string{
		"every other Monday go", "every Monday at 9 and Friday at 5 go", "every day at 9 and 17 go", "on the last day of every month go", "every day at 25 go", "every hour at 5 go",
		"every day except Sunday go", "every Monday to Friday go", "every hour from 9 to 5pm go", "격주 월요일에 go", "매월 말일에 go", "매일 9시와 18시에 go", "every 0 minutes go", "매월 32일에 go",
		"on the 1st and 15th of every month go", "every day at nine go", "every day at 9.30 go", "every day at 9 UTC go", "every day at 9 New York time, go", "every morning and evening go",
		"every five minutes go", "every Mon at 9 go", "every day in March go", "every day at 9 until June go", "every 2nd Monday go", "in the evening every day at 8 go", "every day at half past 8 go",
		"매월 1일과 15일에 go", "매일 오후 세 시에 go", "두 시간마다 go", "이틀마다 go", "매월 31일에 go", "매주 월요일 밤 12시에 go", "매월 첫 월요일에 go", "매일 6시쯤 go", "매일 아침 저녁 go", "매일 9시 10분 전에 go", "주말 빼고 매일 go", "매시간 30분에 go",
	} {
		if got := ReadTiming(words); !got.Unclear || got.Cron != "" {
			t.Errorf("%q gives %+v", words, got)
		}
	}
	for _, words := range []string{"write the weekly report", "sum sales for each day", "open daily.csv", "매월별 합계", "look at 5 files"} {
		if got := ReadTiming(words); got != (Timing{Task: words}) {
			t.Errorf("%q gives %+v", words, got)
		}
	}
}

func TestWhichMessagesAskForAPlaybook(t *testing.T) {
	for line, asks := range map[string]bool{
		"every Monday at 9, sum the sales": true, "매주 월요일 9시에 매출을 정리해줘": true, "zip the logs every day at 6pm": true, "Make a playbook that zips the logs": true,
		"I read this every day": false, "what runs every Monday at 9?": false, "write the weekly report": false, "fix the playbook": false,
	} {
		if IsRequest(line) != asks {
			t.Errorf("%q: not %t", line, asks)
		}
	}
}

func FuzzReadTiming(f *testing.F) {
	for words := range timings {
		f.Add(words)
	}
	f.Fuzz(func(t *testing.T, words string) {
		if got := ReadTiming(words); got.Cron != "" {
			if _, err := dsl.ParseSchedule(got.Cron); err != nil {
				t.Errorf("%q gives %q: %v", words, got.Cron, err)
			}
		}
	})
}
