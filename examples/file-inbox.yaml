name: file-inbox
description: Move each document that arrives in inbox/ to a folder for its month
inputs:
  file: {type: path}
triggers:
  - watch: inbox/*.{pdf,docx,xlsx,hwpx}
    with: {file: "${{ trigger.path }}"}
states:
  look:
    tool: file_info
    with:
      path: ${{ inputs.file }}
    verify: [result.exists]
  move:
    tool: file_move
    with:
      from: ${{ inputs.file }}
      to: filed/${{ states.look.modified.Format("2006-01") }}/
outputs:
  filed: ${{ states.move.path }}
