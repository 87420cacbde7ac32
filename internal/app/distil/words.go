package distil

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ax/internal/lazy"
)

// What a request may ask for that one run's data cannot show: it may have met the condition, or been in order, by chance.
var (
	conditional = lazy.Regexp(`(?i)\b(if|unless|whether|depending|otherwise|whenever|in case|only when)\b|만약|경우|[으다이되하니]면[\s,]`)
	selective   = lazy.Regexp(`(?i)\b(only|above|below|(over|under) \W?\d|at (least|most)|(more|less|fewer|older|newer|larger|smaller|greater) than|except|exclud\w+|without|whose|that (are|have|contain)|overdue|duplicates?)\b|이상|이하|초과|미만|제외|빼고|넘는|[가-힣]만\s`)
	ordering    = lazy.Regexp(`(?i)\b(sort\w*|rank\w*|(ascending|descending|alphabetical\w*)( order)?|order(ed)?( by)?|(larg|bigg|high|small|low)est (first|to \w+est))\b|정렬|(오름|내림)차순|순위|((높은|낮은|큰|작은|많은|적은|가나다|이름) ?)?순(서대|서|으)?(로|\s|$)`)
	downward    = lazy.Regexp(`(?i)\b(descending|top|(largest|biggest|highest|best) (first|to))\b|내림차순|상위|(높은|큰|많은) ?순`)
	bySize      = lazy.Regexp(`(?i)\b(top|bottom|rank\w*|\w+est)\b|상위|하위|순위|높은|낮은|큰|작은|많은|적은`)
	byName      = lazy.Regexp(`(?i)\balphabetical|가나다|이름 ?순`)
	topFew      = lazy.Regexp(`(?i)(?:\b(?:top|first|bottom)|상위|하위)\s*(\d+)|\b(\d+) (?:best|worst|most|\w+est)\b`)
	newest      = lazy.Regexp(`(?i)\b(latest|newest|oldest|recent|largest|biggest|last|this (week|month|year)|today|yesterday)\b|최신|최근|지난|이번|오늘|어제|가장`)
	choice      = lazy.Regexp(`(?i)\b(or|either)\b|또는|혹은|중에`)
	question    = lazy.Regexp(`(?i)\b(tell me|let me know|what (is|are|was|were)|how (many|much)|which)\b|알려|얼마`)

	wholeInput = lazy.Regexp(`^\$\{\{\s*inputs\.\w+\s*\}\}$`)
	year       = lazy.Regexp(`(?:^|\D)((?:19|20)\d\d)(?:\d{2}|\d{4})?(?:\D|$)`)
)

// neutral words name or join things, and claim nothing about the data.
const neutral = " a an the of for in on at to by per from with and as is are was were be been it its this these there here come came" +
	" all each total grand overall sum count number amount average mean value figure row column item name no table chart sheet data" +
	" report summary overview result source file folder out output list detail breakdown date title type bar line pie donut area" +
	" won krw usd dollar unit pivot generated created csv tsv xlsx docx pptx pdf html md txt json png svg" +
	" 합계 총 계 총계 총합 총액 전체 평균 개수 건수 금액 수량 값 표 차트 시트 보고서 요약 결과 현황 목록 집계 항목 구분 번호 순위 날짜 작성일 기준 단위" +
	" 원 개 건 명 별 은 는 이 가 의 입니다 이다 임 "

// judging words claim something even in a heading.
const judging = " up down rose rise rising fell fall falling grew growth growing drop dropped decline declining increase increased decrease decreased" +
	" strong weak good bad poor best worst record lead leading success failure failed passed ok urgent high low stable flat" +
	" 증가 감소 상승 하락 급증 급감 호조 부진 성장 최고 최저 양호 정상 성공 실패 긴급 "

const months = " january february march april may june july august september october november december jan feb mar apr jun jul aug sep oct nov dec "

const totalLabels = " total totals sum grand total 합계 총계 계 총합 전체 총 합계 "

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isHangul(r rune) bool { return unicode.Is(unicode.Hangul, r) }

// stems lists a text's words in lower case, without a plural's s or a Korean particle.
func stems(text string) (found []string) {
	for field := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		for field != "" {
			first, _ := utf8.DecodeRuneInString(field)
			end := strings.IndexFunc(field, func(r rune) bool { return isHangul(r) != isHangul(first) })
			if end < 0 {
				end = len(field)
			}
			found, field = append(found, stem(field[:end])), field[end:]
		}
	}
	return found
}

func stem(word string) string {
	if among(neutral, word) {
		return word
	}
	for ending := range strings.FieldsSeq("입니다 이다 으로 에서 별로 은 는 이 가 을 를 의 와 과 에 로 별 s") {
		if rest, found := strings.CutSuffix(word, ending); found && (utf8.RuneCountInString(rest) > 1 || among(neutral, rest)) {
			return rest
		}
	}
	return word
}

// identifier makes a name that an expression can spell.
func identifier(text string) string {
	name := strings.ReplaceAll(slug(text), "-", "_")
	return strings.Trim(strings.TrimLeft(name, "0123456789_"), "_")
}

// occurrences finds where part stands in text as a whole, and not as a piece of a longer name. A particle may follow it.
func occurrences(text, part string) (starts []int) {
	for from := 0; part != ""; {
		at := strings.Index(text[from:], part)
		if at < 0 {
			break
		}
		at += from
		from = at + len(part)
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[from:])
		if !isWordy(before) && (!isWordy(after) || isHangul(after)) {
			starts = append(starts, at)
		}
	}
	return starts
}

func mentions(text, part string) bool {
	return len(occurrences(strings.ToLower(text), strings.ToLower(part))) > 0
}
