package chat

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/lazy"
	"ax/internal/store"
)

// Completion is one way to go on with a line.
type Completion struct {
	Line   string `json:"line"` // the whole line, completed
	Label  string `json:"label"`
	Detail string `json:"detail,omitempty"`
	Korean string `json:"korean,omitempty"` // Detail in Korean, where ax has it
}

// chooser lists what may follow a command's name. It leaves each Line empty.
type chooser func(*Chat) []Completion

const (
	mostCompletions = 50
	// longestWord is how far from the end of a line a word is looked for.
	longestWord = 1024
)

// searchKey ignores case, and takes Hangul apart, so that a syllable that is still being typed matches.
func searchKey(text string) string { return strings.ToLower(norm.NFKD.String(text)) }

var lastWord = lazy.Regexp(`(?:^|\s)((?:([\pL\pN_-]+)=)?(@?)(?:"([^"\n]*)|([^\s"]*)))$`)

// Complete offers the slash commands, their arguments and the @files that fit the end of a line.
func (c *Chat) Complete(line string) []Completion {
	from := max(0, len(line)-longestWord)
	at := lastWord().FindStringSubmatchIndex(line[from:])
	if at == nil || from > 0 && at[2] == 0 {
		return nil
	}
	part := func(n int) string { return line[from+max(at[2*n], 0) : from+max(at[2*n+1], 0)] }
	before, key, typed := line[:from+at[2]], part(2), part(4)+part(5)
	if key != "" {
		before += key + "="
	}
	if name, isName := strings.CutPrefix(line, "/"); isName && before == "" {
		return finish("/", c.commandsLike(name))
	} else if part(3) == "@" {
		return finish(before+"@", c.filesLike(typed))
	}
	name, rest, isCommand := cutCommand(line[:from+at[2]])
	if !isCommand {
		return nil
	}
	command, err := findCommand(c.commands(tableLife), name)
	if err != nil {
		return nil
	}
	if ref, arguments := cutWord(rest); ref != "" && strings.HasSuffix(command.Usage, "INPUTS]") && command.inputs == nil {
		command.inputs, rest = c.inputsOf(ref), arguments
	}
	switch {
	case command.inputs != nil:
		return finish(before, c.argumentsLike(command.inputs, rest, key, typed))
	case command.choices == nil || key != "" || rest != "" && !strings.HasSuffix(command.Usage, "...]") && !strings.HasSuffix(command.Usage, " ID]"):
		return nil
	}
	found := like(command.choices(c), typed)
	if strings.Contains(command.Usage, "PLAYBOOK") {
		found = append(found, c.filesLike(typed, ".yaml", ".yml")...)
	}
	return finish(before, found)
}

// finish makes each choice a whole line, with a space after it unless more must follow at once.
func finish(before string, choices []Completion) []Completion {
	for i, choice := range choices {
		word, goesOn := choice.Label, strings.HasSuffix(choice.Label, "/") || strings.HasSuffix(choice.Label, "=")
		switch hasSpace := strings.Contains(word, " "); {
		case hasSpace && goesOn:
			word = `"` + word
		case hasSpace:
			word = `"` + word + `" `
		case !goesOn:
			word += " "
		}
		if choices[i].Line = before + word; before == "/" {
			choices[i].Label = "/" + choice.Label
		}
	}
	return choices
}

// like keeps the choices that fit what is typed: first the very one, then by the start of the label, by a part of it, and by the detail.
func like(choices []Completion, typed string) []Completion {
	var ranks [4][]Completion
	key := searchKey(typed)
	// One or two Latin letters are in nearly every description.
	isTelling := len(typed) > 2 || utf8.RuneCountInString(typed) < len(typed)
	for _, choice := range choices {
		label := searchKey(choice.Label)
		if rank := slices.Index([]bool{
			label == key, strings.HasPrefix(label, key), strings.Contains(label, key),
			isTelling && strings.Contains(searchKey(choice.Detail+" "+choice.Korean), key),
		}, true); rank >= 0 {
			ranks[rank] = append(ranks[rank], choice)
		}
	}
	return slices.Concat(ranks[:]...)
}

func labels(choices []Completion) (names []string) {
	for _, choice := range choices {
		names = append(names, choice.Label)
	}
	return names
}

