package distil

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ax/dsl/value"
	"ax/internal/lazy"
)

const (
	listingPrograms = " ls pwd tree find which cd echo true "
	readingPrograms = " cat head tail wc grep rg sort uniq cut tr stat file du df date diff cmp jq "
	readingGit      = " status log diff show ls-files blame "
)

func isScript(name string) bool {
	return among(" .py .sh .js .mjs .ts .go .rb .pl .ps1 .r .sql .java .c .cpp .cs .rs .php ", strings.ToLower(path.Ext(name)))
}

// script is what matters of a command's syntax.
type script struct {
	commands [][]string // the words of each; one that is not plain text is empty
	writes   bool       // by a redirection
	types    bool       // it holds text of its own for a file or a program
}

func readScript(command string) (s script, ok bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return s, false
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			words := make([]string, max(2, len(node.Args)))
			for i, word := range node.Args {
				words[i] = word.Lit()
			}
			s.commands = append(s.commands, words)
			s.types = s.types || among(" echo printf ", words[0]) || slices.Contains(words, "-m") && words[0] == "git" || slices.Contains(words, "-i") && words[0] == "sed"
		case *syntax.Redirect:
			s.types = s.types || node.Hdoc != nil
			s.writes = s.writes || strings.Contains(node.Op.String(), ">") && node.Op != syntax.DplOut && node.Word.Lit() != "/dev/null"
		}
		return true
	})
	return s, true
}

// commandRole tells a look around from a command that may be the work itself.
func commandRole(command string) role {
	s, ok := readScript(command)
	if !ok || s.writes {
		return acting
	}
	found := listing
	for _, words := range s.commands {
		switch {
		case slices.ContainsFunc(words, func(word string) bool {
			return among(" -delete -exec -execdir -o -s ", word) && among(" find sort date ", words[0])
		}):
			return acting
		case among(readingPrograms, words[0]), words[0] == "git" && among(readingGit, words[1]):
			found = reading
		case !among(listingPrograms, words[0]):
			return acting
		}
	}
	return found
}

// command makes a run script of a command. The language keeps each value in it as data.
func (b *binder) command(command string) (template, why string) {
	template, rest := fill(command, slices.Concat(b.plainSpans(command), b.textSpans(command)))
	s, _ := readScript(command)
	if s.types && b.call.role == acting && b.hasRead() && !mentions(b.request, command) {
		return template, "the model wrote the text in a command after reading"
	}
	for _, words := range s.commands { // a program's name is not data, even if a file mentions it
		rest = strings.Replace(rest, words[0], "", 1)
	}
	return template, b.isFreeOfData(rest)
}

// isRun reports whether a call writes a new program that a later command runs. Such a program reads the data itself.
func (b *binder) isRun(c *call) bool {
	name := c.path()
	if !c.replaces() || !isScript(name) || slices.ContainsFunc(b.seen, func(seen *call) bool { return slices.ContainsFunc(b.pathsOf(seen), isScript) && seen.role == reading }) {
		return false
	}
	return slices.ContainsFunc(c.task.calls, func(later *call) bool {
		return !later.failed && later.role == acting && mentions(value.Field[string](later.args, "command"), name)
	})
}

var (
	sqlText   = lazy.Regexp(`'([^']+)'`)
	sqlLimit  = lazy.Regexp(`(?i)\s+limit\s+(\d+)[\s;]*$`)
	countWord = lazy.Regexp(`(?i)\b(two|three|four|five|six|seven|eight|nine|ten|twelve|\w+teen|(twen|thir|for|fif)ty|hundred|thousand|dozen|few|top|first|bottom)\b|상위|하위|(두|세|네|다섯|여섯|일곱|여덟|아홉|열|스무|백|몇) ?(개|곳|명|건)`)
)

// query moves the request's files and values out of an SQL query, into its tables and params.
func (b *binder) query(query string) (template, why string) {
	c := b.call
	put := func(key, name, expression string) {
		c.with = c.with.With(key, value.Field[value.Map](c.with, key).With(name, hole(expression)))
	}
	_, isPositional := c.args.Get("params").([]any)
	c.with = c.with.With("query", "") // it comes first
	result, _ := c.data.(value.Map)
	// A limit that cut nothing, and that nobody asked for, was for the model's own view. It would cut longer data.
	if match := sqlLimit().FindStringSubmatch(query); match != nil && !mentions(b.request, match[1]) && !countWord().MatchString(b.wording()) {
		if limit, _ := strconv.Atoi(match[1]); limit > max(1, value.Field[int](result, "count")) {
			query = strings.TrimSuffix(query, match[0])
		}
	}
	rest := query
	template = sqlText().ReplaceAllStringFunc(query, func(quoted string) string {
		text := quoted[1 : len(quoted)-1]
		file, sheet, hasSheet := strings.Cut(text, "#")
		in := b.inputs.find(file)
		if in == nil && !isPositional && !hasSheet && len([]rune(text)) > 1 && mentions(b.request, text) && !strings.ContainsAny(text, "%.") && !among(neutral, strings.ToLower(text)) {
			before := strings.FieldsFunc(query[:strings.Index(query, quoted)], func(r rune) bool { return !isWordy(r) && r != '_' })
			if at := strings.Index(query, quoted); len(before) > 0 && strings.HasSuffix(strings.TrimSpace(query[:at]), "=") {
				in = b.inputs.add(text, "string", cmp.Or(identifier(before[len(before)-1]), "value"))
			}
		}
		switch {
		case in == nil || in.kind != "path" && isPositional:
			return quoted
		case in.kind == "path":
			rest = strings.ReplaceAll(rest, quoted, "")
			if put("tables", in.name, in.ref()); hasSheet {
				c.with = c.with.With("tables", value.Field[value.Map](c.with, "tables").With(in.name, hole(in.ref())+"#"+escape(sheet)))
			}
			return `"` + in.name + `"`
		}
		put("params", in.name, in.ref())
		return ":" + in.name
	})
	if len(b.inputs.spans(template)) > 0 { // changing the input would not change the query
		b.inputs.off = true
	}
	return escape(template), b.isFreeOfData(sqlWords().ReplaceAllString(rest, " "))
}

var sqlWords = lazy.Regexp(`(?i)\b(select|where|group|order|having|limit|desc|asc|join|left|using|case|when|then|else|end|like|not|null|or|distinct|avg|min|max|round)\b`)
