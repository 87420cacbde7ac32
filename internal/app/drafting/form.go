package drafting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/app/readable"
)

// form builds a playbook. Where the request leaves a choice open and answers has none, it notes a question and goes on with a guess.
type form struct {
	*request
	tables  []profile
	answers value.Map

	questions value.Map // JSON Schemas, by name
	prompts   []string

	inputs, states, outputs, permissions value.Map
	text                                 string // an expression for the words that the work gave, if it gave any

	known     []string // patterns of the words that the playbook answers to
	hasReader bool     // a model is given the whole request at each run
}

// pick chooses among options, and asks only if there are several.
func (f *form) pick(name, question string, options ...string) string {
	if answer, _ := f.answers.Get(name).(string); slices.Contains(options, answer) {
		return answer
	}
	if len(options) > 1 {
		f.ask(name, question, value.MapOf("enum", value.From(options)))
	}
	return options[0]
}

// write asks for a short text.
func (f *form) write(name, question string) string {
	answer, isAnswered := f.answers.Get(name).(string)
	if !isAnswered {
		f.ask(name, question, value.MapOf("type", "string", "minLength", 1, "maxLength", 200))
	}
	return answer
}

func (f *form) ask(name, question string, schema value.Map) {
	f.questions, f.prompts = f.questions.With(name, schema), append(f.prompts, name+": "+question)
}

func (f *form) prompt() string {
	var columns string
	asked, _ := value.Text(f.questions)
	for _, table := range f.tables {
		for _, c := range table.Columns {
			if strings.Contains(asked, `"`+c.Name+`"`) {
				columns += "The column " + c.Name + " holds " + strings.Join(c.shown, ", ") + ".\n"
			}
		}
	}
	return fmt.Sprintf("Request: %s\n\n%s%s", f.Task, columns, strings.Join(f.prompts, "\n"))
}

func (f *form) schema() value.Map {
	return value.MapOf("type", "object", "properties", f.questions, "required", value.From(f.questions.Keys()))
}

// literal keeps the user's words from being read as an expression.
func literal(text string) string { return strings.ReplaceAll(text, "${{", "$${{") }

func hole(expression string) string { return "${{ " + expression + " }}" }

// input declares an input with a default, and returns the reference to it.
func (f *form) input(name, kind string, initial any) string {
	f.inputs = f.inputs.With(name, value.MapOf("type", kind, "default", initial))
	return hole("inputs." + name)
}

func (f *form) source(i int) string {
	return f.input([]string{"source", "other"}[i], "path", f.sources[i].path)
}

const dateWords = `\bdated\b|\b(?:today's|the|current) date\b|\btimestamp|날짜(?:를|가)? ?(?:붙|넣|포함)|날짜별 폴더|오늘 날짜`

// output is the reference to the target, with the run's date in its name if that is asked for.
func (f *form) output() string {
	if !f.says(dateWords) {
		return f.input("output", "path", f.target.path)
	}
	today := hole(`run.started.Format("2006-01-02")`)
	if f.target.isFolder {
		return f.input("output", "path", f.target.path) + "/" + today
	}
	extension := pattern(`(?:\.tar)?\.\w+$`).FindString(f.target.path)
	return f.input("output", "path", strings.TrimSuffix(f.target.path, extension)) + "-" + today + extension
}

// call adds a state that calls a tool, and returns the expression for its result.
func (f *form) call(name, tool string, with ...any) string {
	state := value.MapOf("tool", tool)
	if len(with) > 0 {
		state = state.With("with", value.MapOf(with...))
	}
	f.states = f.states.With(name, state)
	return "states." + name
}

// set gives a state one more key, first if it says how often the state runs.
func (f *form) set(name, key string, v any) {
	state := value.Field[value.Map](f.states, name)
	if key == "for_each" {
		state = value.Merge(value.MapOf(key, v), state)
	}
	f.states = f.states.With(name, state.With(key, v))
}

// save adds the state that writes the target.
func (f *form) save(tool string, with ...any) {
	f.outputs = value.MapOf("file", hole(f.call("save", tool, with...)+".path"))
	if hasFormat(f.target.path, "xlsx docx pptx pdf") {
		f.set("save", "verify", []any{value.MapOf("file", hole("result.path"))})
	}
}

// saveText writes Markdown to the target, or else makes it the result.
func (f *form) saveText(expression string) bool {
	switch f.text = expression; {
	case f.target.path == "":
		f.outputs = value.MapOf("text", hole(expression))
	case hasFormat(f.target.path, "md txt log"):
		f.save("file_write", "path", f.output(), "content", hole(expression))
	case hasFormat(f.target.path, documentFormats):
		f.save(format(f.target.path)+"_create", "path", f.output(), "markdown", hole(expression))
	default:
		return false
	}
	return true
}

const notifyWords = `\b(?:notify|notification|remind|reminder|alert)|알림|알려 ?줘|알려 ?주|리마인드`

// deliver adds the email and the notification that the request asks for.
func (f *form) deliver(name string) {
	if len(f.emails) > 0 {
		with := []any{"to", value.From(f.emails), "subject", name}
		if file := f.outputs.Get("file"); file != nil {
			with = append(with, "body", "The file is attached.", "attachments", []any{file})
		} else {
			with = append(with, "body", hole(cmp.Or(f.text, `"Done."`)))
		}
		f.call("mail", "email_send", with...)
		f.knows(mailWords)
	}
	if f.says(notifyWords) && f.states.Get("notify") == nil && (f.Cron != "" || !f.says(`알려`)) {
		f.call("notify", "notify", "title", name, "message", hole(cmp.Or(f.text, `"Done."`)))
	}
	f.knows(notifyWords, `\bwhen (?:it is |it's )?(?:done|finished)\b|끝나면`)
}

func (f *form) yaml(name string) (string, error) {
	book := readable.Block(value.MapOf("name", name, "description", strings.Join(strings.Fields(f.Task), " ")))
	add := func(key string, entries value.Map) {
		if entries.Len() > 0 {
			readable.Add(book, key, readable.Block(entries))
		}
	}
	add("inputs", f.inputs)
	if f.Cron != "" {
		readable.Add(book, "triggers", readable.Node([]any{value.MapOf("schedule", f.Cron)}))
	}
	add("permissions", f.permissions)
	states := readable.Block(value.Map{})
	for name, state := range f.states.All() {
		readable.Add(states, name, readable.Block(state.(value.Map)))
	}
	readable.Add(book, "states", states)
	add("outputs", f.outputs)
	return readable.Text(book)
}
