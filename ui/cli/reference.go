package cli

import (
	"fmt"
	"io"
	"strings"

	"ax/dsl/value"
	"ax/tools"
)

// writeReference writes the page docs/tools.md.
func writeReference(out io.Writer, all []*tools.Tool) {
	fmt.Fprint(out, `# Tool reference

`+"`ax tools --markdown`"+` writes this page from the registry. A playbook calls a tool with `+"`tool: NAME`"+` and `+"`with`"+`, and a person
with `+"`ax tool NAME key=value`"+`. The effect is the most that a tool may do, and decides what a model must ask for.
Arguments in bold are required. The engine bucket holds the nodes of the agent's own playbooks, which no model is offered.
`)
	bucket := ""
	for _, tool := range all {
		if tool.Bucket != bucket {
			bucket = tool.Bucket
			fmt.Fprintf(out, "\n## %s\n", bucket)
		}
		fmt.Fprintf(out, "\n### %s (%s)\n\n%s\n\n", tool.Name, tool.Effect, plainMarkdown(tool.Description))
		for _, field := range tool.Args().Fields {
			name := "`" + field.Name + "`"
			if !field.Optional {
				name = "**" + name + "**"
			}
			kind, presence := describeField(field)
			if field.Default != nil {
				kind += " " + presence
			}
			fmt.Fprintln(out, strings.TrimSuffix(fmt.Sprintf("- %s (%s): %s", name, plainMarkdown(kind), plainMarkdown(field.Doc)), ": "))
		}
		if results := tool.Result().FieldNames(); len(results) > 0 {
			fmt.Fprintf(out, "- Gives `%s`.\n", strings.Join(results, "`, `"))
		}
	}
}

func plainMarkdown(text string) string {
	return strings.NewReplacer("\n", `\n`, "`", "\\`", "*", `\*`, "<", `\<`, "|", `\|`).Replace(text)
}

func describeField(field value.Property) (kind, presence string) {
	if kind = field.Type.String(); len(field.Type.Enum) > 0 {
		kind = strings.Join(field.Type.Choices(), "|")
	}
	if text, _ := value.Text(field.Default); text != "" {
		return kind, "= " + text
	} else if field.Optional {
		return kind, "optional"
	}
	return kind, ""
}
