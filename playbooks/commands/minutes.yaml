name: minutes
description: Turn a meeting's notes or transcript into decisions and actions
inputs:
  source: {type: string, description: "A file, or the notes themselves"}
states:
  material:
    playbook: commands/parts/material
    with:
      source: ${{ inputs.source }}
  _minutes:
    llm: |
      <notes>
      ${{ states.material.text }}
      </notes>

      Write the minutes of this meeting, in its own language. Leave an owner or a date empty unless the notes give it.
    with:
      temperature: 0
      schema:
        type: object
        properties:
          summary: {type: string}
          decisions: {type: array, items: {type: string}}
          actions:
            type: array
            items:
              type: object
              properties: {action: {type: string}, owner: {type: string}, due: {type: string}}
              required: [action, owner, due]
        required: [summary, decisions, actions]
outputs:
  message: ${{ states._minutes.data.summary }}
  decisions: ${{ states._minutes.data.decisions }}
  actions: ${{ states._minutes.data.actions }}
