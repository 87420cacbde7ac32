package documents

import (
	"context"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/internal/lazy"
	"ax/internal/text"
	"ax/tools"
)

const (
	wordsPerPage = 350
	mostSections = 100
	mostDraft    = 16 << 20
)

// outlineTools lists the tools by which a long document is written a section at a time.
func outlineTools() []*tools.Tool {
	plan := tools.New(tools.Spec{
		Name: "document_plan", Bucket: "documents", Effect: tools.Write,
		Description: "Start a document of three pages or more: fix its sections, and get a draft file for each.",
	}, planDocument)
	plan.MorePaths = func(args value.Map) []tools.PathUse {
		return []tools.PathUse{{Path: planFile(value.Field[string](args, "path")), Access: tools.Writing}}
	}
	assemble := tools.New(tools.Spec{
		Name: "document_assemble", Bucket: "documents", Effect: tools.Write,
		Description: "Join the drafts of a planned document into the DOCX, PPTX, PDF, HTML or MD file.",
	}, assembleDocument)
	return []*tools.Tool{plan, assemble}
}

var writerOf = map[string]string{".docx": "docx_create", ".pptx": "pptx_create", ".pdf": "pdf_create", ".html": "html_create", ".md": "markdown_create"}

func requireWriter(path string) error {
	return requireExtension(path, ".docx", ".pptx", ".pdf", ".html", ".md")
}

func draftFolder(document string) string { return filepath.ToSlash(document) + ".drafts" }

func planFile(document string) string { return path.Join(draftFolder(document), "plan.json") }

type planArgs struct {
	Path     string   `json:"path" path:"write"`
	Title    string   `json:"title"`
	Sections []string `json:"sections" doc:"the headings, in order"`
	Pages    int      `json:"pages" default:"3"`
}

type plannedSection struct {
	Heading string `json:"heading"`
	File    string `json:"file"`
}

type documentPlan struct {
	Path     string           `json:"path"`
	Title    string           `json:"title"`
	Sections []plannedSection `json:"sections"`
}

type planResult struct {
	Plan  documentPlan `json:"plan"`
	Words int          `json:"words" doc:"for each section"`
	Text  string       `json:"text"`
}

var headingMarks = lazy.Regexp(`^[#\s]*(\d{1,2}[.)]\s+)?`)

func bareHeading(heading string) string {
	return strings.Join(strings.Fields(strings.Trim(headingMarks().ReplaceAllString(heading, ""), "*: ")), " ")
}

func planDocument(_ context.Context, call *tools.Call, args planArgs) (*planResult, error) {
	if err := requireWriter(args.Path); err != nil {
		return nil, err
	}
	plan := documentPlan{Path: call.Rel(args.Path), Title: bareHeading(args.Title)}
	list := ""
	for _, heading := range args.Sections {
		heading = bareHeading(heading)
		if heading != "" && !slices.ContainsFunc(plan.Sections, func(s plannedSection) bool { return headingKey(s.Heading) == headingKey(heading) }) {
			file := path.Join(draftFolder(plan.Path), fmt.Sprintf("%02d.md", len(plan.Sections)+1))
			plan.Sections, list = append(plan.Sections, plannedSection{heading, file}), list+"\n"+file+": "+heading
		}
		if len(plan.Sections) > mostSections {
			break
		}
	}
	if len(plan.Sections) == 0 || len(plan.Sections) > mostSections {
		return nil, invalid("sections: give from 1 to %d headings", mostSections)
	}
	// The drafts of an earlier plan belong to its headings, and must not pass for this one's.
	if earlier, err := readPlan(call, args.Path); err == nil {
		for i, section := range earlier.Sections {
			if _, err := call.Stat(section.File); err == nil && (i >= len(plan.Sections) || plan.Sections[i] != section) {
				if err := call.Remove(section.File); err != nil {
					return nil, err
				}
			}
		}
	}
	words := max(50, max(1, args.Pages)*wordsPerPage/len(plan.Sections))
	err := call.WriteFile(planFile(args.Path), func(w io.Writer) error {
		_, err := w.Write(value.Encode(nil, plan))
		return err
	})
	advice := fmt.Sprintf("Write each section with file_write, as about %d words of Markdown without its heading. Then call document_assemble.", words)
	return &planResult{plan, words, advice + list}, err
}

func readPlan(call *tools.Call, document string) (plan documentPlan, err error) {
	data, err := call.ReadFile(planFile(document), mostDraft)
	if err != nil {
		return plan, fmt.Errorf("call document_plan first: %w", err)
	}
	v, err := value.ParseJSON(data)
	if err == nil {
		err = value.Into(v, &plan)
	}
	// The file is in the user's folder, so its word on where the drafts are is not taken.
	for i := range plan.Sections {
		plan.Sections[i].File = path.Join(draftFolder(call.Rel(document)), fmt.Sprintf("%02d.md", i+1))
	}
	return plan, err
}

type assembleArgs struct {
	Path string `json:"path" path:"write" doc:"as given to document_plan"`
	moodArg
}

type assembleResult struct {
	createResult
	Sections []string `json:"sections"`
}

func assembleDocument(ctx context.Context, call *tools.Call, args assembleArgs) (*assembleResult, error) {
	if err := requireWriter(args.Path); err != nil {
		return nil, err
	}
	plan, err := readPlan(call, args.Path)
	if err != nil {
		return nil, err
	}
	var result assembleResult
	var whole strings.Builder
	var unwritten []string
	fmt.Fprintf(&whole, "# %s\n", plan.Title)
	for _, section := range plan.Sections {
		body := ""
		if _, err := call.Stat(section.File); err == nil {
			if body, err = readDraft(call, section); err != nil {
				return nil, err
			}
		}
		if body == "" {
			unwritten = append(unwritten, section.File+" ("+section.Heading+")")
		}
		fmt.Fprintf(&whole, "\n## %s\n\n%s\n", section.Heading, body)
		result.Sections = append(result.Sections, section.Heading)
	}
	if len(unwritten) > 0 {
		return nil, invalid("write these sections first: %s", strings.Join(unwritten, ", "))
	}
	given := value.MapOf("path", args.Path, "markdown", whole.String())
	if args.Mood != "" {
		given = given.With("mood", args.Mood)
	}
	written, err := tools.NewRegistry(createTools())[writerOf[strings.ToLower(filepath.Ext(args.Path))]].Run(ctx, call, given)
	if err != nil {
		return nil, err
	}
	return &result, value.Into(written, &result.createResult)
}

var headingLine = lazy.Regexp(`^#{1,2}\s`)

// readDraft gives a section's text without a repeat of its heading, and with any other heading below the section's own.
func readDraft(call *tools.Call, section plannedSection) (string, error) {
	data, err := call.ReadFile(section.File, mostDraft)
	if err != nil {
		return "", err
	}
	draft, _, err := text.Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", section.File, err)
	}
	if first, rest, _ := strings.Cut(strings.TrimSpace(draft), "\n"); headingKey(first) == headingKey(section.Heading) {
		draft = rest
	}
	var body strings.Builder
	inCode := false
	for line := range strings.Lines(strings.TrimSpace(draft)) {
		if inCode = inCode != strings.HasPrefix(line, "```"); !inCode {
			line = headingLine().ReplaceAllString(line, "### ")
		}
		body.WriteString(line)
	}
	if inCode { // an open fence would swallow the sections that follow
		body.WriteString("\n```")
	}
	return body.String(), nil
}
