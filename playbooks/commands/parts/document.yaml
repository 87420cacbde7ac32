name: document
description: Writes Markdown in the format that a path's extension names
inputs:
  path: {type: path}
  markdown: {type: string}
vars:
  format: ${{ lower(last(split(inputs.path, "."))) }}
states:
  unknown:
    if: vars.format not in ["docx", "pptx", "pdf", "html", "md", "txt"]
    fail: "${{ inputs.path }} must end in one of: .docx, .pptx, .pdf, .html, .md, .txt"
    with: {kind: input}
  word:
    if: vars.format == "docx"
    tool: docx_create
    with: &document
      path: ${{ inputs.path }}
      markdown: ${{ inputs.markdown }}
  slides: {if: vars.format == "pptx", tool: pptx_create, with: *document}
  pdf: {if: vars.format == "pdf", tool: pdf_create, with: *document}
  page: {if: vars.format == "html", tool: html_create, with: *document}
  text:
    if: vars.format in ["md", "txt"]
    tool: file_write
    with:
      path: ${{ inputs.path }}
      content: ${{ inputs.markdown }}
