name: pivot
description: Sum, count or average a table by group
inputs:
  table: {type: path}
  by: {type: list, description: The columns to group by}
  value: {type: string, description: The column to work on}
  function: {enum: [sum, count, mean, min, max, median, distinct], default: sum}
  across: {type: list, optional: true, description: Columns whose values become columns}
states:
  pivot:
    tool: data_pivot
    with:
      path: ${{ inputs.table }}
      rows: ${{ inputs.by }}
      columns: ${{ inputs.across }}
      values: ${{ fromPairs([[inputs.value, inputs.function]]) }}
outputs:
  rows: ${{ states.pivot.rows }}
  notes: ${{ states.pivot.notes }}
