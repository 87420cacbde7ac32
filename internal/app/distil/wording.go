package distil

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/lazy"
)

// A run cannot show a filter, a limit or an order that its data met by chance, and no list holds every way of
// asking for one. So rows count as all the rows only if each word of the request is known to ask for nothing of the kind.
const (
	plainWords = " add added aggregate also amount analyse analysis analyze answer any attach attached bold boss break brief briefly build bullet" +
		" business calculate call can chart comma comment commentary compute conclusion containing convert copy could create customer daily deck department" +
		" describe description do document draft draw entire entry entries every everything excel explain explanation export fill finally" +
		" find finding for format formatted get give go graph group grouped header heading hello hey hi how i include including insight into intro" +
		" introduction know let like listing load look make manager many markdown me median memo monthly much my name need" +
		" nice nicely note now observation okay our page paragraph place please plot powerpoint prepare presentation print produce product put" +
		" quantity query read record region regional remark revenue sale save saved say see sentence separator short should show showing simple slide so" +
		" split spreadsheet sql staff store subtotal summarise summarize summed tab take takeaway team tell text thank that their them then there they" +
		" thousand tidy together tool totalled totaled turn u us use using want we weekly what which whole will word work workbook would write you your "

	plainNouns = "파일 폴더 엑셀 워드 문서 시트 표 테이블 차트 그래프 막대 슬라이드 발표 자료 데이터 내용 결과 보고서 보고 리포트 요약 정리 집계 합산 합계 합 총 총계 총액" +
		" 전체 전부 모든 모두 각 각각 평균 개수 건수 금액 수량 매출 매출액 판매 판매량 실적 현황 목록 지역 제품 상품 부서 지점 고객 거래처 항목 피벗 저장 작성 생성" +
		" 변환 계산 출력 추가 포함 복사 기준 단위 제목 행 열 값 개 형식 형태 사용 이용 설명 코멘트 의견 분석 문장 해설 총평 간단 깔끔 짧게 부탁 감사 고마워 고맙 안녕" +
		" 얼마 알려 보여 만들 만든 넣 읽 써 적어 뽑 더해 더한 구해 구한 구하 내보내 바꿔 붙여 묶 나눠 합쳐 합친 그려 담 달아 덧붙여 그것 이것 그걸 이걸 그거 이거 여기"
	plainEndings = "을 를 이 가 은 는 의 에 에서 으로 로 와 과 랑 도 별 해 하 한 할 여 어 아 고 서 줘 주 세요 요 줄래 합니다 습니다 드립니다 입니다 인가요 야 게 히 들 봐"
	plainKorean  = " 이 그 좀 및 그리고 다음 뒤 후 줘 주세요 해줘 해 해서 해주세요 있는 대한 대해 함께 같이 "
)

var (
	// plainPhrases are plain as a whole, though a word of theirs may not be.
	plainPhrases = lazy.Regexp(`(?i)\b(by|per) \pL+|\b(add|sum|total|roll|break|write|draw)( (it|them))? (up|down)\b|\b(titled|called|named|call it) \S+|\b(one|two|three|a few|new)[ -](row|line|sheet|file|sentence|paragraph|page|slide|workbook|spreadsheet|document|report)s?\b` +
		`|\btoday's date|\d+ decimal\w*( places?)?|\bround(ed)?\b|['’]s\b|[가-힣]+별|오늘 날짜|(한|두|세) ?(줄|문장|장)|새 (파일|시트|문서)|천 ?단위|소수점 ?\d+ ?자리(까지)?`)
	sortedBy     = lazy.Regexp(`(?i)\b(sort|rank|order|top|bottom)([^.,]*?) by\b`)
	latinThenHan = lazy.Regexp(`([a-z])([가-힣])`)
)

