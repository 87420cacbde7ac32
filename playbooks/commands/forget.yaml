name: forget
description: Delete a remembered note
inputs:
  id: {type: int, description: As /memory shows it}
states:
  forget:
    tool: memory_forget
    with:
      id: ${{ inputs.id }}
outputs:
  message: Note ${{ inputs.id }} is forgotten.
