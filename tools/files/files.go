// Package files is the bucket of tools that read, write, edit and find plain files.
package files

import "ax/tools"

// Tools lists the bucket.
func Tools() []*tools.Tool {
	spec := func(name string, effect tools.Effect, description string) tools.Spec {
		return tools.Spec{Name: name, Description: description, Bucket: "files", Effect: effect}
	}
	writer := tools.New(spec("file_write", tools.Write, "Create or overwrite a text file."), write)
	editor := tools.New(spec("file_edit", tools.Write, "Replace exact text, or a range of lines, in a file."), edit)
	finder := tools.New(spec("glob", tools.Read, "Find files by name."), glob)
	writer.Preview, editor.Preview, finder.MorePaths = tools.PreviewWith(previewWrite), tools.PreviewWith(previewEdit), globRoot
	return append(managingTools(spec),
		writer, editor, finder,
		tools.New(spec("file_read", tools.Read, "Read a text file."), read),
		tools.New(spec("grep", tools.Read, "Find lines in text files."), grep),
		tools.New(spec("folder_map", tools.Read, "Show a folder as a tree, with sizes."), folderMap),
	)
}
