package app

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ax/dsl/value"
	"ax/engine/event"
	"ax/internal/lazy"
	"ax/internal/undo"
	"ax/tools"
)

type findingsArgs struct {
	Task     string     `json:"task"`
	Paths    []string   `json:"paths"`
	Findings [][]string `json:"findings" doc:"Of each path"`
	Calls    []struct {
		Name  string   `json:"name"`
		Files []string `json:"files"`
	} `json:"calls" doc:"Those that wrote files"`
	Code bool `json:"code,omitempty" doc:"The work is on code, where a page may be a template"`
}

type findingsResult struct {
	Findings []string `json:"findings"`
}

var (
	asksForTemplate = lazy.Regexp(`(?i)\{\{|(a|an|the|new) (\w+ )?template (for|with|that)|(템플릿|양식)을 (만들|작성)`)
	asksToFill      = lazy.Regexp(`(?i)fill|채[우워]`)
	asksToComplete  = lazy.Regexp(`(?i)\b(fill|complete|finish|placeholders?|repair|broken|corrupt\w*|invalid|malformed|errors?)\b|\{\{|채[우워]|완성|깨[진져졌]|오류`)
	asksForEmpty    = lazy.Regexp(`(?i)\b(an empty|a blank|truncate)\b|(^|[.,] |and |then )(please )?(empty|clear|touch) |(^| )빈 (\S+ )?파일|비[우워]`)
	placeInFile     = lazy.Regexp(`\b(line|paragraph|slide|page|row) \d+`)
)

func (s *Session) findingsTool() *tools.Tool {
	return tools.New(tools.Spec{
		Name: "document_findings", Bucket: "engine", Effect: tools.Read,
		Description: "Choose the findings on documents that a task answers for.",
	}, s.chooseFindings)
}

// chooseFindings leaves out what the task asked for, and what was in a file that was only edited or copied.
func (s *Session) chooseFindings(ctx context.Context, call *tools.Call, args findingsArgs) (*findingsResult, error) {
	var result findingsResult
	isTemplate := asksForTemplate().MatchString(args.Task) && !asksToFill().MatchString(args.Task)
	mayKeep := !asksToComplete().MatchString(args.Task)
	for i, findings := range args.Findings[:min(len(args.Findings), len(args.Paths))] {
		path := args.Paths[i]
		extension := strings.ToLower(filepath.Ext(path))
		var earlier []string
		if len(findings) > 0 && mayKeep && args.writtenOnlyBy(path, "file_edit", "file_patch", "docx_edit", "xlsx_edit", "pptx_edit") {
			earlier = s.earlierFindings(ctx, call, path)
		}
		isCopy := mayKeep && args.writtenOnlyBy(path, "file_copy", "archive_extract", "download")
		for _, finding := range findings {
			fault := strings.TrimPrefix(finding, call.Rel(path)+": ")
			_, left, isPlaceholder := strings.Cut(fault, `the placeholder "`)
			isEmpty := fault == "the file is empty" || fault == "the file holds only blank space"
			switch old := slices.Index(earlier, placeless(fault)); {
			case isPlaceholder && (isTemplate || args.Code && strings.HasPrefix(extension, ".htm") && strings.HasPrefix(left, "{{ ")):
			case isEmpty && slices.Contains([]string{".txt", ".md", ".csv", ".tsv"}, extension) && asksForEmpty().MatchString(args.Task):
			case isCopy && (isPlaceholder || isEmpty):
			case strings.HasPrefix(fault, "the old "+extension+" format cannot be checked"):
				call.Emit(event.Event{Kind: event.Note, Text: finding})
			case old >= 0:
				earlier = slices.Delete(earlier, old, old+1)
				call.Emit(event.Event{Kind: event.Note, Text: "There before this run too: " + finding})
			default:
				result.Findings = append(result.Findings, finding)
			}
		}
	}
	return &result, context.Cause(ctx)
}

func (a findingsArgs) writtenOnlyBy(path string, names ...string) bool {
	for _, call := range a.Calls {
		if slices.Contains(call.Files, path) && !slices.Contains(names, call.Name) {
			return false
		}
	}
	return true
}

// placeless lets a fault be known again after an edit has moved it.
func placeless(fault string) string { return placeInFile().ReplaceAllString(fault, "$1") }

// earlierFindings checks a file as the run found it. If that is not known, every finding counts as new.
func (s *Session) earlierFindings(ctx context.Context, call *tools.Call, path string) (faults []string) {
	found, err := undo.Earlier(ctx, tools.Follow(call.Abs(path)), s.header.Started)
	if err != nil || len(found) != 1 || found[0].Content == nil {
		return nil
	}
	scratch, err := os.MkdirTemp("", "ax-earlier-")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(scratch)
	name := filepath.Base(path)
	if os.WriteFile(filepath.Join(scratch, name), found[0].Content, 0o600) != nil {
		return nil
	}
	output, err := s.Registry["document_check"].Run(ctx, &tools.Call{Dir: scratch}, value.MapOf("path", name))
	var checked findingsResult
	if err != nil || value.Into(output, &checked) != nil {
		return nil
	}
	for _, finding := range checked.Findings {
		faults = append(faults, placeless(strings.TrimPrefix(finding, name+": ")))
	}
	return faults
}
