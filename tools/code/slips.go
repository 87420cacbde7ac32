package code

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"ax/internal/git"
	"ax/internal/project"
	"ax/internal/project/outline"
)

var slips = sync.OnceValue(func() (p struct{ conflict, token, password, placeholder, debug, skip, test, marked *regexp.Regexp }) {
	p.conflict = regexp.MustCompile(`^(<{7}|>{7})( |$)`)
	p.token = regexp.MustCompile(`(-----BEGIN [A-Z ]*PRIVATE KEY-----|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b|\b(?:gh[opsur]_|github_pat_|glpat-|xox[abps]-|sk-(?:ant-|proj-)?|sk_live_|AIza|hf_)[\w-]{20,})|` +
		`://[^/\s:@]+:([^/\s@]{4,})@`)
	p.password = regexp.MustCompile(`(?i)(?:passw(?:or)?d|secret|token|api[_-]?key|(?:secret|access)[_-]?key|비밀번호)["']?\s*(?::=|=>|[:=])\s*(?:["']([^"'\s]{6,})["']|([^"'\s]{6,})$)`)
	p.placeholder = regexp.MustCompile(`(?i)[$<{%]|example|changeme|your|dummy|xxx|\*\*\*|^pass(word)?$`)
	p.debug = regexp.MustCompile(`^\s*(console\.(log|debug)\(|debugger;?\s*$|breakpoint\(\)|(import i?pdb|i?pdb\.set_trace)\b|binding\.pry|var_dump\(|Debugger\.Break|spew\.Dump\()|\bdbg!\(|` +
		`(?i:\b(print\w*!?|puts|WriteLine|echo)[ (]+f?["'\x60](debug|here|xxx|>>>)\b)`)
	p.skip = regexp.MustCompile(`^\s*(\w+\.Skip(f|Now)?\(|(it|test|describe)\.(skip|only|todo)\b|[xf](it|describe|test)\(|@(pytest\.mark\.|unittest\.)?(skip|xfail|expectedFailure)|` +
		`(pytest\.skip|self\.skipTest)\(|#\[ignore|@(Disabled|Ignore)\b|\[(Ignore\b|(Fact|Theory)\(Skip))`)
	p.test = regexp.MustCompile(`^func ((?:Test|Fuzz)\w+)\(|^\s*(?:async )?def (test\w*)\(|^\s*x?(?:it|test)(?:\.\w+)?\(\s*["'\x60](.+?)["'\x60]\s*,`)
	p.marked = regexp.MustCompile(`^\s*(@(Parameterized)?Test\b|#\[(\w+::)?test\b|\[(Fact|Theory|Test|TestMethod)\b)`)
	return p
})

// findSlips makes the checks that need no model.
func findSlips(files []git.File) (found []finding) {
	kept := map[string]bool{} // the tests that were added, or only moved
	for _, file := range files {
		for _, test := range testsIn(file, '+') {
			kept[test.Text] = true
		}
	}
	for _, file := range files {
		start, isCode := len(found), outline.Knows(file.Path)
		for _, line := range slices.Concat(file.Hunks...) {
			kind, message := "", ""
			switch text := line.Text; {
			case line.Kind != '+':
			case slips().conflict.MatchString(text):
				kind, message = "conflict", "a conflict marker is left"
			case secretIn(file.Path, text) != "":
				kind, message = "secret", "this looks like a secret"
			case isCode && slips().skip.MatchString(text):
				kind, message = "skipped_test", "a test is skipped, or singled out"
			case isCode && slips().debug.MatchString(text):
				kind, message = "debug", "this looks like a leftover from debugging"
			}
			if kind != "" {
				found = append(found, finding{file.Path, line.Number, kind, message})
			}
		}
		for _, test := range testsIn(file, '-') {
			if !kept[test.Text] {
				found = append(found, finding{file.Path, test.Number, "removed_test", "the test " + test.Text + " is removed"})
			}
		}
		slices.SortStableFunc(found[start:], func(a, b finding) int { return a.Line - b.Line })
	}
	return found
}

// testsIn lists the lines of one kind that start a test, each with its name as the text.
func testsIn(file git.File, kind byte) (tests []git.Line) {
	if !project.IsTest(file.Path) && path.Ext(file.Path) != ".rs" {
		return nil
	}
	var mark *git.Line // an attribute, whose function is still to come
	for _, line := range slices.Concat(file.Hunks...) {
		if line.Kind != kind && line.Kind != ' ' {
			continue
		}
		if slips().marked.MatchString(line.Text) {
			mark = &line
		}
		if match := slips().test.FindStringSubmatch(line.Text); match != nil && line.Kind == kind {
			tests = append(tests, git.Line{Number: line.Number, Text: cmp.Or(match[1:]...)})
		} else if mark != nil {
			if defined := outline.Of(file.Path, line.Text); len(defined) > 0 {
				if mark.Kind == kind || line.Kind == kind {
					tests = append(tests, git.Line{Number: line.Number, Text: defined[0].Name})
				}
				mark = nil
			}
		}
	}
	return tests
}

func secretIn(file, line string) string {
	if match := slips().token.FindStringSubmatch(line); match != nil && (match[1] != "" || !slips().placeholder.MatchString(match[2])) {
		return cmp.Or(match[1:]...)
	}
	// In code, what has no quotes is a name; and a value of letters alone is more often a label.
	match := slips().password.FindStringSubmatch(line)
	if match == nil || match[2] != "" && outline.Knows(file) {
		return ""
	}
	if secret := cmp.Or(match[1:]...); strings.ContainsAny(secret, "0123456789!@#") && !slips().placeholder.MatchString(secret) {
		return secret
	}
	return ""
}

func withoutSecrets(file, line string) string {
	if secret := secretIn(file, line); secret != "" {
		return strings.ReplaceAll(line, secret, "***")
	}
	return line
}
