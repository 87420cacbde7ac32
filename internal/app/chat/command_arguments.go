package chat

import (
	"cmp"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/lazy"
	"ax/internal/suggest"
	"ax/tools"
)

// suppliedPrefix marks the inputs that the chat gives, and the user does not.
const suppliedPrefix = "chat_"

// word is a part of a command's arguments. A backslash is only a backslash, as in a Windows path.
type word struct {
	key, text  string // key is empty unless it is key=text
	start, end int
	mention    bool // text followed an @
}

var wordPattern = lazy.Regexp(`(?:([\pL\pN_-]+)=)?(@?)(?:"([^"]*)"(?:\s|$)|'([^']*)'(?:\s|$)|(\S+)|\B)`)

func splitWords(line string) (words []word) {
	for _, at := range wordPattern().FindAllStringSubmatchIndex(line, -1) {
		part := func(n int) string { return line[max(at[2*n], 0):max(at[2*n+1], 0)] }
		if whole := strings.TrimSpace(part(0)); whole != "" {
			words = append(words, word{part(1), part(3) + part(4) + part(5), at[0], at[0] + len(whole), part(2) != ""})
		}
	}
	return words
}

// cutWord parts the first word, without its quotes, from the rest.
func cutWord(line string) (first, rest string) {
	words := splitWords(line)
	if len(words) == 0 {
		return "", ""
	}
	return words[0].plain(line), strings.TrimSpace(line[words[0].end:])
}

// plain is the word where it is no key=value after all.
func (w word) plain(line string) string {
	if w.key != "" {
		return line[w.start:w.end]
	}
	return w.text
}

// typedInputs are those of a playbook that the user may give.
func typedInputs(inputs *value.Type) []value.Property {
	return slices.DeleteFunc(slices.Clone(inputs.Fields), func(input value.Property) bool { return strings.HasPrefix(input.Name, suppliedPrefix) })
}

// takesMany reports whether plain words go on filling an input to the end of the line.
func takesMany(input value.Property, later []value.Property) bool {
	isOpenEnded := input.Type.Kind == value.String && len(input.Type.Enum) == 0 || input.Type.Kind == value.List
	return isOpenEnded && !slices.ContainsFunc(later, func(other value.Property) bool { return !other.Optional })
}

func usage(inputs *value.Type) string {
	var words []string
	typed, named := typedInputs(inputs), false
	for i, input := range typed {
		word := strings.ToUpper(input.Name)
		if named {
			word = input.Name + "="
		}
		if input.Optional {
			word = "[" + word + "]"
		}
		words, named = append(words, word), named || takesMany(input, typed[i+1:])
	}
	return strings.Join(words, " ")
}

// readArguments gives the words after a command to a playbook's inputs: key=value at either end
// by name, and what is between them to the other inputs in order.
func readArguments(workspace string, inputs *value.Type, line string) (value.Map, error) {
	folder, words := &tools.Call{Dir: workspace}, splitWords(line)
	for i, w := range words {
		if _, err := folder.Stat(w.text); w.mention && err != nil {
			words[i].text = "@" + w.text
		}
	}
	var pairs []string
	open := typedInputs(inputs)
	give := func(name, text string) {
		pairs = append(pairs, name+"="+text)
		open = slices.DeleteFunc(open, func(input value.Property) bool { return input.Name == name })
	}
	isPair := func(w word) bool { return inputs.Field(w.key) != nil }
	for ; len(words) > 0 && isPair(words[0]); words = words[1:] {
		give(words[0].key, words[0].text)
	}
	plain := len(words)
	for plain > 0 && isPair(words[plain-1]) {
		plain--
	}
	for _, w := range words[plain:] {
		give(w.key, w.text)
	}
	if plain > 1 && isSlip(words[plain-1].key, open) {
		return value.Map{}, unexpected(inputs, words[plain-1], line)
	}
	for words = words[:plain]; len(words) > 0; {
		first, all := words[0], line[words[0].start:words[len(words)-1].end]
		if len(open) == 0 || first.key != "" && !isPair(first) && open[0].Type.Kind != value.String && open[0].Type.Kind != value.List {
			return value.Map{}, unexpected(inputs, first, line)
		}
		input, text, taken := open[0], first.plain(line), 1
		switch many := takesMany(input, open[1:]); {
		case many && input.Type.Kind == value.List && len(words) > 1 && !strings.HasPrefix(all, "["):
			var items []any
			for _, w := range words {
				items = append(items, strings.TrimSuffix(w.plain(line), ","))
			}
			text, _ = value.Text(items)
			taken = len(words)
		case isPair(first) && !many:
			input, text = *inputs.Field(first.key), first.text
		case len(words) > 1 && (many || input.Type.Kind == value.Path && exists(folder, all)):
			text, taken = value.Field[string](TaskInputs(workspace, all), "task"), len(words)
		case input.Type.Kind == value.Path:
			text = strings.TrimPrefix(text, "@")
		default:
			choices := input.Type.Choices()
			if at := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, text) }); at >= 0 {
				text = choices[at]
			} else if _, err := app.ParseValue(input.Type, text); err != nil && input.Optional && len(open) > 1 {
				open = open[1:] // the word is for a later input
				continue
			}
		}
		give(input.Name, text)
		words = words[taken:]
	}
	return app.ParseArguments(inputs, pairs)
}

// isSlip reports whether a key is nearly that of an optional input, and so no part of a text.
func isSlip(key string, inputs []value.Property) bool {
	return len(key) > 4 && slices.ContainsFunc(inputs, func(input value.Property) bool {
		return input.Optional && suggest.Nearest(key, []string{input.Name}) != ""
	})
}

func exists(folder *tools.Call, path string) bool {
	_, err := folder.Stat(path)
	return err == nil
}

func unexpected(inputs *value.Type, w word, line string) error {
	if w.key != "" && inputs.Field(w.key) == nil {
		return invalid("there is no input %q%s", w.key, suggest.Hint(w.key, value.ObjectType(typedInputs(inputs)...).FieldNames()))
	}
	return invalid("%q is one word too many: it takes %s. Put a name that has spaces in quotes", w.plain(line), cmp.Or(usage(inputs), "nothing"))
}
