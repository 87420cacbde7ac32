package drafting

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"ax/dsl/value"
)

// job is a kind of playbook that the form can write.
type job struct {
	name  string // as the model is offered it
	words string // those that call for it
	build func(*form) bool
}

const (
	compareWords = `\b(?:compare|diff|differences?|changed|changes)\b|비교|차이|달라진|바뀐`
	joinWords    = `\b(?:join|look ?up|vlookup|match|merge|combine)\b|결합|조인|합치|합쳐|병합|붙여`
	// beyondWords call for a branch, a question or a change that no job has.
	beyondWords = `\b(?:if|unless|otherwise|else|until|ask|approv\w+|confirm|delete|remove|rename|replace|append|except|each (?:file|one|of)|older|newer|larger than \d+ ?[kmg]b|yesterday|(?:this|last) (?:week|month|year))\b|` +
		`(?:으|이|하|되|다|아니)면 |경우|물어|승인|삭제|지워|이름을 바|덧붙|제외|빼고|각각|파일마다|어제|(?:이번|지난) ?(?:주|달)|오래된`
	// otherJob is what an agent is left to do at each run.
	otherJob = "something else"
)

// jobs each report whether they fit what the request names.
func jobs() []job {
	return []job{
		{"calculate from the table", tableWords, (*form).table},
		{"compare the two", compareWords, (*form).compare},
		{"convert to another format", `\b(?:convert|export|turn|save)\b|변환|내보내|로 (?:바꿔|저장)`, (*form).convert},
		{"summarise, translate or write", `\b(?:summar|translat|proofread|rewrit|explain|draft|digest)|요약|번역|교정|설명|초안`, (*form).compose},
		{"copy", `\b(?:copy|copies|back ?s? ?up)\b|복사|백업`, func(f *form) bool { return f.transfer("copy") }},
		{"move", `\bmoves?\b|이동|옮`, func(f *form) bool { return f.transfer("move") }},
		{"zip", ``, (*form).zip},
		{"unzip", `\b(?:unzip|unpack|extract)|압축을? ?(?:풀|해제)`, (*form).unzip},
		{"merge the PDFs", joinWords, (*form).mergePDFs},
		{"download", `\b(?:download|fetch|save)|다운로드|내려받|저장`, (*form).download},
		{"list the files", `\blists?\b|\bnames\b|목록`, (*form).list},
		{"search for text", `\b(?:search|find|grep|contain|mention|look for)|검색|찾아|포함|들어`, (*form).search},
		{"run the tests", `\btests\b|테스트`, (*form).test},
		{"send the file", `\b(?:e-?mail|mail|send)|메일|보내`, (*form).send},
		{"show a reminder", notifyWords, (*form).remind},
	}
}

// fill builds the job that the words call for, or else the one that the model picks.
func (f *form) fill(name string) (chosen string) {
	var called, fitting []job
	built := map[string]*form{}
	for _, j := range jobs() {
		trial := *f
		if f.says(beyondWords) || !j.build(&trial) {
			continue
		}
		if j.words != tableWords { // each stage of that job knows its own
			trial.knows(j.words)
		}
		if trial.deliver(name); trial.questions.Len() == 0 && !trial.covers() {
			continue
		}
		if built[j.name], fitting = &trial, append(fitting, j); f.says(j.words) {
			called = append(called, j)
		}
	}
	if len(called) == 0 && f.namesTheTable() {
		if fitting = slices.DeleteFunc(fitting, func(j job) bool { return j.words != tableWords }); len(fitting) > 0 {
			called = fitting
		}
	}
	// "Save", "send" and "notify" are also how other jobs end.
	if main := slices.DeleteFunc(slices.Clone(called), func(j job) bool { return pattern(`^(?:convert|download|send|show)`).MatchString(j.name) }); len(main) > 0 {
		called = main
	}
	var names []string
	if len(called) > 0 {
		fitting = called
	}
	for _, j := range fitting {
		names = append(names, j.name)
	}
	if len(called) != 1 {
		names = append(names, otherJob)
	}
	if chosen = f.pick("job", "What does it ask for?", names...); f.questions.Len() > 0 {
		return ""
	} else if chosen != otherJob {
		*f = *built[chosen]
		return chosen
	}
	f.delegate()
	return chosen
}

