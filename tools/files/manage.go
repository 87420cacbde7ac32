package files

import "ax/tools"

// managingTools lists the tools that patch, compare, copy, move, delete and pack.
func managingTools(spec func(string, tools.Effect, string) tools.Spec) []*tools.Tool {
	patcher := tools.New(spec("file_patch", tools.Write, "Apply a unified diff to files, all or nothing."), patch)
	patcher.Preview, patcher.MorePaths = tools.PreviewWith(previewPatch), patchedPaths
	deleter := tools.New(spec("file_delete", tools.Write, "Delete a file or a folder."), deletePath)
	deleter.Preview = tools.PreviewWith(previewDelete)
	renamer := tools.New(spec("batch_rename", tools.Write, "Rename many files in a folder by a pattern."), batchRename)
	renamer.Preview, renamer.EffectOf, renamer.MorePaths = tools.PreviewWith(previewRenames), renameEffect, renamedFolder
	extractor := tools.New(spec("archive_extract", tools.Write, "Extract or list a zip or tar.gz."), extract)
	extractor.EffectOf, extractor.MorePaths = extractEffect, extractedFolder
	return []*tools.Tool{
		patcher, deleter, renamer, extractor,
		tools.New(spec("archive_create", tools.Write, "Pack files into a zip or tar.gz."), pack),
		tools.New(spec("file_copy", tools.Write, "Copy a file or a folder."), copyPath),
		tools.New(spec("file_move", tools.Write, "Move or rename a file or a folder."), move),
		tools.New(spec("dir_create", tools.Write, "Create a folder."), createFolder),
		tools.New(spec("file_info", tools.Read, "Tell if a path exists, and its size, date and encoding."), describe),
		tools.New(spec("file_diff", tools.Read, "Compare two text files or two folders."), diff),
		tools.New(spec("file_hash", tools.Read, "Compute or check a file's checksum."), hashFile),
		tools.New(spec("file_duplicates", tools.Read, "Find files with the same content."), findDuplicates),
	}
}
