name: explain
description: Explain a file, an error, a term or the last answer in plain words
inputs:
  source: {type: string, optional: true}
  chat_reply: {type: string, default: ""}
  chat_files: {type: list, optional: true}
states:
  material:
    playbook: commands/parts/material
    with:
      source: ${{ inputs.source }}
      otherwise: ${{ inputs.chat_reply }}
  explain:
    llm: |
      <text>
      ${{ states.material.text }}
      </text>

      Explain this to a colleague who is new to it: first what it is in one sentence, then how it works or what it means.
      Answer in the language of the text.
    with:
      files: ${{ inputs.chat_files }}
outputs:
  text: ${{ states.explain.text }}