func fixed(names ...string) chooser {
	return func(*Chat) (choices []Completion) {
		for _, name := range names {
			choices = append(choices, Completion{Label: name})
		}
		return choices
	}
}

// commandsLike offers another tab's commands only once something is typed.
func (c *Chat) commandsLike(typed string) (choices []Completion) {
	tab := c.State().Tab
	for _, command := range c.commands(tableLife) {
		if typed != "" || len(command.Tabs) == 0 || slices.Contains(command.Tabs, tab) {
			choices = append(choices, command.choice())
		}
	}
	return like(choices, typed)
}

func (command Command) choice() Completion {
	return Completion{Label: command.Name, Detail: command.Description, Korean: command.Korean}
}

// argumentsLike offers the values of the input that is being typed, and the names of those that are not given yet.
func (c *Chat) argumentsLike(inputs *value.Type, earlier, key, typed string) (choices []Completion) {
	if key != "" {
		if input := inputs.Field(key); input != nil {
			return c.valuesLike(*input, typed)
		}
		return nil
	}
	given, _ := readArguments(c.State().Workspace, inputs, earlier) // what does not fit yet is as good as not given
	open := slices.DeleteFunc(typedInputs(inputs), func(input value.Property) bool { return given.Get(input.Name) != nil })
	// Text that is under way takes all the words that follow, and so none of these values.
	isMidText := slices.ContainsFunc(splitWords(earlier), func(w word) bool { return w.key == "" }) && slices.ContainsFunc(inputs.Fields, func(input value.Property) bool {
		return given.Get(input.Name) != nil && takesMany(input, open)
	})
	if len(open) > 0 && !isMidText {
		choices = c.valuesLike(open[0], typed)
	}
	for _, input := range open {
		if strings.HasPrefix(searchKey(input.Name), searchKey(typed)) && (typed != "" || !isMidText) {
			choices = append(choices, Completion{Label: input.Name + "=", Detail: cmp.Or(input.Doc, input.Type.Phrase())})
		}
	}
	return choices
}

func (c *Chat) valuesLike(input value.Property, typed string) []Completion {
	switch input.Type.Kind {
	case value.Path:
		return c.filesLike(typed)
	case value.Bool:
		return like(fixed("true", "false")(c), typed)
	}
	return like(fixed(input.Type.Choices()...)(c), typed)
}

func (c *Chat) commandChoices() (choices []Completion) {
	for _, command := range c.commands(tableLife) {
		choices = append(choices, command.choice())
	}
	return choices
}

func (c *Chat) modelChoices() []Completion {
	return fixed(c.models.get(time.Minute, func() []string {
		ctx, cancel := context.WithTimeout(context.Background(), 500*time.Millisecond) // someone is typing
		defer cancel()
		return c.installedModels(ctx)
	})...)(c)
}

func (c *Chat) profileChoices() (choices []Completion) {
	for _, book := range c.App.Shelved(c.State().Workspace, func(name string) bool { return strings.HasPrefix(name, dsl.ProfilePrefix) }) {
		if description, inputs := dsl.DescribeInputs(book.Source); inputs.Field("request") != nil {
			choices = append(choices, Completion{Label: strings.TrimPrefix(book.Name, dsl.ProfilePrefix), Detail: description})
		}
	}
	return append(choices, Completion{Label: automatic, Detail: "By the model's name and size"})
}

func (c *Chat) chatChoices() (choices []Completion) {
	for _, state := range List(c.App) {
		if state.ID != c.State().ID {
			choices = append(choices, Completion{Label: state.ID, Detail: state.Title})
		}
	}
	return choices
}

func (c *Chat) runChoices() (choices []Completion) {
	runs, _ := c.App.Runs(store.RunFilter{Limit: mostCompletions}) // /runs says what is wrong
	for _, run := range runs {
		choices = append(choices, Completion{Label: run.ID, Detail: run.Playbook + ", " + run.Status})
	}
	return choices
}

func (c *Chat) shelfChoices(builtin bool) (choices []Completion) {
	for _, book := range c.App.List(c.State().Workspace) {
		if (book.Path == "") == builtin {
			choices = append(choices, Completion{Label: book.Name, Detail: book.Description})
		}
	}
	return choices
}

func (c *Chat) playbookChoices() []Completion { return c.shelfChoices(false) }

func (c *Chat) builtinChoices() []Completion { return c.shelfChoices(true) }
