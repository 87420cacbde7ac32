name: outline
description: List a file's functions and types
inputs:
  file: {type: path}
states:
  outline:
    tool: code_outline
    with:
      path: ${{ inputs.file }}
outputs:
  plain: ${{ states.outline.text }}
