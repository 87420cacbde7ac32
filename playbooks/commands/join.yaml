name: join
description: Look up one table's rows in another, like VLOOKUP
inputs:
  left: {type: path}
  right: {type: path}
  key: {type: list, description: "The key columns; a=b if their names differ"}
  output: {type: path, optional: true}
states:
  vacant:
    if: inputs.output != nil
    playbook: commands/parts/vacant
    with:
      path: ${{ inputs.output }}
  join:
    tool: table_join
    with:
      left: ${{ inputs.left }}
      right: ${{ inputs.right }}
      "on": ${{ inputs.key }}
      limit: 200
      output: ${{ inputs.output }}
outputs:
  rows: ${{ states.join.rows }}
  message: "Rows: ${{ commas(states.join.count) }}, of which without a match: ${{ commas(states.join.unmatched_left) }}"
  notes: ${{ states.join.notes }}
  files: '${{ inputs.output != nil ? [inputs.output] : [] }}'
