package code

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/project"
	"ax/internal/project/outline"
	"ax/tools"
	"ax/tools/files"
)

type outlineArgs struct {
	Path string `json:"path" path:"read"`
}

type outlineResult struct {
	Symbols []outline.Symbol `json:"symbols"`
	Text    string           `json:"text"`
}

func outlineFile(_ context.Context, call *tools.Call, args outlineArgs) (*outlineResult, error) {
	content, err := readText(call, args.Path)
	if err != nil {
		return nil, err
	} else if !outline.Knows(args.Path) {
		return nil, failure.New(failure.Input, "%s is in no language that has an outline: use file_read", call.Rel(args.Path))
	}
	symbols := outline.Of(args.Path, content)
	lines := make([]string, len(symbols))
	for i, s := range symbols {
		lines[i] = fmt.Sprintf("%d-%d %s", s.Line, s.End, value.Shorten(s.Text, 160))
	}
	return &outlineResult{symbols, cmp.Or(strings.Join(lines, "\n"), "No definitions.")}, nil
}

// mostRanked bounds the lines that one search weighs.
const mostRanked = 200_000

type searchArgs struct {
	Query string `json:"query" doc:"a name, or its words"`
	Path  string `json:"path" path:"read" default:"."`
	Limit int    `json:"limit" default:"20"`
}

type searchResult struct {
	Matches []hit  `json:"matches" doc:"The best first"`
	Total   int    `json:"total"`
	Text    string `json:"text"`
}

type hit struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
	Kind string `json:"kind,omitempty" doc:"What the line defines: function, type or value"`

	score int
}

// query is a name in any spelling: parseConfig, parse_config and "parse config" find one another.
type query struct {
	name  string   // the last identifier, as typed
	words []string // in lower case
}

func isNamePart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

func newQuery(text string) query {
	typed := strings.FieldsFunc(text, func(r rune) bool { return !isNamePart(r) })
	if len(typed) > 1 && slices.Contains([]string{"func", "function", "def", "fn", "class", "type", "struct"}, typed[0]) {
		typed = typed[1:]
	}
	if len(typed) == 0 {
		return query{}
	}
	q := query{name: typed[len(typed)-1]}
	spaced := regexp.MustCompile(`(\p{Ll})(\p{Lu})|_`).ReplaceAllString(strings.Join(typed, " "), "$1 $2")
	q.words = strings.Fields(strings.ToLower(spaced))
	return q
}

func search(ctx context.Context, call *tools.Call, args searchArgs) (*searchResult, error) {
	q := newQuery(args.Query)
	if len(q.words) == 0 || args.Limit < 1 {
		return nil, failure.New(failure.Input, "query needs a name or a word, and limit must be at least 1; grep finds signs")
	}
	hits, truncated, err := q.candidates(ctx, call, args.Path)
	if err != nil {
		return nil, err
	}
	var byFile [][]hit
	for start, i := 0, 1; i <= len(hits); i++ {
		if i == len(hits) || hits[i].Path != hits[start].Path {
			byFile, start = append(byFile, hits[start:i]), i
		}
	}
	inParallel(len(byFile), func(i int) {
		if ctx.Err() == nil {
			q.weigh(call, byFile[i])
		}
	})
	hits = slices.DeleteFunc(hits, func(h hit) bool { return h.score == 0 })
	slices.SortStableFunc(hits, func(a, b hit) int { return b.score - a.score })
	result := &searchResult{Matches: hits[:min(len(hits), args.Limit)], Total: len(hits)}
	var lines []string
	for i, h := range result.Matches {
		result.Matches[i].Text = value.Shorten(strings.TrimSpace(h.Text), 200)
		if lines = append(lines, fmt.Sprintf("%s:%d: %s", h.Path, h.Line, result.Matches[i].Text)); h.Kind != "" {
			lines[i] += "  [definition]"
		}
	}
	if more := len(hits) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	if truncated {
		lines = append(lines, fmt.Sprintf("Only the first %d lines were ranked: give a longer name, or a path.", mostRanked))
	}
	result.Text = cmp.Or(strings.Join(lines, "\n"), "No matches.")
	return result, context.Cause(ctx)
}

// candidates greps for the longest word.
func (q query) candidates(ctx context.Context, call *tools.Call, path string) (hits []hit, truncated bool, err error) {
	words := slices.SortedStableFunc(slices.Values(q.words), func(a, b string) int { return len(b) - len(a) })
	found, err := tools.NewRegistry(files.Tools())["grep"].Run(ctx, call,
		value.MapOf("pattern", words[0], "path", path, "literal", true, "ignore_case", true, "limit", mostRanked))
	if err != nil {
		return nil, false, err
	}
	var lines struct {
		Truncated bool  `json:"truncated"`
		Matches   []hit `json:"matches"`
	}
	err = value.Into(found, &lines)
	return lines.Matches, lines.Truncated, err
}

func (q query) isIn(text string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(q.words, func(word string) bool { return !strings.Contains(text, word) })
}

// weigh scores the hits in one file. One that lacks a word is left at 0.
func (q query) weigh(call *tools.Call, hits []hit) {
	path, whole := hits[0].Path, strings.Join(q.words, "")
	squeezed := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	standing := 9
	if folders := strings.Split(path, "/"); slices.Contains(folders, "vendor") || slices.ContainsFunc(folders, project.IsDependencies) || !outline.Knows(path) {
		standing = 1
	} else if project.IsTest(path) {
		standing = 5
	}
	var symbols []outline.Symbol
	outlined := false
	for i := range hits {
		h := &hits[i]
		if !q.isIn(path + h.Text) {
			continue
		}
		if !outlined && outline.MayDefine(path, h.Text) {
			content, _ := readText(call, path)
			symbols, outlined = outline.Of(path, content), true
		}
		rank := 0
		if q.isIn(h.Text) {
			rank = 1
			for name := range strings.FieldsFuncSeq(h.Text, func(r rune) bool { return !isNamePart(r) }) {
				if squeezed(name) == whole {
					rank = 2
				}
			}
		}
		at, _ := slices.BinarySearchFunc(symbols, h.Line, func(s outline.Symbol, line int) int { return s.Line - line })
		for ; at < len(symbols) && symbols[at].Line == h.Line; at++ {
			switch s := symbols[at]; {
			case s.Name == q.name: // the other words, as in Server.Close, are on its line or in its path
				rank, h.Kind = 5+min(rank, 1), s.Kind
			case squeezed(s.Name) == whole:
				rank, h.Kind = max(rank, 5), s.Kind
			case q.isIn(s.Name):
				rank, h.Kind = max(rank, 3), s.Kind
			}
		}
		if rank > 0 {
			h.score = rank*10 + standing
		}
	}
}