// covers reports whether the playbook uses all that the request names, and each of its figures.
func (f *form) covers() bool {
	used, _ := value.Text(value.MapOf("inputs", f.inputs, "states", f.states))
	for _, figure := range pattern(`\b`+numberWords).FindAllStringSubmatch(f.words, -1) {
		if read, _ := value.Text(number(figure[1], figure[2])); !pattern(`\b(?:` + regexp.QuoteMeta(strings.TrimPrefix(figure[1], "-")) + `|` + regexp.QuoteMeta(read) + `)\b`).MatchString(used) {
			return false
		}
	}
	return !slices.ContainsFunc(slices.Concat(f.named(), f.quotes), func(thing string) bool { return !strings.Contains(used, thing) })
}

func (f *form) delegate() {
	f.states = value.MapOf("work", value.MapOf("agent", literal(f.Task), "with", value.MapOf("tab", "cowork")))
	f.outputs = value.MapOf("text", hole("states.work.text"))
	if target := f.target.path; target != "" && !f.target.isFolder && !strings.ContainsAny(target, "*{}[]?") {
		f.permissions = value.MapOf("allow", []any{"file_write@" + target})
		if !f.says(dateWords + `|\b(?:if|unless)\b|면 |경우`) {
			f.set("work", "verify", []any{value.MapOf("file", literal(target))})
		}
	}
}

func (f *form) hasFiles(count int) bool {
	return len(f.sources) == count && f.glob == "" && !slices.ContainsFunc(f.sources, func(p place) bool { return p.isFolder })
}

func (f *form) hasFolder() bool {
	return len(f.sources) == 1 && f.sources[0].isFolder || len(f.sources) == 0 && f.glob != ""
}

func (f *form) folder() string {
	if len(f.sources) == 0 {
		return f.input("source", "path", ".")
	}
	return f.source(0)
}

// paths is the expression for the files that the request names, one by one or by a folder and a pattern.
func (f *form) paths() string {
	if f.hasFolder() {
		return f.call("found", "glob", "path", f.folder(), "pattern", cmp.Or(f.glob, "*")) + ".paths"
	}
	var paths []any
	for _, source := range f.sources {
		paths = append(paths, source.path)
	}
	f.input("sources", "list", paths)
	return "inputs.sources"
}

func (f *form) compare() bool {
	if f.knows(`\b(?:between|against|what)\b|[점것]|내용|부분`); !f.hasFiles(2) {
		return false
	} else if len(f.tables) < 2 {
		return f.saveRows(f.call("differences", "document_diff", "old", f.source(0), "new", f.source(1))+".changes", "")
	}
	with := []any{"before", f.source(0), "after", f.source(1)}
	if keys := f.mentioned(f.sharedColumns()); len(keys) > 0 {
		f.knows(`\bby\b|기준`)
		with = append(with, "key", []any{literal(f.pick("key", "Which column identifies a row?", columnNames(keys)...))})
	}
	result := f.call("differences", "table_diff", with...)
	return f.saveRows(result+".rows", result+".columns")
}

func (f *form) convert() bool {
	switch {
	case !f.hasFiles(1) || f.target.path == "" || f.target.isFolder || format(f.target.path) == format(f.sources[0].path):
		return false
	case !hasFormat(f.sources[0].path, tableFormats):
		return hasFormat(f.sources[0].path, documentFormats+" hwpx") && f.saveText(f.call("read", "document_read", "path", f.source(0))+".text")
	case f.says(tableWords) || f.namesTheTable():
		return false // a calculation that the table job could not do must not be dropped
	}
	result := f.call("read", "table_read", "path", f.source(0))
	return f.saveRows(result+".rows", result+".columns")
}

