package policy

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ax/dsl/source"
	"ax/internal/text"
	"ax/tools"
)

// The concerns that an approved command is taken to cover, even for paths that only running it will show.
const (
	outside   = "it reaches outside the workspace, which always asks in internal mode"
	scheduled = "it may write a playbook with triggers, or a file that a schedule runs, unattended"
)

const unchecked = "it covers a folder too large to check against the rules"

func (j *judge) findConcerns() {
	if j.ByModel() && j.Tool == ScheduleTool && j.Effect != tools.Read {
		j.concerns = append(j.concerns, unattended)
	}
	if r := j.onCall(j.ask, j.commands); r != nil {
		j.concerns = append(j.concerns, r.label)
	}
	for _, p := range j.paths {
		typed, resolved := j.key(p.Typed), j.key(p.Resolved)
		for _, concern := range append(j.concernsOf(typed, p.Access), j.concernsOf(resolved, p.Access)...) {
			j.concerns = include(j.concerns, concern)
		}
		if !j.ByModel() || p.Access != tools.Writing {
			continue
		}
		if (isYAML(typed) || isYAML(resolved)) && j.schedules(p) || isProgram(resolved) && j.Scheduled != nil && j.Scheduled(p.Resolved) {
			j.concerns = include(j.concerns, scheduled)
		}
	}
}

// concernsOf lists why an access always asks.
func (j *judge) concernsOf(key string, access tools.Access) (concerns []string) {
	if r := j.onPath(j.ask, key, access); r != nil {
		concerns = append(concerns, r.label)
	}
	if !j.ByModel() {
		return concerns
	}
	inside, writing := j.inside(key), access == tools.Writing
	if writing && hasFolder(key, ".git") {
		concerns = append(concerns, "it writes in .git, where a file can run code")
	}
	if writing && hasFolder(key, ".ax") {
		concerns = append(concerns, "it writes in .ax, which steers ax itself")
	}
	if isUnderAny(j.home, key) && (writing || !inside || j.inside(j.home[1])) {
		concerns = append(concerns, "it touches ax's own folder, with its settings, keys and runs")
	}
	if !writing && strings.Contains(strings.ToLower(key)+"/", "/.ax/temporal/") {
		concerns = append(concerns, "it reads the runs that Temporal's workers keep")
	}
	if strings.HasPrefix(key, "/proc/") && strings.HasSuffix(key, "/environ") {
		concerns = append(concerns, "it reads a program's environment, which may hold keys")
	}
	if j.Internal && !inside {
		concerns = append(concerns, outside)
	}
	return concerns
}

// schedules reports whether a YAML file is scheduled or has triggers, or might have once it is written.
func (j *judge) schedules(p Path) bool {
	if unseen := j.Changes == nil && !p.removed; unseen || len(j.concerns) > 0 {
		return unseen
	}
	if j.Scheduled != nil && j.Scheduled(p.Resolved) {
		return true
	}
	data, err := (&tools.Call{}).ReadFile(p.Resolved, source.MaxSize)
	if before, _, _ := text.Decode(data); hasTriggers(before) || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return true
	}
	if p.removed {
		return false
	}
	changes := j.Changes()
	at := slices.IndexFunc(changes, func(c tools.Change) bool { return tools.Resolve(j.Scope.Dir, c.Path) == p.Resolved })
	return at < 0 || hasTriggers(changes[at].After)
}

func isProgram(key string) bool {
	return slices.Contains(strings.Fields(".py .sh .bash .ps1 .bat .cmd .vbs .js .mjs .cjs .ts .rb .pl .php .r .go .exe"), strings.ToLower(filepath.Ext(key)))
}

func hasTriggers(content string) bool {
	var keys map[string]yaml.Node
	if err := yaml.Unmarshal([]byte(content), &keys); err != nil {
		return strings.Contains(content, "triggers")
	}
	_, found := keys["triggers"]
	return found
}
