name: deck-from-report
description: A model turns a report into slides, and any figure that is not in the report goes back to it
inputs:
  report: {type: path, optional: true}
  deck: {type: path, default: out/deck.pptx}
states:
  sample:
    if: inputs.report == nil
    playbook: monthly-report.yaml
  read:
    tool: document_read
    with:
      path: ${{ inputs.report ?? states.sample?.report }}
  slides:
    llm: |
      ${{ states.read.text }}

      Turn this report into slides, in its own language. Copy each figure exactly.
    with:
      temperature: 0
      schema:
        type: object
        properties:
          title: {type: string}
          slides:
            type: array
            minItems: 2
            maxItems: 10
            items:
              type: object
              properties:
                heading: {type: string}
                points: {type: array, items: {type: string}, minItems: 1, maxItems: 5}
              required: [heading, points]
        required: [title, slides]
    verify:
      - playbook: make-deck.yaml
        with:
          path: ${{ inputs.deck }}
          deck: ${{ result.data }}
          source: ${{ states.read.text }}
outputs:
  deck: ${{ inputs.deck }}
  slides: ${{ len(states.slides.data.slides) }}
