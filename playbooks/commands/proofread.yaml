name: proofread
description: Correct the spelling and grammar of a file or some text, and show the result
inputs:
  source: {type: string, optional: true}
  tone: {type: string, optional: true, description: "To reword it too, such as formal or brief"}
  chat_reply: {type: string, default: ""}
states:
  material:
    playbook: commands/parts/material
    with:
      source: ${{ inputs.source }}
      otherwise: ${{ inputs.chat_reply }}
  correct:
    llm: |
      <text>
      ${{ states.material.text }}
      </text>

      Correct the text's spelling, spacing and grammar, in its own language.
      ${{ inputs.tone != nil ? "Give it this tone: " + inputs.tone + ". Keep every fact." : "Change nothing else." }}
      Give only the corrected text.
    with: {temperature: 0}
outputs:
  text: ${{ states.correct.text }}
