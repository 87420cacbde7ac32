package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"ax/dsl"
	"ax/tools"
)

// The tools whose rules speak for others.
const (
	// Shell is also what rules call a run: script.
	Shell     = "process"
	anyReader = "file_read"
	anyWriter = "file_write"
)

// rule is a [dsl.PermissionRule] made ready for one request.
type rule struct {
	dsl.PermissionRule
	label string

	// What the pattern is about, by the tools that the rule names.
	reads, writes, commands bool

	words wildcard
	globs func() []glob
}

// glob matches the keys of paths.
type glob struct {
	base, rest string
	needle     string // text that every match has, which rules most paths out at once
	stray      bool   // it is for paths outside the workspace
}

// compile readies rules. Allow rules are matched strictly, and the others generously.
func (j *judge) compile(texts []string, owner, list, anchor string) (rules []*rule) {
	for _, text := range texts {
		parsed, _ := dsl.ParseRule(text) // it was checked where it was read
		r := &rule{PermissionRule: parsed, label: owner + " " + list + " rule " + text}
		if rules = append(rules, r); r.Pattern == "" {
			continue
		}
		r.words = parseWildcard(r.Pattern)
		r.globs = sync.OnceValue(func() []glob { return j.globs(r.Pattern, anchor, list == "allow") })
		for name, tool := range j.Registry {
			switch {
			case !r.Names(name), tool.Subject != nil:
			case tool.TakesCommands():
				r.commands = true
			case tool.Takes(tools.Writing):
				r.writes = true
			case tool.Takes(tools.Reading):
				r.reads = true
			}
		}
	}
	return rules
}

func (j *judge) globs(pattern, anchor string, strict bool) (globs []glob) {
	pattern = filepath.ToSlash(pattern)
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	if below, ok := strings.CutPrefix(pattern, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			pattern, anchor = below, home
		}
	}
	base, rest := doublestar.SplitPattern(pattern)
	if !strings.ContainsAny(rest, `*?[{\`) {
		base, rest = base+"/"+rest, ""
	}
	at := func(anchor string) string { return (&tools.Call{Dir: anchor}).Abs(base + "/") }
	add := func(base, rest string) {
		if g := (glob{base: j.key(base), rest: j.fold(rest), needle: needleOf(j.fold(rest))}); !slices.Contains(globs, g) {
			globs = append(globs, g)
		}
	}
	switch {
	case isRemote(j.OS, base+"/"):
		add(base, rest)
	case !strict:
		// A state's dir must not take a file out from under a rule that was written for the workspace.
		for _, anchor := range []string{anchor, j.Workspace} {
			for _, base := range []string{at(anchor), at(tools.Follow(anchor)), tools.Follow(at(anchor))} {
				add(base, rest)
			}
		}
		// A folder such as "[2024] plans" reads as a pattern, and must be protected all the same.
		if strings.ContainsAny(pattern, "[{") {
			add((&tools.Call{Dir: tools.Follow(anchor)}).Abs(strings.TrimSuffix(pattern, "/**")), "")
		}
		if strings.HasPrefix(pattern, "**") {
			globs = append(globs, glob{rest: globs[0].rest, needle: globs[0].needle, stray: true})
		}
	case filepath.IsAbs(base + "/"):
		add(tools.Follow(at(anchor)), rest)
	default:
		add(at(tools.Follow(anchor)), rest) // a link that a model makes under the anchor takes no rule along
	}
	return globs
}

func needleOf(pattern string) (longest string) {
	if strings.ContainsAny(pattern, `[{\`) {
		return ""
	}
	for run := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return r == '*' || r == '?' || r == '/' }) {
		if len(run) > len(longest) {
			longest = run
		}
	}
	return longest
}

// covers reports whether the rule's pattern matches a path or, with folders, any folder that holds it.
func (j *judge) covers(r *rule, key string, folders bool) bool {
	for _, g := range r.globs() {
		rel, isUnder := below(g.base, key)
		if g.stray {
			rel, isUnder = strings.TrimLeft(key, "/"), !j.inside(key)
		}
		switch {
		case !isUnder || !strings.Contains(rel, g.needle):
		case g.rest == "":
			if rel == "" || folders {
				return true
			}
		case rel == "":
			if g.rest == "**" {
				return true
			}
		default:
			for end := len(rel); end > 0 && (folders || end == len(rel)); end = strings.LastIndexByte(rel[:end], '/') {
				if doublestar.MatchUnvalidated(g.rest, rel[:end]) {
					return true
				}
			}
		}
	}
	return false
}

// onPath finds a deny or ask rule that binds an access. What may not be read
// may not be changed either, since an edit or a move would show it.
func (j *judge) onPath(rules []*rule, key string, access tools.Access) *rule {
	return first(rules, func(r *rule) bool {
		return (r.reads || r.writes && (access == tools.Writing || r.Tool == j.Tool)) && j.covers(r, key, true)
	})
}

// onCall finds a deny or ask rule that binds the tool, its subject or one of its commands.
func (j *judge) onCall(rules []*rule, commands []command) *rule {
	return first(rules, func(r *rule) bool {
		named := r.Names(j.Tool) && !j.Engine
		if r.Pattern == "" {
			return named || r.Tool == Shell && len(j.Scripts) > 0
		}
		if named && j.Subject != nil && slices.ContainsFunc(readings(*j.Subject), r.words.lower().starts) {
			return true
		}
		return r.commands && slices.ContainsFunc(commands, func(c command) bool { return c.resembles(r.words) })
	})
}

// readings are a subject's words and, for several in brackets as a mail's domains are, each of them.
func readings(subject string) [][]string {
	all := [][]string{subjectWords(subject)}
	if several, ok := strings.CutPrefix(subject, "("); ok {
		all = slices.AppendSeq(all, slices.Chunk(subjectWords(strings.TrimSuffix(several, ")")), 1))
	}
	return all
}

func subjectWords(subject string) []string { return strings.Fields(strings.ToLower(subject)) }

func first(rules []*rule, matches func(*rule) bool) *rule {
	if i := slices.IndexFunc(rules, matches); i >= 0 {
		return rules[i]
	}
	return nil
}

// escapeGlob spells a path as a pattern that matches nothing else.
func escapeGlob(path string) string {
	return strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]", "{", "[{]", `\`, `\\`).Replace(filepath.ToSlash(path))
}
