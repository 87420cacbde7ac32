name: triage
description: Sort a support ticket with one model call, held to a schema
inputs:
  ticket: {type: path, default: examples/ticket.txt}
states:
  classify:
    llm: Classify this support ticket.
    with:
      files: ["${{ inputs.ticket }}"]
      temperature: 0
      schema:
        type: object
        properties:
          summary: {type: string, description: One short sentence}
          kind: {type: string, enum: [bug, question, request]}
          urgent: {type: boolean}
        required: [summary, kind, urgent]
    verify:
      - len(result.data.summary) > 0
outputs: ${{ states.classify.data }}
