// Package distil turns runs that worked into a playbook, with no model.
//
// A model reads a tool's result as text, and types parts of it into its next
// call. Each argument is therefore traced to where it came from: the request
// (an input), the clock, or an earlier result (a reference). Content that
// cannot be traced, and that may depend on what was read, is left to an llm
// state; a choice of steps that may depend on it is left to an agent.
package distil

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ax/dsl/reference"
	"ax/dsl/value"
	"ax/engine"
	"ax/internal/app"
	"ax/internal/app/readable"
	"ax/internal/secret"
)

// Draft is a playbook that has no faults, and is not saved yet.
type Draft struct {
	Name  string   `json:"name"`
	YAML  string   `json:"yaml"`
	Notes []string `json:"notes"` // which steps still need a model and why, and what else the user should know
}

// caution is how much is given up to get a playbook that has no faults.
type caution int

const (
	withInputs    caution = iota
	withoutInputs         // a value may stand where the language allows none, as in sh -c
	onlyAgents
)

// Runs makes one playbook of runs that succeeded, given oldest first. An empty name is made from the work.
func Runs(a *app.App, ids []string, name string) (Draft, error) {
	if len(ids) == 0 {
		return Draft{}, app.Invalid(errors.New("there is no run to save"))
	}
	var runs []*app.Recording
	for _, id := range ids {
		run, err := a.Recording(id)
		if err != nil {
			return Draft{}, err
		}
		if run.Result.Status != engine.Succeeded {
			return Draft{}, app.Invalid(fmt.Errorf("run %s failed, and only one that worked can be saved: %s", id, reference.Masked(run.Result.Error.Message)))
		}
		runs = append(runs, run)
	}
	last := runs[len(runs)-1]
	history := withEarlier(a, runs)
	session, err := a.Open(last.Workspace, app.Options{})
	if err != nil {
		return Draft{}, err
	}
	defer session.Close()
	for level := withInputs; ; level++ {
		draft, err := write(runs, history, slug(name), level)
		if err != nil {
			return Draft{}, app.Invalid(err)
		}
		if err = session.CheckOffline(filepath.Join(last.Workspace, draft.Name+".yaml"), draft.YAML); err == nil {
			return draft, nil
		} else if level == onlyAgents {
			return Draft{}, fmt.Errorf("the run cannot be written as a playbook: %w", err)
		}
	}
}

// book is a playbook on its way to being text.
type book struct {
	name  string
	root  *yaml.Node
	notes []string
}

func write(runs []*app.Recording, history []message, name string, level caution) (_ Draft, err error) {
	var b *book
	if len(runs) == 1 && !isMessage(runs[0]) {
		b, err = fromPlaybook(runs[0], name, level)
	} else {
		b, err = fromChat(history, name, level)
	}
	if err != nil {
		return Draft{}, err
	}
	b.hideSecrets(runs)
	text, err := readable.Text(b.root)
	return Draft{b.name, text, slices.Compact(b.notes)}, err
}

// Save writes a draft that has no faults, and never overwrites. With no path it goes to
// the user's playbook folder, where a name that is taken gets a number.
func Save(a *app.App, draft Draft, path string) (savedPath string, err error) {
	name, folder := cmp.Or(slug(draft.Name), "saved"), filepath.Join(a.Home, "playbooks")
	savedPath = filepath.Join(folder, name+".yaml")
	if path != "" {
		if savedPath, err = filepath.Abs(path); err != nil {
			return "", err
		}
		if extension := strings.ToLower(filepath.Ext(path)); extension != ".yaml" && extension != ".yml" || strings.HasSuffix(path, app.FixtureSuffix) {
			return "", app.Invalid(fmt.Errorf("the file of a playbook ends in .yaml, though not in %s: %s", app.FixtureSuffix, path))
		}
	}
	session, err := a.Open(filepath.Dir(savedPath), app.Options{})
	if err != nil {
		return "", err
	}
	defer session.Close()
	if err := session.CheckOffline(savedPath, draft.YAML); err != nil {
		return "", app.Invalid(err)
	}
	if path != "" {
		if err = readable.Create(savedPath, draft.YAML); errors.Is(err, os.ErrExist) {
			err = app.Invalid(fmt.Errorf("%s already exists: choose another name", path))
		}
		return savedPath, err
	}
	for n, free, text := 2, name, draft.YAML; ; n++ {
		savedPath = filepath.Join(folder, free+".yaml")
		// One with the name of a built-in, or of a .yml file, would take its place.
		if _, err := os.Stat(filepath.Join(folder, free+".yml")); err != nil && !app.IsBuiltin(free) {
			if err := readable.Create(savedPath, text); !errors.Is(err, os.ErrExist) {
				return savedPath, err
			}
		}
		free = fmt.Sprint(name, "-", n)
		text = regexp.MustCompile(`(?m)^name: .*$`).ReplaceAllLiteralString(draft.YAML, "name: "+free)
	}
}

// slug makes a name that is safe as a file's.
func slug(text string) string {
	parts := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !isWordy(r) && r != '_' })
	letters := []rune(strings.Join(parts, "-"))
	return strings.Trim(string(letters[:min(len(letters), 60)]), "-")
}

// eachText lets change rewrite every text of a document that is not a key.
func eachText(node *yaml.Node, key string, change func(key, text string) string) {
	if node.Kind == yaml.ScalarNode {
		node.Value = change(key, node.Value)
	}
	for i, inner := range node.Content {
		if node.Kind != yaml.MappingNode {
			eachText(inner, key, change)
		} else if i%2 == 1 {
			eachText(inner, node.Content[i-1].Value, change)
		}
	}
}

// hideSecrets refers to stored secrets by name, and to what looks like a credential as one that is still to be stored.
func (b *book) hideSecrets(runs []*app.Recording) {
	var pairs []string
	hide := func(key, token string) {
		if strings.Contains(token, "${{") || slices.Contains(pairs, token) || !value.Equal(runs[0].Conceal(token), token) {
			return
		}
		if key = strings.Replace(strings.ToLower(key), "bearer", "token", 1); strings.ContainsFunc(key, isHangul) {
			key = "password"
		}
		name := strings.ToUpper(identifier(key))
		if len(pairs) > 0 {
			name += fmt.Sprint("_", len(pairs)/2+1)
		}
		pairs = append(pairs, token, reference.Reference{Name: name, Form: "plain", Nonce: "0"}.String())
		b.notes = append(b.notes, fmt.Sprintf("The %s was left out, as it looks like a secret. Store it with: ax secret set %s", key, name))
	}
	eachText(b.root, "", func(key, text string) string {
		if token := strings.TrimPrefix(strings.TrimPrefix(text, "Bearer "), "Basic "); secret.IsNamed(key) && len(token) >= 8 {
			hide(key, token)
		}
		secret.Likely(text, hide) // in a command, an address or the request
		return text
	})
	credentials := strings.NewReplacer(pairs...)
	eachText(b.root, "", func(key, text string) string {
		parts, references := reference.Split(runs[0].Conceal(credentials.Replace(text)).(string))
		text = parts[0]
		for i, r := range references {
			// No model is shown a secret, and a description or a default holds no expression.
			if slices.Contains([]string{"description", "default", "llm", "agent", "review", "allow"}, key) {
				text += reference.Mask + parts[i+1]
			} else if strings.Contains(r.Name, ".") {
				text += hole(r.Name) + parts[i+1]
			} else {
				text += hole("secrets."+r.Name) + parts[i+1]
			}
		}
		return text
	})
}
