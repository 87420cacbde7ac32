name: rename
description: Rename many files, after showing the new names
inputs:
  files: {type: string, description: A pattern such as *.jpg}
  to: {type: string, description: "The new name, with {name}, {ext}, {date}, {n}, {n:3} or $1"}
  find: {type: string, optional: true, description: A regular expression for the part to replace}
  folder: {type: path, default: .}
states:
  preview:
    tool: batch_rename
    with:
      path: ${{ inputs.folder }}
      glob: ${{ inputs.files }}
      find: ${{ inputs.find }}
      replace: ${{ inputs.to }}
      preview: true
    next: [{if: result.count == 0, to: end}]
  confirm:
    ask: |-
      ${{ join(map(take(states.preview.renamed, 20), .from + " → " + .to), "\n") }}
      Rename ${{ states.preview.count }} in all?
    with: {type: bool}
  rename:
    if: states.confirm.answer
    tool: batch_rename
    with:
      path: ${{ inputs.folder }}
      glob: ${{ inputs.files }}
      find: ${{ inputs.find }}
      replace: ${{ inputs.to }}
outputs:
  message: "Renamed: ${{ states.rename?.count ?? 0 }}"
