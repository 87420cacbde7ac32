name: vacant
description: Asks before a command replaces a file
inputs:
  path: {type: path}
states:
  found:
    tool: file_info
    with:
      path: ${{ inputs.path }}
    next: [{if: not result.exists, to: end}]
  replace:
    ask: ${{ inputs.path }} exists. Replace it?
    with: {type: bool, default: false}
    next: [{if: result.answer, to: end}]
  kept:
    fail: ${{ inputs.path }} was left as it is
    with: {kind: denied}
