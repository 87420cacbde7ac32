package drafting

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"ax/dsl/value"
)

const (
	// plainWords ask for nothing by themselves.
	plainWords = `\b(?:an?|the|of|in|into|to|from|and|then|for|as|at|on|with|using|use|all|it|its|them|their|that|which|is|are|has|have|s|me|my|our|i|we|you|` +
		`please|can|could|would|need|want|make|create|write|save|put|give|show|get|take|new|called|named|file|folder|directory|result|output|` +
		`workbook|spreadsheet|excel|word|document|slide|powerpoint)s?\b|` +
		`파일|폴더|문서|결과|엑셀|워드|슬라이드|저장|만들|작성|보여|넣어|적어|모두|모든|전부|전체|그리고|좀|있는|안[에의]|플레이북`
	// endings are what is left of a Korean word once its stem has been understood.
	endings = `^(?:들|[은는이가을를의에로와과]|에서|에게|한테|께|으로|이?랑|하[고여는기]|해서?|한|[아어겨]|서|고|줘|주세요|주십시오|줄래|요|둬|놔)*$`

	columnMeant   = `\b(?:by|per|each) (\pL+)|(\pL+?) ?(?:별|마다)`
	measureMeant  = `\b(?:sum|total|average|add up)(?: of)?(?: the)? (\pL+)|(\pL+) (?:합계|합산|평균)`
	mailWords     = `\b(?:e-?mail|mail|send|attach)\w*|이?메일|보내|발송|전송|첨부`
	rowWords      = `\b(?:rows?|records?|items?|table|data|columns?|list|calculate|compute|work out)\b|행|[열표]|데이터|내역|목록|계산|구해|뽑아|정리`
	otherJobWords = `\b(?:copy|move|zip|print|upload|post|share|back ?up)\b|복사|이동|옮|압축|인쇄|업로드|올려|공유|백업|` + mailWords
)

// knows notes words that the playbook does something about.
func (f *form) knows(words ...string) { f.known = slices.Concat(f.known, words) }

// unread lists the request's words that nothing in the playbook answers to. Any of them may be a wish that would be lost.
func (f *form) unread() (words []string) {
	used, _ := value.Text(value.MapOf("inputs", f.inputs, "states", f.states))
	known := append([]string{plainWords, numberWords + ` ?[원개건명]?`}, f.known...)
	for _, p := range f.sources {
		known = append(known, spelled(strings.TrimSuffix(path.Base(p.path), path.Ext(p.path))))
	}
	if kind := format(cmp.Or(f.glob, f.target.path)); kind != "" {
		known = append(known, spelled(kind))
	}
	if f.glob != "" {
		known = append(known, `\bonly\b|만`)
	}
	if strings.Contains(used, "run.started") {
		known = append(known, dateWords+`|\bname\b|이름|파일명|[여어]서?`)
	}
	for _, table := range f.tables {
		for _, c := range table.Columns {
			if c.Name != "" && pattern(`"`+regexp.QuoteMeta(c.Name)+`\\?"`).MatchString(used) {
				known = append(known, spelled(c.Name))
			}
		}
	}
	rest := []byte(f.words)
	for _, source := range known {
		for _, at := range pattern(source).FindAllStringIndex(f.words, -1) {
			copy(rest[at[0]:at[1]], strings.Repeat(" ", at[1]-at[0]))
		}
	}
	for _, at := range pattern(`[\pL\pN]+`).FindAllStringIndex(f.words, -1) {
		word, left := f.words[at[0]:at[1]], strings.ReplaceAll(string(rest[at[0]:at[1]]), " ", "")
		isRead := pattern(endings).MatchString(left) || left != word && pattern(`^[a-z]+$`).MatchString(word) && rest[at[0]] == ' '
		if f.hasReader { // a model reads it all, but can only write
			isRead = isRead || !pattern(otherJobWords).MatchString(left)
		}
		if !isRead && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}