// wording is the requests without the names of their files, which say nothing of the work.
func (b *binder) wording() string {
	text := strings.ReplaceAll(b.request, `\`, "/")
	for _, name := range b.paths {
		for _, at := range slices.Backward(occurrences(text, name)) {
			text = text[:at] + " 파일" + text[at+len(name):] // a particle may follow
		}
	}
	text = fileName().ReplaceAllString(address().ReplaceAllString(text, " 파일"), " 파일")
	return quoted().ReplaceAllStringFunc(text, b.unlessData)
}

// unlessData blanks a phrase, unless it holds a value to look for, as "by Kim" may.
func (b *binder) unlessData(phrase string) string {
	if slices.ContainsFunc(stems(phrase), func(word string) bool { return b.words[word] && !among(neutral, word) }) {
		return phrase
	}
	return " 파일"
}

// doubtOf says why the request may be about less than all that a call gives, or in another order, or else is empty.
func (b *binder) doubtOf(c *call) (why string) {
	if c.selects() || slices.ContainsFunc(b.seen, func(source *call) bool { return source.selects() && holds(c.with, source.ref) }) {
		return ""
	}
	text := b.wording()
	word := strings.TrimSpace(selective().FindString(text))
	text = sortedBy().ReplaceAllString(text, "$1$2") // that column must be among the call's
	text = ordering().ReplaceAllString(topFew().ReplaceAllString(text, " 파일"), " 파일")
	text = plainPhrases().ReplaceAllStringFunc(text, b.unlessData)
	known := c.ownWords()
	for field := range strings.FieldsFuncSeq(latinThenHan().ReplaceAllString(strings.ToLower(text), "$1 파일$2"), func(r rune) bool { return !isWordy(r) }) {
		if !isPlain(field, known) {
			word = cmp.Or(word, field)
		}
	}
	if word == "" {
		return ""
	}
	return fmt.Sprintf("%q in the request may ask for a filter, a limit or an order that this data met by chance", word)
}

// ownWords are those of what a call reads and how, and of the columns that it gives.
func (c *call) ownWords() (words []string) {
	text := strings.Join(c.reads, " ")
	eachLeaf("", c.args, func(key string, leaf any) {
		if !c.isPath(key) && !among(contentKeys, key) || c.name == "data_pivot" {
			text += " " + key + " " + textOf(leaf)
		}
	})
	for _, n := range c.nodes() {
		if t := tableOf(n); t != nil && !c.isWide() {
			for i, name := range t.columns {
				// To name a column in which all rows agree, such as paid, may be to filter by it.
				if slices.ContainsFunc(t.rows, func(row []any) bool { return !value.Equal(row[i], t.rows[0][i]) }) {
					text += " " + name
				}
			}
		}
	}
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordy(r) })
}

func isPlain(word string, known []string) bool {
	for _, form := range []string{word, strings.TrimSuffix(word, "s"), word + "s"} {
		if slices.Contains(known, form) || form != "no" && among(neutral, form) || among(plainWords, form) {
			return true
		}
	}
	return word == "orders" || among(plainKorean, word) || isCompound(word, append(strings.Fields(plainNouns), known...), false)
}

// isCompound reports whether a Korean word is some of the nouns, and then only endings.
func isCompound(word string, nouns []string, mayEnd bool) bool {
	for _, noun := range nouns {
		if rest, found := strings.CutPrefix(word, noun); found && isHangul([]rune(word)[0]) && isCompound(rest, nouns, true) {
			return true
		}
	}
	for ending := range strings.FieldsSeq(plainEndings) {
		if rest, found := strings.CutPrefix(word, ending); found && mayEnd && isCompound(rest, nil, true) {
			return true
		}
	}
	return word == ""
}

// pathsIn lists the ways in which a request may spell the files and folders of its calls, the longest first.
func pathsIn(t *task) (paths []string) {
	for _, c := range t.calls {
		for _, name := range slices.Concat(c.reads, c.files) {
			paths = append(paths, path.Join(strings.ReplaceAll(t.dir, `\`, "/"), name), name, path.Base(name), path.Dir(name))
		}
	}
	slices.SortFunc(paths, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	return slices.DeleteFunc(slices.Compact(paths), func(name string) bool { return name == "." })
}
