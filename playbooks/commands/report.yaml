name: report
description: Write a long document, section by section
inputs:
  file: {type: path, description: "The .docx, .pdf, .html or .md file to write"}
  topic: {type: string, description: What it is to say}
  sources: {type: list, default: [], description: Documents or tables to take the facts from}
  pages: {type: int, default: 3}
states:
  vacant:
    playbook: commands/parts/vacant
    with:
      path: ${{ inputs.file }}
  _write:
    playbook: documents/write
    with:
      path: ${{ inputs.file }}
      topic: ${{ inputs.topic }}
      sources: ${{ inputs.sources }}
      pages: ${{ inputs.pages }}
outputs:
  files: ["${{ inputs.file }}"]
