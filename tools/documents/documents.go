// Package documents holds the tools that write, read, edit and check documents.
package documents

import (
	"slices"

	"ax/tools"
)

// Tools lists the bucket.
func Tools() []*tools.Tool {
	return append(slices.Concat(createTools(), outlineTools(), readingTools()),
		tools.New(tools.Spec{
			Name: "xlsx_create", Bucket: "documents", Effect: tools.Write,
			Description: "Write rows as a formatted Excel workbook.",
		}, createWorkbook),
		tools.New(tools.Spec{
			Name: "document_check", Bucket: "documents", Effect: tools.Read,
			Description: "Check that a file opens, is whole and has no placeholder or empty section. No findings means it is fine.",
		}, check),
	)
}
