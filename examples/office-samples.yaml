name: office-samples
description: Makes the sample files that the office examples use when they are given none
vars:
  folder: out/samples
states:
  sales:
    tool: table_read
    with: {path: examples/sales.csv}
  workbooks:
    for_each: toPairs(groupBy(states.sales.rows, .region))
    tool: xlsx_create
    with:
      path: ${{ vars.folder }}/branches/${{ item[0] }}.xlsx
      title: ${{ item[0] }} branch, March 2026
      rows: ${{ item[1] }}
  letter:
    tool: docx_create
    with:
      path: ${{ vars.folder }}/letter.docx
      mood: corporate
      markdown: |
        # Sales statement

        To the {{region}} branch:

        Your sales in March came to **{{amount}} won**, from {{quantity}} items. Please confirm them by Friday.
outputs:
  branches: ${{ vars.folder }}/branches
  letter: ${{ states.letter.path }}
