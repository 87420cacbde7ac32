name: calc
description: Calculate exactly, as in 1200 * (1 + 10%)
inputs:
  expression: {type: string}
states:
  calculate:
    tool: math_tool
    with:
      expression: ${{ inputs.expression }}
outputs:
  message: ${{ states.calculate?.text ?? states.calculate?.value }}
