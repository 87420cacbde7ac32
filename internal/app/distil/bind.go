package distil

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/figure"
	"ax/internal/secret"
)

// binder traces arguments to what the model had seen when it typed them.
type binder struct {
	inputs  *inputs
	request string   // all the requests so far
	paths   []string // those that they may name

	seen     []*call
	values   []node          // what a reference may point at, latest first
	tables   []*table        // likewise
	words    map[string]bool // those of the data
	headings map[string]bool // those of the requests, and the names of columns and fields
	known    []*figure.Known
	isBlind  bool // the model saw something that the journal does not hold

	call  *call
	item  []node // under for_each
	doubt string // why rows that the call repeats may not be all of them another time
}

func newBinder(inputs *inputs) *binder {
	return &binder{inputs: inputs, words: map[string]bool{}, headings: map[string]bool{}}
}

func (b *binder) hear(t *task) {
	b.request, b.paths = b.request+t.request+"\n", append(pathsIn(t), b.paths...)
	// A month or a number in a file's name holds only until the input changes.
	undated := func(name string) string {
		return strings.Join(slices.DeleteFunc(stems(name), func(word string) bool { return among(months, word) }), " ")
	}
	request := strings.ReplaceAll(t.request, `\`, "/")
	for _, name := range b.paths {
		if path.Ext(name) != "" { // it may hold spaces
			request = strings.ReplaceAll(request, name, undated(name))
		}
	}
	b.learnHeading(fileName().ReplaceAllStringFunc(request, undated))
}

func (b *binder) learnHeading(text string) {
	for _, word := range append(stems(text), digits().FindAllString(text, -1)...) {
		b.headings[word] = true
	}
}

func (b *binder) hasRead() bool {
	return slices.ContainsFunc(b.seen, func(c *call) bool { return !c.tellsTime() })
}

// see takes in a result. One whose own call cannot be repeated still tells what is data.
func (b *binder) see(c *call) {
	if !c.informs() || c.isEcho {
		return
	}
	b.seen, b.isBlind = append(b.seen, c), b.isBlind || c.isUnseen()
	for _, member := range append([]*call{c}, c.members...) {
		b.known = append(b.known, figure.Gather(member.data))
		eachLeaf("", member.data, func(key string, leaf any) {
			text, _ := leaf.(string)
			if member.isWide() && key != "columns" && !holds(member.args, key) {
				text += " " + key
			} else {
				b.learnHeading(key)
			}
			if isTable := slices.ContainsFunc(b.pathsOf(member), isDelimited); isTable && (key == "text" || key == "stdout") {
				header, _, _ := strings.Cut(text, "\n")
				b.learnHeading(header)
			}
			for _, word := range stems(text) {
				b.words[word] = b.words[word] || !among(incidental, key) && len(word) > 1
			}
		})
	}
	if c.failed || c.why != "" {
		return
	}
	for _, n := range slices.Backward(c.nodes()) {
		if t := tableOf(n); t != nil {
			b.tables = slices.Insert(b.tables, 0, t)
		} else {
			b.values = slices.Insert(b.values, 0, n)
		}
	}
}

func (c *call) isUnseen() bool { return c.name == attached || c.name == lost || c.name == "image_read" }

func isDelimited(name string) bool { return among(" .csv .tsv ", strings.ToLower(path.Ext(name))) }

// pathsOf is what a call read, with the files that its command or query names.
func (b *binder) pathsOf(c *call) []string {
	code := value.Field[string](c.args, "command") + " " + value.Field[string](c.args, "query")
	paths := slices.Concat(c.reads, fileName().FindAllString(code, -1))
	for _, member := range c.members {
		paths = append(paths, member.reads...)
	}
	return paths
}

// contentKeys are the arguments that hold what is written or sent, as opposed to how.
const contentKeys = " content markdown rows data body text new old stdin json form message values cells patch yaml code "

// bind sets a call's templates, and notes what cannot be traced.
func (b *binder) bind(c *call) {
	b.call, c.with, c.open, c.why, c.verify = c, value.Map{}, nil, "", nil
	needsAgent := ""
	b.doubt = ""
	for key, v := range c.args.All() {
		var why string
		switch {
		case c.isWindow(key) && !mentions(b.request, textOf(v)):
			continue // other data may be longer
		case key == "encoding" && c.role == reading && among(" utf-8 utf8 utf-8-sig utf-16 cp949 euc-kr ", strings.ToLower(textOf(v))) && !mentions(b.request, textOf(v)):
			continue // the next file may be saved in another, and the tool tells these apart
		case c.namesColumns(key):
			v = literal(v)
		case c.name == "process" && key == "command":
			v, why = b.command(textOf(v))
		case c.name == "sql_tool" && key == "query":
			v, why = b.query(textOf(v))
		default:
			v, why = b.value(key, v, c.edits())
		}
		if old, isMap := c.with.Get(key).(value.Map); isMap { // the query has put its tables and values here
			more, _ := v.(value.Map)
			v = value.Merge(old, more)
		}
		if why == "" && c.role == acting && among(contentKeys, key) && !c.namesColumns(key) && b.foundNothing() {
			why = "the run found no rows, and so does not show what becomes of them"
		}
		if c.with = c.with.With(key, v); why == "" {
			continue
		}
		if c.why = cmp.Or(c.why, why); c.isPath(key) {
			needsAgent = why
		}
		c.open = append(c.open, key)
	}
	if c.why == "" {
		c.why = b.isEarned(c)
	} else {
		c.why = cmp.Or(b.doubt, c.why)
	}
	if c.name == "grep" && !mentions(b.request, textOf(c.args.Get("limit"))) {
		c.verify = []any{"result.truncated != true"}
	}
	if needsAgent != "" || !c.isDocument() || !b.hasRead() || b.item != nil {
		c.open, c.why = nil, cmp.Or(needsAgent, c.why)
	}
	c.made = nil
	for _, file := range c.files {
		if template, why := b.path(file); why == "" && len(c.files) <= mostNamedFiles {
			c.made = append(c.made, template)
		}
	}
}

// foundNothing reports whether the latest table that was read is empty.
func (b *binder) foundNothing() bool {
	for _, c := range slices.Backward(b.seen) {
		result, _ := c.data.(value.Map)
		if rows, isTable := result.Get("rows").([]any); isTable {
			return len(rows) == 0
		}
	}
	return false
}

// mostNamedFiles keeps the files of an archive, say, from becoming checks and outputs: another archive has others.
const mostNamedFiles = 1

// isWindow reports whether an argument only chooses how much of a file to look at.
func (c *call) isWindow(key string) bool {
	result, _ := c.data.(value.Map)
	return among(" file_read document_read table_read ", c.name) && among(" page page_size start_line end_line limit ", key) ||
		c.name == "sql_tool" && key == "limit" && result.Get("truncated") != true
}

func isDocument(name string) bool {
	return among(" .docx .pptx .xlsx .pdf .html .md .txt .csv .tsv .png .svg ", strings.ToLower(path.Ext(name)))
}

// isDocument reports whether a single call of a model could write the call's content.
func (c *call) isDocument() bool {
	return c.name == answering || (c.replaces() || c.name == "file_write") && isDocument(c.path())
}

// isEarned catches content that has nothing of the data in it, and yet was chosen by it: a verdict, or a class.
func (b *binder) isEarned(c *call) (why string) {
	hasLooked := slices.ContainsFunc(b.seen, func(seen *call) bool { return seen.task == c.task && !seen.tellsTime() && seen.role != listing })
	if c.role != acting || !hasLooked || b.item != nil || b.isRun(c) {
		return ""
	}
	for key, v := range c.args.All() {
		if !among(contentKeys, key) || b.isDerived(c.with.Get(key)) {
			continue
		}
		eachLeaf(key, v, func(_ string, leaf any) {
			if text := strings.TrimSpace(textOf(leaf)); text != "" && (!mentions(b.request, text) || choice().MatchString(c.task.request)) {
				why = fmt.Sprintf("the model wrote %q after reading", value.Shorten(text, 60))
			}
		})
		if why != "" {
			c.open = append(c.open, key)
			return why
		}
	}
	return ""
}

func (b *binder) isDerived(template any) bool {
	return slices.ContainsFunc(b.seen, func(c *call) bool { return holds(template, c.ref) })
}

// value makes a template of an argument or a part of one.
func (b *binder) value(key string, v any, isContent bool) (template any, why string) {
	isContent = isContent || among(contentKeys, key)
	switch v := v.(type) {
	case value.Map:
		var fields value.Builder
		for name, inner := range v.All() {
			bound, innerWhy := b.value(name, inner, isContent)
			if fields.Set(name, bound); isContent {
				innerWhy = cmp.Or(innerWhy, b.isFreeOfData(name))
			}
			if b.call.edits() && digits().MatchString(name) { // a cell's address
				innerWhy = cmp.Or(innerWhy, b.isLabel(name))
			}
			why = cmp.Or(why, innerWhy)
		}
		return fields.Map(), why
	case []any:
		if expression, ok := b.list(key, v); ok {
			return hole(expression), ""
		}
		items := make([]any, len(v))
		for i, item := range v {
			var itemWhy string
			items[i], itemWhy = b.value(key, item, isContent)
			why = cmp.Or(why, itemWhy)
		}
		return items, why
	case string:
		return b.text(key, v, isContent)
	case int, float64:
		if expression := b.figure(v); expression != "" && (isContent || b.isFreeOfData(textOf(v)) != "") {
			return hole(expression), ""
		} else if isContent {
			return v, b.isLabel(textOf(v))
		}
		return v, b.isFreeOfData(textOf(v))
	case bool:
		if isContent && b.hasRead() && !b.call.edits() {
			return v, fmt.Sprintf("the model judged %s after reading", key)
		}
	}
	return v, ""
}

func (b *binder) list(key string, list []any) (expression string, ok bool) {
	for _, t := range b.tables {
		if key == "columns" && t.call.isWide() && slices.Equal(texts(list), t.columns) {
			return t.call.ref + ".columns", true
		}
	}
	if len(list) == 1 && value.KindOf(list[0]) != value.Object && value.KindOf(list[0]) != value.List || !slices.ContainsFunc(list, func(item any) bool { return !mentions(b.request, textOf(item)) }) {
		return "", false
	}
	return b.rows(list)
}

func (b *binder) text(key, text string, isContent bool) (template any, why string) {
	var declared *value.Property
	if b.call.tool != nil {
		declared = b.call.tool.Args().Field(key)
	}
	switch in := b.inputs.find(text); {
	case b.call.isPath(key):
		return b.path(text)
	case declared != nil && len(declared.Type.Enum) > 0:
		return escape(text), ""
	case secret.IsNamed(key):
		template, _ := fill(text, b.textSpans(text))
		return template, ""
	case in != nil:
		return hole(in.ref()), ""
	case b.call.edits() && b.hasRead() && !mentions(b.request, text) && text != "" && b.call.name != "xlsx_edit":
		return text, "the model edited " + b.call.path() + " after reading"
	}
	for _, n := range slices.Concat(b.item, b.values) {
		if n.value == any(text) && (len([]rune(text)) >= shortestCopy && !mentions(b.request, text) || n.call == nil) {
			return hole(n.expression), ""
		}
	}
	switch {
	case isContent && b.isRun(b.call):
		template, rest := fill(text, b.inputs.spans(text))
		if template != escape(text) { // a value cannot go into a program as data
			b.inputs.off = true
		}
		return escape(text), b.isFreeOfData(rest)
	case isContent && b.hasRead() && b.call.name == "file_write" && !isDocument(b.call.path()) && isScript(b.call.path()):
		return text, "the model wrote " + b.call.path() + " after reading"
	case isContent || len(strings.Fields(text)) > longestLabel:
		return b.content(text)
	case among(" title subject sheet name ", key):
		return b.sentence(text, true)
	}
	template, rest := fill(text, slices.Concat(b.plainSpans(text), b.textSpans(text), b.figureSpans(text)))
	return template, b.isFreeOfData(rest)
}

// longestLabel is the number of words past which any argument counts as content.
const longestLabel = 8
