package drafting

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"ax/dsl"
)

// Timing is what a request says of when to run.
type Timing struct {
	Cron    string // empty if it says nothing, or is Unclear
	Task    string // the request without those words
	Unclear bool   // it names a schedule that needs more than these rules
	Certain bool   // the words lead the request or come with a time, and so can hardly mean anything else
}

var compiled sync.Map // string → *regexp.Regexp

// pattern compiles on first use, and ignores case.
func pattern(source string) *regexp.Regexp {
	found, ok := compiled.Load(source)
	if !ok {
		found, _ = compiled.LoadOrStore(source, regexp.MustCompile("(?i)"+source))
	}
	return found.(*regexp.Regexp)
}

const (
	englishDay  = `(?:mon|tues|wednes|thurs|fri|satur|sun)day`
	englishDays = englishDay + `s?(?:(?:,|,? and| &) ` + englishDay + `s?)*`
	koreanDays  = `(?:[월화수목금토일](?:요일)?[,·/과와] ?|[월화수목금토일]요일 )*[월화수목금토일]{1,6}요일|[월화수목금토일]{3,6}`
	partOfDay   = `morning|afternoon|evening|night|아침|오전|오후|저녁|새벽|밤|낮`
	dayOfMonth  = `(\d{1,2}|first)(?:st|nd|rd|th)?(?: day)?`

	clock = `\bat (noon|midnight)\b|\bat (\d{1,2})(?::(\d\d))?(?: ?([ap])\.?m\b\.?| o'clock|\b)(?: (?:in the|at) (` + partOfDay + `))?` +
		`|(?:(` + partOfDay + `) ?)?(?:(정오|자정)|\b(\d{1,2})(?:시(?: ?(\d{1,2})분| ?(반))?|:(\d\d)))(?:에|마다)?(?:[ ,]|$)`
	// hardTiming is what the rules would get wrong.
	hardTiming = `\bevery (?:other|second|third|quarter|year|\d+ (?:days|weeks|months|seconds)|(?:two|three|four) \w+)\b|\b(?:biweekly|fortnightly|twice a)\b|` +
		`\b(?:first|second|third|fourth|last) (?:` + englishDay + `|(?:business|working) day|weekday) of|\b(?:last day|end) of (?:every|each) |` +
		`격주|격일|매년|매 ?분기|(?:매월|매달) ?(?:말|마지막|\S*째)|\d+ ?(?:일|주|개월|초)마다|` +
		`\band (?:the )?\w+ of (?:every|each) month|\bevery (?:[a-z-]+ (?:minutes|hours|days|weeks|months)|\d+(?:st|nd|rd|th)|mon|tue|wed|thu|fri|sat|sun)\b|(?:[가-힣] ?(?:분|시간)|[가-힣] [주달]|이틀|사흘|보름|일주일|분기)마다`
	// strayTiming is left of a schedule that was read only in part.
	strayTiming = `\b(?:` + englishDay + `s?|weekdays?|weekends?|holidays?|noon|midnight|o'clock|pm|utc|gmt|kst|jst|[ecmp][sd]t|cet|time ?zone|starting|until|twice|tomorrow)\b|\d ?am\b|` +
		`\b(?:at|around|by) (?:\d|half|quarter|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)|\b\d+(?:st|nd|rd|th)\b|\b(?:and|in the|at) (?:` + partOfDay + `)|` +
		`\b(?:in|during|from|of) (?:january|february|march|april|may|june|july|august|september|october|november|december)\b|^\W*(?:in )?(?:\w+ ){1,2}time\b|^\W*(?:[.:]\d|and \d)|` +
		`\S요일|주말|평일|주중|영업일|정오|자정|내일|\d ?[시일월](?:[ ,에과와쯤경부까]|$)|(?:^|\s)(?:한|두|세|네|다섯|여섯|일곱|여덟|아홉|열|열한|열두) ?시|시간 ?(?:기준|으로)|\d ?분|` +
		`^\W*(?:[과와] ?)?(?:전에?|후에?|점심|출근|퇴근|말일?에?|(?:아침|오전|오후|저녁|새벽|밤)에?)\s`
	// someTiming speaks of a time, where no schedule was found.
	someTiming = `\b(?:tomorrow|tonight|whenever|of (?:every|each) month|(?:each|every) time|in \d+ (?:min|hour)\w*|at (?:noon|midnight)|` + englishDay + `s)\b|\b\d+(?::\d\d| ?[ap]m\b)|내일|모레|때마다|\d+ ?(?:분|시간) ?[뒤후]|\d시(?: \S+)?에`
	// moreTiming is hard only beside a schedule.
	moreTiming = `\bexcept (?:on|for) |\b(?:through|to|except) ` + englishDay + `|\b(?:between|from) \d+(?::\d\d)? ?(?:[ap]m)? (?:and|to) \d+(?::\d\d| ?[ap]m)|요일 ?(?:부터|제외|빼고|~)|공휴일|\d시부터|` +
		`\bat \d+(?::\d\d)? ?(?:[ap]m)?(?:,| and) \d|\d시(?:와|,) ?\S* ?\d+시`
)

