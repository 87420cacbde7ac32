name: samples
description: One file of each kind that has a preview
vars:
  text: |
    # Sales by region

    ## Summary

    - Seoul leads the quarter
    - 부산은 두 달 연속 성장했습니다

    ## Totals

    | Region | Sales |
    |---|--:|
    | Seoul | 4,200 |
    | Busan | 2,600 |
  rows: [{region: Seoul, amount: 4200}, {region: Busan, amount: 2600}]
states:
  deck:
    tool: pptx_create
    with: {path: deck.pptx, markdown: "${{ vars.text }}"}
  pdf:
    tool: pdf_create
    with: {path: report.pdf, markdown: "${{ vars.text }}"}
  markdown:
    tool: markdown_create
    with: {path: report.md, markdown: "${{ vars.text }}"}
  book:
    tool: xlsx_create
    with: {path: book.xlsx, rows: "${{ vars.rows }}"}
  chart:
    tool: chart_create
    with: {path: chart.svg, rows: "${{ vars.rows }}"}
outputs:
  files: [deck.pptx, report.pdf, report.md, book.xlsx, chart.svg, sales.csv, page.html]
