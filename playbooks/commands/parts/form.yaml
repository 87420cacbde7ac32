name: form
description: Drafts a playbook from a form, of which the model fills in only what the request leaves open
inputs:
  request: {type: string}
  name: {type: string}
  tables: {type: list, default: []}
vars:
  answers: {}
  rounds: 0
states:
  form:
    tool: draft_form
    with:
      request: ${{ inputs.request }}
      name: ${{ inputs.name }}
      tables: ${{ inputs.tables }}
      answers: ${{ vars.answers }}
    next:
      - {if: result.yaml != "", to: end}
      - {if: vars.rounds == 6, to: unsettled}
  fill:
    llm: ${{ states.form.prompt }}
    with:
      schema: ${{ states.form.schema }}
      temperature: 0
  keep:
    set:
      answers: ${{ merge(vars.answers, states.fill.data) }}
      rounds: ${{ vars.rounds + 1 }}
    next: form
  unsettled:
    fail: The model's answers do not settle the request
    with: {kind: model}
outputs: ${{ states.form }}
