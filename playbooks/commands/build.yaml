name: build
description: Build the project, and list its errors
inputs:
  folder: {type: path, default: .}
states:
  build:
    tool: build_run
    with:
      path: ${{ inputs.folder }}
outputs:
  plain: ${{ states.build.text }}
