name: log
description: List the latest commits, or those of a file
inputs:
  count: {type: int, default: 20}
  path: {type: path, optional: true}
states:
  log:
    tool: git_tool
    with:
      action: log
      limit: ${{ inputs.count }}
      paths: '${{ inputs.path != nil ? [inputs.path] : nil }}'
outputs:
  plain: ${{ states.log.text }}
