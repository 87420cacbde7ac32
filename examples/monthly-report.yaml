name: monthly-report
description: Turns a folder of branch workbooks into one Word report with a table and a chart. It needs no model
inputs:
  month: {type: string, optional: true, description: "For the subtitle, such as March 2026"}
  folder: {type: path, optional: true, description: "Workbooks with the columns region, product and amount"}
  report: {type: path, default: out/monthly-report.docx}
states:
  samples:
    if: inputs.folder == nil
    playbook: office-samples.yaml
  found:
    tool: glob
    with:
      path: ${{ inputs.folder ?? states.samples?.branches }}
      pattern: "*.xlsx"
    verify: [len(result.paths) > 0]
  read:
    for_each: states.found.paths
    concurrency: 4
    tool: table_read
    with:
      path: ${{ item }}
  totals:
    for_each: [region, product]
    tool: data_pivot
    with:
      data: ${{ flatten(map(states.read, .rows)) }}
      rows: ["${{ item }}"]
      values: {amount: sum}
      sort: [-amount]
  figures:
    value:
      regions: ${{ states.totals[0].rows }}
      products: ${{ states.totals[1].rows }}
      total: ${{ sum(states.totals[0].rows, .amount) }}
    verify:
      - result.total == sum(flatten(map(states.read, .rows)), .amount)
  write:
    tool: docx_create
    with:
      path: ${{ inputs.report }}
      mood: professional
      markdown: |
        # Monthly sales report
        ${{ inputs.month ?? states.samples?.month ?? "" }}

        ## Summary

        - Sales came to **${{ commas(states.figures.total) }} won**, across ${{ len(states.found.paths) }} branches.
        - ${{ states.figures.regions[0].region }} sold the most: ${{ round(100 * states.figures.regions[0].amount / states.figures.total, 1) }}% of the total.
        - The leading product was ${{ states.figures.products[0].product }}.

        ## By region

        | Region | Amount (won) |
        |---|--:|
        ${{ join(map(states.figures.regions, "| " + .region + " | " + commas(.amount) + " |"), "\n") }}
        | Total | ${{ commas(states.figures.total) }} |

        ## By product

        ```chart
        type: bar
        title: Sales by product (won)
        Product, Amount
        ${{ join(map(states.figures.products, toJSON(.product) + ", " + string(.amount)), "\n") }}
        ```
    verify:
      - file: ${{ inputs.report }}
outputs:
  report: ${{ inputs.report }}
  total: ${{ states.figures.total }}
