name: extract
description: Pull named fields out of a document, as a table
inputs:
  file: {type: path}
  fields: {type: list, description: "The columns, such as name, date, amount"}
  output: {type: path, optional: true, description: A .xlsx or .csv file for the table}
states:
  vacant:
    if: inputs.output != nil
    playbook: commands/parts/vacant
    with:
      path: ${{ inputs.output }}
  read:
    tool: document_read
    with:
      path: ${{ inputs.file }}
  _extract:
    llm: |
      <text>
      ${{ states.read.text }}
      </text>

      List every record in the text. Copy each value exactly, and leave one empty if the text does not give it.
    with:
      temperature: 0
      schema:
        type: object
        properties:
          rows:
            type: array
            items:
              type: object
              properties: '${{ fromPairs(map(inputs.fields, [string(#), {type: "string"}])) }}'
              required: ${{ map(inputs.fields, string(#)) }}
        required: [rows]
  figures:
    tool: unsourced_figures
    with:
      text: ${{ join(map(states._extract.data.rows, join(values(#), "; ")), "\n") }}
      sources: ["${{ states.read.text }}"]
  write:
    if: inputs.output != nil
    tool: data_convert
    with:
      data: ${{ states._extract.data.rows }}
      output: ${{ inputs.output }}
outputs:
  rows: ${{ states._extract.data.rows }}
  not in the source: ${{ states.figures.figures }}
  files: '${{ inputs.output != nil ? [inputs.output] : [] }}'