func (f *form) compose() bool {
	var material string
	switch {
	case len(f.urls) == 1 && f.hasFiles(0):
		material = f.call("read", "web_fetch", "url", f.input("url", "string", f.urls[0])) + ".text"
	case len(f.tables) > 0 && f.says(tableWords), f.hasFiles(0), slices.ContainsFunc(f.sources, func(p place) bool { return hasFormat(p.path, "zip gz png jpg") }):
		return false // figures come from tools, and never from a model
	case f.hasFiles(1):
		material = f.call("read", "document_read", "path", f.source(0)) + ".text"
	default:
		paths := f.paths()
		material = `join(map(` + f.call("read", "document_read", "path", hole("item")) + `, .path + "\n" + .text), "\n\n")`
		f.set("read", "for_each", paths)
	}
	f.hasReader = true
	f.states = f.states.With("write", value.MapOf("llm", "<text>\n"+hole(material)+"\n</text>\n\nThe request, about this text: "+literal(f.Task)+
		"\nAnswer with only the text that it asks for. Saving and sending are done for you.\n"))
	return f.saveText("states.write.text")
}

func (f *form) transfer(verb string) bool {
	if f.target.path == "" || len(f.sources) == 0 && f.glob == "" || hasFormat(f.target.path, "zip gz") {
		return false
	}
	f.knows(`\b(?:everything|contents)\b`)
	with := func(from, to string) []any {
		if verb == "copy" { // a backup is made again and again
			return []any{"from", from, "to", to, "overwrite", true}
		}
		return []any{"from", from, "to", to}
	}
	switch {
	case !f.target.isFolder:
		f.outputs = value.MapOf("file", hole("states."+verb+".path"))
		return f.hasFiles(1) && format(f.target.path) == format(f.sources[0].path) && f.call(verb, "file_"+verb, with(f.source(0), f.output())...) != ""
	case len(f.sources) == 1 && f.glob == "" && (!f.hasFolder() || !f.says(`\b(?:files|everything|contents)\b|파일`)):
		f.outputs = value.MapOf("path", hole(f.call(verb, "file_"+verb, with(f.source(0), f.output()+"/")...)+".path"))
	default:
		paths := f.paths()
		f.outputs = value.MapOf("files", hole("map("+f.call(verb, "file_"+verb, with(hole("item"), f.output()+"/")...)+", .path)"))
		f.set(verb, "for_each", paths)
	}
	return true
}

func (f *form) zip() bool {
	if !hasFormat(f.target.path, "zip gz") || len(f.sources) == 0 && f.glob == "" {
		return false
	}
	f.knows(`\b(?:zip|compress|archive|pack|up|back ?up|everything)s?\b|압축|묶|백업`)
	var paths any
	if f.glob == "" && len(f.sources) == 1 {
		paths = []any{f.source(0)}
	} else {
		paths = hole(f.paths())
	}
	f.save("archive_create", "paths", paths, "output", f.output(), "overwrite", true)
	return true
}

func (f *form) unzip() bool {
	if !f.hasFiles(1) || !hasFormat(f.sources[0].path, "zip gz") {
		return false
	}
	with := []any{"path", f.source(0)}
	if f.target.path != "" {
		with = append(with, "to", f.output())
	}
	if f.Cron != "" { // or else every run but the first would fail
		with = append(with, "overwrite", true)
	}
	f.outputs = value.MapOf("folder", hole(f.call("unpack", "archive_extract", with...)+".path"))
	return true
}

func (f *form) mergePDFs() bool {
	if format(f.target.path) != "pdf" || !f.hasFolder() && (len(f.sources) < 2 || slices.ContainsFunc(f.sources, func(p place) bool { return format(p.path) != "pdf" })) {
		return false
	}
	if f.hasFolder() && f.glob == "" {
		narrowed := *f.request
		narrowed.glob, f.request = "*.pdf", &narrowed
	}
	f.knows(`\b(?:one|single)\b|하나`)
	paths := f.paths()
	f.save("pdf_pages", "paths", hole("filter("+paths+", # != inputs.output)"), "output", f.output())
	return format(cmp.Or(f.glob, ".pdf")) == "pdf"
}

