name: document
description: Checks that a file opens, is whole, and has no placeholder left
inputs:
  path: {type: path}
  sources: {type: list, optional: true, description: What the run read or computed}
states:
  read_back:
    tool: document_check
    with:
      path: ${{ inputs.path }}
outputs:
  findings: ${{ states.read_back.findings }}
  figures: []