// periods give the cron line for their submatches, with the time of day as "@".
var periods = []struct {
	words string
	cron  func(parts []string) string
}{
	{`\bevery (\d+|half an|half) (min|hour)(?:ute)?s?\b`, func(p []string) string { return interval(p[1], strings.EqualFold(p[2], "hour")) }},
	{`(?:매 ?)?(\d+) ?(분|시간) ?(?:마다|간격으로)`, func(p []string) string { return interval(p[1], p[2] == "시간") }},
	{`\bevery minute\b|매분`, func([]string) string { return "* * * * *" }},
	{`\bevery hour\b|\bhourly\b|매 ?시간|매시 정각에?`, func([]string) string { return "0 * * * *" }},
	{`\b(?:every|each|on) (?:week|work|working |business )days?\b|(?:매주 |매일 )?평일(?:마다|에는|에)?(?: 매일)?`, func([]string) string { return "@ * * MON-FRI" }},
	{`\b(?:every|each|on) weekends?\b|매주 주말에?|주말마다`, func([]string) string { return "@ * * SAT,SUN" }},
	{`\b(?:every week on|weekly on|every|each) (` + englishDays + `)|\bon (` + englishDay + `s(?:(?:,|,? and) ` + englishDay + `s)*)|매주 ?(` + koreanDays + `)(?:마다|에)?|(` + koreanDays + `)마다`,
		func(p []string) string { return "@ * * " + weekdays(strings.Join(p[1:], "")) }},
	{`\b(?:on |every )?the ` + dayOfMonth + ` of (?:every|each|the) month\b|\b(?:every month|each month|monthly),? on the ` + dayOfMonth + `|(?:매월|매달) ?(?:(\d{1,2})일|초|첫날)(?:마다|에)?`,
		func(p []string) string {
			day, _ := strconv.Atoi(strings.Join(p[1:], ""))
			return fmt.Sprintf("@ %d * *", max(day, 1))
		}},
	{`\b(?:every|each) month\b|\bmonthly\b|매월|매달`, func([]string) string { return "@ 1 * *" }},
	{`\b(?:every|each) week\b|\bweekly\b|매주`, func([]string) string { return "@ * * MON" }},
	{`\b(?:every|each) (?:day|morning|afternoon|evening|night)\b|\b(?:daily|nightly)\b|매일|날마다|(?:아침|저녁|밤)마다`, func([]string) string { return "@ * * *" }},
}

func interval(count string, isHours bool) string {
	n, err := strconv.Atoi(count)
	switch {
	case err != nil: // half an hour
		return "*/30 * * * *"
	case n == 0:
		return ""
	case isHours && n < 24 && 24%n == 0:
		return fmt.Sprintf("0 */%d * * *", n)
	case isHours:
		return fmt.Sprintf("@every %dh", n)
	case n < 60 && 60%n == 0:
		return fmt.Sprintf("*/%d * * * *", n)
	}
	return fmt.Sprintf("@every %dm", n)
}

func weekdays(words string) string {
	var days []string
	words = strings.ToUpper(strings.ReplaceAll(words, "요일", ""))
	for i, day := range strings.Fields("MON TUE WED THU FRI SAT SUN") {
		if strings.Contains(words, day) || strings.ContainsRune(words, []rune("월화수목금토일")[i]) {
			days = append(days, day)
		}
	}
	return strings.Join(days, ",")
}

