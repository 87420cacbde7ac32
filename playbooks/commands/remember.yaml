name: remember
description: Keep a note for later tasks
inputs:
  note: {type: string, description: What to remember}
  everywhere: {type: bool, default: false, description: In every folder}
states:
  keep:
    tool: memory_save
    with:
      text: ${{ inputs.note }}
      global: ${{ inputs.everywhere }}
outputs:
  message: Kept as note ${{ states.keep.id }}.
