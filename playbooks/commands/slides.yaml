name: slides
description: Turn a document into PowerPoint slides
inputs:
  file: {type: path}
  output: {type: path, optional: true}
  mood: {enum: [modern, professional, creative, elegant, dark, corporate, magazine, dashboard], default: professional}
vars:
  output: ${{ inputs.output ?? (trimSuffix(inputs.file, "." + last(split(inputs.file, "."))) + ".pptx") }}
states:
  read:
    tool: document_read
    with:
      path: ${{ inputs.file }}
  vacant:
    playbook: commands/parts/vacant
    with:
      path: ${{ vars.output }}
  _deck:
    llm: |
      <text>
      ${{ states.read.text }}
      </text>

      Turn the text into slides, in its own language. Copy each figure exactly.
    with:
      temperature: 0
      schema:
        type: object
        properties:
          title: {type: string}
          slides:
            type: array
            minItems: 1
            maxItems: 15
            items:
              type: object
              properties:
                heading: {type: string}
                points: {type: array, items: {type: string}, minItems: 1, maxItems: 5}
              required: [heading, points]
        required: [title, slides]
  write:
    tool: pptx_create
    with:
      path: ${{ vars.output }}
      mood: ${{ inputs.mood }}
      markdown: |
        # ${{ states._deck.data.title }}
        ${{ join(map(states._deck.data.slides, "\n## " + .heading + "\n\n- " + join(.points, "\n- ")), "\n") }}
  check:
    tool: document_check
    with:
      path: ${{ vars.output }}
      sources: ["${{ states.read.text }}"]
outputs:
  findings: ${{ states.check.findings }}
  not in the source: ${{ states.check.figures }}
  files: ["${{ vars.output }}"]
