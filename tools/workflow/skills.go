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

	"go.yaml.in/yaml/v3"

	"ax/dsl/value"
	"ax/engine/failure"
	"ax/internal/memory/words"
	"ax/internal/suggest"
	"ax/tools"
)

const (
	skillFile = "SKILL.md"
	// The list of skills is sent with every request, so it is kept short.
	mostSkillsListed   = 20
	longestDescription = 240
	mostSkillFiles     = 40
)

type skill struct {
	Name        string `json:"name"`
	Description string `json:"description"`

	place  guide
	body   string
	manual bool // its author does not want models to choose it
}

// skills lists the skills by name. Of two with one name, the workspace's counts.
func (g Guides) skills(call *tools.Call) ([]skill, error) {
	var found []skill
	var problems []error
	shelves := []guide{g.inWorkspace(".agents/skills"), g.inWorkspace(".claude/skills"), {root: g.Home, path: "skills"}}
	if g.Trusted != nil {
		shelves = slices.Insert(shelves, 0, guide{root: filepath.Join(g.Workspace, ".ax"), path: "skills", trusted: g.Trusted})
	}
	for _, shelf := range shelves {
		entries, err := fs.ReadDir(shelf.folder(), ".")
		if !isAbsent(err) {
			problems = append(problems, err)
		}
		for _, entry := range entries {
			folder := shelf.join(entry.Name())
			content, err := folder.join(skillFile).read(call)
			if err != nil {
				if !isAbsent(err) {
					problems = append(problems, err)
				}
				continue
			}
			s := parseSkill(content)
			s.Name, s.place = cmp.Or(s.Name, entry.Name()), folder
			if s.Description != "" && !slices.ContainsFunc(found, func(other skill) bool { return other.Name == s.Name }) {
				found = append(found, s)
			}
		}
	}
	slices.SortFunc(found, func(a, b skill) int { return strings.Compare(a.Name, b.Name) })
	return found, errors.Join(problems...)
}

func parseSkill(content string) skill {
	var front struct {
		Name, Description string
		Manual            bool `yaml:"disable-model-invocation"`
	}
	body := strings.TrimSpace(content)
	if rest, opened := strings.CutPrefix(body, "---"); opened {
		if header, after, closed := strings.Cut(rest, "\n---"); closed {
			if body = strings.TrimSpace(after); yaml.Unmarshal([]byte(header), &front) != nil {
				// Descriptions often hold a colon without quotes, which YAML refuses.
				front.Name, front.Description = headerLine(header, "name"), headerLine(header, "description")
				front.Manual = headerLine(header, "disable-model-invocation") == "true"
			}
		}
	}
	opening, _, _ := strings.Cut(strings.TrimLeft(body, "# "), "\n")
	line := func(text string, limit int) string {
		return value.Shorten(strings.Join(strings.Fields(text), " "), limit)
	}
	return skill{Name: line(front.Name, 64), Description: line(cmp.Or(front.Description, opening), longestDescription), body: body, manual: front.Manual}
}

func headerLine(header, key string) string {
	_, rest, _ := strings.Cut(header, "\n"+key+":")
	line, _, _ := strings.Cut(rest, "\n")
	return strings.Trim(line, " \t\"'")
}

// skillsFor chooses the skills to list: all, or if they are many, those nearest to the task.
func skillsFor(task string, skills []skill) []skill {
	if skills = slices.DeleteFunc(skills, func(s skill) bool { return s.manual }); len(skills) <= mostSkillsListed {
		return skills
	}
	wanted, nearness := words.BagOf(task+" "+inEnglish(task)), map[string]float64{}
	for _, s := range skills {
		nearness[s.Name] = wanted.Shared(words.BagOf(s.Name + " " + s.Description))
	}
	slices.SortStableFunc(skills, func(a, b skill) int { return cmp.Compare(nearness[b.Name], nearness[a.Name]) })
	return skills[:mostSkillsListed]
}

type skillLoadArgs struct {
	Name string `json:"name"`
	File string `json:"file,omitempty"`
}

type skillLoadResult struct {
	Text  string   `json:"text"`
	Dir   string   `json:"dir" doc:"The skill's folder"`
	Files []string `json:"files" doc:"Its other files"`
}

func (g Guides) loadSkill(_ context.Context, call *tools.Call, args skillLoadArgs) (*skillLoadResult, error) {
	skills, _ := g.skills(call) // agent_context has told the user of those that cannot be read
	i := slices.IndexFunc(skills, func(s skill) bool { return strings.EqualFold(s.Name, strings.TrimSpace(args.Name)) })
	if i < 0 {
		var names []string
		for _, s := range skills {
			names = append(names, s.Name)
		}
		return nil, failure.New(failure.Input, "there is no skill %q%s", args.Name, suggest.Hint(args.Name, names))
	}
	s := skills[i]
	result := &skillLoadResult{Text: s.body, Dir: call.Rel(s.place.abs()), Files: s.files()}
	if args.File == "" {
		if len(result.Files) > 0 {
			result.Text += fmt.Sprintf("\n\n[Its files, in %s, which skill_load also reads: %s]", result.Dir, strings.Join(result.Files, ", "))
		}
		return result, nil
	}
	file := filepath.FromSlash(strings.ReplaceAll(args.File, `\`, "/"))
	if !filepath.IsLocal(file) {
		return nil, failure.New(failure.Input, "%q is not inside the skill's folder", args.File)
	}
	var err error
	if result.Text, err = s.place.join(file).read(call); isAbsent(err) {
		err = failure.New(failure.Input, "the skill %s has no file %q%s", s.Name, args.File, suggest.Hint(args.File, result.Files))
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (s skill) files() (files []string) {
	_ = fs.WalkDir(s.place.folder(), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case len(files) == mostSkillFiles:
			return fs.SkipAll
		case err != nil, path == ".", path == skillFile:
		case entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.IsDir() && entry.Name()[0] != '.':
			files = append(files, path)
		}
		return nil
	})
	return files
}