func (f *form) download() bool {
	if len(f.urls) != 1 || !f.hasFiles(0) || f.target.path == "" || f.target.isFolder {
		return false
	}
	f.save("download", "url", f.input("url", "string", f.urls[0]), "path", f.output())
	return true
}

func (f *form) list() bool {
	if !f.hasFolder() {
		return false
	}
	paths := f.paths()
	if hasFormat(f.target.path, tableFormats) {
		return f.saveRows("map("+paths+", ({file: #}))", `["file"]`)
	}
	return f.saveText(`join(` + paths + `, "\n")`)
}

func (f *form) search() bool {
	if !f.hasFolder() && !f.hasFiles(1) || len(f.tables) > 0 {
		return false
	}
	var query string
	if len(f.quotes) > 0 {
		query = f.pick("text", "Which text is to be found?", f.quotes...)
	} else if words := pattern(`[\pL\pN_-]{2,}`).FindAllString(f.words, 30); len(words) > 0 {
		query = f.pick("text", "Which word is to be found in the files?", slices.Compact(slices.Sorted(slices.Values(words)))...)
	}
	f.knows(`(?:^|\s)`+regexp.QuoteMeta(query), `\b(?:lines?|text|says?|collect)\b|[줄행]|들어간|모아|된`)
	text, folder := f.input("text", "string", query), f.folder()
	documents := f.call("documents", "document_search", "query", text, "path", folder, "limit", mostHits)
	f.set("documents", "verify", []any{"result.count == len(result.hits)"})
	others := f.call("text_files", "grep", "pattern", text, "path", folder, "literal", true, "ignore_case", true, "ignored", true, "limit", mostHits)
	f.set("text_files", "verify", []any{"not result.truncated"})
	// grep gives whole lines, and document_search only a part of a long one.
	hits := "concat(filter(" + documents + ".hits, .path not in map(" + others + ".matches, .path)), " + others + ".matches) | map(({file: .path, text: .text}))"
	if f.glob != "" {
		hits += ` | filter(lower(.file) endsWith ".` + format(f.glob) + `")`
	}
	if f.target.path != "" {
		hits += " | filter(.file != inputs.output)"
	}
	f.states = f.states.With("found", value.MapOf("value", hole(hits)))
	if !pattern(`^(?:\*\.\w+)?$`).MatchString(f.glob) {
		return false
	} else if hasFormat(f.target.path, tableFormats) {
		return f.saveRows("states.found", `["file", "text"]`)
	}
	return f.saveText(`join(map(states.found, .file + ": " + .text), "\n")`)
}

const mostHits = 10000

func (f *form) test() bool {
	if !f.says(`\btests?\b|테스트`) || !f.hasFiles(0) {
		return false
	}
	f.knows(`\b(?:runs?|test)\b|실행|돌려|돌리`)
	return f.saveText(f.call("tests", "test_loop") + ".text")
}

func (f *form) send() bool {
	if len(f.emails) == 0 || !f.hasFiles(1) || f.target.path != "" {
		return false
	}
	f.outputs = value.MapOf("file", f.source(0))
	return true
}

func (f *form) remind() bool {
	if !f.hasFiles(0) || f.target.path != "" || len(f.urls) > 0 || !f.says(notifyWords) {
		return false
	}
	message := pattern(`^(?:please )?remind me (?:to|that|about|of) (.+?)\.?$|^(.+?[라다]고) `).FindStringSubmatch(f.Task)
	switch {
	case len(f.quotes) == 1:
		message = f.quotes
	case message != nil:
		message = message[1:]
	default:
		message = []string{f.write("message", "What should the reminder say?")}
	}
	text := strings.Join(message, "")
	f.call("notify", "notify", "message", literal(text))
	f.knows(`\b(?:about|saying)\b|이?라고|띄워|보내`)
	for _, word := range pattern(`[\pL\pN]+`).FindAllString(text, -1) {
		f.knows(spelled(word))
	}
	return true
}
