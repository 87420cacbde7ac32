name: find
description: Find files by a part of their name, or by a pattern such as *.xlsx
inputs:
  name: {type: string}
  folder: {type: path, default: .}
states:
  find:
    tool: glob
    with:
      pattern: '**/${{ inputs.name matches `[*?]` ? inputs.name : "*" + inputs.name + "*" }}'
      path: ${{ inputs.folder }}
outputs:
  message: "Found: ${{ len(states.find.paths) }}"
  rows: ${{ states.find.paths }}
  not read: ${{ states.find?.unread }}
