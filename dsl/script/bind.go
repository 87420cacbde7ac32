package script

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ax/dsl/value"
)

// form is how a value must be spelled to come unchanged through the place where it stands.
type form uint8

const (
	unused    form = iota // in a comment
	asText                // nothing there reads it
	asWords               // a whole, bare argument
	asPattern             // in ${name#pattern} and its kin
	asRegexp              // right of =~
	asEscapes             // an argument of echo -e
	asFormat              // the format of printf
)

// EndOfOptions is put before an argument of echo that holds a value, so that
// a value such as -n is printed. Whoever runs the script must drop it.
const EndOfOptions = "\x00--"

// Variable carries one value into a script.
type Variable struct {
	Name  string
	Words []string // never nil; an indexed array
}

// Bind spells values, one for each hole, as the variables that the script reads.
func (s *Script) Bind(values []any) ([]Variable, error) {
	if len(values) != len(s.holes) {
		return nil, fmt.Errorf("the script has %d places for values, and was given %d", len(s.holes), len(values))
	}
	variables := make([]Variable, 0, len(values))
	for hole, form := range s.holes {
		if form == unused {
			continue
		}
		elements, isList := values[hole].([]any)
		if !isList || form != asWords {
			elements = values[hole : hole+1]
		}
		words := make([]string, len(elements))
		for i, element := range elements {
			text, err := value.Text(element)
			if err != nil {
				return nil, err
			}
			words[i] = form.spell(text)
		}
		variables = append(variables, Variable{Name: variableName(hole), Words: words})
	}
	return variables, nil
}

