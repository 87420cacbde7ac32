package distil

import (
	"encoding/csv"
	"path"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/figure"
)

// plan is the calls of some tasks, traced.
type plan struct {
	*binder
	calls []*call
}

// untraced says which task must stay an agent's, and why.
type untraced struct {
	task *task
	why  string
}

// trace binds the calls of tasks, and keeps those that the work needs. answers says whose last words are part of the work.
func trace(tasks []*task, inputs *inputs, answers *task) (*plan, *untraced) {
	p := &plan{binder: newBinder(inputs)}
	for _, t := range tasks {
		if t.untold != "" {
			return nil, &untraced{t, t.untold}
		}
		p.hear(t)
		calls := prepared(t)
		if t == answers {
			calls = append(calls, &call{task: t, name: answering, role: acting, args: value.MapOf("text", t.answer)})
		}
		for len(calls) > 0 {
			c := calls[0]
			if c.name != given {
				c.ref = "states." + markOf(len(p.calls))
			}
			c.isEcho = p.echoes(c)
			calls = calls[p.bindSome(calls):]
			if c.name == answering && c.why == "" && !p.isDerived(c.with) {
				c.open, c.why = []string{"text"}, "the answer is the model's own"
			}
			if len(c.open) > 0 {
				c.sources = p.sourcesOf(c)
			}
			p.see(c)
			p.calls = append(p.calls, c)
		}
	}
	p.prune()
	return p, p.judge()
}

// prepared copies a task's calls, with those that spell a table as CSV turned into calls on its rows.
func prepared(t *task) (calls []*call) {
	for _, original := range t.calls {
		c := *original
		result, _ := c.data.(value.Map)
		switch isCSV := strings.EqualFold(path.Ext(c.path()), ".csv"); {
		case isCSV && (c.name == "file_read" || c.name == "document_read") && c.args.Len() == 1:
			if rows := csvRows(value.Field[string](result, "text")); rows != nil {
				c.name, c.tool, c.data = "table_read", t.run.Registry["table_read"], value.MapOf("rows", rows)
			}
		case isCSV && c.name == "file_write" && c.args.Len() == 2 && len(calls) > 0:
			if rows := csvRows(value.Field[string](c.args, "content")); rows != nil {
				c.name, c.tool, c.args = "csv_create", t.run.Registry["csv_create"], value.MapOf("path", c.path(), "rows", rows)
			}
		}
		calls = append(calls, &c)
	}
	return calls
}

// csvRows reads a plain table with a header, or returns nil.
func csvRows(text string) (rows []any) {
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).ReadAll()
	if err != nil || len(records) < 2 || len(records[0]) < 2 {
		return nil
	}
	for _, record := range records[1:] {
		var row value.Builder
		for i, cell := range record {
			number, _ := value.ParseJSON([]byte(cell))
			if _, isNumber := numberIn(number); isNumber && textOf(number) == cell {
				row.Set(records[0][i], number)
			} else {
				row.Set(records[0][i], cell)
			}
		}
		fields := row.Map()
		if fields.Len() != len(record) || slices.Contains(records[0], "") {
			return nil
		}
		rows = append(rows, fields)
	}
	return rows
}

// echoes reports whether a call only reads back what the model itself has typed.
func (p *plan) echoes(c *call) bool {
	return c.role == reading && c.name != "data_pivot" && c.name != "sql_tool" && slices.ContainsFunc(p.calls, func(earlier *call) bool {
		return !earlier.failed && earlier.replaces() && slices.Contains(p.pathsOf(c), earlier.path())
	})
}

// bindSome binds the first call, or as many as do the same for each row of a table, and returns how many that is.
func (p *plan) bindSome(calls []*call) int {
	first := calls[0]
	alike := slices.IndexFunc(calls, func(c *call) bool { return c.name != first.name || c.failed })
	if alike < 0 {
		alike = len(calls)
	}
	for _, t := range p.tables {
		if n := len(t.rows); n > 1 && n <= alike && p.takesAll(t) && p.bindEach(t, calls[:n]) {
			first.each, first.members = t.expression, slices.Clone(calls[:n])
			return n
		}
	}
	if first.name == lost {
		first.why = "it goes on from an earlier message, whose run cannot be read"
	} else if first.name != given {
		p.bind(first)
	}
	return 1
}

// takesAll reports whether the request is about all of a list, and not about some that happened to be all.
func (p *plan) takesAll(t *table) bool {
	extension := strings.TrimPrefix(path.Ext(textOf(t.rows[0][0])), ".")
	isOfAKind := t.call.name == "glob" && mentions(p.request, extension) && !strings.Contains(value.Field[string](t.call.args, "pattern"), extension)
	return !isOfAKind && !topFew().MatchString(p.request) && p.doubtOf(t.call) == ""
}

func (p *plan) bindEach(t *table, calls []*call) bool {
	defer func() { p.item = nil }()
	for i, c := range calls {
		p.item = nil
		for j, cell := range t.rows[i] {
			p.item = append(p.item, node{expression: t.cell("item", j), name: t.columns[j], value: cell})
		}
		if name := textOf(t.rows[i][0]); t.call.name == "glob" && path.Base(name) != name {
			p.item = append(p.item, node{expression: `last(split(item, "/"))`, value: path.Base(name)})
		}
		if p.bind(c); c.why != "" || !value.Equal(c.with, calls[0].with) || !holds(c.with, "item") {
			return false
		}
	}
	return true
}

