name: weekly-changes
description: Every Monday, list the rows of a table that have changed since the week before
inputs:
  table: {type: path, default: examples/sales.csv, description: A CSV file}
  key: {type: list, default: [date, region, product], description: The columns that identify a row}
triggers:
  - schedule: "0 9 * * MON"
    timezone: Asia/Seoul
vars:
  copy: out/last-week.csv
states:
  earlier:
    tool: file_info
    with:
      path: ${{ vars.copy }}
  compare:
    if: states.earlier.exists
    tool: table_diff
    with:
      before: ${{ vars.copy }}
      after: ${{ inputs.table }}
      key: ${{ inputs.key }}
      output: out/changes-${{ run.started.Format("2006-01-02") }}.xlsx
  keep:
    tool: file_copy
    with:
      from: ${{ inputs.table }}
      to: ${{ vars.copy }}
      overwrite: true
outputs:
  changes: ${{ states.compare?.count ?? 0 }}
  report: ${{ states.compare?.path }}
