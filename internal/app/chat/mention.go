package chat

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"ax/dsl/value"
	"ax/internal/lazy"
	"ax/tools"
)

// largestAttached is the size past which a mentioned text file is left for the agent to read in parts.
const largestAttached = 16 << 10

var mentions = lazy.Regexp(`(^|\s)@("[^"]+"|\S+)`)

// TaskInputs reads a message as the inputs of [Playbook]. An @file becomes its path, and a small text file or an image goes with it.
func TaskInputs(workspace, line string) value.Map {
	folder := &tools.Call{Dir: workspace}
	var files []any
	task := mentions().ReplaceAllStringFunc(line, func(mention string) string {
		space, written, _ := strings.Cut(mention, "@")
		// Korean joins its particles to the name, as in @매출.csv를, and any language its punctuation.
		whole := []rune(strings.Trim(written, `"`))
		for path := whole[:min(len(whole), longestWord)]; len(path) > 0; path = path[:len(path)-1] {
			if len(path) < len(whole) && goesOnWithName(whole[len(path)]) {
				continue
			}
			info, err := folder.Stat(string(path))
			if err != nil || info.IsDir() && string(path) != strings.Trim(written, `"`) {
				continue
			}
			if isImage(string(path)) || info.Size() <= largestAttached && !info.IsDir() && !isDocument(string(path)) {
				files = append(files, string(path))
			}
			return space + written
		}
		return mention
	})
	if len(files) == 0 {
		return value.MapOf("task", task)
	}
	return value.MapOf("task", task, "files", files)
}

func goesOnWithName(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Digit) }

func isImage(path string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp"}, strings.ToLower(filepath.Ext(path)))
}

func isDocument(path string) bool {
	return slices.Contains([]string{".docx", ".xlsx", ".xlsm", ".pptx", ".hwpx", ".pdf", ".zip"}, strings.ToLower(filepath.Ext(path)))
}
