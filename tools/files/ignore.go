package files

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"ax/internal/text"
	"ax/tools"
)

const mostIgnoreBytes = 1 << 20

// ignoreFile is one .gitignore, linked to those in the folders above. nil ignores nothing.
type ignoreFile struct {
	parent *ignoreFile
	prefix int // how much of an entry's key is the file's folder
	rules  []ignoreRule
}

type ignoreRule struct {
	pattern                      string
	keeps, anchored, foldersOnly bool
}

// keyOf is the form in which rules see an absolute path.
func keyOf(abs string) string { return norm.NFC.String(filepath.ToSlash(abs)) }

// with adds the rules of dir's .gitignore, if it has one that can be read.
func (f *ignoreFile) with(call *tools.Call, dir string) *ignoreFile {
	data, err := call.ReadFile(filepath.Join(dir, ".gitignore"), mostIgnoreBytes)
	if err != nil {
		return f
	}
	content, _, err := text.Decode(data)
	if err != nil {
		content = string(data) // the ASCII rules still hold
	}
	return &ignoreFile{f, len(strings.TrimSuffix(keyOf(dir), "/")) + 1, parseIgnore(content)}
}

func parseIgnore(content string) []ignoreRule {
	var rules []ignoreRule
	for line := range strings.Lines(norm.NFC.String(content)) {
		line = strings.TrimRight(line, "\r\n")
		pattern := strings.TrimRight(line, " ")
		if strings.HasSuffix(pattern, `\`) && pattern != line {
			pattern += " "
		}
		if pattern == "" || pattern[0] == '#' {
			continue
		}
		var rule ignoreRule
		pattern, rule.keeps = strings.CutPrefix(pattern, "!")
		pattern, rule.foldersOnly = strings.CutSuffix(pattern, "/")
		rule.anchored = strings.Contains(pattern, "/")
		// Unlike doublestar, git has no braces, and its "a/**" does not match "a".
		if strings.HasSuffix(pattern, "/**") {
			pattern += "/*"
		}
		rule.pattern = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(pattern, "/"))
		if doublestar.ValidatePattern(rule.pattern) {
			rules = append(rules, rule)
		}
	}
	return rules
}

// ignores applies git's order: the deepest file, and in it the last rule, wins.
func (f *ignoreFile) ignores(key string, folder bool) bool {
	name := path.Base(key)
	for ; f != nil; f = f.parent {
		for _, rule := range slices.Backward(f.rules) {
			subject := name
			if rule.anchored {
				subject = key[f.prefix:]
			}
			if (folder || !rule.foldersOnly) && doublestar.MatchUnvalidated(rule.pattern, subject) {
				return !rule.keeps
			}
		}
	}
	return false
}

// ignoresAt gathers the rules in force in root: its own, and those above it up
// to the top of its repository or else the workspace. The caller asked for
// root, so rules that hide it, or all that is in it, are dropped.
func ignoresAt(call *tools.Call, root string) *ignoreFile {
	dirs, inWorkspace := []string{root}, 1
	for dir := root; ; dir = filepath.Dir(dir) {
		if _, err := call.Stat(filepath.Join(dir, ".git")); err == nil {
			break
		}
		if dir == call.Dir {
			inWorkspace = len(dirs)
		}
		if dir == filepath.Dir(dir) {
			dirs = dirs[:inWorkspace]
			break
		}
		dirs = append(dirs, filepath.Dir(dir))
	}
	var rules *ignoreFile
	for _, dir := range slices.Backward(dirs) {
		if rules.ignores(keyOf(dir), true) {
			rules = nil
		}
		rules = rules.with(call, dir)
	}
	if root != call.Dir && rules.ignores(keyOf(filepath.Join(root, "\x00")), false) {
		return nil
	}
	return rules
}
