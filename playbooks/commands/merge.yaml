name: merge
description: Join PDFs into one, or take pages out of them
inputs:
  output: {type: path, description: The PDF to write}
  files: {type: list, description: "The PDFs, in order"}
  pages: {type: string, optional: true, description: "Those to keep, such as 1-3,7"}
states:
  vacant:
    playbook: commands/parts/vacant
    with:
      path: ${{ inputs.output }}
  merge:
    tool: pdf_pages
    with:
      paths: ${{ inputs.files }}
      pages: ${{ inputs.pages }}
      output: ${{ inputs.output }}
outputs:
  pages: ${{ states.merge.pages }}
  files: ["${{ inputs.output }}"]