func (f form) spell(text string) string {
	switch f {
	case asPattern:
		return strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`).Replace(text)
	case asRegexp:
		return regexp.QuoteMeta(text)
	case asEscapes:
		return strings.ReplaceAll(text, `\`, `\\`)
	case asFormat:
		return strings.NewReplacer(`\`, `\\`, `%`, `%%`).Replace(text)
	}
	return text
}

func variableName(hole int) string { return "value " + strconv.Itoa(hole) }

// binder replaces markers with references. It meets a word's parent first,
// and that decides the form of the word's holes.
type binder struct {
	*source
	forms    []form
	wordForm map[*syntax.Word]form
	faults   []Fault
}

func bindHoles(s *source, file *syntax.File) ([]form, []Fault) {
	b := binder{source: s, forms: make([]form, len(s.parts)-1), wordForm: map[*syntax.Word]form{}}
	syntax.Walk(file, b.visit)
	for _, hole := range s.holesIn(file) {
		b.faults = append(b.faults, s.holeFault(hole, misplaced))
	}
	return b.forms, b.faults
}

func (b *binder) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.CallExpr:
		b.arguments(node.Args...)
		b.printing(node)
	case *syntax.WordIter:
		b.arguments(node.Items...)
	case *syntax.ArrayElem:
		if node.Index == nil && node.Value != nil {
			b.arguments(node.Value)
		}
	case *syntax.BinaryTest:
		if word, ok := node.Y.(*syntax.Word); ok && node.Op == syntax.TsReMatch {
			b.wordForm[word] = asRegexp
		}
	case *syntax.ParamExp:
		if node.Exp != nil && takesPattern(node.Exp.Op) {
			b.wordForm[node.Exp.Word] = asPattern
		}
	case *syntax.Redirect:
		if node.Hdoc != nil && len(b.holesIn(node.Hdoc)) > 0 {
			plainDocument(node)
		}
	case *syntax.Word:
		node.Parts = b.replace(node.Parts, max(b.wordForm[node], asText))
	}
	return true
}

func takesPattern(op syntax.ParExpOperator) bool {
	switch op {
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix,
		syntax.UpperFirst, syntax.UpperAll, syntax.LowerFirst, syntax.LowerAll:
		return true
	}
	return false
}

// arguments notes the words that are nothing but a bare hole.
func (b *binder) arguments(words ...*syntax.Word) {
	for _, word := range words {
		literals, holes := b.split(word.Lit())
		if len(holes) == 1 && literals[0] == "" && literals[1] == "" {
			b.wordForm[word] = asWords
		}
		for i, hole := range holes {
			before, after := literals[i], literals[i+1]
			if strings.Contains(before, "{") && (strings.HasSuffix(before, "..") || strings.HasPrefix(after, "..")) {
				b.faults = append(b.faults, b.holeFault(hole, "a value cannot be part of a {first..last} range: write $(seq FIRST LAST)"))
			}
		}
	}
}

// printing keeps echo and printf from reading options, escapes or verbs in a value.
func (b *binder) printing(call *syntax.CallExpr) {
	if len(call.Args) < 2 {
		return
	}
	first := 1
	switch call.Args[0].Lit() {
	case "printf":
		if call.Args[first].Lit() == "--" && len(call.Args) > 2 {
			first++
		}
		b.wordForm[call.Args[first]] = asFormat
	case "echo":
		escapes := false
		for ; first < len(call.Args)-1; first++ {
			letters, ok := strings.CutPrefix(call.Args[first].Lit(), "-")
			if !ok || letters == "" || strings.Trim(letters, "neE") != "" {
				break
			}
			escapes = strings.LastIndex(letters, "e") > strings.LastIndex(letters, "E") || escapes && !strings.Contains(letters, "E")
		}
		rest := call.Args[first:]
		if escapes {
			for _, word := range rest {
				b.wordForm[word] = asEscapes
			}
		}
		if len(b.holesIn(rest[0])) > 0 {
			end := &syntax.Word{Parts: []syntax.WordPart{&syntax.SglQuoted{Value: EndOfOptions}}}
			call.Args = append(append(call.Args[:first:first], end), rest...)
		}
	}
}

// plainDocument turns any here-document into the plain kind, the only one
// that the interpreter expands rightly when it has references in it.
func plainDocument(redirect *syntax.Redirect) {
	delimiter := redirect.Word.Lit()
	quoted := delimiter == "" || strings.Contains(delimiter, `\`)
	for i, part := range redirect.Hdoc.Parts {
		literal, ok := part.(*syntax.Lit)
		if !ok {
			continue
		}
		if quoted {
			literal.Value = strings.ReplaceAll(literal.Value, `\`, `\\`)
		}
		if redirect.Op == syntax.DashHdoc {
			lines := strings.Split(literal.Value, "\n")
			for j := range lines {
				if i == 0 || j > 0 {
					lines[j] = strings.TrimLeft(lines[j], "\t")
				}
			}
			literal.Value = strings.Join(lines, "\n")
		}
	}
	redirect.Op = syntax.Hdoc
}

func (b *binder) replace(parts []syntax.WordPart, f form) []syntax.WordPart {
	var replaced []syntax.WordPart
	around := func(original syntax.WordPart, text string, literal func(string) syntax.WordPart) {
		literals, holes := b.split(text)
		if len(holes) == 0 {
			replaced = append(replaced, original)
			return
		}
		for i, text := range literals {
			if text != "" {
				replaced = append(replaced, literal(text))
			}
			if i < len(holes) {
				replaced = append(replaced, b.reference(holes[i], f))
			}
		}
	}
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			around(part, part.Value, func(text string) syntax.WordPart { return &syntax.Lit{Value: text} })
		case *syntax.SglQuoted:
			around(part, part.Value, func(text string) syntax.WordPart { return &syntax.SglQuoted{Dollar: part.Dollar, Value: text} })
		case *syntax.DblQuoted:
			if len(part.Parts) != 1 || !isExpansion(part.Parts[0]) {
				part.Parts = b.replace(part.Parts, f)
			}
			replaced = append(replaced, part)
		case *syntax.ParamExp:
			// The interpreter splits the whole result of a bare ${name:-word}, whatever the quotes in word.
			if len(b.holesIn(part)) > 0 {
				replaced = append(replaced, &syntax.DblQuoted{Parts: []syntax.WordPart{part}})
			} else {
				replaced = append(replaced, part)
			}
		default:
			replaced = append(replaced, part)
		}
	}
	return replaced
}

func isExpansion(part syntax.WordPart) bool {
	_, ok := part.(*syntax.ParamExp)
	return ok
}

func (b *binder) reference(hole int, f form) syntax.WordPart {
	b.forms[hole] = f
	expansion := &syntax.ParamExp{Param: &syntax.Lit{Value: variableName(hole)}}
	if f == asWords {
		expansion.Index = &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: "@"}}}
	}
	return &syntax.DblQuoted{Parts: []syntax.WordPart{expansion}}
}
