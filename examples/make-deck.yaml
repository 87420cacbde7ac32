name: make-deck
description: A gate of your own - it makes the deck, reads it back, and finds the figures that have no source
inputs:
  path: path
  deck: object
  source: string
states:
  make:
    tool: pptx_create
    idempotent: true
    with:
      path: ${{ inputs.path }}
      mood: modern
      markdown: |
        # ${{ inputs.deck.title }}
        ${{ join(map(inputs.deck.slides, "\n## " + .heading + "\n\n- " + join(.points, "\n- ")), "\n") }}
  read_back:
    playbook: gates/document
    with:
      path: ${{ inputs.path }}
      sources: ["${{ inputs.source }}"]
outputs:
  findings: '${{ concat(states.read_back.findings, map(states.read_back.figures, "This figure is not in the report: " + #)) }}'
