package lsp

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"ax/dsl"
	"ax/internal/app"
	"ax/internal/app/chat"
)

// itemKind is the protocol's number for the icon of a role.
func itemKind(role dsl.Role) int {
	return map[dsl.Role]int{
		dsl.ToolRole: 2, dsl.FunctionRole: 3, dsl.FieldRole: 5, dsl.NameRole: 6, dsl.PlaybookRole: 9, dsl.KeyRole: 10, dsl.StateRole: 18, dsl.ValueRole: 20,
	}[role]
}

// suggest stays out of other YAML, which has keys at its top that a playbook has not.
func (s *server) suggest(d *document, editing app.Editing, at position) (start, offset int, found []dsl.Suggestion) {
	offset = d.offset(at, s.encoding)
	src := dsl.Source{ID: d.path, Name: d.path, Text: d.text}
	if !d.isPlaybook && !dsl.MayBePlaybook(src) {
		return offset, offset, nil
	}
	start, found = dsl.Suggest(src, offset, editing)
	return start, offset, found
}

func (s *server) complete(d *document, editing app.Editing, p params) any {
	start, offset, found := s.suggest(d, editing, p.Position)
	replaced := extent{d.position(start, s.encoding), d.position(offset, s.encoding)}
	items := []object{}
	if replaced.Start.Line != replaced.End.Line {
		return items
	}
	for i, suggestion := range found {
		text := suggestion.Name
		if suggestion.Role == dsl.KeyRole && !strings.HasPrefix(strings.TrimLeftFunc(d.text[offset:], isWordRune), ":") {
			text += ": "
		} else if strings.HasSuffix(d.text[:start], ":") {
			text = " " + text
		}
		items = append(items, object{
			"label": suggestion.Name, "kind": itemKind(suggestion.Role), "detail": suggestion.Type, "documentation": suggestion.Doc,
			"sortText": fmt.Sprintf("%04d", i), "textEdit": object{"range": replaced, "newText": text},
		})
	}
	return items
}

// hover describes the suggestion that is already written at a place.
func (s *server) hover(d *document, editing app.Editing, p params) any {
	start, offset, found := s.suggest(d, editing, p.Position)
	var best dsl.Suggestion
	for _, suggestion := range found {
		rest, isWritten := strings.CutPrefix(d.text[start:], suggestion.Name)
		if next, _ := utf8.DecodeRuneInString(rest); isWritten && !isWordRune(next) && start+len(suggestion.Name) >= offset && len(suggestion.Name) > len(best.Name) {
			best = suggestion
		}
	}
	if best.Type == "" && best.Doc == "" {
		return nil
	}
	text := "**" + chat.Literal(best.Name) + "**"
	if best.Type != "" {
		text += " (" + chat.Literal(best.Type) + ")"
	}
	if text += "\n\n" + chat.Literal(best.Doc); best.Role == dsl.ToolRole {
		if args, result, err := editing.Tool(best.Name); err == nil {
			text += "\n"
			for _, arg := range dsl.Keys(args) {
				text += strings.TrimSuffix(fmt.Sprintf("\n- `%s` (%s): %s", arg.Name, chat.Literal(arg.Type), chat.Literal(arg.Doc)), ": ")
			}
			text += "\n\nGives `" + strings.Join(result.FieldNames(), "`, `") + "`"
		}
	}
	return object{
		"contents": object{"kind": "markdown", "value": strings.TrimSpace(text)},
		"range":    extent{d.position(start, s.encoding), d.position(start+len(best.Name), s.encoding)},
	}
}
