name: chart
description: Draw a column's sums by another column
inputs:
  table: {type: path}
  by: {type: string, description: The column of the labels}
  value: {type: string, description: The column of the numbers}
  type: {enum: [bar, hbar, line, area, pie, donut], default: bar}
  output: {type: path, default: chart.png}
states:
  sums:
    tool: data_pivot
    with:
      path: ${{ inputs.table }}
      rows: ["${{ inputs.by }}"]
      values: ${{ fromPairs([[inputs.value, "sum"]]) }}
  vacant:
    playbook: commands/parts/vacant
    with:
      path: ${{ inputs.output }}
  draw:
    tool: chart_create
    with:
      path: ${{ inputs.output }}
      rows: ${{ states.sums.rows }}
      type: ${{ inputs.type }}
outputs:
  notes: ${{ states.sums.notes }}
  files: ["${{ inputs.output }}"]
