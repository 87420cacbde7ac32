package dsl

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"ax/dsl/value"
)

type fewWords struct{}

func (fewWords) Playbook(ref, _ string) (Source, error) {
	if ref != "child" {
		return Source{}, errors.New("no such playbook")
	}
	return Source{ID: ref, Name: ref, Text: "inputs: {month: int}\nstates: {a: {value: 1}}\noutputs: {total: 1}"}, nil
}

func (fewWords) Tool(name string) (args, result *value.Type, err error) {
	type row struct {
		Region string `json:"region"`
	}
	if name != "pivot" {
		return nil, nil, errors.New("no such tool")
	}
	return value.TypeFor[struct {
			Path  string `json:"path"`
			Order string `json:"order" enum:"up,down"`
			Rows  []row  `json:"rows"`
		}](), value.TypeFor[struct {
			Rows []row `json:"rows"`
		}](), nil
}

func (fewWords) Tools() []Suggestion     { return suggestions(ToolRole, "pivot") }
func (fewWords) Playbooks() []Suggestion { return suggestions(PlaybookRole, "child", "tabs/code") }

const suggestHead = "inputs:\n  source: path\nvars: {count: 0}\nstates:\n  합계:\n    tool: pivot\n  kid: {playbook: child}\n  b:\n"

// In each text ‸ is the caret. A name after - must not be suggested.
var suggestCases = [][2]string{
	{"na‸", "name states -run"},
	{"name: x\n‸\nstates:", "inputs -name -states"},
	{"inputs:\n  a:\n    ‸", "type default"},
	{"inputs:\n  a: {type: ‸", "path date"},
	{"inputs:\n  a: ‸", "path"},
	{"permissions:\n  mode: ‸", "plan bypass"},
	{"inputs: {a: int}\ntriggers:\n- schedule: x\n  with:\n    ‸", "a"},
	{"triggers:\n  - ‸", "schedule watch"},
	{"name: x # ‸", "-states"},
	{"# ‸", "-states"},
	{suggestHead + "    ‸", "run tool next -name"},
	{suggestHead + "    ‸\n    run: x", "next -run -tool"},
	{suggestHead + "    tool: pi‸", "pivot -run"},
	{suggestHead + "    with:\n      path: x\n      ‸\n    tool: 'pivot' # why", "order -path"},
	{suggestHead + "    tool: pivot\n    with: {path: \"a, b\", order: ‸}", "up down"},
	{suggestHead + "    tool: pivot\n    with:\n      rows:\n        - re‸", "region"},
	{suggestHead + "  c: {tool: pivot, with: {rows: [{region: a}], ‸", "path -rows"},
	{suggestHead + "    playbook: ‸", "child"},
	{suggestHead + "    playbook: child\n    with:\n      ‸", "month"},
	{suggestHead + "    agent: x\n    with:\n      tab: ‸", "code -child"},
	{suggestHead + "    agent: x\n    with:\n      tools: [a, ‸", "pivot"},
	{suggestHead + "    set:\n      ‸", "count"},
	{suggestHead + "    next: ‸\n  later:", "합계 later end -continue"},
	{suggestHead + "    on_error: ‸", "합계 continue"},
	{suggestHead + "    next:\n      - if: x\n        to: ‸", "합계 end"},
	{suggestHead + "    next:\n      - ‸", "if to end"},
	{suggestHead + "    states:\n      in:\n        next: ‸", "in -합계"},
	{suggestHead + "    run: |\n      a: b\n      ‸", "-run -next -inputs"},
	{suggestHead + "    run: echo ${{ ‸", "inputs states len -result -item"},
	{suggestHead + "    run: echo ${{ 1 }} ‸", "-inputs"},
	{suggestHead + "    run: |\n      a\n      echo ${{ inputs.‸", "source -len"},
	{suggestHead + "    run: \"echo ${{ vars.‸\n  c:\n    run: x", "count"},
	{suggestHead + "    value: {a: ${{ states.합‸", "합계 kid"},
	{suggestHead + "    if: len(states.합계?.rows[0].‸", "region"},
	{suggestHead + "    if: states.kid.‸", "total"},
	{suggestHead + "    for_each: states.합계.rows\n    as: row\n    run: ${{ row.‸ }}", "region"},
	{suggestHead + "    run: x\n    verify:\n      - result.‸", "stdout exit_code -file"},
	{suggestHead + "    run: x\n    verify:\n      - ‸", "file result"},
	{suggestHead + "    run: x\n    next:\n      - {if: result.‸", "stdout"},
	{suggestHead + "outputs:\n  x: ${{ states.‸", "합계 b"},
	{"inputs: {a: int}\nvars:\n  x: ${{ inputs.‸", "a"},
}

func TestSuggestions(t *testing.T) {
	for _, c := range suggestCases {
		before, after, _ := strings.Cut(c[0], "‸")
		_, found := Suggest(Source{ID: "x", Name: "x", Text: before + after}, len(before), fewWords{})
		for word := range strings.FieldsSeq(c[1]) {
			name, unwanted := strings.CutPrefix(word, "-")
			if slices.ContainsFunc(found, func(s Suggestion) bool { return s.Name == name }) == unwanted {
				t.Errorf("%q: want %s, got %v", strings.TrimPrefix(c[0], suggestHead), word, found)
			}
		}
	}
}

func FuzzSuggest(f *testing.F) {
	for _, c := range suggestCases {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		before, after, _ := strings.Cut(strings.ReplaceAll(text, "\r", ""), "‸")
		src := Source{ID: "x", Name: "x", Text: before + after}
		MayBePlaybook(src)
		if start, _ := Suggest(src, len(before), fewWords{}); start < 0 || start > len(before) {
			t.Errorf("the word starts at %d, and the caret is at %d", start, len(before))
		}
	})
}
