package main

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"
)

const checkout = "../.."

// output runs ax in the checkout, with a home of its own.
func output(t *testing.T, args ...string) []byte {
	t.Helper()
	var stderr strings.Builder
	command := exec.Command("ax", args...)
	command.Dir, command.Stderr, command.Env = checkout, &stderr, append(os.Environ(), "AX_HOME="+t.TempDir())
	out, err := command.Output()
	if err != nil {
		t.Fatalf("ax %s: %v\n%s", args[0], err, &stderr)
	}
	return out
}

func filesLike(t *testing.T, patterns ...string) map[string]string {
	contents := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join(checkout, pattern))
		if len(paths) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			name, _ := filepath.Rel(checkout, path)
			contents[name] = string(data)
		}
	}
	return contents
}

func shippedPlaybooks(t *testing.T) map[string]string {
	playbooks := filesLike(t, "examples/*.yaml", "playbooks/*.yaml", "playbooks/*/*.yaml", "profiles/*.yaml")
	maps.DeleteFunc(playbooks, func(path, _ string) bool { return strings.HasSuffix(path, ".test.yaml") })
	return playbooks
}

func TestShippedAndDocumentedPlaybooksHaveNoFaults(t *testing.T) {
	args := []string{"check"}
	for path := range shippedPlaybooks(t) {
		args = append(args, path)
	}
	for page, text := range filesLike(t, "README.md", "docs/*.md") {
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(text, -1) {
			if strings.Contains("\n"+block[1], "\nstates:") && !strings.Contains(block[1], "mcp_") { // those need their server
				path := filepath.Join(t.TempDir(), filepath.Base(page)+".yaml")
				if err := os.WriteFile(path, []byte(block[1]), 0o600); err != nil {
					t.Fatal(err)
				}
				args = append(args, path)
			}
		}
	}
	output(t, args...)
}

func TestSchemaTakesGoodPlaybooksAndNotBadOnes(t *testing.T) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(output(t, "schema"), &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		var playbook any
		if err := yaml.Unmarshal([]byte(text), &playbook); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(playbook)
	}
	for path, text := range shippedPlaybooks(t) {
		if err := validate(text); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	for _, bad := range []string{"name: x", "states: {a: {rnu: x}}", "states: {a: {tool: nope}}", "states: {a: {tool: glob, with: {patern: x}}}"} {
		if validate(bad) == nil {
			t.Errorf("%s passes", bad)
		}
	}
}

func TestToolReferenceIsCurrent(t *testing.T) {
	if diff := cmp.Diff(filesLike(t, "docs/tools.md")[filepath.FromSlash("docs/tools.md")], string(output(t, "tools", "--markdown"))); diff != "" {
		t.Errorf("run: go run ./cmd/ax tools --markdown > docs/tools.md\n%s", diff)
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	for page, text := range filesLike(t, "README.md", "docs/*.md") {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+\.(?:md|png|yaml))[#)]`).FindAllStringSubmatch(regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(checkout, filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %s", page, link[1])
			}
		}
	}
}

// A list of tools in a built-in playbook is plain data to the checker.
func TestBuiltInPlaybooksOfferOnlyRealTools(t *testing.T) {
	var registry []struct{ Name string }
	if err := json.Unmarshal(output(t, "tools", "--json"), &registry); err != nil {
		t.Fatal(err)
	}
	for path, text := range filesLike(t, "playbooks/*/*.yaml") {
		for _, list := range regexp.MustCompile(`(?m)^ *(?:more_tools|tools|offered): .*\[(.*)\]`).FindAllStringSubmatch(text, -1) {
			for _, name := range regexp.MustCompile(`\w+`).FindAllString(list[1], -1) {
				if !slices.Contains(registry, struct{ Name string }{name}) && !strings.Contains(list[1], "${{") {
					t.Errorf("%s offers %s", path, name)
				}
			}
		}
	}
}
