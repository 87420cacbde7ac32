name: weekly-report
description: Total the week's sales, write a report, and send it once it is confirmed
inputs:
  title: {type: string, description: The heading of the report}
  source: {type: path, default: sales.csv}
  keep_copy: {type: bool, default: false}
states:
  totals:
    tool: data_pivot
    with:
      path: ${{ inputs.source }}
      rows: [region]
      values: {amount: sum}
    next:
      - if: len(result.rows) == 0
        to: nothing_sold
  collect:
    # The branch offices drop a file when they are done.
    run: |
      echo "waiting for the branch offices" > status.txt
      until [ -f arrived.txt ]; do sleep 0.05; done
  write:
    parallel:
      report:
        tool: markdown_create
        with: {path: week.md, markdown: "# ${{ inputs.title }}\n\nThe totals are in week.csv."}
        verify:
          - file: week.md
      table:
        tool: csv_create
        with: {path: week.csv, rows: "${{ states.totals.rows }}"}
  confirm:
    ask: Send ${{ inputs.title }} to finance?
    with: {options: [send, redo]}
    next:
      - if: result.answer == "redo"
        to: totals
  deliver:
    run: cat week.md > sent.txt
    next: end
  nothing_sold:
    fail: No rows in ${{ inputs.source }}
outputs:
  report: week.md
