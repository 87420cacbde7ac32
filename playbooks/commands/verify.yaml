name: verify
description: Check that a document opens and is whole, and that its figures come from its sources
inputs:
  file: {type: path}
  sources: {type: list, default: [], description: The files that its figures should come from}
states:
  read:
    for_each: inputs.sources
    tool: document_read
    with:
      path: ${{ item }}
  check:
    tool: document_check
    with:
      path: ${{ inputs.file }}
      sources: '${{ len(inputs.sources) > 0 ? map(states.read, .text) : nil }}'
outputs:
  message: '${{ len(states.check.findings) + len(states.check.figures) == 0 ? "Nothing is wrong with it." : "" }}'
  findings: ${{ states.check.findings }}
  not in the sources: ${{ states.check.figures }}
