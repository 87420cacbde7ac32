name: structure
description: Show a folder as a tree, with sizes
inputs:
  depth: {type: int, default: 3}
  folder: {type: path, default: .}
states:
  map:
    tool: folder_map
    with:
      path: ${{ inputs.folder }}
      depth: ${{ inputs.depth }}
outputs:
  plain: ${{ states.map.text }}
