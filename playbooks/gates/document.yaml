name: document
description: Checks that a file opens, is whole, and has no placeholder or empty section left
inputs:
  path: {type: path}
  sections: {type: list, optional: true, description: The headings that were planned}
  sources: {type: list, optional: true, description: What the run read or computed}
states:
  read_back:
    tool: document_check
    with: ${{ inputs }}
outputs:
  findings: ${{ states.read_back.findings }}
  figures: ${{ states.read_back.figures }} # those that match nothing in the sources, for a reviewer
