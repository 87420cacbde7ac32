package workflow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ax/condenser"
	"ax/engine/event"
	"ax/internal/llm"
	"ax/internal/memory"
	"ax/tools"
)

// AgentContext names the node whose task `ax feedback` looks for in a journal.
const AgentContext = "agent_context"

const (
	instructionsFile      = "AGENTS.md"
	mostInstructionTokens = 4000
	mostNotesRecalled     = 4
)

// Guides are what the user has written down for agents: instructions, skills and notes.
type Guides struct {
	Home, Workspace string
	Trusted         fs.FS // the workspace's .ax folder as the user trusted it, or nil
	Memory          memory.Memory
}

type agentContextArgs struct {
	Task string `json:"task"`
}

type agentContextResult struct {
	Instructions string   `json:"instructions" doc:"The AGENTS.md files, the most general first"`
	Skills       []skill  `json:"skills"`
	Memories     []string `json:"memories" doc:"The notes of similar tasks, the best first"`
}

// Tools are agent_context and skill_load.
func (g Guides) Tools() []*tools.Tool {
	return []*tools.Tool{
		tools.New(tools.Spec{
			Name: AgentContext, Bucket: "engine", Effect: tools.Read,
			Description: "Gather the instructions, skills and notes that an agent starts with.",
		}, g.gather),
		tools.New(tools.Spec{
			Name: "skill_load", Bucket: "workflow", Effect: tools.Read, Description: "Read a skill's instructions, or one of its files.",
		}, g.loadSkill),
	}
}

// gather leaves out what cannot be read, and tells the user so: one bad file must not stop every agent.
func (g Guides) gather(_ context.Context, call *tools.Call, args agentContextArgs) (*agentContextResult, error) {
	instructions, instructionsErr := g.instructions(call)
	skills, skillsErr := g.skills(call)
	notes, notesErr := g.Memory.Search(args.Task, mostNotesRecalled)
	result := &agentContextResult{Instructions: instructions, Skills: skillsFor(args.Task, skills)}
	for _, note := range notes {
		result.Memories = append(result.Memories, note.Text)
	}
	if err := errors.Join(instructionsErr, skillsErr, notesErr); err != nil {
		call.Emit(event.Event{Kind: event.LeftOut, Text: err.Error()})
	}
	return result, nil
}

func (g Guides) instructions(call *tools.Call) (string, error) {
	places := []guide{{root: g.Home, path: instructionsFile}, g.inWorkspace(instructionsFile)}
	if below, err := filepath.Rel(g.Workspace, call.Dir); err == nil && below != "." && filepath.IsLocal(below) {
		dir := ""
		for part := range strings.SplitSeq(below, string(filepath.Separator)) {
			dir = filepath.Join(dir, part)
			places = append(places, g.inWorkspace(filepath.Join(dir, instructionsFile)))
		}
	}
	type part struct {
		name, text string
		tokens     int
	}
	var parts []*part
	var problems []error
	for _, place := range places {
		content, err := place.read(call)
		if content = strings.TrimSpace(content); content != "" {
			parts = append(parts, &part{call.Rel(place.abs()), content, llm.EstimateTokens(content)})
		} else if !isAbsent(err) {
			problems = append(problems, err)
		}
	}
	// The short ones stay whole, and the long ones share what is left.
	room := mostInstructionTokens
	for i, p := range slices.SortedStableFunc(slices.Values(parts), func(a, b *part) int { return cmp.Compare(a.tokens, b.tokens) }) {
		share := room / (len(parts) - i)
		if room -= min(share, p.tokens); p.tokens > share {
			p.text = condenser.Head(p.text, share)
			line := strings.Count(p.text, "\n") + 1
			p.text += fmt.Sprintf("\n[Cut here, as it is long. The rest is in %s, from line %d.]", p.name, line)
			problems = append(problems, fmt.Errorf("%s from line %d: instructions are held to %d tokens in all", p.name, line, mostInstructionTokens))
		}
	}
	texts := make([]string, len(parts))
	for i, p := range parts {
		texts[i] = "From " + p.name + ":\n" + p.text
	}
	return strings.Join(texts, "\n\n"), errors.Join(problems...)
}
