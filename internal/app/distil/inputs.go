package distil

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"ax/dsl/value"
	"ax/internal/lazy"
	"ax/internal/secret"
)

var (
	address  = lazy.Regexp(`https?://[^\s"'<>가-힣]*[^\s"'<>가-힣.,;:!?)]|[\w.+-]+@[\w-]+(?:\.[\w-]+)+`)
	fileName = lazy.Regexp(`[\pL\d_./-]*[\pL\d_]\.[a-zA-Z][a-zA-Z0-9]{0,4}\b`)
	quoted   = lazy.Regexp(`"([^"\n]{2,80})"|“([^”\n]{2,80})”|(?:^|\s)'([^'\n]{2,80})'`)
	piped    = lazy.Regexp("(?s)^(.+?)\n\n(`{3,})\n(.*)\n(`{3,})$")
	isoDate  = lazy.Regexp(`^\d{4}-\d\d(-\d\d)?$`)
)

// input is a value from the request, which the user may want to change.
type input struct {
	name, kind, text string
	isRequired       bool
}

func (in *input) ref() string { return "inputs." + in.name }

type inputs struct {
	list []*input
	off  bool // every value stays as it is
}

func (s *inputs) find(text string) *input {
	if i := slices.IndexFunc(s.list, func(in *input) bool { return in.text == text }); i >= 0 {
		return s.list[i]
	}
	return nil
}

// add declares an input under the first of the names that is free.
func (s *inputs) add(text, kind string, names ...string) *input {
	if in := s.find(text); in != nil || s.off {
		return in
	}
	s.list = append(s.list, &input{name: s.free(names...), kind: kind, text: text})
	return s.list[len(s.list)-1]
}

func (s *inputs) free(names ...string) string {
	return freeName(func(name string) bool {
		return slices.ContainsFunc(s.list, func(in *input) bool { return in.name == name })
	}, names...)
}

func freeName(taken func(string) bool, names ...string) string {
	names = slices.DeleteFunc(names, func(name string) bool { return name == "" || among(reserved, name) })
	if i := slices.IndexFunc(names, func(name string) bool { return !taken(name) }); i >= 0 {
		return names[i]
	}
	for n := 2; ; n++ {
		if name := fmt.Sprint(append(names, "value")[0], "_", n); !taken(name) {
			return name
		}
	}
}

func (s *inputs) addPath(name string, written bool) *input {
	switch {
	case written:
		return s.add(name, "path", "output", kindOfFile(name), fileStem(name))
	case path.Ext(name) == "":
		return s.add(name, "path", "folder", fileStem(name))
	}
	return s.add(name, "path", "source", fileStem(name))
}

func fileStem(name string) string {
	return identifier(strings.TrimSuffix(path.Base(name), path.Ext(name)))
}

func kindOfFile(name string) string {
	kinds := map[string]string{".xlsx": "workbook", ".docx": "document", ".pdf": "document", ".pptx": "slides", ".html": "page", ".png": "image", ".svg": "image", ".csv": "table", ".zip": "archive"}
	return cmp.Or(kinds[strings.ToLower(path.Ext(name))], "file")
}

// takePiped makes an input of the block that ends a request, as piped text does. It is the data of this one time.
func (s *inputs) takePiped(t *task) {
	match := piped().FindStringSubmatch(t.request)
	if match == nil || match[2] != match[4] {
		return
	}
	in := &input{name: s.free("text"), kind: "string", text: markOpen + strings.Repeat("_", len(s.list)) + markClose, isRequired: true}
	s.list = append(s.list, in)
	t.request = match[1] + "\n\n" + in.text
	t.calls = slices.Insert(t.calls, 0, &call{task: t, name: given, role: reading, ref: in.ref(), data: match[3]})
}

// collect declares the values that a task's request and its calls have in common. It comes
// before any call is traced, so that a value is an input everywhere or nowhere.
func (s *inputs) collect(t *task) {
	var written, phrases []string
	for _, c := range t.calls {
		written = append(written, c.files...)
	}
	for _, match := range quoted().FindAllStringSubmatch(t.request, -1) {
		phrases = append(phrases, match[1]+match[2]+match[3])
	}
	spelled := strings.ReplaceAll(t.request, `\`, "/")
	addresses := address().FindAllString(t.request, -1)
	for _, c := range t.calls {
		if c.failed {
			continue
		}
		eachLeaf("", c.args, func(key string, leaf any) {
			text, _ := leaf.(string)
			switch {
			case text == "" || text == "." || secret.IsNamed(key):
			case c.isPath(key) && len(occurrences(spelled, text)) > 0 && (c.role != listing || !strings.Contains(text, ".")):
				s.addPath(text, slices.Contains(written, text) && c.role == acting && !c.edits())
			case slices.Contains(addresses, text), isoDate().MatchString(text) && mentions(t.request, text),
				slices.Contains(phrases, text) && !c.namesColumns(key):
				s.add(text, "string", identifier(key))
			}
		})
		for _, name := range fileName().FindAllString(address().ReplaceAllString(spelled, ""), -1) {
			for _, key := range []string{"command", "query"} {
				if len(occurrences(value.Field[string](c.args, key), name)) > 0 && !isScript(name) {
					s.addPath(name, slices.Contains(written, name))
				}
			}
		}
	}
}

func (c *call) isPath(key string) bool {
	if c.tool == nil {
		return c.name == attached
	}
	field := c.tool.Args().Field(key)
	return field != nil && (field.Type.Kind == value.Path || field.Type.Kind == value.List && field.Type.Element().Kind == value.Path)
}

// namesColumns reports whether an argument is about a table's shape, and not about its contents.
func (c *call) namesColumns(key string) bool {
	return c.name == "data_pivot" && among(" rows columns values sort ", key) || c.name == "table_read" && key == "text"
}

// eachLeaf visits the scalars in a value, each with the nearest key above it.
func eachLeaf(key string, v any, visit func(key string, leaf any)) {
	switch v := v.(type) {
	case value.Map:
		for name, field := range v.All() {
			eachLeaf(name, field, visit)
		}
	case []any:
		for _, item := range v {
			eachLeaf(key, item, visit)
		}
	default:
		visit(key, v)
	}
}

// spans finds the inputs in a text. A path counts only when it is whole, or is the folder of a longer one.
func (s *inputs) spans(text string) (found []span) {
	for _, in := range s.list {
		for _, at := range occurrences(text, in.text) {
			end := at + len(in.text)
			before, _ := utf8.DecodeLastRuneInString(text[:at])
			goesOn := len(text) > end+1 && strings.ContainsRune("._-", rune(text[end])) && isWordy(rune(text[end+1]))
			if !goesOn && !strings.ContainsRune(`/\._-`, before) {
				found = append(found, span{at, end, in.ref()})
			}
		}
	}
	return found
}

// declared is the inputs that the text of a playbook uses.
func (s *inputs) declared(used string) value.Map {
	var b value.Builder
	for _, in := range s.list {
		if strings.Contains(used, in.ref()+" ") {
			fields := value.MapOf("type", in.kind, "default", in.text)
			if in.isRequired {
				fields = fields.Without("default")
			}
			b.Set(in.name, fields)
		}
	}
	return b.Map()
}
