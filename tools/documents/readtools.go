package documents

import "ax/tools"

// readingTools lists the tools that work on files which are there already.
func readingTools() []*tools.Tool {
	spec := func(name string, effect tools.Effect, description string) tools.Spec {
		return tools.Spec{Name: name, Bucket: "documents", Effect: effect, Description: description}
	}
	return []*tools.Tool{
		tools.New(spec("document_read", tools.Read, "Read a DOCX, XLSX, PPTX, PDF, HWPX, HTML or text file as Markdown."), readDocument),
		tools.New(spec("document_search", tools.Read, "Find text in all the documents of a folder."), searchDocuments),
		tools.New(spec("document_diff", tools.Read, "List the text that differs between two documents."), diffDocuments),
		tools.New(spec("docx_edit", tools.Write, "Replace text or add paragraphs in a Word file, keeping its looks."), editDocx),
		tools.New(spec("pptx_edit", tools.Write, "Replace text or add paragraphs in a PowerPoint file, keeping its looks."), editPptx),
		tools.New(spec("xlsx_edit", tools.Write, "Set cells, append rows or add a sheet in an Excel file, keeping its looks."), editXlsx),
		tools.New(spec("template_fill", tools.Write, "Fill the {{placeholders}} of a DOCX, PPTX or XLSX template."), fillTemplate),
		tools.New(spec("pdf_pages", tools.Write, "Merge PDFs, or extract, reorder or rotate their pages."), arrangePDF),
		tools.New(spec("image_read", tools.Read, "Look at an image, and give its size and format."), readImage),
		tools.New(spec("image_edit", tools.Write, "Crop, rotate, resize or convert an image."), editImage),
	}
}
