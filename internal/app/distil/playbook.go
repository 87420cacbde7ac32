package distil

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/app"
	"ax/internal/app/readable"
	"ax/internal/lazy"
)

var (
	anyHole   = lazy.Regexp(`(?s)\$\{\{\s*(.*?)\s*\}\}`)
	plainName = lazy.Regexp(`^(inputs|states)(\.[\pL_][\pL\d_]*)+$`)
)

// fromPlaybook copies the playbook that a run played, with the steps that its agents took in their place.
func fromPlaybook(run *app.Recording, name string, level caution) (*book, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(run.Source.Text), &document); err != nil {
		return nil, err
	}
	root := document.Content[0]
	b := &book{name: cmp.Or(name, slug(run.Playbook.Name)+"-saved"), root: &document}
	agents := 0
	for _, state := range run.Playbook.Main.States {
		why := "it is an llm state"
		if state.Action == dsl.Agent {
			agents++
			why = "its calls make no playbook that is free of faults"
			if level != onlyAgents {
				why = b.replaceAgent(run, root, state)
			}
		}
		if why != "" && (state.Action == dsl.Agent || state.Action == dsl.LLM) {
			b.notes = append(b.notes, fmt.Sprintf("%s needs a model: %s.", state.Name, why))
		}
	}
	if agents == 0 {
		return nil, errors.New("the run played " + run.Source.Name + ", which has no agent among its own states: it is a playbook already")
	}
	for _, step := range run.Steps {
		if state, _, isInside := strings.Cut(step.Key, "/"); !isInside && step.Name == dsl.ReviewGate || isInside && usesModel(step) || !step.Implied && usesModel(step) {
			b.notes = append(b.notes, fmt.Sprintf("%s needs a model, for a review or for a step inside it.", state[:strings.IndexAny(state+"!", "![#~")]))
		}
	}
	if len(b.notes) == 0 {
		b.notes = []string{"No step that this run took needs a model."}
	}
	if remove(root, "triggers") != nil {
		b.notes = append(b.notes, "The triggers were left out, or both playbooks would fire.")
	}
	remove(root, "name")
	root.Content = append(readable.Block(value.MapOf("name", b.name)).Content, root.Content...)
	eachText(root, "", func(key, text string) string {
		if key != "playbook" || !app.IsPath(text) || filepath.IsAbs(text) || !filepath.IsAbs(run.Source.ID) || strings.HasPrefix(text, "${{") {
			return text
		}
		b.notes = append(b.notes, text+" is named by its full path, as the copy may be in another folder.")
		return filepath.ToSlash(filepath.Join(filepath.Dir(run.Source.ID), text))
	})
	return b, nil
}

func usesModel(step *app.Step) bool {
	return step.Name == "model_turn" || slices.ContainsFunc(step.Inner, usesModel)
}

func entry(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}

func remove(mapping *yaml.Node, key string) *yaml.Node {
	node := entry(mapping, key)
	if at := slices.Index(mapping.Content, node); at > 0 {
		mapping.Content = slices.Delete(mapping.Content, at-1, at+1)
	}
	return node
}

// replaceAgent turns an agent state into a nested machine, or says why it must stay.
func (b *book) replaceAgent(run *app.Recording, root *yaml.Node, state *dsl.State) (why string) {
	var steps []*app.Step
	for _, step := range run.Steps {
		rest, isOwn := strings.CutPrefix(step.Key, state.Name)
		if isOwn = isOwn && isAgent(step); isOwn && (rest == "" || strings.HasPrefix(rest, "!gate") && strings.HasSuffix(rest, "!repair")) {
			steps = append(steps, step)
		} else if isOwn && strings.ContainsAny(rest[:1], "[#~") {
			return "it ran for several items, visits or tries"
		}
	}
	node := entry(entry(root, "states"), state.Name)
	own, _ := readable.Text(node)
	uses := func(part string) bool {
		return strings.Contains(run.Source.Text, "states."+state.Name+part) || strings.Contains(own, "result"+part)
	}
	switch {
	case len(steps) == 0 || steps[len(steps)-1].Error != nil:
		return "it did not run, or failed, this time"
	case entry(node, "agent") == nil || node.Anchor != "":
		return "it shares its text with another state"
	case uses(".data") || uses(".conversation") || uses(".iterations") || uses("?.") || uses(" "):
		return "other steps use more of its result than its text and files"
	}
	t := newTask(run, steps)
	t.template = state.Body.Source()
	inputs := &inputs{off: true}
	if why := t.takeHoles(inputs); why != "" {
		return why
	}
	if options := entry(node, "with"); options != nil {
		if text, _ := readable.Text(options); strings.Contains(text, "${{") {
			return "its with holds expressions"
		}
	}
	var answers *task
	if states := run.Playbook.Main.States; uses(".text") || !t.acts() || run.Playbook.Outputs == nil && state == states[len(states)-1] && question().MatchString(t.request) {
		answers = t
	}
	p, stop := trace([]*task{t}, inputs, answers)
	if stop != nil {
		return stop.why
	}
	m := newMachine("text", "files")
	for _, outer := range run.Playbook.Main.States {
		m.names = append(m.names, outer.Name)
	}
	m.prefix = state.Name + "/"
	m.write(p)
	written, _ := readable.Text(m.node)
	for _, in := range inputs.list {
		if !strings.Contains(written+textOf(m.outputs), in.ref()+" ") {
			return "what " + in.ref() + " changed about its steps cannot be traced"
		}
	}
	if uses(".files") {
		var files any = m.files
		if holds(files, "map(") {
			return "other steps use the list of its files"
		}
		m.add("files", value.MapOf("value", files))
	}
	if answers != nil {
		m.add("text", value.MapOf("value", m.outputs.Get("answer")))
	}
	b.notes = append(b.notes, m.notes...)
	remove(node, "with")
	remove(node, "repairs")
	at := slices.Index(node.Content, entry(node, "agent"))
	node.Style, node.Content[at-1].Value, node.Content[at] = 0, "states", m.node
	return ""
}

// takeHoles makes the expressions in an author's task known: inputs as inputs, and results as things that the model read.
func (t *task) takeHoles(inputs *inputs) (why string) {
	var results value.Map
	for _, step := range t.run.Steps {
		if _, isState := t.run.Playbook.Main.Index(step.Key); isState {
			results = results.With(step.Key, step.Value)
		}
	}
	for _, match := range anyHole().FindAllStringSubmatch(t.template, -1) {
		var v any = value.MapOf("inputs", t.run.Inputs, "states", results)
		for name := range strings.SplitSeq(match[1], ".") {
			fields, _ := v.(value.Map)
			v = fields.Get(name)
		}
		if !plainName().MatchString(match[1]) || v == nil {
			return "its task holds " + match[0] + ", whose part in the steps cannot be traced"
		}
		if name, isInput := strings.CutPrefix(match[1], "inputs."); isInput && value.KindOf(v) == value.String {
			inputs.list = append(inputs.list, &input{name: name, kind: map[bool]string{true: "path"}[fileName().MatchString(textOf(v))], text: textOf(v)})
			continue
		}
		// The data is no part of what was asked.
		t.request = strings.Replace(t.request, textOf(v), " ", 1)
		t.calls = slices.Insert(t.calls, 0, &call{task: t, name: given, role: reading, ref: match[1], data: v})
	}
	return ""
}
