package distil

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"ax/dsl"
	"ax/dsl/value"
	"ax/internal/app/readable"
)

// fromChat writes the messages of a conversation as one playbook.
func fromChat(history []message, name string, level caution) (*book, error) {
	tasks := tasksOf(history)
	if len(tasks) == 0 {
		return nil, errors.New("no agent worked in these runs, so there is nothing to save")
	}
	last := tasks[len(tasks)-1]
	if last.refusals > 0 && !slices.ContainsFunc(tasks, (*task).acts) {
		return nil, errors.New("the run changed nothing, as the model's calls were refused: there is nothing to save")
	}
	inputs := &inputs{off: level == withoutInputs}
	for _, t := range tasks {
		inputs.takePiped(t)
		inputs.collect(t)
	}
	m := newMachine()
	// From the first task that must stay an agent's, each may rest on what that agent read.
	traced, why := tasks, "its calls make no playbook that is free of faults"
	if level == onlyAgents {
		traced = nil
	}
	for len(traced) > 0 {
		var answers *task
		if !last.acts() || question().MatchString(last.request) {
			answers = last
		}
		p, stop := trace(traced, inputs, answers)
		if inputs.off && level == withInputs {
			return fromChat(history, name, withoutInputs)
		}
		if stop == nil {
			m.write(p)
			break
		}
		traced, why = traced[:slices.Index(traced, stop.task)], stop.why
	}
	permissions := m.writeAgents(tasks, len(traced), inputs, why)
	if m.models == 0 {
		m.notes = slices.Insert(m.notes, 0, "No step needs a model.")
	}
	for _, in := range inputs.list {
		if in.isRequired {
			m.notes = append(m.notes, "The text that came with the request is left out: give it as the input "+in.name+".")
		}
	}
	if slices.ContainsFunc(history, func(m message) bool { return !m.isEarlier && !isMessage(m.run) }) {
		m.notes = append(m.notes, "Only messages were saved, and not the playbooks that were played between them.")
	}
	if slices.ContainsFunc(tasks, func(t *task) bool {
		return t.isEarlier && slices.ContainsFunc(t.calls, func(c *call) bool { return len(c.files) > 0 })
	}) {
		m.notes = append(m.notes, "The files that earlier messages wrote are not written again: save those messages too if they should be.")
	}

	name = cmp.Or(name, nameFor(tasks))
	root := readable.Block(value.MapOf("name", name, "description", describe(tasks)))
	states, err := readable.Text(m.node)
	if declared := inputs.declared(states + textOf(m.outputs)); declared.Len() > 0 {
		readable.Add(root, "inputs", readable.Block(declared))
	}
	if permissions.Len() > 0 {
		readable.Add(root, "permissions", readable.Block(permissions))
	}
	readable.Add(root, "states", m.node)
	if m.outputs.Len() > 0 {
		readable.Add(root, "outputs", readable.Block(m.outputs))
	}
	return &book{name, root, m.notes}, err
}

// writeAgents keeps the tasks from first on as they were asked, and returns the permissions for them.
func (m *machine) writeAgents(tasks []*task, first int, inputs *inputs, why string) (permissions value.Map) {
	var earlier, allow []string
	var rules dsl.Permissions
	previous := ""
	for i, t := range tasks {
		request := inputs.asked(t.request)
		if i < first || t.isEarlier {
			if request != "" {
				earlier = append(earlier, request)
			}
			continue
		}
		options := literal(t.options).(value.Map)
		if files := value.Field[[]any](t.options, "files"); len(files) > 0 {
			var named []any
			for _, file := range files {
				named = append(named, inputs.asked(t.relative(textOf(file))))
			}
			options = options.With("files", named)
		}
		if previous != "" {
			options, why = options.With("conversation", hole("states."+previous+".conversation")), "it goes on from "+previous
		} else if len(earlier) > 0 {
			request = "Earlier requests, only as background:\n- " + strings.Join(earlier, "\n- ") + "\n\n" + request
		}
		previous = m.name("work")
		state := value.MapOf("agent", request, "with", options)
		own := cmp.Or(t.run.Playbook.Permissions, new(dsl.Permissions))
		if mode := cmp.Or(t.run.Options.Permissions, own.Mode); mode == "plan" || mode == "deny" {
			state = state.With("permissions", value.MapOf("mode", mode))
		} else {
			allow = append(allow, t.grants...)
		}
		rules.Ask, rules.Deny = append(rules.Ask, own.Ask...), append(rules.Deny, own.Deny...)
		m.addModel(previous, why, state)
	}
	if previous == "" {
		return permissions
	}
	m.output(hole("states."+previous+".text"), "answer")
	m.output(hole("states."+previous+".files"), "files")
	rules.Allow = slices.Compact(slices.Sorted(slices.Values(allow)))
	if len(rules.Allow) > 0 {
		m.notes = append(m.notes, "The agent may do this unasked, as it did in the run: "+strings.Join(rules.Allow, ", ")+". Your usual permissions decide the rest.")
	}
	return value.From(rules).(value.Map)
}

func describe(tasks []*task) string {
	main := tasks[len(tasks)-1]
	if at := slices.IndexFunc(tasks, (*task).acts); at >= 0 {
		main = tasks[at]
	}
	first, _, _ := strings.Cut(strings.TrimSpace(main.request), "\n")
	return value.Shorten(first, 200)
}

// nameFor names a playbook after the last document that it makes, or else after the request.
func nameFor(tasks []*task) string {
	for _, t := range slices.Backward(tasks) {
		for _, c := range slices.Backward(t.calls) {
			if !c.failed && len(c.files) == 1 && isDocument(c.files[0]) && mentions(t.request, path.Base(c.files[0])) && fileStem(c.files[0]) != "" {
				return slug(strings.TrimSuffix(path.Base(c.files[0]), path.Ext(c.files[0])))
			}
		}
	}
	words := slices.DeleteFunc(strings.Fields(describe(tasks)), func(word string) bool {
		return among(" a an the of for in on at to by from with and please me my into ", strings.ToLower(word)) || len(word) > 24 || digits().MatchString(word)
	})
	return cmp.Or(slug(strings.Join(words[:min(3, len(words))], " ")), "saved")
}
