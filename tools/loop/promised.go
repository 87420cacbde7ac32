package loop

import (
	"context"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ax/internal/lazy"
	"ax/tools"
)

const fileName = "[\"'`]?" + `([\pL\pN_][\pL\pN_./-]*\.[A-Za-z][A-Za-z0-9]{0,4})` + "[\"'`]?"

// promises match only wordings that leave no doubt, since a false alarm would fail good work.
var promises = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?i)\b(?:write|create|save|make|generate|produce)(?: (?:a|an|the|new|file|named|called))* ` + fileName),
		regexp.MustCompile(`(?i)\b(?:write|save|put|export|convert|copy|store)\b(?:[^.\n]|\.\S){0,120}? (?:to|into|as)(?: (?:a|an|the|new|file|named|called))* ` + fileName + `(?:[.,;:]?\s*$|[.,;:] )`),
		regexp.MustCompile(fileName + `(?: ?파일)?(?:에|로|으로|을|를) (?:\S+ )?(?:저장|만들|작성|생성)`),
	}
})

var hedges = lazy.Regexp(`(?i)\b(if|unless|when|not|never|don't|that|which|how)\b|경우|[다으하이되]면|지 ?마|말고`)

type promisedArgs struct {
	Task string `json:"task"`
}

type promisedResult struct {
	Missing []string `json:"missing" doc:"The files to make that do not exist"`
	Present []string `json:"present" doc:"The files that it names and that exist"`
	Edits   bool     `json:"edits" doc:"It tells the agent to change one of those"`
}

const (
	longestTask = 4000
	mostPresent = 3
)

var (
	anyFile = lazy.Regexp(fileName)
	// edit matches a plain order, at the start of a sentence or of its main clause.
	edit = lazy.Regexp(`(?im)(^|[.,] )(please )?(fix|change|set|edit|replace|correct) |(수정해|고쳐|바꿔|변경해)`)
)

func promisedFiles(_ context.Context, call *tools.Call, args promisedArgs) (*promisedResult, error) {
	var result promisedResult
	task := args.Task[:min(len(args.Task), longestTask)]
	for _, name := range promised(task) {
		if _, err := call.Stat(name); err != nil {
			result.Missing = append(result.Missing, name)
		}
	}
	for _, match := range anyFile().FindAllStringSubmatch(task, -1) {
		name := match[1]
		if !filepath.IsLocal(name) || slices.Contains(result.Present, name) || len(result.Present) == mostPresent {
			continue
		}
		if info, err := call.Stat(name); err == nil && info.Mode().IsRegular() {
			result.Present = append(result.Present, name)
		}
	}
	for sentence := range sentences(task) {
		result.Edits = result.Edits || len(result.Present) > 0 && edit().MatchString(sentence) && !hedges().MatchString(sentence)
	}
	return &result, nil
}

func sentences(text string) iter.Seq[string] {
	return strings.Lines(strings.ReplaceAll(text, ". ", ".\n"))
}

func promised(task string) []string {
	var names []string
	for sentence := range sentences(task) {
		for _, promise := range promises() {
			for _, at := range promise.FindAllStringSubmatchIndex(sentence, -1) {
				name := sentence[at[2]:at[3]]
				conditional := hedges().MatchString(sentence[:at[2]]) || strings.Contains(sentence[at[3]:], " if ") || strings.Contains(sentence[at[3]:], "지 마")
				if !conditional && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}
