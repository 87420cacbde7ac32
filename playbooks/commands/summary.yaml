name: summary
description: Summarise a file, a web page, some text, or else this conversation
inputs:
  source: {type: string, optional: true}
  points: {type: int, default: 5, description: The most points to give}
  chat_transcript: {type: string, default: ""}
states:
  material:
    playbook: commands/parts/material
    with:
      source: ${{ inputs.source }}
      otherwise: ${{ inputs.chat_transcript }}
  summarise:
    llm: |
      <text>
      ${{ states.material.text }}
      </text>

      Summarise the text in its own language, in at most ${{ inputs.points }} points. Copy names and figures exactly.
  figures:
    tool: unsourced_figures
    with:
      text: ${{ states.summarise.text }}
      sources: ["${{ states.material.text }}"]
  doubt:
    if: len(states.figures.figures) > 0
    tool: report
    with:
      gate: figures
      verdict: found
      text: "Not in the source: ${{ join(states.figures.figures, '; ') }}"
outputs:
  text: ${{ states.summarise.text }}
