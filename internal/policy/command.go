package policy

import (
	"slices"
	"strings"
)

// command is one thing that a script runs.
type command struct {
	env     []string // NAME=value, in front of it
	words   []word
	doubt   string // why no pattern with a * can allow it, if none can
	hides   bool   // it may run programs or touch files that it does not show
	expands bool   // all that it hides is in its arguments, which the guard sees once they are expanded
	loose   bool   // any of its words may be where a command starts
}

func texts(words []word) []string {
	list := make([]string, len(words))
	for i, w := range words {
		list[i] = w.text
	}
	return list
}

func allKnown(words []word) bool {
	return !slices.ContainsFunc(words, func(w word) bool { return !w.known })
}

// certain spells the words without any guess in them.
func (c command) certain() []string {
	list := texts(c.words)
	for i, w := range c.words {
		if !w.known {
			list[i] = unknown
		}
	}
	return list
}

func (c command) String() string {
	if !c.words[0].known && c.words[0].text != "" {
		return strings.ReplaceAll(strings.TrimSpace(strings.Join(texts(c.words), " ")), unknown, "…")
	}
	return strings.ReplaceAll(spell(c.withRiskyEnv()), unknown, "…")
}

func (c command) withRiskyEnv() []string {
	return append(slices.DeleteFunc(slices.Clone(c.env), isHarmless), c.certain()...)
}

func (c command) isSpelledOut() bool {
	return !slices.ContainsFunc(c.withRiskyEnv(), func(text string) bool { return strings.Contains(text, unknown) })
}

// fits reports whether an allow pattern covers the command.
func (c command) fits(pattern wildcard) bool {
	if c.doubt != "" && (!pattern.isExact() || !c.isSpelledOut()) {
		return false
	}
	words := c.withRiskyEnv()
	// The rule must itself start with such an assignment: a * is no leave to set LD_PRELOAD.
	if len(words) > len(c.words) && !strings.Contains(pattern[0], "=") {
		return false
	}
	return pattern.matches(words) || pattern.matches(slices.Concat(c.env, c.certain()))
}

// isHarmless reports whether an assignment is one of the few that change neither what runs nor where it connects.
func isHarmless(assignment string) bool {
	switch name, _, _ := strings.Cut(assignment, "="); name {
	case "LANG", "LC_ALL", "TZ", "TERM", "COLUMNS", "NO_COLOR", "FORCE_COLOR", "CI", "CGO_ENABLED", "GOOS", "GOARCH",
		"NODE_ENV", "RUST_BACKTRACE", "RUST_LOG", "PYTHONUNBUFFERED", "PYTHONUTF8":
		return true
	}
	return false
}

// readings lists what the command may amount to, for the rules that refuse or ask.
func (c command) readings() (readings [][]string) {
	words := texts(c.words)
	if !c.loose {
		return [][]string{words}
	}
	const longest = 24
	words = looseWords(words)
	for i := range words {
		readings = append(readings, words[i:min(i+longest, len(words))])
	}
	return readings
}

// looseWords cuts text in a language that we do not parse at whatever could end a word in one.
func looseWords(words []string) []string {
	return strings.FieldsFunc(strings.Join(words, " "), func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|(){}<>,'\"`", r) })
}

// resembles reports whether a deny or ask pattern binds the command, wherever its program is kept.
func (c command) resembles(pattern wildcard) bool {
	if len(c.env) > 0 && pattern.starts(slices.Concat(c.env, texts(c.words))) {
		return true
	}
	name, rest, more := strings.Cut(pattern[0], gap)
	plain := slices.Clone(pattern)
	if plain[0] = programName(name); more {
		plain[0] += gap + rest
	}
	for _, words := range c.readings() {
		if pattern.starts(words) {
			return true
		}
		// Options may come before a subcommand, as in git -C sub push.
		const mostSkipped = 12
		for from := 1; from == 1 || from < min(len(words), mostSkipped) && strings.HasPrefix(words[1], "-"); from++ {
			if name != "" && plain[0] != "" && plain.starts(append([]string{programName(words[0])}, words[from:]...)) {
				return true
			}
		}
	}
	return false
}

// OpenToModels reports whether a model may run this command of ax. The others act in the user's name.
func OpenToModels(subcommand string) bool {
	return slices.Contains([]string{"check", "schema", "tools", "list", "graph", "help"}, subcommand)
}

func (c command) drivesAx() bool {
	return slices.ContainsFunc(c.readings(), func(words []string) bool {
		for i := 1; i < len(words) && programName(words[0]) == "ax"; i++ {
			switch {
			case words[i] == "-C" || words[i] == "--directory":
				i++
			case strings.HasPrefix(words[i], "-"):
			case c.loose: // there, "ax" may be a mere word
				return slices.Contains([]string{"answer", "trust", "secret", "config", "tool", "play", "resume", "schedule", "serve"}, words[i])
			default:
				return !OpenToModels(words[i])
			}
		}
		return false
	})
}