// sourcesOf lists the reads that a model needs to write a call's content anew.
func (p *plan) sourcesOf(c *call) (sources []*call) {
	for i, seen := range p.seen {
		// A look at a table before computing on it, a second page, or a try that a later one replaced.
		isSuperseded := len(seen.reads) > 0 && slices.ContainsFunc(p.seen[i+1:], func(later *call) bool {
			computes := (later.name == "data_pivot" || later.name == "sql_tool") && seen.name != "data_pivot" && seen.name != "sql_tool"
			return later.why == "" && (computes && slices.Contains(p.pathsOf(later), seen.reads[0]) && !p.needs(c, seen, later) ||
				later.name == seen.name && value.Equal(later.with, seen.with))
		})
		isSum := seen.why != "" && seen.name == "math_tool" // on figures that the other sources hold
		if !seen.failed && seen.role != listing && !isSuperseded && !isSum {
			sources = append(sources, seen)
		}
	}
	if len(sources) == 0 {
		return slices.DeleteFunc(slices.Clone(p.seen), func(seen *call) bool { return seen.failed })
	}
	return sources
}

// needs reports whether content has words or figures of a table that a computation on it does not give.
func (p *plan) needs(c, raw, computed *call) bool {
	inRaw, inComputed := figure.Gather(raw.data), figure.Gather(computed.data)
	for _, f := range figure.Find(textOf(c.args)) {
		if f.Stated && inRaw.Accounts(f, nil) && !inComputed.Accounts(f, nil) {
			return true
		}
	}
	rawText, computedText := strings.ToLower(textOf(raw.data)), strings.ToLower(textOf(computed.data))
	return slices.ContainsFunc(stems(textOf(c.args)), func(word string) bool {
		return p.words[word] && !p.isFamiliar(word) && strings.Contains(rawText, word) && !strings.Contains(computedText, word)
	})
}

// prune keeps what acts and was not replaced, and what that reads.
func (p *plan) prune() {
	replaced := map[string]*call{} // the files that a later call writes anew or removes, with no use between
	for i, c := range slices.Backward(p.calls) {
		later := p.calls[i+1:]
		isUsed := slices.ContainsFunc(later, func(user *call) bool {
			return user.kept && (holds([]any{user.with, user.each, value.From(user.made)}, c.ref) || slices.Contains(user.sources, c))
		})
		isReplaced := (c.replaces() || c.edits() || c.name == "file_write") && c.each == "" && replaced[c.path()] != nil
		isRepeated := c.name == "process" && c.verify == nil && !strings.Contains(textOf(c.args), ">>") && slices.ContainsFunc(later, func(again *call) bool {
			return again.kept && value.Equal(again.args, c.args) && !slices.ContainsFunc(later, func(between *call) bool { return between.kept && between != again })
		})
		if c.kept = isUsed || c.role == acting && !c.failed && !isReplaced && !isRepeated; !c.kept {
			if by := replaced[c.path()]; isReplaced && c.replaces() && by.name == "file_delete" {
				by.kept = false
			}
			continue
		}
		for _, name := range p.pathsOf(c) {
			delete(replaced, name)
		}
		if c.tool == nil || c.tool.Effect != "write" && c.role == acting { // it may read any file
			clear(replaced)
		}
		if (c.replaces() || c.name == "file_delete") && c.each == "" {
			replaced[c.path()] = c
		}
	}
}

// judge finds the first task whose steps, and not just their content, may depend on what was read.
func (p *plan) judge() *untraced {
	for i, c := range p.calls {
		acts := slices.ContainsFunc(p.calls[i+1:], func(later *call) bool {
			return later.kept && later.task == c.task && later.role == acting && later.name != answering
		})
		switch user, doubt := p.usesAllOf(i); {
		case doubt != "":
			return &untraced{user.task, doubt}
		case c.kept && c.why != "" && len(c.open) == 0:
			return &untraced{c.task, c.why}
		case !acts || c.isEcho || !c.informs() || c.tellsTime():
		case conditional().MatchString(c.task.request):
			return &untraced{c.task, "the request has a condition, and the run shows only the way that it went this time"}
		case !c.kept && !c.failed && p.isRelied(c):
			return &untraced{c.task, "the model read " + p.subject(c) + ", and how that led to its steps cannot be traced"}
		}
	}
	return nil
}

// usesAllOf finds a call that takes the whole of a file after a look at it, which may have shown the model that no row had to go.
func (p *plan) usesAllOf(look int) (user *call, doubt string) {
	c := p.calls[look]
	if c.kept || c.failed || c.isEcho || c.role != reading {
		return nil, ""
	}
	for _, later := range p.calls[look+1:] {
		isOfIt := slices.ContainsFunc(p.pathsOf(later), func(name string) bool { return slices.Contains(p.pathsOf(c), name) })
		if later.kept && isOfIt && later.name != "process" && !later.edits() && later.why == "" {
			if doubt := p.doubtOf(later); doubt != "" {
				return later, doubt
			}
		}
	}
	return nil, ""
}

func (p *plan) subject(c *call) string {
	if paths := p.pathsOf(c); len(paths) > 0 {
		return paths[0]
	}
	if c.name == given {
		return c.ref
	}
	return "the result of " + c.name
}

// isRelied reports whether a read that nothing refers to was more than a look around.
func (p *plan) isRelied(c *call) bool {
	paths := p.pathsOf(c)
	if c.role == listing || c.name == "math_tool" || c.role == acting {
		return false
	}
	return len(paths) == 0 || slices.ContainsFunc(paths, func(name string) bool {
		isHandled := slices.ContainsFunc(p.calls, func(other *call) bool {
			return other.kept && (slices.Contains(p.pathsOf(other), name) || other.edits() && other.path() == name || p.isRun(other) && holds(other.args, name))
		})
		isTouched := slices.ContainsFunc(p.calls, func(other *call) bool { return other.kept && holds(other.args, name) })
		return !isHandled && (mentions(p.request, name) || c.each != "" || c.name == attached || isTouched)
	})
}
