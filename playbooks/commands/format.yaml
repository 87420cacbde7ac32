name: format
description: Format a file or a folder with the project's formatter
inputs:
  path: {type: path, default: .}
states:
  format:
    tool: format_run
    with:
      path: ${{ inputs.path }}
outputs:
  message: ${{ states.format.text }}
  files: ${{ states.format.files }}