// ReadTiming finds a schedule in English or Korean words. With no time of day it is 9:00.
func ReadTiming(request string) Timing {
	request = pattern(`(days?|daily|morning|evening|night),? (\d{1,2}(?::\d\d)? ?[ap]m\b|\d{1,2}:\d\d)`).ReplaceAllString(request, "$1 at $2")
	cron, start, end := findPeriod(request)
	isHard := pattern(hardTiming).MatchString(request)
	if start < 0 || isHard {
		return Timing{Task: request, Unclear: isHard, Certain: isHard && pattern(clock).MatchString(request)}
	}
	// A part of the day may follow, as in "every Monday evening".
	end += len(pattern(`^ (?:morning|afternoon|evening|night)s?\b|^ (?:아침|오전|오후|저녁|새벽|밤)(?:마다|에)? `).FindString(request[end:]))
	part := pattern(partOfDay).FindString(request[start:end])
	rest := request[:start] + " " + request[end:]
	hour, minute, at := findClock(rest, part)
	if at != nil {
		rest = rest[:at[0]] + " " + rest[at[1]:]
	}
	_, second, _ := findPeriod(strings.TrimRight(rest, " .") + " and so on")
	isDaily := strings.HasPrefix(cron, "@ ")
	// Monday's midnight may be either end of Monday.
	isEitherDay := isDaily && cron != "@ * * *" && hour < 6 && pattern(`night|evening|밤|저녁|자정`).MatchString(request)
	if at != nil && !isDaily || isEitherDay || pattern(`^@ (?:29|3\d)`).MatchString(cron) || pattern(moreTiming).MatchString(request) || pattern(clock).MatchString(rest) ||
		second >= 0 && !pattern(`^\W*(?:daily|weekly|monthly)`).MatchString(rest) || pattern(strayTiming).MatchString(withoutNames(rest)) {
		return Timing{Task: request, Unclear: true, Certain: start == 0 || at != nil}
	}
	if isDaily {
		cron = fmt.Sprintf("%d %d%s", minute, hour, cron[1:])
	}
	if _, err := dsl.ParseSchedule(cron); err != nil {
		return Timing{Task: request, Unclear: true, Certain: start == 0}
	}
	rest = strings.Trim(pattern(` +([,.])?( +|$)`).ReplaceAllString(rest, "$1$2"), " ,:")
	return Timing{Cron: cron, Task: pattern(` {2,}`).ReplaceAllString(rest, " "), Certain: start == 0 || at != nil}
}

// withoutNames leaves out what is quoted, paths and key=value, whose words say nothing of when to run.
func withoutNames(text string) string {
	return pattern(`"[^"]*"|“[^”]*”|\B'[^']*'|\S*[\pL\pN][=/\\]\S*|\S+\.[a-z]\S*`).ReplaceAllString(text, "_")
}

// findPeriod passes over "for each day" and "the weekly report", which say what to do and not when.
func findPeriod(request string) (cron string, start, end int) {
	for _, period := range periods {
		for _, at := range pattern(period.words).FindAllStringIndex(request, -1) {
			before, words, after := request[:at[0]], request[at[0]:at[1]], request[at[1]:]
			isAdjective := pattern(`^\w+ly$`).MatchString(words) && before != "" && !pattern(`^(?:,| at |\.?$)`).MatchString(after)
			if !isAdjective && !pattern(`\b(?:for|of|by|per) $|["'“‘/_-]$`).MatchString(before) && !pattern(`^[_./-]\pL|^별`).MatchString(after) {
				return period.cron(pattern(period.words).FindStringSubmatch(words)), at[0], at[1]
			}
		}
	}
	return "", -1, -1
}

// findClock takes a bare 1 to 6 for the afternoon, as office hours have it.
func findClock(text, part string) (hour, minute int, at []int) {
	p := pattern(clock).FindStringSubmatch(text)
	if p == nil {
		usual := map[string]int{"afternoon": 14, "오후": 14, "낮": 12, "evening": 18, "저녁": 18, "night": 22, "밤": 22, "새벽": 5}
		return cmp.Or(usual[strings.ToLower(part)], 9), 0, nil
	}
	at = pattern(clock).FindStringIndex(text)
	if named := strings.ToLower(p[1] + p[7]); named == "noon" || named == "정오" {
		return 12, 0, at
	} else if named != "" {
		return 0, 0, at
	}
	written := p[2] + p[8]
	hour, _ = strconv.Atoi(written)
	if minute, _ = strconv.Atoi(p[3] + p[9] + p[11]); p[10] != "" {
		minute = 30
	}
	if hour > 12 {
		return hour, minute, at
	}
	switch strings.ToLower(cmp.Or(p[4], p[5], p[6], part)) {
	case "a", "morning", "아침", "오전", "새벽":
		hour %= 12
	case "p", "afternoon", "오후":
		hour = hour%12 + 12
	case "evening", "저녁":
		hour = (hour + 12) % 24
	case "night", "밤":
		if hour %= 12; hour >= 6 {
			hour += 12
		}
	default:
		if hour <= 6 && written[0] != '0' {
			hour += 12
		}
	}
	return hour, minute, at
}

// IsRequest reports whether a line of a chat asks for a playbook, and not for something to be done now.
func IsRequest(line string) bool {
	if len(line) > longestRequest || strings.HasSuffix(line, "?") && !pattern(`^(?:can|could|would|will) you\b|(?:줄래|주실래|줄 수|주실 수)`).MatchString(line) {
		return false
	}
	asks := pattern(`^(?:please )?(?:make|create|write|draft)(?: me)? an? (?:new )?playbook\b|플레이북(?:을|으로)? ?(?:하나 )?(?:만들어|작성해) ?(?:줘|주세요|줄래)?[.!?]?$`)
	return asks.MatchString(line) || !strings.Contains(line, "\n") && ReadTiming(line).Certain
}
