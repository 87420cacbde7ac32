name: sales-report
description: Sum sales by region into a workbook, and check it against the source
inputs:
  source: {type: path, default: examples/sales.csv, description: "A table with the columns region, quantity and amount"}
  report: {type: path, default: out/sales-report.xlsx}
states:
  overall:
    tool: data_pivot
    with:
      path: ${{ inputs.source }}
      values: {amount: sum}

  by_region:
    tool: data_pivot
    with:
      path: ${{ inputs.source }}
      rows: [region]
      values: {quantity: sum, amount: sum}
      sort: [-amount]
    next:
      - if: len(result.rows) == 0
        to: nothing_sold

  workbook:
    tool: xlsx_create
    with:
      path: ${{ inputs.report }}
      title: Sales by region
      rows: ${{ states.by_region.rows }}
      totals: true
    verify:
      - file: ${{ inputs.report }}

  read_back:
    tool: table_read
    with:
      path: ${{ inputs.report }}
      totals: drop
    verify:
      - len(result.rows) == len(states.by_region.rows)
      - sum(result.rows, .amount) == states.overall.rows[0].amount
    next: end

  nothing_sold:
    fail: There are no sales in ${{ inputs.source }}
outputs:
  report: ${{ inputs.report }}
  regions: ${{ len(states.by_region.rows) }}
  total: ${{ states.overall.rows[0].amount }}
