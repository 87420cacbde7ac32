package workflow

import (
	"slices"
	"strings"

	"ax/internal/memory/words"
)

// glossary leads from the words that people use to those in the tools' names and descriptions.
const glossary = `
엑셀 스프레드시트 시트 excel spreadsheet: xlsx excel
워드 word: docx
파워포인트 피피티 발표 슬라이드 프레젠테이션 powerpoint ppt slide presentation deck: pptx
피디에프: pdf
마크다운 md: markdown
웹페이지 webpage: html
문서 보고서 report: document
양식 서식 템플릿 form: template
차트 그래프 graph plot: chart
이미지 그림 사진 picture photo screenshot: image
표 테이블: table
피벗 집계 합계 평균 aggregate total: pivot sum
계산 수식 calculate calculator arithmetic: math
데이터베이스 디비 쿼리 database sqlite: sql
날짜 요일 영업일: date
정규식 정규표현식: regex
인코딩 디코딩 decode: encode
변환: convert
병합 합치 합쳐 조인 merge combine: join assemble
비교 차이 compare difference: diff
통계 분석 statistics: profile
검증 검사 점검 verify: check validate
파일: file
폴더 디렉터리 디렉토리 directory: folder dir
읽 열기 열어: read
쓰기 저장: write save
만들 생성 작성 make generate: create
수정 편집 고치 고쳐 바꾸 바꿔 modify change: edit
복사: copy
이동 옮기 옮겨: move
이름: rename
삭제 지우 지워 remove: delete
찾 검색: search find
문자열 텍스트 단어 string: grep text
목록: list
중복: duplicates
패치: patch
일괄 한꺼번 bulk: batch
크기 용량 존재 속성: info size
스키마 유효성: schema validate
제이슨 야믈 jq: json
엑스엠엘 xpath: xml
브이룩업 lookup: join
시간대 시차 며칠 디데이 오늘 timezone: date
치환: regex replace
결측 빈칸 분포: profile
표준편차 중앙값 반올림 퍼센트: math
해시 체크섬 checksum: hash
압축 zip unzip compress: archive
풀기 풀어 해제 추출 unzip: extract
깃 커밋 브랜치 commit branch: git
코드 소스: code
빌드 컴파일 compile: build
테스트: test
리뷰 검토: review
문법 구문: syntax
린트: lint
포맷 정렬: format
스크립트: script
명령 실행 셸 쉘 터미널 bash terminal execute: process command
프로세스: process
환경: env
클립보드 붙여넣: clipboard
알림 notification alert: notify
메일 mail: email
보내 전송 발송: send
웹 인터넷 사이트 url internet website: web http
요청 api: http
다운로드 내려받: download
예약 일정 스케줄 cron: schedule
플레이북: playbook
기억 메모 remember: memory
잊: forget
스킬: skill
질문 물어 question: ask
계획: plan
에이전트 위임 delegate subagent: agent
되돌 체크포인트 undo: checkpoint
`

// inEnglish gives the tools' own words for those in a text.
func inEnglish(text string) string {
	var found []string
	given := words.Split(text)
	for line := range strings.Lines(glossary) {
		spellings, meaning, _ := strings.Cut(line, ":")
		for spelling := range strings.FieldsSeq(spellings) {
			if slices.ContainsFunc(given, func(word string) bool { return means(word, spelling) }) {
				found = append(found, meaning)
			}
		}
	}
	return strings.Join(found, " ")
}

// means finds a Korean word inside a compound too, unless it is a single syllable.
func means(word, spelling string) bool {
	const syllable = len("가")
	switch {
	case spelling[0] <= 'z':
		return words.Stem(word) == words.Stem(spelling)
	case len(spelling) == syllable:
		return strings.HasPrefix(word, spelling)
	}
	return strings.Contains(word, spelling)
}
